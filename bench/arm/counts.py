"""Counts the instructions that one way of running a model spends on one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bench.arm.emulator import count
from bench.arm.guest import warmed
from bench.harness import AUDIBLE
from bench.speed.piper import SENTENCES
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.families.kokoro.inputs import style_of, tokens_of
from edge_tts.families.piper.build.rendering import voice_inputs
from edge_tts.families.piper.inputs import scales, symbol_ids
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Voice
from edge_tts.profile.board import int8_flavour
from edge_tts.profile.choose import choose_profile
from edge_tts.profile.types import Profile
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span
from hwprobe import probe
from tests.arm.checks import BOARDS
from tests.support.boards import write_board

SENTENCE = SENTENCES[3]
_WARMING = (2, 8.0)  # symbols and speed
# Kokoro's whole graph would take many minutes, so these short inputs stand in for the sentence.
_SHORT = ((6, 16.0), (6, 2.3), (14, 16.0))
_LENGTH_TOLERANCE = 0.02  # another CPU may round a duration the other way


@dataclass(frozen=True)
class Count:
    total: float  # instructions
    first: float  # until the window with the first audible sample is made
    speech_s: float  # from the first audible sample to the last
    audio_s: float  # with the silence around that
    method: str = "whole"


def board_profile(voice: Voice, cpu: str, choice: ProfileConfig) -> Profile:
    """The windows are those that the board would use with all its cores."""
    with TemporaryDirectory() as folder:
        hardware = probe(write_board(BOARDS[cpu], Path(folder)))
    return replace(choose_profile(hardware, voice.model, choice), threads=1, cpus=())


def count_published(voice: Voice, cpu: str) -> Count:
    symbols, fitted = _symbols(voice), voice.model.family.name == "kokoro"
    warming = _published_inputs(voice, symbols[: _WARMING[0]], _WARMING[1])
    requests = _short(symbols) if fitted else [(symbols, 1.0)]
    runs = [(str(voice.model.files["model"]), warming, _published_inputs(voice, *each)) for each in requests]
    steps = count(cpu, "graphs", runs, True)
    if fitted:
        return _fitted(voice, [each for each, _ in steps])
    [(total, facts)] = steps
    return Count(total, total, *_durations(np.array(facts["samples"]), voice))


def count_variant(voice: Voice, cpu: str, profile: Profile) -> Count:
    voice.model.family.prepare(voice.model, profile)
    symbols = _symbols(voice)
    warming = (symbols[: _WARMING[0]], _WARMING[1])
    if (voice.model.family.name, profile.variant.name) == ("kokoro", "exact"):
        steps = count(cpu, "whole", voice, profile, warming, _short(symbols))
        return _fitted(voice, [each for each, _ in steps])

    steps = count(cpu, "windows", voice, profile, warming, symbols)
    # The emulated windows hold no speech, so the host tells where it is audible.
    on_host = replace(profile, int8_flavour=int8_flavour(probe())[0])  # ARM's would saturate without VNNI
    voice.model.family.prepare(voice.model, on_host)
    utterance = warmed(voice, on_host, warming).begin(symbols, voice, 1.0, Abort())
    samples = np.concatenate([*utterance.windows])
    if abs(steps[0][1]["length"] / utterance.length - 1) > _LENGTH_TOLERANCE:
        raise SystemExit("The emulated core and the host gave the sentence different lengths.")
    spent = np.cumsum([each for each, _ in steps], dtype=float)
    made = np.cumsum([facts.get("samples", 0) for _, facts in steps])
    first = spent[np.searchsorted(made, _audible(samples)[0], side="right")]
    return Count(spent[-1], first, *_durations(samples, voice), "blanked")


def _fitted(voice: Voice, counts: Sequence[float]) -> Count:
    """Instructions are linear in the symbols and in the samples, padding included."""
    symbols = _symbols(voice)
    sizes = [(1, len(each), len(_on_host(voice, each, speed))) for each, speed in _short(symbols)]
    whole = _on_host(voice, symbols, 1.0)
    total = float(np.linalg.solve(sizes, counts) @ (1, len(symbols), len(whole)))
    return Count(total, total, *_durations(whole, voice), "fitted")


def _short(symbols: Sequence[str]) -> list[tuple[Sequence[str], float]]:
    return [(symbols[:length], speed) for length, speed in _SHORT]


def _symbols(voice: Voice) -> Sequence[str]:
    return phonemize([Span(SENTENCE, "en")], voice.alphabet).symbols


def _published_inputs(voice: Voice, symbols: Sequence[str], speed: float) -> dict:
    if voice.model.family.name == "piper":
        return dict(voice_inputs(symbol_ids(symbols, voice.model)[0], scales(voice.model, speed), 0))
    tokens = tokens_of(symbols, voice.model)
    style = style_of(voice.data, tokens.count)
    return {"input_ids": tokens.ids[None], "style": style, "speed": np.array([speed], np.float32)}


def _on_host(voice: Voice, symbols: Sequence[str], speed: float) -> np.ndarray:
    session = Session(voice.model.files["model"], board_profile(voice, "a72", ProfileConfig()))
    return session.run(_published_inputs(voice, symbols, speed), Abort())[0].ravel()


def _audible(samples: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.abs(samples) > AUDIBLE * np.abs(samples).max())


def _durations(samples: np.ndarray, voice: Voice) -> tuple[float, float]:
    return float(np.ptp(_audible(samples))) / voice.model.sample_rate, len(samples) / voice.model.sample_rate

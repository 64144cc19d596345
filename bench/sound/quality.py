"""Measures of how one rendering of a text compares with another."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from bench.harness import PEER_PYTHON, ROOT

_FFT, _HOP, _BANDS, _TOP_HZ, _FLOOR_DB = 1024, 256, 60, 8000, 60
_JUDGE_RATE = 16000
_JUDGED_RMS = 0.07
_WHISPER = "openai/whisper-small"


def mel_distance(reference: np.ndarray, other: np.ndarray, rate: int) -> float:
    """The mean difference in dB of aligned log-mel spectrograms, floored 60 dB under the first's peak."""
    if len(reference) != len(other):
        raise ValueError(f"The renderings are not aligned: {len(reference)} and {len(other)} samples")
    first, second = log_mel(reference, rate), log_mel(other, rate)
    floor = first.max() - _FLOOR_DB
    return float(np.abs(np.maximum(first, floor) - np.maximum(second, floor)).mean())


def level_difference(reference: np.ndarray, other: np.ndarray) -> float:
    """How much louder `other` is, in dB."""
    return float(10 * np.log10(np.mean(np.square(other)) / np.mean(np.square(reference))))


def log_mel(samples: np.ndarray, rate: int) -> np.ndarray:
    """[frames, bands], with Slaney's scale and equal-area bands, as librosa has them."""
    frames = sliding_window_view(np.pad(samples, _FFT // 2), _FFT)[::_HOP] * np.hanning(_FFT + 1)[:-1]
    per_mel = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(_TOP_HZ / 1000) / per_mel, _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * per_mel))
    hertz = np.fft.rfftfreq(_FFT, 1 / rate)
    bands = [np.interp(hertz, edges[i : i + 3], [0, 2 / (edges[i + 2] - edges[i]), 0]) for i in range(_BANDS)]
    return 10 * np.log10(np.abs(np.fft.rfft(frames)) ** 2 @ np.transpose(bands) + 1e-20)


def dnsmos(clips: Sequence[np.ndarray], rate: int) -> list[float]:
    """DNSMOS P.808, a model's estimate of a listener's score. Compare renderings of one text only."""
    return _judge(["dnsmos"], clips, rate)


def distill_mos(clips: Sequence[np.ndarray], rate: int) -> list[float]:
    """Another such estimate, which hears a vocoder's faults better. Level and margins are made alike."""
    levelled = [np.pad(clip * _JUDGED_RMS / clip.std(), rate // 5) for clip in clips]
    return _judge(["distillmos"], levelled, rate)


def harmonic_contrast(samples: np.ndarray, rate: int) -> float:
    """How far in dB the harmonics stand above the gaps between them, at 2 to 4 kHz. Buzz raises it.

    Each clearly voiced frame's pitch is found below 2 kHz, and then refined within the band.
    """
    size, lags = round(0.04 * rate), np.arange(rate // 500, rate // 65)
    frames = sliding_window_view(samples, size)[:: size // 4] * np.hanning(size)
    power, hertz = np.abs(np.fft.rfft(frames, 4096)) ** 2, np.fft.rfftfreq(4096, 1 / rate)
    likeness = np.fft.irfft(power * (hertz < 2000))
    voiced = (likeness[:, lags].max(axis=1) > 0.6 * likeness[:, 0]) & (
        likeness[:, 0] > 0.01 * likeness[:, 0].max()
    )
    band, found = (hertz >= 2000) & (hertz <= 4000), []
    for lag, levels in zip(
        lags[likeness[voiced][:, lags].argmax(axis=1)], power[voiced][:, band], strict=True
    ):
        places = np.cos(2 * np.pi * np.outer(lag * np.linspace(0.98, 1.02, 21) / rate, hertz[band]))
        weights = (places > 0.7) / (places > 0.7).sum(1)[:, None] - (places < -0.7) / (places < -0.7).sum(1)[
            :, None
        ]
        found.append((weights @ (10 * np.log10(levels + 1e-12))).max())
    return float(np.mean(found)) if found else np.nan


def transcribe(clips: Sequence[np.ndarray], rate: int, lang: str) -> list[str]:
    """Whisper costs the same for any clip up to 30 s, so join short ones with `joined` first."""
    return _judge(["whisper", _WHISPER, lang], clips, rate)


def joined(clips: Sequence[np.ndarray], rate: int, pause_s: float = 0.5) -> np.ndarray:
    pause = np.zeros(int(rate * pause_s), np.float32)
    return np.concatenate([part for clip in clips for part in (pause, clip)] + [pause])


def error_rate(texts: Sequence[str], transcripts: Sequence[str], lang: str) -> float:
    """Edits per word; for Mandarin per toneless syllable, since Whisper picks homophones freely."""
    pairs = [
        (_tokens(text, lang), _tokens(heard, lang)) for text, heard in zip(texts, transcripts, strict=True)
    ]
    return sum(_edit_distance(*pair) for pair in pairs) / sum(len(wanted) for wanted, _ in pairs)


def _tokens(text: str, lang: str) -> list[str]:
    from edge_tts.text import normalize

    text = normalize(text, lang).lower()  # Whisper writes numbers as digits
    if lang == "zh":
        from pypinyin import lazy_pinyin

        text = " ".join(lazy_pinyin(text))
    return re.findall(r"[a-z]+", text.replace("'", ""))


def _edit_distance(wanted: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for count, token in enumerate(wanted, 1):
        above, row = row, [count]
        for place, other in enumerate(heard):
            row.append(min(above[place] + (token != other), above[place + 1] + 1, row[-1] + 1))
    return row[-1]


def _judge(arguments: list[str], clips: Sequence[np.ndarray], rate: int) -> list:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clips.npz")
        np.savez(path, *(np.clip(soxr.resample(clip, rate, _JUDGE_RATE), -1, 1) for clip in clips))
        child = subprocess.run(
            [PEER_PYTHON, "-m", "bench.sound.judges", path, *arguments],
            cwd=ROOT,
            env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"},
            stdout=subprocess.PIPE,
            check=True,
        )
    return json.loads(child.stdout.splitlines()[-1])

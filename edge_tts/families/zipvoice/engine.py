"""Runs the published graphs: the text encoder once, the decoder for each sampling step, then the vocoder."""

import math
from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from edge_tts.audio.samples import Samples, silence
from edge_tts.errors import ModelError
from edge_tts.families.engine import Utterance
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Model, Voice
from edge_tts.families.zipvoice.alphabet import token_ids
from edge_tts.families.zipvoice.clip import RATE
from edge_tts.families.zipvoice.edges import without_edge_silence
from edge_tts.families.zipvoice.prompt import Prompt, prompt_of
from edge_tts.families.zipvoice.spectra import FEATURE_SCALE, HOP, samples_of
from edge_tts.profile.types import Profile
from edge_tts.text.pieces import split_phonemes
from edge_tts.text.types import Phonemes

_SEED = 0
_TIME_SHIFT = 0.5  # the steps are shorter while there is more noise
_MAX_FRAMES = 25 * RATE // HOP  # with the clip, as its makers cut text; memory grows with the square of it
_MIN_FRAMES = 56  # 0.6 s; its makers say that a word or two lose sounds unless they are given more time
_MARGIN_S = 0.02
_JOIN_S = 0.05
_NO_AUDIO_YET = np.zeros(0, np.float32)
_ENCODER_INPUTS = {"tokens", "prompt_tokens", "prompt_features_len", "speed"}
_DECODER_INPUTS = {"t", "x", "text_condition", "speech_condition", "guidance_scale"}


class FlowEngine:
    def __init__(self, model: Model, profile: Profile) -> None:
        parts = (f"{profile.variant.name} encoder", f"{profile.variant.name} decoder", "vocoder")
        self._encoder, self._decoder, self._vocoder = (
            Session(model.files[part], profile, keep_memory=False) for part in parts
        )
        as_published = (
            set(self._encoder.input_types) == _ENCODER_INPUTS,
            set(self._decoder.input_types) == _DECODER_INPUTS,
            (len(self._vocoder.input_types), len(self._vocoder.output_names)) == (1, 3),
        )
        if not all(as_published):
            part = parts[as_published.index(False)]
            raise ModelError(
                f"{model.files[part]} is not ZipVoice's {part.split()[-1]}: its inputs or outputs differ. "
                "Use the published file."
            )
        even = np.linspace(0, 1, model.settings["steps"] + 1)
        self._times = (_TIME_SHIFT * even / (1 + (_TIME_SHIFT - 1) * even)).astype(np.float32)
        self._guidance = np.array(model.settings["guidance"], np.float32)

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        abort.raise_if_set()
        prompt = prompt_of(voice)
        pace = prompt.frames_per_token / speed
        # A piece is cut again only for a slow speaker or a low speed.
        most = max(1, int((_MAX_FRAMES - len(prompt.features)) / pace) - 1)
        pieces = split_phonemes(Phonemes(tuple(symbols)), most)
        texts = [token_ids(piece.symbols, voice.model.symbol_ids) for piece in pieces]
        timed = [(tokens, math.ceil(max(len(tokens) * pace, _MIN_FRAMES / speed))) for tokens in texts]
        length = sum(frames * HOP + round(_JOIN_S * RATE) for _, frames in timed)
        return Utterance(self._windows(timed, prompt, abort), length)

    def _windows(self, timed: list[tuple[list[int], int]], prompt: Prompt, abort: Abort) -> Iterator[Samples]:
        for index, (tokens, frames) in enumerate(timed):
            features = yield from self._sample(self._encode(tokens, frames, prompt, abort), prompt, abort)
            speech = without_edge_silence(self._vocode(features, abort), _MARGIN_S)
            yield np.concatenate([silence(_JOIN_S if index else 0, RATE), speech])

    def _encode(self, tokens: list[int], frames: int, prompt: Prompt, abort: Abort) -> NDArray[np.float32]:
        """The text, spread over the clip's frames and `frames` more."""
        # The graph's `speed` shortens the clip's share as well, which would eat the start of the text. So it
        # is given the value that leads to the wanted total, less half a frame since it rounds up.
        unhurried = (len(prompt.tokens) + len(tokens)) * prompt.frames_per_token
        inputs: dict[str, NDArray[np.generic]] = {
            "tokens": np.array([tokens], np.int64),
            "prompt_tokens": np.array([prompt.tokens], np.int64),
            "prompt_features_len": np.array(len(prompt.features), np.int64),
            "speed": np.array(unhurried / (len(prompt.features) + frames - 0.5), np.float32),
        }
        return self._encoder.run(inputs, abort)[0]

    def _sample(
        self, text: NDArray[np.float32], prompt: Prompt, abort: Abort
    ) -> Generator[Samples, None, NDArray[np.float32]]:
        """Euler steps from noise to features. Returns those that follow the clip."""
        known = len(prompt.features)
        speech = np.zeros_like(text)
        speech[0, :known] = prompt.features
        fixed = {"text_condition": text, "speech_condition": speech, "guidance_scale": self._guidance}
        # Unlike a Generator, RandomState gives the same numbers in every release of numpy.
        x = np.random.RandomState(_SEED).standard_normal(text.shape).astype(np.float32)
        for now, later in pairwise(self._times):
            x += self._decoder.run(fixed | {"t": np.array(now), "x": x}, abort)[0] * (later - now)
            yield _NO_AUDIO_YET
        return x[0, known:]

    def _vocode(self, features: NDArray[np.float32], abort: Abort) -> Samples:
        (name,) = self._vocoder.input_types
        mels = np.ascontiguousarray(features.T[None] / np.float32(FEATURE_SCALE))
        size, cosine, sine = self._vocoder.run({name: mels}, abort)
        return samples_of((size * (cosine + 1j * sine))[0].T)

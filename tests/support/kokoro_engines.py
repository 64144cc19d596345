"""Kokoro engines without the layers above them."""

import numpy as np

from edge_tts.families import family_named
from edge_tts.families.session import Abort
from edge_tts.profile.board import int8_flavour
from edge_tts.profile.types import Profile
from hwprobe import probe


def profile_for(variant: str, window_frames: int = 48) -> Profile:
    flavour, _ = int8_flavour(probe())
    return Profile(
        family_named("kokoro").profile_data.variants[variant], flavour, 1, (), 250, 250, window_frames, 0.2
    )


def render(engine, symbols, voice, speed=1.0, method="begin") -> np.ndarray:
    utterance = getattr(engine, method)(list(symbols), voice, speed, Abort())
    samples = np.concatenate([np.zeros(0, np.float32), *utterance.windows])
    assert len(samples) == utterance.length
    assert len(utterance.symbol_edges) == len(symbols) + 1
    return samples

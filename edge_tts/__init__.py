"""Offline Mandarin and English speech for small boards.

The public API is `Synthesizer`, `Audio`, `Error`, and `normalize` and `pinyin` in `edge_tts.text`.
Every other module is private and may change.
"""

import os
from typing import TYPE_CHECKING

from edge_tts.errors import Error

# onnxruntime's Linux wheels report to Microsoft unless this is set before their import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from edge_tts.synthesis.audio_stream import Audio
    from edge_tts.synthesis.synthesizer import Synthesizer

__all__ = ["Audio", "Error", "Synthesizer"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Lazy, so that commands which never synthesise do not load numpy and onnxruntime.
    if name in ("Audio", "Synthesizer"):
        from edge_tts.synthesis import synthesizer

        return getattr(synthesizer, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

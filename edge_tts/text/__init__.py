"""Text to spoken form to phonemes to model-sized pieces. No audio, no network."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge_tts.text.languages.zh.readings import pinyin
    from edge_tts.text.whole import normalize

__all__ = ["normalize", "pinyin"]


def __getattr__(name: str) -> Any:
    # Importing the package for its types must not compile any rules.
    if name == "normalize":
        from edge_tts.text.whole import normalize

        return normalize
    if name == "pinyin":
        from edge_tts.text.languages.zh.readings import pinyin

        return pinyin
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

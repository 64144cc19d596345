"""Mandarin text to pinyin. Its dictionaries load on first use."""

from edge_tts.text.languages.zh.readings.reader import pinyin

__all__ = ["pinyin"]

"""Traditional characters as Simplified ones, which the dictionaries, rules and model all use."""

import functools
import re
from collections.abc import Callable

# These tell their reading, which their Simplified forms no longer do.
_TELLING = {
    "髮": "fa4", "發": "fa1", "隻": "zhi1", "幹": "gan4", "乾": "gan1", "臟": "zang4", "髒": "zang1",
    "儘": "jin3", "鬥": "dou4", "沖": "chong1", "佔": "zhan4", "僕": "pu2", "樸": "pu3", "嚥": "yan4",
    "捲": "juan3", "捨": "she3", "瞭": "liao3",
}  # fmt: skip
# Taiwan writes 著 for 着 as well.
_ZHE = re.compile("(?<![显名原巨专编土卓昭论合所译遗撰拙新的等])著(?![名作称者述有书录于文《])")
_VARIANTS = str.maketrans("妳牠祂", "你它他")


def simplified(text: str) -> tuple[str, dict[int, str]]:
    """Text of the same length, and the readings that only the Traditional forms could tell."""
    converted = re.sub("[\u3400-\U000323af]+", _convert, re.sub("[\ud800-\udfff]", " ", text))
    readings = {
        index: _TELLING[character]
        for index, character in enumerate(text)
        if character in _TELLING and converted[index] != character
    }
    return _ZHE.sub("着", converted).translate(_VARIANTS), readings


def _convert(run: re.Match[str]) -> str:
    converted = _converter()(run[0])
    return converted if len(converted) == len(run[0]) else run[0]


@functools.cache
def _converter() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert

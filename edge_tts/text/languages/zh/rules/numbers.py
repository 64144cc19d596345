"""Chinese words for numbers."""

import re

from edge_tts.text.normalization.notation import split_number
from edge_tts.text.normalization.units import parse_unit

_DIGITS = "零一二三四五六七八九"
_PLAIN = str.maketrans("0123456789", _DIGITS)
_WITH_YAO = str.maketrans("0123456789", _DIGITS.replace("一", "幺"))
_SCALES = ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))
_LONGEST_CARDINAL = 16
SIGNS = {"": "", "-": "负", "+": "正", "±": "正负"}


def digits(written: str) -> str:
    return written.translate(_PLAIN)


def code(written: str) -> str:
    """Digits that are written down by the listener: 幺 cannot be misheard as 七."""
    return written.translate(_WITH_YAO)


def cardinal(value: int, *, liang: bool = True) -> str:
    """With `liang`, a leading two of hundreds or more is 两, as in amounts; ordinals keep 二."""
    words = _full(value)
    words = words[1:] if words.startswith("一十") else words
    return re.sub("^二(?=[百千万亿])|(?<=[万亿])二(?=千)", "两", words) if liang else words


def _full(value: int) -> str:
    if value < 10:
        return _DIGITS[value]
    size, name = next(scale for scale in _SCALES if value >= scale[0])
    head, rest = divmod(value, size)
    gap = "零" if 0 < rest < size // 10 else ""
    return _full(head) + name + gap + (_full(rest) if rest else "")


def number(written: str) -> str:
    """A quantity as written: -1,204.5."""
    sign, whole, decimals = split_number(written)
    if len(whole) > _LONGEST_CARDINAL or (len(whole) > 1 and whole[0] == "0"):
        words = digits(whole)
    else:
        words = cardinal(int(whole or 0))
    return SIGNS[sign] + words + (f"点{digits(decimals)}" if decimals else "")


def count(written: str) -> str:
    """A number before a measure word."""
    return "两" if written == "2" else number(written)


def scaled(written: str, zeros: int) -> str:
    """A number times a power of ten, regrouped in 万 and 亿: 2.4 and 9 give 二十四亿."""
    _, whole, decimals = split_number(written)
    decimals = decimals.ljust(zeros, "0")
    whole, decimals = (whole + decimals[:zeros]).lstrip("0") or "0", decimals[zeros:].rstrip("0")
    return number(f"{whole}.{decimals}")


def ordinal(value: int) -> str:
    return f"第{cardinal(value, liang=False)}"


def unit_name(symbol: str) -> str:
    """As written, if it is no unit."""
    meaning = parse_unit(symbol)
    return "每".join(each.chinese for each in (meaning[0], *meaning[1])) if meaning else symbol

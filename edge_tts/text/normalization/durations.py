"""The parts of a duration, as (amount, first letter of the unit), before a language gives them words."""

import re

Parts = list[tuple[str, str]]

_PART = r"(\d{1,4}(?:\.\d{1,3})?) ?(w(?=\d)|d|days?|h|hrs?|m|mins?|s|secs?)(?![A-Za-z])"
LETTERED = rf"{_PART}(?:,? ?{_PART}){{1,3}}"
_SEPARATE_AMOUNT = re.compile(r"(?:\.\d+ ?[a-z]+|[1-9]\d\d ?m),? ?\d")  # 8.5m, 6s and 400m 52s


def lettered_parts(written: str, *, is_timed: bool = False) -> Parts | None:
    """Of "1h 20min"; None unless the units go from large to small, as parts of one whole."""
    if _SEPARATE_AMOUNT.search(written) and not is_timed:
        return None
    parts = [(amount, unit[0]) for amount, unit in re.findall(_PART, written)]
    order = ["wdhms".index(unit) for _, unit in parts]
    return parts if order == sorted(set(order)) else None


def spoken_parts(parts: Parts) -> Parts:
    """Without leading zeros, and without parts that are zero unless all are."""
    given = [(re.sub(r"^0+(?=\d)", "", amount), unit) for amount, unit in parts if amount]
    return [part for part in given if float(part[0])] or given[-1:]

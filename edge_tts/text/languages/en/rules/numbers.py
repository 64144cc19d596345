"""English words for numbers, in American style: no "and" after the hundreds."""

from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.normalization.notation import split_number

_SMALL = english.words("small_numbers")
_TENS = english.words("tens")
_SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_IRREGULAR_ORDINALS = english.table("irregular_ordinals")
_LONGEST_CARDINAL = 15
SIGNS = {"": "", "-": "minus ", "+": "plus ", "±": "plus or minus "}


def cardinal(value: int) -> str:
    if value < 20:
        return _SMALL[value]
    if value < 100:
        head, rest = _TENS[value // 10 - 2], value % 10
    else:
        size, name = next(scale for scale in _SCALES if value >= scale[0])
        head, rest = f"{cardinal(value // size)} {name}", value % size
    return f"{head} {cardinal(rest)}" if rest else head


def digits(written: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in written if digit.isdecimal())


def number(written: str) -> str:
    """A quantity as written: -1,204.5."""
    sign, whole, decimals = split_number(written)
    if len(whole) > _LONGEST_CARDINAL or (len(whole) > 1 and whole[0] == "0"):
        words = digits(whole)
    else:
        words = cardinal(int(whole)) if whole else ""
    return SIGNS[sign] + (f"{words} point {digits(decimals)}".lstrip() if decimals else words)


def ordinal(value: int) -> str:
    head, space, last = cardinal(value).rpartition(" ")
    regular = f"{last[:-1]}ieth" if last[-1] == "y" else f"{last}th"
    return head + space + _IRREGULAR_ORDINALS.get(last, regular)


def two_digits(value: int) -> str:
    """The second half of a time, a year or a room number."""
    return f"oh {cardinal(value)}" if value < 10 else cardinal(value)


def in_pairs(written: str) -> str:
    """As years, rooms and houses are said: nineteen oh five, two oh four, twelve hundred."""
    if not 3 <= len(written) <= 4 or written[0] == "0":
        return number(written) if len(written) < 3 else digits(written)
    high, low = divmod(int(written), 100)
    if len(written) == 4 and high % 10 == 0 and low < 10:
        return cardinal(int(written))
    return f"{cardinal(high)} {two_digits(low) if low else 'hundred'}"


def year(written: str) -> str:
    return in_pairs(written) if len(written) > 2 else two_digits(int(written))


def fraction(numerator: int, denominator: int) -> str:
    if denominator < 2 or (denominator > 20 and denominator not in (32, 64, 100, 1000)):
        return f"{cardinal(numerator)} over {cardinal(denominator)}"
    part = {2: "half", 4: "quarter"}.get(denominator) or ordinal(denominator).removeprefix("one ")
    if numerator != 1:
        part = "halves" if denominator == 2 else f"{part}s"
    return f"{cardinal(numerator)} {part}"


def plural(words: str) -> str:
    """Of a number: eighties, sixes."""
    return f"{words[:-1]}ies" if words[-1] == "y" else f"{words}es" if words[-1] == "x" else f"{words}s"

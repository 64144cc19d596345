"""How numbers are written in both languages: the named parts of patterns, and the values they stand for."""

import math
import re

from edge_tts.text.normalization.currencies import CURRENCY
from edge_tts.text.normalization.units import UNIT

_GROUPED = r"\d{1,3}(?:,\d{3})+(?!\d|,\d)(?:\.\d++)?+"  # 1,234.5
_EUROPEAN = r"\d{1,3}(?:\.\d{3})+,\d\d?(?![\d,])"  # 1.234,56
# 1,50,000. With more groups it could be the list 10,25,50,100, and so needs rupees.
_RUPEES = r"(?:(?<=₹)|(?<=₹ |Rs)|(?<=Rs[. ]|INR)|(?<=Rs\. |INR ))"
_INDIAN = rf"(?:{_RUPEES}\d\d?(?:,\d\d){{2,4}}|\d\d?,\d\d),\d{{3}}(?!,?\d)(?:\.\d++)?+"
_SWISS = r"\d{1,3}(?:'\d{3})++(?!\d)(?:\.\d++)?+"  # 1'234.5
_IN_GROUPS = f"{_GROUPED}|{_EUROPEAN}|{_INDIAN}|{_SWISS}"
_SPACED = r"(?<![\w.+-])(?<!\d )[1-9]\d{0,2}(?: \d{3})? 000(?! ?\d)"  # 12 000
# "1,2" is as often a list, so a decimal comma needs a unit.
_METRIC = (
    r"°|€|%|k?Wh?\b|[kcm]?[mglL]\b|EUR|hPa|bar\b|degree|euro|percent|kilo|(?:centi|milli)?(?:met|lit|gram)"
)
_DECIMAL_COMMA = rf"(?<!\d,)\d{{1,4}},\d\d?(?= ?(?:{_METRIC}))|(?<=€)\d{{1,4}},\d\d(?!,?\d)"
_ORDINARY = r"\d++(?:\.\d++)?+|(?<![\w.])\.\d++"

_ATTACHED_SIGN = r"""(?<![\w)%°²³'"])(?:\+/-|[-+±])"""
_DASH_AS_MINUS = r"(?<![\w%°²³])(?:(?<![\w%°] )|(?<=[a-z] )(?<![ap]m ))–"
_SPACED_MINUS = r"(?:(?<=[:：=])|(?<=[:：=] )|(?<= is )|(?<= was ))- "
# 5!=120 is true as a factorial, and 5!=6 only as "not equal".
_TRUE_FACTORIAL = "|".join(rf"(?<=\b{n}!)(?==(?:{math.factorial(n)}\b|{n} ?[×x*]))" for n in range(13))

# The opening lookaheads only save time, where there is no number.
PARTS = {
    "NUMBER": rf"(?:(?=[\d.])(?:{_IN_GROUPS}|{_SPACED}|{_DECIMAL_COMMA}|{_ORDINARY}))",
    "TWO_SIZES": r"(?<![\w.,])(?P<first>[1-9]\d?),(?P<second>[1-9]\d) ?(?P<unit>[kcm]?[mglL])\b(?!/)",
    "FACTORIAL": rf"(?:!(?:{_TRUE_FACTORIAL}|(?<=![+×÷/]\d!)|(?<=[\dn]!)(?= =| ?[+×÷/] ?\(?[\dn]+!)))",
    "COMMAS": r"(?<![\w.,$€£¥₹])\d{1,3}(?:,\d{1,3}){1,20}+(?!\d|[.,]\d)",
    "CELL": r"(?:[A-Z]{1,2}[1-9]\d{0,4}\b)",
    "SIGN": f"(?:(?=[-–+±])(?:{_ATTACHED_SIGN}|{_DASH_AS_MINUS}|{_SPACED_MINUS}))",
    "START": r"(?<!\d)(?<!\d\.)",  # not inside a number
    "ALONE": r"(?<![\w.])",  # nor joined to a word
    "END": r"(?![\w%°]|[.,:]\d)",  # no more of the number follows, nor a unit
    "DASH": r"(?:--|——|[-–—~])",
    "UNIT": f"(?:{UNIT})",
    "CURRENCY": f"(?:{CURRENCY})",
    "MERIDIEM": r"(?:(?:[AaPp]\.[Mm]\b(?:\.(?!\Z))?|[AaPp][Mm]\b)(?! ?(?:2\.5|10\b)))",
    "COLONS": r"(?<![\d:.])(?P<hour>\d{1,3})(?::| : )(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?",
    "OFFSET": r"(?:[+-](?:0\d|1[0-4]):?(?:00|30|45)(?![:\d]))",
    # Letters and digits together: RV-7, 4B, UA1234, PM2.5.
    "MODEL": r"(?:(?<![\w.])(?=[A-Za-z-]{0,24}\d)(?=[\d.-]{0,24}[A-Za-z])(?!\d+-[A-Za-z]++(?!\d))"
    r"[A-Za-z0-9]++(?:(?:-(?=[A-Za-z]*\d)|(?<=\d)\.(?=\d))[A-Za-z0-9]++)*+)",
    "ROMAN": r"(?:(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXL]))",
    # Financial shorthand: 3Q22, Q3'22, 2022Q3, 1H22.
    "PERIOD": r"(?:(?<![\w.-])(?:(?:[1-4]Q|[12]H)'?(?:19|20)?[0-39]\d"
    r"|(?:Q[1-4]|H[12])(?: ?'(?:20)?|[/-]20)\d\d"
    r"|(?:19|20)?[0-39]\d-?(?:Q[1-4]|H[12]))(?![\w%°]|[.,:-]\d))",
}

_FLOAT_NOISE = re.compile(r"\d{1,9}\.\d{1,6}?(?:0{7,}|9{7,})\d{1,3}")
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


def plain_sign(written: str) -> str:
    """A SIGN as one of "", "-", "+" and "±"."""
    return written.strip().replace("–", "-").replace("+/-", "±")


def split_number(written: str) -> tuple[str, str, str]:
    """The plain sign, the whole digits and the decimals of a SIGN and NUMBER."""
    size = written.lstrip("-–+±/ ")
    sign = plain_sign(written.removesuffix(size))
    if re.search(r",\d\d?\Z", size):
        size = size.replace(".", "").replace(",", ".")
    size = re.sub("[, ']", "", size)
    if _FLOAT_NOISE.fullmatch(size):  # 21.300000000000001 is what a template prints for 21.3
        size = f"{float(size):.6f}".rstrip("0")
    whole, _, decimals = size.partition(".")
    return "" if sign == "-" and not size.strip("0.") else sign, whole, decimals  # rounding leaves -0.0


def value_of(written: str) -> float:
    sign, whole, decimals = split_number(written)
    return float(f"{'-' if sign == '-' else ''}0{whole}.{decimals}")


def could_be_a_list(first: str, second: str) -> bool:
    """Whether TWO_SIZES are close or round enough to be two, as 8,10 L and 5,20 kg are and 1,75 L is not."""
    low, high = int(first), int(second)
    return low < high and (high <= 2 * low or (low % 5 == high % 5 == 0 and high < 50))


def is_a_list(written: str, *, is_labelled: bool, is_a_point: bool) -> bool:
    """Whether COMMAS that could be one number are several: 85,92,100, or 101,102 after "rooms"."""
    groups = written.split(",")
    if any(re.match(r"0\d", group) for group in groups) or (len(groups[-1]) < 3 and not is_a_point):
        return False
    values = list(map(int, groups))
    spread = max(values) - min(values)
    if len(groups) == 2:
        return is_a_point or (is_labelled and spread <= 110 and values[0] >= 100)
    are_close = spread <= 20 or (len(groups[1]) == 2 and values[0] >= 10 and values[-1] <= 2 * values[-2])
    return is_a_point or are_close or (is_labelled and len(groups[0]) >= len(groups[1]))


def roman_value(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-each if each < after else each for each, after in zip(values, [*values[1:], 0], strict=True))


def split_period(written: str) -> tuple[str, int, str]:
    """ "Q" or "H", its number, and the full year of a PERIOD."""
    part = re.search(r"^[1-4][QH]|[QH][1-4]", written)
    assert part is not None
    year, kind = re.sub(r"\D", "", written.replace(part[0], "", 1)), part[0].strip("1234")
    century = "" if len(year) == 4 else "19" if year[0] == "9" else "20"
    return kind, int(part[0].strip(kind)), century + year

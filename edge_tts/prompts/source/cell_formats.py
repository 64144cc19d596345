"""A cell as a spreadsheet shows it: its value, through its number format. openpyxl gives only the two."""

import calendar
import datetime
import itertools
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

Moment = datetime.date | datetime.time | datetime.timedelta

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|上午/下午|e[+-]|y+|m+|d+|h+|s+|a{3,4}|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_EPOCH = datetime.datetime(1899, 12, 30)
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
# Files name these by number, and each country shows them its own way; these spellings are read alike by all.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}


def shown(value: object, style: str) -> str:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(_LOCAL_DATES.get(style, style) or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return " ".join(_number(value, sections).split())
    if isinstance(value, Moment):
        return _moment(value, sections[0]).strip()
    text = "" if value is None else str(value).replace("_x000D_", "")
    tokens = next((section for section in sections if "@" in section and text), ["@"])
    return "".join(text if token == "@" else _literal(token) for token in tokens)


def _literal(token: str) -> str:
    if token.startswith("["):  # a currency as in [$€-407]; or a colour, a locale or a condition
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) == 2 and token[0] in "\\_*":  # escaped, or padding
        return token[1] if token[0] == "\\" else ""
    return token.strip('"')


def _number(value: float, sections: list[list[str]]) -> str:
    tokens, sign = _section_for(value, [each for each in sections if "@" not in each] or [["General"]])
    size = Decimal(f"{abs(value):.15g}") * 100 ** tokens.count("%")
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places or any(token.lower() in ("e+", "e-") for token in tokens):
        plain = ["General"] if places else tokens
        return sign + "".join(
            f"{abs(value):.15g}" if each.lower() == "general" else _literal(each) for each in plain
        )
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
    is_fraction = "/" in tokens[start : end + 1]
    while end < len(tokens) and (tokens[end] == "," or (is_fraction and tokens[end] in "/0123456789")):
        size, end = size / (1000 if tokens[end] == "," else 1), end + 1
    middle = _fraction(size, "".join(tokens[start:end])) if is_fraction else _decimal(size, tokens[start:end])
    return "".join([sign, *map(_literal, tokens[:start]), middle, *map(_literal, tokens[end:])])


def _section_for(value: float, sections: list[list[str]]) -> tuple[list[str], str]:
    """A format has up to three: for positive and negative numbers and zero, unless they state conditions."""
    sign = "-" if value < 0 else ""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if condition is None or _COMPARISONS[condition[1]](value, float(condition[2])):
                return tokens, sign
        return ["General"], sign
    if value < 0 and len(sections) > 1:
        return sections[1], ""
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


def _decimal(size: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], [token for token in tokens[point:] if token in _DIGITS]
    whole, _, decimals = f"{size.quantize(Decimal(10) ** -len(after), context=_EXACT):f}".partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    digits = whole.lstrip("0").zfill(before.count("0"))
    if "," in before:
        digits = f"{int(digits):,}" if digits else ""
    else:  # from the right, since signs may stand between the digits, as in a telephone number
        left, parts = list(digits), []
        for token in reversed(before):
            parts.append((left.pop() if left else "") if token in _DIGITS else _literal(token))
        digits = "".join(left + parts[::-1])
    return f"{digits}.{decimals}" if decimals else digits


def _fraction(size: Decimal, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    if below.isdigit() and int(below):
        numerator, denominator = round(size * int(below)), int(below)
    else:
        numerator, denominator = (
            Fraction(size).limit_denominator(10 ** min(len(below) or 1, 6) - 1).as_integer_ratio()
        )
    whole, rest = divmod(numerator, denominator) if " " in above else (0, numerator)
    return " ".join(filter(None, (str(whole or ""), f"{rest}/{denominator}" if rest else ""))) or "0"


def _moment(value: Moment, tokens: list[str]) -> str:
    if isinstance(value, datetime.timedelta):
        moment = _EPOCH + value
    elif isinstance(value, datetime.time):
        moment = datetime.datetime.combine(_EPOCH, value)
    else:
        moment = datetime.datetime.fromisoformat(value.isoformat())
    codes = [token.lower() for token in tokens]
    if "general" in codes:
        return str(value)
    seconds, is_afternoon = round((moment - _EPOCH).total_seconds()), moment.hour >= 12
    half_days = {"am/pm": ("AM", "PM"), "a/p": ("AM", "PM"), "上午/下午": ("上午", "下午")}
    hour = (moment.hour - 1) % 12 + 1 if half_days.keys() & {*codes} else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    numbers |= {"[h": seconds // 3600, "[m": seconds // 60, "[s": seconds}
    words = {code: halves[is_afternoon] for code, halves in half_days.items()} | _date_words(moment)
    minutes, parts = _minutes_among(codes), []
    for at, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        if unit := re.fullmatch(r"(([dmhs])\2?)|(\[([hms])\4?)\]", code):
            number = moment.minute if at in minutes else numbers[code[:2] if unit[3] else code[0]]
            parts.append(str(number).zfill(len(code.strip("[]"))))
        else:
            parts.append(words.get(code) or _literal(token))
    return "".join(parts)


def _date_words(moment: datetime.datetime) -> dict[str, str]:
    month, day = calendar.month_name[moment.month], calendar.day_name[moment.weekday()]
    in_chinese = "一二三四五六日"[moment.weekday()]
    words = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    words |= {"aaa": in_chinese, "aaaa": f"星期{in_chinese}"}
    return words | {"y" * size: f"{moment:%y}" if size < 3 else str(moment.year) for size in range(1, 5)}


def _minutes_among(codes: list[str]) -> set[int]:
    """An m means minutes after hours or before seconds, and otherwise the month."""
    units = [
        (at, code.strip("[]")[0]) for at, code in enumerate(codes) if re.fullmatch(r"\[?[ymdhs]+\]?", code)
    ]
    pairs = list(itertools.pairwise(units))
    places = {at for (_, before), (at, unit) in pairs if (before, unit) == ("h", "m")}
    places |= {at for (at, unit), (_, after) in pairs if (unit, after) == ("m", "s")}
    return {at for at in places if not codes[at].startswith("[")}

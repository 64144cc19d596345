"""Dates, years and decades. A date of numbers alone is month first, unless only day first makes sense."""

import re

from edge_tts.text.forms.english.cues import code_precedes, counts_something, follows_a_label, unit_follows
from edge_tts.text.forms.english.numbers import in_pairs, ordinal, plural, two_digits
from edge_tts.text.forms.periods import period_rule
from edge_tts.text.forms.rules import RANGE_DASH, After, Before, Match, listed, replacing, rule, spelled

MONTHS = listed("""
    January February March April May June July August September October November December
""")
_DAYS = listed("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")

_MONTH = rf"(?i:{'|'.join(MONTHS)}|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b"
_WEEKDAY = rf"(?:{'|'.join(_DAYS)}|Mon|Tues?|Weds?|Thu(?:rs?)?|Fri|Sat|Sun|MON|TUE|WED|THU|FRI|SAT|SUN)\b"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?i:st|nd|rd|th)?(?![\w%°]|[.:,]\d)"
_YEAR = r"(?:1[0-9]|2[01])\d\d(?![\w%°]|[.,:]\d)"
_DOT = r"(?:\.(?= ?\S))?"  # not the full stop of the sentence

_date_cue = Before(
    r"\b(?:on|by|due|until|till|from|since|before|after|through|dated?:?"
    rf"|expires?|starts?|ends?|{_WEEKDAY},?)"
)
_day_cue = Before(
    rf"\b(?:on|every|next|last|this|until|till|by|through|from|to|and|open|closed|due)|{_WEEKDAY},"
    r"|\d ?[ap]\.?m\.?|:\d\d"
)
_day_context_follows = After(
    rf"[,:]? ?(?:\d|{_MONTH}|{_WEEKDAY}|at \d|morning|afternoon|evening|night|(?:and|to|&) {_WEEKDAY})"
)
_the_precedes = Before(r"\b(?:the|a|your)")
_year_cue = Before(
    r"\b(?:in|since|year(?: is)?|until|till|before|after|during|circa"
    r"|early|late|mid-?|spring|summer|fall|autumn"
    rf"|winter|copyright|{_MONTH}(?: of)?,?|Q[1-4])|©"
)
_amount_cue = Before(
    r"\b(?:is|are|(?<!it )was|were|reads?|at|total|count|about|around|reached"
    r"|than|only|now|exactly|ha(?:ve|s)|got)"
    r"|[:=$€£¥#+-]"
)
_decade_cue = Before(
    r"\b(?:the|their|his|her|your|my|low|high|upper|lower|mid|early|late|(?:\d0s|ties) (?:and|or|to))[ -]?"
)
_preposition_precedes = Before(
    r"\b(?:in|for|of|since|until|by|from|to|during|through|before|after|than|versus|over|with|between|and)"
)
_timer_follows = After(r"timer|delay|timeout")
# A card gives month and year, while an offer that "expires 12/31" gives month and day.
_expiry_cue = Before(
    r"(?:(?:^|\b(?:card|visa|mastercard)\b.*)expir(?:es?|ed|ing)(?: in| on)?"
    r"|\b(?:exp\.?|expiry|expiration|valid thru)(?: date)?(?: is)?):?"
)
_factor_cue = Before(
    r"\b(?:multipl|divid|reduc|increas|cut|lower|rais|dropp?|dimm?|fell|rose)\w*(?: \w+){0,2} by"
)
_time_follows = After(r"(?:at )?\d\d?(?::\d\d| ?[ap]\.?m)")
_era_follows = After(r"(?-i:B ?C|A ?D|C ?E)")
_part_follows = After(r"(?:of|cups?|inch|miles?|full|empty|tsp|tbsp|teaspoons?|tablespoons?)\b")
_version_cue = Before(
    r"\b(?:version|firmware|release|build|core|assistant|esphome|update[ds]? to|upgraded? to)(?: is)?"
)


def _month_name(written: str) -> str:
    return next(month for month in MONTHS if month.lower().startswith(written[:3].lower()))


def _day_name(written: str) -> str:
    return next(day for day in _DAYS if day.lower().startswith(written[:3].lower()))


def year(written: str) -> str:
    return in_pairs(written) if len(written) == 4 else two_digits(int(written))


def date(month: int, day: int, written_year: str | None = None) -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return f"{MONTHS[month - 1]} {ordinal(day)}" + (f", {year(written_year)}" if written_year else "")


def _is_a_verb(month: str) -> bool:
    return month in ("may", "march", "mar")


@rule(rf"\b({_WEEKDAY})\.? ?{RANGE_DASH} ?({_WEEKDAY}){_DOT}")
def _weekday_range(match: Match) -> str:
    return f"{_day_name(match[1])} to {_day_name(match[2])}"


@rule(rf"\b({_WEEKDAY}){_DOT}")
def _weekday(match: Match) -> str | None:
    if match[1] in _DAYS:
        return None
    is_a_word = match[1].title() in ("Sat", "Sun", "Wed", "Mon")
    if is_a_word and (_the_precedes(match) or not (_day_cue(match) or _day_context_follows(match))):
        return None
    return _day_name(match[1])


@rule(r"(?<![\w./-])(\d{4})([-/.])(\d\d?)\2(\d\d?)(?![\d/]|\.\d|-\d{1,3}\b)(T(?=\d)|,? (?=\d\d?:\d\d))?")
def _year_first(match: Match) -> str | None:
    words = date(int(match[3]), int(match[4]), match[1])
    if words is None or (match[2] == "." and _version_cue(match)):
        return None
    return words + (" at " if match[5] else "")


@rule(r"(?<![\w./-])(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d|\d\d)(?![\d/]|[.-]\d)(,? (?=\d\d?:\d\d))?")
def _year_last(match: Match) -> str | None:
    if len(match[4]) == 2 and match[2] != "/" and not _date_cue(match):
        return None
    first, second = int(match[1]), int(match[3])
    if match[2] == "." and first <= 31 and second <= 12:  # dots are the European way
        first, second = second, first
    words = date(first, second, match[4]) or date(second, first, match[4])
    return words and words + (" at " if match[5] else "")


@rule(rf"(?<![\w./-])(\d\d?)/(\d\d?)(?: ?{RANGE_DASH} ?| to )(\d\d?)/(\d\d?)(?![\w/])")
def _span_of_days(match: Match) -> str | None:
    first, last = date(int(match[1]), int(match[2])), date(int(match[3]), int(match[4]))
    are_fractions = _part_follows(match) or counts_something(match)
    return f"{first} to {last}" if first and last and not are_fractions else None


@rule(r"(?<![\w./-])(\d\d?)/(\d\d?|20\d\d)(?![\w/]|\.\d)")
def _month_and_one_number(match: Match) -> str | None:
    first, second = int(match[1]), int(match[2])
    is_expiry = _expiry_cue(match) and len(match[1]) == 2 and second >= 20
    if (second > 2000 or is_expiry) and 1 <= first <= 12:
        return f"{MONTHS[first - 1]} {year('20' + match[2][-2:])}"
    padded = "0" in (match[1][0], match[2][0]) and first > 0
    if (
        not (padded or _date_cue(match) or _time_follows(match))
        or _part_follows(match)
        or _factor_cue(match)
        or counts_something(match)
    ):
        return None
    return date(first, second) or date(second, first)


@rule(
    rf"(?<![\w:.,])(?:{_DAY} ?{RANGE_DASH} ?)?{_DAY}(?: of |[ -])({_MONTH})"
    rf"(?!\.? \d\d?\b(?!:)){_DOT}(?:,? ?-?({_YEAR}))?"
)
def _day_first(match: Match) -> str | None:
    if _is_a_verb(match[3]) and not (match[4] or " of " in match[0]):
        return None
    days = " to the ".join(ordinal(int(day)) for day in (match[1], match[2]) if day)
    words = f"{days} of {_month_name(match[3])}" + (f" {year(match[4])}" if match[4] else "")
    return words if _the_precedes(match) else f"the {words}"


@rule(
    rf"\b({_MONTH})\.?[ -](?:the )?{_DAY}(?:(?: ?{RANGE_DASH} ?| to | (and) ){_DAY}(?! ?[ap]\.?m))?"
    rf"(?:(?:,? |-)({_YEAR}))?"
)
def _month_first(match: Match) -> str | None:
    if _is_a_verb(match[1]) and not (match[5] or _date_cue(match)):
        return None
    words = f"{_month_name(match[1])} {ordinal(int(match[2]))}"
    if match[4]:
        words += f" {match[3] or 'to'} " + (match[4] if counts_something(match) else ordinal(int(match[4])))
    if match[5]:
        words += f", {match[5] if counts_something(match) else year(match[5])}"
    return words


@rule(rf"\b({_MONTH})(?:\.? ?{RANGE_DASH} ?({_MONTH})|\.?,? ({_YEAR}))")
def _month_without_day(match: Match) -> str | None:
    if _is_a_verb(match[1]):
        return None
    return _month_name(match[1]) + (f" to {_month_name(match[2])}" if match[2] else f" {year(match[3])}")


@rule(r"(?<=\b(?:in|of|to) )(Feb|Apr|Aug|Sept?|Oct|Nov|Dec|(?<=in )(?:Jan|Mar|Jun|Jul))\b" + _DOT)
def _month_alone(match: Match) -> str:
    return _month_name(match[1])


@rule(r"(?<![\w.])('?)((?:1\d|20)\d0|\d0)'?s\b")
def _decade(match: Match) -> str | None:
    if len(match[2]) == 2 and not match[1] and (not _decade_cue(match) or _timer_follows(match)):
        return None
    return plural(in_pairs(match[2])).removeprefix("one ")


@rule(rf"(?<![\w.,$€£¥-])((?:1[5-9]|20)\d\d) ?{RANGE_DASH} ?((?:1[5-9]|20)\d\d|\d\d)(?![\w%°-]|[.,]\d)")
def _two_years_or_year_and_month(match: Match) -> str | None:
    first, second = match[1], match[2]
    if counts_something(match) or (first.endswith("00") and second.endswith("00") and not _year_cue(match)):
        return None
    if len(second) == 2 and 1 <= int(second) <= 12 and int(second) != int(first[2:]) + 1:
        return f"{MONTHS[int(second) - 1]} {year(first)}"
    return f"{year(first)} to {year(second)}"


@rule(rf"(?<![\w.,/]){_YEAR}(?![/-]\d)")
def lone_year(match: Match) -> str | None:
    recent = 1900 <= int(match[0]) < 2100
    if _era_follows(match):
        return year(match[0])
    if unit_follows(match) or (counts_something(match) and not (recent and _year_cue(match))):
        return None
    return year(match[0]) if _year_cue(match) or (recent and not _amount_cue(match)) else None


@period_rule
def _period(match: Match, kind: str, place: int, written_year: str) -> str | None:
    if code_precedes(match) or follows_a_label(match) or unit_follows(match):
        return None
    name = f"{ordinal(place)} {'quarter' if kind == 'Q' else 'half'}"
    if _preposition_precedes(match):
        return f"the {name} of {year(written_year)}"
    return f"{name} {'of ' if _the_precedes(match) else ''}{year(written_year)}"


@rule(r"(?i)\b(under|over)-(\d\d?)s\b")
def _age_group(match: Match) -> str:
    return f"{match[1]} {plural(in_pairs(match[2]))}"


@rule(r"\b(?:MM|DD|YYYY)(?:[/.-](?:MM|DD|YYYY|YY)){1,2}\b")
def _layout(match: Match) -> str:
    return ", ".join(map(spelled, re.split("[/.-]", match[0])))


RULES = (
    replacing(rf"(?:(?<=\d)|(?<=\d(?:st|nd|rd|th))) ?{RANGE_DASH} ?(?={_MONTH}\.? \d)", " to "),
    replacing(r"(?<=\d{4}-\d\d-\d\d)(?: - | ?[–~] ?)(?=\d{4}-)", " to "),
    replacing(rf"(\d(?:st|nd|rd|th)? {_MONTH}) ?{RANGE_DASH} ?(?=\d\d?(?:st|nd|rd|th)? {_MONTH})", r"\1 to "),
    _layout,
    _period,
    _span_of_days,
    _weekday_range,
    _weekday,
    _year_first,
    _year_last,
    _month_and_one_number,
    _day_first,
    _month_first,
    _month_without_day,
    _month_alone,
    replacing(rf"(?<=\d0s){RANGE_DASH}(?=\d\d)", " to "),
    _decade,
    _age_group,
    replacing(r"(?<=[a-z] )'(\d\d)\b(?![^']*'(?!\w))", r"\1"),
    _two_years_or_year_and_month,
)

"""Days and months. Numbers alone are in the order of the region, unless only the other makes sense."""

import re

from edge_tts.text.languages.en.rules.cues import counts_something, the_precedes, version_precedes
from edge_tts.text.languages.en.rules.fractions import is_a_part
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import number, ordinal, year
from edge_tts.text.normalization.rules import Evidence, Match, spelled

MONTHS = english.words("months")
_DAYS = english.words("weekdays")
_DAY_LETTERS = english.table("day_letters")
_MONTH_FIRST = (None, *english.words("month_first_regions"))
_SHARES = re.compile(r"(?:(?:1/[234]|2/3|3/4|[1-4]/5|[1-9]/10)(?: to |\Z))+")

english.define(
    MONTH=r"(?i:{months}|{short_months})\b",
    WEEKDAY=r"(?:{weekdays}|{short_weekdays})\b",
    DAY=r"(?:3[01]|[12]\d|0?[1-9])(?i:st|nd|rd|th)?{END}",
    YEAR=r"(?:1[0-9]|2[01])\d\d{END}",
    DOT=r"(?:\.(?= ?[^\sA-Z]| {WEEKDAY}| {MONTH}))?",  # not the full stop of the sentence
    AT=r"(?:T|,? )(?=\d\d?:\d\d)",
    PART=r" ?{portion_words}\b",
    SHORT_DATE=r"\d\d?/\d\d?(?![\w/]|\.\d)",
)

_date_precedes = english.before(r"\b(?:{date_words}:?|(?:deadline|birthday|date) is|{WEEKDAY}\.?,?) ?\(?")
_named_date_precedes = english.before(r"\b(?:due(?: on)?|dated?:?|{WEEKDAY},?)")
_day_precedes = english.before(
    r"\b(?:{date_words}|every|next|last|this|to|and|or|open|closed)|{WEEKDAY}\.?(?:,| ?[&/])"
    r"|\d ?[ap]\.?m\.?|:\d\d|\d(?:st|nd|rd|th)"
)
_day_context_follows = english.after(
    r"[,:]? ?(?:\d(?!\d* (?!{MONTH})[a-z]{3,}s\b)|{MONTH}|{WEEKDAY}|at \d|morning|afternoon|evening|night"
    r"|(?:and|to|thru|through|or|[&/]) ?{WEEKDAY})"
)
# A card gives month and year, while an offer that "expires 12/31" gives month and day.
_expiry_precedes = english.before(
    r"(?:(?:^|\b(?:card|visa|mastercard)\b.*)expir(?:es?|ed|ing)(?: in| on)?"
    r"|\b(?:exp\.?|expiry|expiration|valid thru)(?: date)?(?: is)?):?"
)
_factor_precedes = english.before(
    r"\b(?:multipl|divid|reduc|increas|cut|lower|rais|dropp?|dimm?|fell|rose)\w*(?: \w+){0,2} by"
)
_sum_follows = english.after(r"[=+×÷*] ?(?:\d+/\d|0?\.\d)")
_about_exams = english.near(r"\b{about_exams}\b")
_about_days = english.near(r"\b{about_calendars}")
_preposition_precedes = english.before(r"\b(?:by|from|before|after|until)")
_street_follows = english.after(r"(?-i:[A-Z][a-z]+ {streets})\b")
_in_precedes = english.before(r"\b(?:in|last|this|next|during)")
_more_follows = english.after(r"(?:more|fewer|of)\b")
_request_follows = english.after(
    r"(?:more|of|{irregular_plurals}|(?!{verbs_in_s}\b|suits|sounds|fits)[a-z]{3,}s)\b[^,.:]*\?"
)
_time_follows = english.after(r"(?:at |@ ?|, (?:[a-z]+ )?)?(?:\d\d?-)?\d\d?(?::\d\d| ?[ap]\.?m)")
_hours_follow = english.after(r"(?<!T)\d\d?:\d\d ?{MERIDIEM}? ?(?:{DASH}|to) ?\d\d?:\d\d")
_about_schedules = english.near(r"\b{about_schedules}|\d:\d\d|\d ?{MERIDIEM}")
_series_precedes = english.before(r"\b(?:{labels}s?|letters|names|surnames)")
_part_follows = english.after(r"(?:(?:to|or|-) ?\d/\d+)?{PART}")
_month_or_day_precedes = english.before(r"\d(?:st|nd|rd|th)?(?: {MONTH})?|{MONTH}|{WEEKDAY}\.?")


def date(month: int, day: int, written_year: str | None = None) -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return f"{MONTHS[month - 1]} {ordinal(day)}" + (f", {year(written_year)}" if written_year else "")


def _in_order(first: str, second: str, written_year: str | None, *, day_first: bool) -> str | None:
    month, day = (int(second), int(first)) if day_first else (int(first), int(second))
    return date(month, day, written_year) or date(day, month, written_year)


def _full_name(written: str, names: list[str]) -> str:
    return next(name for name in names if name.lower().startswith(written[:3].lower()))


def _day(written: str) -> str:
    return ordinal(int(re.sub(r"\D", "", written)))


def _link_to_a_time(match: Match) -> str:
    return match["at"] and (" from " if _hours_follow(match) else " at ")


def _is_a_verb(month: str) -> bool:
    return month in ("may", "march", "mar")


@english.rule(r"\b(?P<day>{short_weekdays})\b{DOT}", Evidence.SHAPE)
def _weekday(match: Match) -> str | None:
    """Open Sat thru Mon. => Saturday
    not: The Sun is out
    not: He Sat 3 exams
    """
    if match["day"] == "SAT" and _about_exams(match):
        return None
    is_a_word = match["day"].title() in ("Sat", "Sun", "Wed", "Mon")
    if is_a_word and (the_precedes(match) or not (_day_precedes(match) or _day_context_follows(match))):
        return None
    return _full_name(match["day"], _DAYS)


@english.rule(r"\b(?P<first>{WEEKDAY})\.? ?{DASH} ?(?P<last>{WEEKDAY}){DOT}", Evidence.CUE)
def _weekday_range(match: Match) -> str:
    """Mon-Fri => Monday to Friday
    not: Sun-dried
    """
    return f"{_full_name(match['first'], _DAYS)} to {_full_name(match['last'], _DAYS)}"


@english.rule(
    r"(?<![\w/–-]){day_letters}(?:[-–]{day_letters}|(?:/?{day_letters}){1,4})(?![\w/–-])", Evidence.CUE
)
def _weekdays_in_letters(match: Match) -> str | None:
    """open M–F => Monday to Friday
    M-Th => Monday to Thursday
    MWF => Monday, Wednesday and Friday
    Tu/Th 4:30 => Tuesday and Thursday
    not: 50 MW at 4:30
    not: Sex M/F, open to all
    not: Rows M-W open at six
    not: the T-F quiz in class
    """
    days = [_DAY_LETTERS[each] for each in re.findall("[A-Z][a-z]?", match[0])]
    is_clear = match[0] in ("MWF", "M–F") or not match[0].isupper()
    if match[0] in ("MW", "MT", "TW", "TF", "MF", "M/F", "T/F") or _series_precedes(match):
        return None
    if not (is_clear or (_about_schedules(match) and not the_precedes(match))) or len(set(days)) < len(days):
        return None
    if re.search("[-–]", match[0]):
        return " to ".join(days)
    return f"{', '.join(days[:-1])} and {days[-1]}" if days == sorted(days, key=_DAYS.index) else None


@english.rule(
    r"(?<![\w./])(?P<year>[12]\d{3})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"
    r"(?![\d/]|\.\d|-\d{1,3}\b)(?P<at>{AT})?(?P<to> ?{DASH} ?(?=\d{4}-))?",
    Evidence.CUE,
)
def _year_first(match: Match) -> str | None:
    """2027-03-09T08:30 => March ninth, twenty twenty seven at
    2026-07-14, 09:00–16:30 => July fourteenth, twenty twenty six from
    not: You are on 2026.11.1
    """
    if match["mark"] == ".":  # versions are numbered like this too, but are not padded
        is_padded = "0" in (match["month"][0], match["day"][0])
        if version_precedes(match) or not (is_padded or match["at"] or _named_date_precedes(match)):
            return None
    words = date(int(match["month"]), int(match["day"]), match["year"])
    return words and words + (" to " if match["to"] else _link_to_a_time(match))


@english.rule(
    r"(?<![\w./])(?<!(?<!\d{4})-)(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)?\d\d)"
    r"(?![\d/]|\.\d|-\d+(?![\d/]))(?P<at>{AT})?",
    Evidence.CUE,
)
def _year_last(match: Match) -> str | None:
    """25/12/2026 => December twenty fifth, twenty twenty six
    not: the combination 12-10-24
    not: a 10/20/70 split
    """
    if len(match["year"]) == 2 and not _date_precedes(match):
        is_split = sum(int(match[part]) for part in ("first", "second", "year")) == 100
        if match["mark"] != "/" or is_split:
            return None
    if match["mark"] == "." and (version_precedes(match) or len(match["year"] + match["second"]) < 4):
        return None
    day_first = match["mark"] == "." or match.region not in _MONTH_FIRST  # dots are the European way
    words = _in_order(match["first"], match["second"], match["year"], day_first=day_first)
    return words and words + _link_to_a_time(match)


@english.rule(
    r"(?<![\w./-]){SHORT_DATE}(?:(?: ?{DASH} ?|,? (?:to|and|or) |, ){SHORT_DATE}(?!{PART})){0,8}",
    Evidence.CUE,
)
def _month_and_day(match: Match) -> str | None:
    """due 1/4 and 2/8 => January fourth and February eighth
    12/24-12/26 => December twenty fourth to December twenty sixth
    not: cut it by 1/3
    not: available 24/7
    not: on 1/2 price day
    not: down from 3/4 to 1/2
    not: since 1/2 - 1/8 = 0.375
    """
    pairs = re.findall(r"(\d+)/(\d+)([^\d]*)", match[0])
    is_padded = any("0" in (first[0], second[0]) for first, second, _ in pairs)
    is_span = len(pairs) > 1 and any(second not in ("2", "3", "4", "8", "10", "16") for _, second, _ in pairs)
    is_span = is_span and "," not in match[0] and " and " not in match[0]
    if not (is_padded or is_span or _date_precedes(match) or _time_follows(match)):
        return None
    is_backwards = len(pairs) == 2 and int(pairs[0][0]) > int(pairs[1][0]) and " to " in match[0]
    if is_backwards and all(
        is_a_part(f"{first}/{second}") and len(second) == 1 for first, second, _ in pairs
    ):
        return None
    if (match[0] == "24/7" and not _named_date_precedes(match)) or (_sum_follows(match) and not is_padded):
        return None
    is_a_size = _part_follows(match) or _factor_precedes(match) or (counts_something(match) and not is_padded)
    if is_a_size or _street_follows(match):
        return None
    # A preposition serves a share as well as a day, so it is no evidence for what looks like both.
    is_doubtful = _preposition_precedes(match) and _SHARES.fullmatch(match[0])
    if is_doubtful and not (_time_follows(match) or _about_days(match)):
        return re.sub(r"\d+", lambda part: number(part[0]), match[0]).replace("/", " slash ")
    # One order for the whole list: a day above twelve settles it.
    day_first = any(int(first) > 12 for first, _, _ in pairs) or (
        match.region not in _MONTH_FIRST and all(int(second) <= 12 for _, second, _ in pairs)
    )
    words = ""
    for first, second, link in pairs:
        if (day := _in_order(first, second, None, day_first=day_first)) is None:
            return None
        words += day + re.sub(r" ?[-–—~]+ ?", " to ", link)
    return words


@english.rule(
    r"(?<![\w./-])(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:20)?[2-9]\d|20[01]\d)(?![\w/]|\.\d)", Evidence.CERTAIN
)
def _month_and_year(match: Match) -> str | None:
    """Your card expires 11/28 => November twenty twenty eight
    not: The offer expires 12/31
    """
    is_expiry = _expiry_precedes(match) and len(match["month"]) == 2
    if not is_expiry and (len(match["year"]) == 2 or match["year"] == "2000" or counts_something(match)):
        return None
    return f"{MONTHS[int(match['month']) - 1]} {year('20' + match['year'][-2:])}"


@english.rule(
    r"(?<![\w:.,])(?:(?P<first>{DAY}) ?{DASH} ?)?(?P<day>{DAY})(?P<link> of |[ -])(?P<month>{MONTH})"
    r"(?!\.? \d\d?\b(?![:.]| ?[ap]m)){DOT}(?:,? ?-?(?P<year>{YEAR}|(?<=-\w{3}-)\d\d(?![\w-])))?",
    Evidence.CUE,
)
def _day_first(match: Match) -> str | None:
    """on 3 Mar 2027 => the third of March twenty twenty seven
    not: all 3 may go
    """
    if _is_a_verb(match["month"]) and not (match["link"] == " of " or match["year"]):
        return None
    days = " to the ".join(_day(day) for day in (match["first"], match["day"]) if day)
    words = f"{days} {match['link'].strip(' -') or 'of'} {_full_name(match['month'], MONTHS)}"
    words += f" {year(match['year'])}" if match["year"] else ""
    return words if the_precedes(match) else f"the {words}"


@english.rule(
    r"\b(?P<month>{MONTH})\.?[ -](the )?(?P<day>{DAY})"
    r"(?:(?P<link> ?{DASH} ?| to | and | & )(?P<last>{DAY})(?! ?{MERIDIEM}| [a-z]{3,}[^s\W]s\b))?"
    r"(?:(?:,? |-)(?P<year>{YEAR}))?",
    Evidence.CUE,
)
def _month_first(match: Match) -> str | None:
    """Dec 24-26 => December twenty fourth to twenty sixth
    not: they march 5 abreast
    not: In June 12 shops closed
    not: May 5 people come in?
    May 5 works for you? => May fifth
    """
    if _is_a_verb(match["month"]) and not (match["year"] or _date_precedes(match)):
        return None
    is_bare = match["day"].isdigit() and not match["year"]
    if is_bare and _in_precedes(match) and (counts_something(match) or _more_follows(match)):
        return None
    if is_bare and match["month"] == "May" and not match.start and _request_follows(match):
        return None
    words = f"{_full_name(match['month'], MONTHS)} {_day(match['day'])}"
    if match["last"]:
        words += f" {'and' if match['link'] in (' and ', ' & ') else 'to'} {_day(match['last'])}"
    if match["year"]:
        words += f", {(number if counts_something(match) else year)(match['year'])}"
    return words


@english.rule(
    r"\b(?P<month>{MONTH})(?:\.? ?{DASH} ?(?P<last>{MONTH})(?!\.? \d\d?\b)|\.?,? (?P<year>{YEAR}))",
    Evidence.SHAPE,
)
def _month_without_day(match: Match) -> str | None:
    """Jan-Mar => January to March
    not: we march 2000 strong
    """
    if _is_a_verb(match["month"]):
        return None
    rest = f"to {_full_name(match['last'], MONTHS)}" if match["last"] else year(match["year"])
    return f"{_full_name(match['month'], MONTHS)} {rest}"


@english.rule(
    r"\b(?P<month>Feb|Apr|Aug|Sept?|Oct|Nov|Dec|(?<=\bin )(?:Jan|Mar|Jun|Jul))\b(?!-[a-z]){DOT}",
    Evidence.PLAIN,
)
def _month_alone(match: Match) -> str:
    """in Jan => January
    not: to Jan
    """
    return _full_name(match["month"], MONTHS)


@english.rule(r"(?<=\w) ?{DASH} ?(?=(?:{WEEKDAY},? )?(?:{MONTH}\.? \d|{DAY} {MONTH}))", Evidence.SHAPE)
def _between_dates(match: Match) -> str | None:
    """Dec 23 – Jan 2 => to
    not: Party - Jan 2
    """
    return " to " if _month_or_day_precedes(match) else None


@english.rule(r"\b(?:MM|DD|YYYY)(?:[/.-](?:MM|DD|YYYY|YY)){1,2}\b", Evidence.CERTAIN)
def _date_layout(match: Match) -> str:
    """as MM/DD/YY => M M, D D, Y Y
    not: 5 MM
    """
    return ", ".join(map(spelled, re.split("[/.-]", match[0])))

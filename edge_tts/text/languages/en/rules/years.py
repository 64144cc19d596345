"""Years, decades and quarters."""

from edge_tts.text.languages.en.rules.cues import (
    code_precedes,
    counts_something,
    follows_a_label,
    the_precedes,
    unit_follows,
)
from edge_tts.text.languages.en.rules.dates import MONTHS
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import in_pairs, ordinal, plural, year
from edge_tts.text.normalization.notation import split_period
from edge_tts.text.normalization.rules import Evidence, Match

_year_precedes = english.before(r"\b(?:{year_words}|{MONTH}(?: of)?,?|Q[1-4])|©|\b(?-i:A\.?D\.?)")
_part_of_year_precedes = english.before(r"\b(?:mid|early|late|end|pre|post)-")
_amount_precedes = english.before(r"\b(?:{amount_words}|(?<!it )was)|[:=$€£¥#+-]")
_decade_precedes = english.before(
    r"\b(?!(?<=\bon )(?:high|low))"
    r"(?:{decade_words}|(?:temps|temperatures|highs|lows) in|\d0s(?: and| or| to)?)[ -]?"
    r"|\d{3}0s ?(?:[-–/]|and|or|to)"
)
_preposition_precedes = english.before(r"\b{prepositions}")
_timer_follows = english.after(r"timer|delay|timeout|mark\b|interval")
_whole_follows = english.after(r"of (?:them|us|these|those|whom|which)\b")
_model_follows = english.after(r"(?-i:[A-Z])-\d")
_between_precedes = english.before(r"\bbetween")
_era_follows = english.after(r"(?-i:B\.?C|A\.?D|CE)")
_history_precedes = english.before(r"\b{about_history}\b[^.,;]{0,16}\b(?:from|between)(?: \d{4} (?:to|and))?")
_about_business = english.near("{about_business}")


@english.rule(r"(?<![\w.$€£¥])(?<!\d,){YEAR}(?! ?{DASH} ?\d|/\d)", Evidence.SHAPE)
def _year(match: Match) -> str | tuple[str, Evidence] | None:
    """in 1908 => nineteen oh eight
    He ruled from 1509 to 1547 => fifteen forty seven
    by mid-2027 => twenty twenty seven
    not: a pre-1200 rpm dip
    not: prices from 1200 to 1500
    not: 2048 steps
    not: and 1950 of them
    """
    recent = 1900 <= int(match[0]) < 2100
    if _part_of_year_precedes(match) and not unit_follows(match):
        return year(match[0]), Evidence.CUE
    if _era_follows(match) or (_history_precedes(match) and not counts_something(match)):
        return year(match[0])
    if recent and the_precedes(match) and _model_follows(match):
        return year(match[0])
    is_a_count = counts_something(match) or _whole_follows(match)
    if unit_follows(match) or (is_a_count and not (recent and _year_precedes(match))):
        return None
    return year(match[0]) if _year_precedes(match) or (recent and not _amount_precedes(match)) else None


@english.rule(r"{ALONE}(?P<short>'?)(?P<decade>(?:1\d|20)\d0|\d0)('?s)\b", Evidence.CUE)
def _decade(match: Match) -> str | None:
    """in the 70s => seventies
    not: wait 70s
    not: Microwave on high 90s
    the 1970s–80s => eighties
    Highs in 80s => eighties
    """
    is_bare = len(match["decade"]) == 2 and not match["short"]
    if is_bare and (not _decade_precedes(match) or _timer_follows(match)):
        return None
    return plural(in_pairs(match["decade"])).removeprefix("one ")


@english.rule(r"(?<=[a-z] )'(?P<year>\d\d)\b(?![^']{0,80}'(?!\w))", Evidence.SHAPE)
def _short_year(match: Match) -> str:
    """back in '05 => oh five
    not: the '20 questions' game
    """
    return year(match["year"])


@english.rule(
    r"(?<![\w.,$€£¥-])(?P<first>(?:1[0-9]|20)\d\d)(?P<link> ?{DASH} ?"
    r"|/)(?P<second>(?:1[0-9]|20)?\d\d){END}(?![-/])",
    Evidence.CUE,
)
def _two_years_or_year_and_month(match: Match) -> str | None:
    """1914–18 => nineteen fourteen to eighteen
    2027-03 => March twenty twenty seven
    not: 1500-2000 steps
    """
    first, second = match["first"], match["second"]
    is_round = first.endswith("00") and second.endswith("00")
    if unit_follows(match) or ((is_round or counts_something(match)) and not _year_precedes(match)):
        return None
    if len(second) == 2 and 1 <= int(second) <= 12 and int(second) != int(first[2:]) + 1:
        return f"{MONTHS[int(second) - 1]} {year(first)}"
    rises = int(second) > int(first[-len(second) :]) or second == "00"
    return f"{year(first)} {'and' if _between_precedes(match) else 'to'} {year(second)}" if rises else None


@english.rule(r"{PERIOD}", Evidence.CUE)
def _quarter_or_half(match: Match) -> str | None:
    """up in 3Q22 => the third quarter of twenty twenty two
    not: Windows 22H2
    """
    kind, place, written_year = split_period(match[0])
    if kind == "H" and len(match[0]) == 4 and not _about_business(match):  # 1H30 is also a duration
        return None
    if code_precedes(match) or follows_a_label(match) or unit_follows(match):
        return None
    name = f"{ordinal(place)} {'quarter' if kind == 'Q' else 'half'}"
    if _preposition_precedes(match):
        return f"the {name} of {year(written_year)}"
    return f"{name} {'of ' if the_precedes(match) else ''}{year(written_year)}"


@english.rule(
    r"(?:\b(?P<word>[Uu]nder|[Oo]ver|U)(?:-|(?<=U)| (?=\d\d?s (?:free|go|eat|pay|must|are|only)))|(?<=\dx))"
    r"(?P<number>\d\d?)(s)\b|\b(?P<round>10{1,3}|1,000)(s)(?= of\b)",
    Evidence.CUE,
)
def _plural_number(match: Match) -> str:
    """for under-5s => under fives
    100s of them => hundreds
    the U10s => U tens
    not: wait 5s
    """
    words = plural(in_pairs(match["number"] or match["round"].replace(",", ""))).removeprefix("one ")
    return f"{match['word']} {words}".lstrip()

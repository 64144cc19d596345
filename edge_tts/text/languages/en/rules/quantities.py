"""Numbers without a unit, and the dashes between numbers."""

import re

from edge_tts.text.languages.en.rules.cues import (
    about_sums,
    counts_something,
    crowd_follows,
    follows_a_label,
    plural_follows,
)
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import number, ordinal
from edge_tts.text.normalization.notation import is_a_list
from edge_tts.text.normalization.rules import Evidence, Match

_SCALES = english.table("scales")
_USUAL_NAMES = ("2K", "4K", "4k", "5K", "8K", "3M")
_SIZES = english.words("garment_sizes")
_NUMBER = re.compile(r"-?\d*\.?\d+")

english.define(LETTER=r"{garment_sizes}|[A-Z]")
english.define(SET=r"(?:7[-–]6|6[-–]7)(?: ?\(\d\d?(?:[-–]\d\d?)?\))?|6[-–][0-4]|[0-4][-–]6|7[-–]5|5[-–]7")

_series_precedes = english.before(r"\b(?:{labels}s|sizes?|letters|columns|groups|surnames|from):?")
_seats_precede = english.before(r"\b(?:seat|gate|room|row|platform)s")
_named_follows = english.after(r"run|race|walk|resolution|video|TV|display|screen|gold|monitor|camera")
_heading_precedes = english.before(r"\b(?:{headings}|{months}|{short_months}) \d+")
_between_precedes = english.before(r"\bbetween \$?[\d:.]{1,8}(?: ?[ap]m)?")
_about_money = english.near(r"\b{about_money}")
_record_precedes = english.before(
    r"\b(?:improv(?:e[sd]?|ing) to|record (?:is|of|to)|the (?-i:[A-Z])[a-z]+s are(?: now)?) \d\d?"
    r"|\bthe (?-i:[A-Z])[a-z]+s \(\d\d?"
)
_record_ends = english.after(
    r"\d\d?(?:[,;)]|\.?\Z| (?:on the|this) (?:season|year)| (?:after|at home|overall)\b)"
)
_fixture_follows = english.after(r"\d\d?\) (?:host|visit|face|play|travel)s?\b")
_about_draws = english.near(r"\b(?:drew|draws?|drawn)\b")
_second_range_follows = english.after(r"[^,]{0,30} and \$?\d")
_amount_precedes = english.before(r"""\d(?: ?(?-i:{UNIT})|st|nd|rd|th|k|s|["'])?""")
_name_precedes = english.before(r"(?-i:[A-Z])[a-z]*-?\d+|_\d+|\d(?-i:[A-Z])")
_open_number_precedes = english.before(r"\d\.\d+|[a-z]\d*[2-9]0")  # the next would be heard as part of it
_formula_precedes = english.before(r"(?-i:[A-Z])[1-9]\d?")
_measure_follows = english.after(r"[\d.,]+ ?(?!in\b|[A-Z]\b)(?-i:{UNIT})")
_same_letter_follows = english.after(r"[\d.]+(?-i:[A-Z])\b")
_result_follows = english.after(r"[\d.]+(?: ?[-+×÷*/x] ?[\d.]+)* ?(?:=|(?:is|equals) -?\d)")
_fraction_precedes = english.before(r'\d/\d+"?')
_last_fraction_follows = english.after(r"\d+/\d+ ?(?:[=?+×÷]|\.?\Z)")
_about_hardware = english.near(r"\b(?:{hardware}|nut|thread|tap|rod|UNC)s?\b")
_hundreds_precede = english.before(r"(?<![\d,.$€£])\d{3}")
_bare_number_follows = english.after(r"\d\d?{END}(?! ?(?!in\b)(?-i:{UNIT}|BC|AD|{MERIDIEM}))")
_address_precedes = english.before(r"\b(?:room|apartment|apt\.?|suite|lot) \d+")
_label_precedes = english.before(r"\b(?:{labels}|part|ticket) \d+")
_about_results = english.near(r"\b{about_results}\b")
_list_precedes = english.before(r"\b{listed_things}:?")
_point_precedes = english.before(r"(?:\b{points}s?(?: is| are)?:? ?|\d\)(?:,| and| to) |\b[a-z])\(|\[")
_bracket_follows = english.after(r"[)\]]")
_thread_count_follows = english.after(r"""[1-9]\d(?![\d"'/]|\.\d| ?(?:in\b|inch|f[et]|[cm]m))""")


@english.rule(r"{SIGN}?(?<!\d){NUMBER}", Evidence.PLAIN)
def _number(match: Match) -> str:
    """-1,204.5 => minus one thousand two hundred four point five
    21,5 degrees => twenty one point five
    not: the 21st
    """
    return number(match[0])


@english.rule(r"{ALONE}(?P<number>\d{1,3}(?:,\d{3}){1,4}|\d{1,15})((?i:st|nd|rd|th))\b", Evidence.SHAPE)
def _ordinal(match: Match) -> str:
    """the 112th => one hundred twelfth
    not: 5thx
    """
    return ordinal(int(match["number"].replace(",", "")))


@english.rule(r"(?<![\w.])(?<![A-Za-z]-)(?P<number>{NUMBER})(?P<scale>[kKMB]| ?[bm]l?n)\b", Evidence.SHAPE)
def _scaled_number(match: Match) -> str | None:
    """8.3M users => eight point three million
    not: a 4K screen
    not: seat 12B
    a salary of 80k => eighty thousand
    not: You ran 10K in an hour
    not: 3M strips
    not: my first run was a 10K in May
    """
    scale = match["scale"].strip()
    is_counted = crowd_follows(match) or (plural_follows(match) and match[0] not in _USUAL_NAMES)
    is_money = scale in "kK" and match[0].upper() not in _USUAL_NAMES and _about_money(match)
    is_amount = is_counted or is_money or len(scale) > 1 or "." in match["number"]
    if not is_amount or _named_follows(match) or follows_a_label(match):
        return None
    return f"{number(match['number'])} {_SCALES[scale]}"


@english.rule(
    r"{ALONE}(?P<number>{NUMBER})([eE])(?P<power>[-+]\d{1,2}|(?<=\.\de)\d\d?|(?<=\.\d\de)\d\d?)\b",
    Evidence.CUE,
)
def _scientific(match: Match) -> str:
    """1e-05 => one times ten to the power of minus five
    not: seat 1e
    """
    return f"{number(match['number'])} times ten to the power of {number(str(int(match['power'])))}"


@english.rule(
    r"""(?<=[\w%°²³"'])(?P<lead> ?)(?P<dash>{DASH})(?P<trail> ?)(?=[-+$€£]?\.?\d)""", Evidence.SHAPE
)
def _dash_between_numbers(match: Match) -> str | tuple[str, Evidence] | None:
    """won 11-9, 8-11 => to
    between 2-4 PM => and
    5-3=2 => minus
    They improved to 24-11 => and
    The Celtics are 41-12 => and
    The Bills (9-2) are next => and
    Georgia (10-1) hosts Ole Miss => and
    The Juniors (8-12) swim first => to
    Hours are 9-5 => to
    It improved to 5-10 minutes => to
    What is 7/10-3/10? => minus
    What is 1/2-3/4 cup in grams? => to
    a 1/4"-20 bolt => ,
    from 1/2"-12" wide => to
    Zone 2 - 45% => ,
    not: Sensor 2 -5°C
    not: Error HMS_0300-0100
    """
    if not _amount_precedes(match):
        return None
    is_spaced = bool(match["lead"])
    parts_terms = (is_spaced and match["trail"]) or (
        _fraction_precedes(match) and _last_fraction_follows(match)
    )
    if match["dash"] in "-–" and (_result_follows(match) or (parts_terms and about_sums(match))):
        return " minus ", Evidence.CUE
    is_a_thread = match.text[match.start - 1] == '"' or _about_hardware(match)
    if is_a_thread and _fraction_precedes(match) and _thread_count_follows(match):
        return ", "
    if is_spaced and not match["trail"] and match["dash"] in "-~":
        return None
    if _name_precedes(match) and not _same_letter_follows(match) and not counts_something(match):
        return None
    if _between_precedes(match) and not _second_range_follows(match):
        return " and ", Evidence.CERTAIN
    is_a_record = _fixture_follows(match) or (_record_precedes(match) and _record_ends(match))
    if not is_spaced and is_a_record and not _rises(match):
        return " and "
    if is_spaced and match["dash"] != "~" and (_heading_precedes(match) or not _rises(match)):
        return ", "
    return " dash " if _is_no_range(match) else " to "


def _is_no_range(match: Match) -> bool:
    """A pair that names one thing, or that falls too far to be a span of hours or a usual score."""
    is_lopsided = _hundreds_precede(match) and not match.text[match.end + 1 : match.end + 2].isdigit()
    falls = (_label_precedes(match) or (is_lopsided and not _about_results(match))) and not _rises(match)
    return _bare_number_follows(match) and (falls or _address_precedes(match))


def _rises(match: Match) -> bool:
    before = _NUMBER.findall(match.text[max(match.start - 24, 0) : match.start].replace(",", ""))
    after = _NUMBER.search(match.text[match.end : match.end + 24].replace(",", ""))
    return bool(before and after and float(before[-1]) <= float(after[0]))


@english.rule(
    r"(?<![\w.-])(?P<first>\d\d?)(?P<one>[A-Z])[-–](?P<last>\d\d?)(?P<other>[A-Z])(?![\w-])", Evidence.CUE
)
def _range_of_sizes_or_seats(match: Match) -> str | None:
    """sizes 2T-4T => two T to four T
    Seats 23A-23C => twenty three A to twenty three C
    not: part 4T-2T
    not: 9V-12V
    """
    first, one, last, other = match["first"], match["one"], match["last"], match["other"]
    are_sizes = one == other and one in "BT" and int(first) < int(last)
    return f"{number(first)} {one} to {number(last)} {other}" if are_sizes or _seats_precede(match) else None


@english.rule(r"{ALONE}(?P<number>[1-9]\d)(ers)\b", Evidence.SHAPE)
def _team(match: Match) -> str:
    """the 76ers => seventy sixers
    not: 76 ers
    """
    return number(match["number"]).removesuffix("e") + "ers"


@english.rule(r"(?<=\d) (?=\d)", Evidence.PLAIN)
def _next_number(match: Match) -> str | None:
    """PM2.5 9 ppm => ,
    vitamin B20 5 mg => ,
    SpO2 97% => ,
    not: in Q3 2022
    """
    is_a_reading = _formula_precedes(match) and _measure_follows(match)
    return ", " if is_a_reading or _open_number_precedes(match) else None


@english.rule(r"(?<![\w.-])(?P<goals>\d)[-–]((?P=goals)){END}(?!-)", Evidence.CUE)
def _draw(match: Match) -> str | None:
    """Leeds drew 1-1 => one all
    a 0-0 draw => nil nil
    not: She drew 2-3 cards
    not: 2-2=0
    """
    if not _about_draws(match):
        return None
    return "nil nil" if match["goals"] == "0" else f"{number(match['goals'])} all"


@english.rule(r"(?<![\w–-])(?P<first>{LETTER})[-–](?P<last>{LETTER})(?![\w–-])", Evidence.CUE)
def _range_of_letters(match: Match) -> str | None:
    """in XS-XL => XS to XL
    sizes S-M => S to M
    rows A–F => A to F
    not: an A-B test
    not: the C–H bond
    """
    first, last = match["first"], match["last"]
    are_sizes = first in _SIZES and last in _SIZES[_SIZES.index(first) + 1 :]
    is_range = (are_sizes and len(first + last) > 2) or (
        _series_precedes(match) and (are_sizes or first < last)
    )
    return f"{first} to {last}" if is_range else None


def _suggests_one_amount(match: Match) -> bool:
    return match.region == "IN" or crowd_follows(match) or _about_money(match)


@english.rule("{COMMAS}", Evidence.CUE)
def _list_without_spaces(match: Match) -> str | None:
    """Rooms 101,102 => one hundred one, one hundred two
    I got 85,92,100 => eighty five, ninety two, one hundred
    the point (10,200) => ten, two hundred
    rgb(255,100,100) => two hundred fifty five, one hundred, one hundred
    from (0,100) => zero, one hundred
    not: the town (10,200)
    not: 101,102,103 people
    not: Rooms: 1,200
    not: Top scores: 1,250,300
    not: Steps: 120,150
    not: It is 12,34,567
    """
    is_a_tuple = match.lead.endswith("(") and re.fullmatch(r"0,\d+|[12]?\d?\d(?:,[12]?\d?\d){2}", match[0])
    is_a_point = bool(is_a_tuple or _point_precedes(match)) and _bracket_follows(match)
    if not is_a_point and _suggests_one_amount(match):
        return None
    is_several = is_a_list(match[0], is_labelled=_list_precedes(match), is_a_point=is_a_point)
    return ", ".join(map(number, match[0].split(","))) if is_several else None


@english.rule(r"(?<![\w.,])\d\d?(?:,\d\d){2,4},\d{3}(?!,?\d|\.\d)", Evidence.SHAPE)
def _crores_or_list(match: Match) -> str:
    """It is 1,40,06,000 => fourteen million six thousand
    5,25,50,100 => five, twenty five, fifty, one hundred
    not: 1,50,000
    """
    groups = match[0].split(",")
    could_be_a_list = groups == sorted(set(groups), key=int) and ",0" not in match[0]
    is_one_number = _suggests_one_amount(match) or not could_be_a_list
    return number(match[0]) if is_one_number else ", ".join(map(number, groups))


@english.rule(
    r"(?<![\w.-])(?P<series>[A-Z])(?P<first>\d\d?)[-–]((?P=series))(?P<last>\d\d?){END}(?!-)", Evidence.SHAPE
)
def _range_in_a_series(match: Match) -> str | None:
    """shut J10-J12 => J ten to J twelve
    Q1-Q3 => Q one to Q three
    not: B12-B6
    """
    words = " to ".join(f"{match['series']} {number(match[end])}" for end in ("first", "last"))
    return words.replace("A ", "A-") if int(match["first"]) < int(match["last"]) else None


@english.rule(r"(?<![\w.-]){SET}(?:,? {SET}){0,4}(?![\w%-]|[.:]\d)", Evidence.CERTAIN)
def _sets_of_tennis(match: Match) -> str | None:
    """won 6-4, 3-6, 7-6(5) => six four, three six, seven six, tiebreak seven five
    lost 6-7 (8-10) => six seven, tiebreak eight ten
    not: ages 2-6, 5-7
    not: won 6-4
    """
    sets = re.findall(r"(\d)[-–](\d)(?: ?\((\d+)[-–]?(\d*)\))?", match[0])
    if "(" not in match[0] and (len(sets) < 2 or all(ours < theirs for ours, theirs, *_ in sets)):
        return None
    said = []
    for ours, theirs, *points in sets:
        said.append(f"{number(ours)} {number(theirs)}".replace("zero", "love"))
        if points[0] and not points[1]:  # only the loser's are written
            points = [points[0], str(max(int(points[0]) + 2, 7))][:: -1 if ours > theirs else 1]
        said += [f"tiebreak {' '.join(map(number, points))}"] if points[0] else []
    return ", ".join(said)

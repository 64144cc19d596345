"""Slashes: a fraction, a tally, a blood pressure, a rate, or a choice."""

import math
import re

from edge_tts.text.languages.en.rules.cues import (
    about_cricket,
    about_lengths,
    about_sums,
    counts_something,
    is_attributive,
    number_precedes,
)
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import SIGNS, cardinal, fraction, number
from edge_tts.text.normalization.notation import plain_sign, value_of
from edge_tts.text.normalization.rules import Evidence, Match
from edge_tts.text.normalization.units import UNITS, divisor

_PERIODS = english.words("periods")
_USUAL_DENOMINATORS = (2, 3, 4, 8, 16, 32)

english.define(FRACTION=r"(?:\d{1,3}[ -]+(?=\d\d?⁄|[1-7]/(?:[2348]|16)\b))?\d{1,4}[/⁄]\d{1,4}(?![\d/]|\.\d)")

_pressure_precedes = english.before(r"\b(?:pressure|BP)\b[^.]{0,24}")
_mercury_follows = english.after("mmHg")
_step_precedes = english.before(r"\b{counted_steps}")
_rating_precedes = english.before(r"\b(?:rated?|rating|scored?|signal|quality|got|gave|give)\b[^.]{0,16}")
_tallied_follows = english.after(
    r"(?!(?:cups|inches|miles|pounds|hours|\w+spoons|\w*ths|is|was|has)\b)[a-z]{3,}s\b|people|(?-i:[KMGT]i?B)\b"
)
_about_tallies = english.near(r"\b{about_tallies}")
_tally_precedes = english.before(r"\b(?:only|all|just|has|have)")
_places_precede = english.before(r"\b(?:{labels}s|room|gate|platform|terminal|exit|route|grade)")
_whole_follows = english.after(r"(?:of|th|full|empty|charged)\b")
_odds_precede = english.before(r"\b(?:odds|favou?rite|bet|outsider)\b(?:[^,;]{0,24}|.{0,24} at)")
_odds_follow = english.after(r"odds|favou?rite|outsider|shot|to win")
_about_sight = english.near(r"\b(?:vision|eyesight|hindsight)")
_about_music = english.near(r"\d/\d time\b|\b{about_music}\b|\b(?-i:[A-G])[ #b-][a-z ]{0,6}m(?:aj|in)or")
_about_betting = english.near(r"\b{about_betting}")
_about_counts = english.near(r"\b(?:{about_tallies}|{about_cricket})")
_operator_precedes = english.before(r"[\d)] ?[+×÷*]|\d/\d+ ?[x=]")
_operator_follows = english.after(r"[+×÷*] ?[\d(]|[x=] ?\d+/\d")
_minus_precedes = english.before(r"\d/\d+ ?[-–]")
_minus_follows = english.after(r"[-–] ?\d+/\d")
_dose_precedes = english.before(r"\d ?(?:mg|mcg|μg|IU|units|mmol|mEq)")
_volume_or_time_follows = english.after(r"[\d.]+ ?(?:[md]?l|h|hrs?|hours)\b")
_limit_precedes = english.before(r"\d ?(?:m?[gl]|(?!hrs|hours|days|mins|minutes)[a-z]{2,}s)")
_whole_day_follows = english.after(r"24 ?(?:h|hrs?|hours)\b")
_quantity_precedes = english.before(r"\d(?:k|p|c|¢| ?[a-zA-Z$€£]{1,12})?")
_bare_number_precedes = english.before(r"\d[kp¢]?")
_letter_precedes = english.before(r" (?-i:[a-z])(?<! [gml])")
_rate_precedes = english.before(r"\d/[a-z]+")
_price_precedes = english.before(r"[$€£][\d.,]+")
_few_precede = english.before(r"(?<![\w$€£.,])\d\d?")
_count_follows = english.after(r"\d[\d,]*[kKM]? ?[a-z]")
_wire_follows = english.after(r"(?:wire|cable|Romex)\b")
_about_usage = english.near(r"\b{about_usage}\b")
_reading_precedes = english.before(r"\.\d+ ?[a-z]+")
_storage_precedes = english.before(r"\d ?(?-i:[KMGT]i?B)")
_storage_follows = english.after(r"[\d.]+ ?(?-i:[KMGT]i?B)")


def amount(written: str, unit: str = "") -> str:
    """A number or a fraction. Less than one of a `unit` is "half an inch" or "three quarters of an inch"."""
    parts = re.fullmatch(r"(\D*)(?:(\d+)[ -]+)?(\d+)[/⁄](\d+)", written)
    if parts is None:
        return f"{number(written)} {unit}".rstrip()
    sign, words = SIGNS[plain_sign(parts[1])], fraction(int(parts[3]), int(parts[4]))
    if parts[2]:
        words = re.sub(r"^one (?=[^e])", "a ", words)
        return f"{sign}{cardinal(int(parts[2]))} and {words} {unit}".rstrip()
    if not unit or " over " in words:
        return f"{sign}{words} {unit}".rstrip()
    article = "an" if re.match("[aeiou]|hour", unit) else "a"
    return f"{sign}half {article} {unit}" if words == "one half" else f"{sign}{words} of {article} {unit}"


def as_an_adjective(part: str) -> str:
    """A half inch pipe, a three quarter inch board, a five eighths inch bolt."""
    return re.sub(r"^one | (?:of )?an?(?= )|(?<=quarter)s(?= of a)|(?<=third)s(?= of a)", "", part)


def is_a_part(written: str) -> bool:
    """Whether a FRACTION looks like one, as 3/4 does and 120/80 does not."""
    top, bottom = map(int, re.findall(r"\d+", written)[-2:])
    return "⁄" in written or (0 < top < bottom and (top == 1 or bottom in _USUAL_DENOMINATORS))


def _is_a_name(match: Match) -> bool:
    return _places_precede(match) and not counts_something(match)


def _is_a_term(match: Match) -> bool:
    """Of a sum. A dash may also join two dates, so it needs more evidence than the other signs."""
    is_beside_a_dash = _minus_precedes(match) or _minus_follows(match)
    return _operator_precedes(match) or _operator_follows(match) or (is_beside_a_dash and about_sums(match))


@english.rule(r"(?<![\w./])(?<!\d,)(?P<top>{NUMBER}) ?/ ?(?P<bottom>{NUMBER})(?![\w/°])", Evidence.PLAIN)
def _pair_with_a_slash(match: Match) -> tuple[str, Evidence] | None:
    """BP 120/80 => one hundred twenty over eighty
    rated 4.5/5 => four point five out of five
    Use 12/2 wire => twelve two
    split 60/40 => sixty forty
    Tasks done: 17/20 => seventeen out of twenty
    Tires: rear 36/36 => thirty six slash thirty six
    Backup 3/7 complete => three out of seven
    Position 0/100 => zero out of one hundred
    In ten overs he took 4/32 => four for thirty two
    Rooms 3/4 are closed => three slash four
    87/6 after 20 overs => eighty seven for six
    not: 3/4 of it
    not: The odds are 3/8, or 37.5%
    not: The major risk is 1/4
    Blood pressure fell in 2/3 patients => two out of three
    """
    top, bottom = value_of(match["top"]), value_of(match["bottom"])
    is_a_tally = (
        bottom in (5, 10, 100) or "." in match["top"] or _about_tallies(match) or _tally_precedes(match)
    )
    link = " over " if top > bottom else " out of " if is_a_tally else " slash "
    evidence = Evidence.PLAIN
    if (top > bottom and _pressure_precedes(match)) or _mercury_follows(match):
        link, evidence = " over ", Evidence.CUE
    elif (_odds_precede(match) or _odds_follow(match)) and (top > bottom or _about_betting(match)):
        link, evidence = " to ", Evidence.CUE
    elif (
        _about_music(match) or (top > bottom and _wire_follows(match)) or (top == 20 and _about_sight(match))
    ):
        link, evidence = " ", Evidence.CUE
    elif about_cricket(match) and min(top, bottom) <= 10 < max(top, bottom) and not _tallied_follows(match):
        link, evidence = " for ", Evidence.SHAPE
    elif top + bottom == 100 and top % 5 == 0 and top * bottom:
        link, evidence = " ", Evidence.SHAPE
    elif top <= bottom and _step_precedes(match):
        link, evidence = " of ", Evidence.CUE
    elif (
        top <= bottom and (_rating_precedes(match) or _tallied_follows(match)) and not number_precedes(match)
    ):
        link, evidence = " out of ", Evidence.CUE
    elif _is_a_name(match):
        link = " slash "
    return number(match["top"]) + link + number(match["bottom"]), evidence


@english.rule(
    r"(?P<amount>{SIGN}?(?<![\w./])(?<!\d,){FRACTION})(?P<ending>(?i:st|nd|rd|th)s?\b)?"
    r"(?:(?P<gap>[ -])(?P<unit>cup|teaspoon|tablespoon|inch|mile|pound|hour)\b)?",
    Evidence.SHAPE,
)
def _fraction(match: Match) -> str | None:
    """1/2 cup => half a cup
    a 3/8 inch drill bit => three eighths inch
    is -3/4 => minus three quarters
    3/10+7/20 => seven twentieths
    Simplify 6/8 => six eighths
    not: 4/8 online
    not: 17/20
    not: scored 7/10 + 2 bonus points
    """
    written = match["amount"]
    is_mixed = re.search(r"\d[ -]", written)
    is_cued = _whole_follows(match) or _is_a_term(match)
    if not (match["ending"] or is_mixed or is_a_part(written) or is_cued or written[0] == "-"):
        return None
    # People reduce a fraction, but not a tally.
    is_a_tally = math.gcd(*map(int, re.findall(r"\d+", written))) > 1 and _about_counts(match)
    is_bare = not (match["ending"] or match["unit"] or is_mixed or is_cued or "⁄" in written)
    if is_bare and (is_a_tally or _is_a_name(match)):
        return None
    if match["unit"] and not is_mixed and match["gap"] == " ":
        words = amount(written, match["unit"])
        return as_an_adjective(words) if is_attributive(match) else words
    if written == "1/2" and match.text.startswith((" a ", " an "), match.end):
        return "half"
    return f"{amount(written)} {match['unit']}".rstrip()


@english.rule(
    r" ?/ ?(?P<unit>(?:100 ?)?[A-Za-z]{1,12}[²³23]?)(?!\w|/(?!{periods}|mo|yr)|\.\w)", Evidence.SHAPE
)
def _per(match: Match) -> str | None:
    """$5/night => per night
    8:15/mi => per mile
    $4/seat/month => per seat
    $4/seat/mo => per month
    not: 5 cats/dogs
    not: Flat A, 12/F
    """
    unit = match["unit"]
    if unit in ("m", "w") and _letter_precedes(match):  # the two letters are one abbreviation
        return None
    if unit == "m" and _price_precedes(match) and not about_lengths(match):  # a month, or a meter
        return " per M"
    is_known = (unit in UNITS and unit != "F") or unit.startswith("100")  # 12/F is a floor
    if unit in _PERIODS and not match.text.endswith("day", 0, match.start):
        return f" per {unit}"
    if unit in ("mo", "yr") and _rate_precedes(match):
        return f" per {divisor(unit).one}"
    if (is_known and _quantity_precedes(match)) or (unit.islower() and _bare_number_precedes(match)):
        return f" per {divisor(unit).one}"
    return None


@english.rule(r"(?<=[\w%°])(?: ?/ ?(?=[-$€£]?\d)| / )", Evidence.PLAIN)
def _slash_between_items(match: Match) -> str:
    """1.5GB/2GB used => of
    the 8GB/256GB model => ,
    $5/1M tokens => per
    250 mg/5 mL => per
    5 mg/10 mg tablets => ,
    max 8 tablets/24h => per
    a 12 hours/24 hours clock => ,
    limes are 3/$1 => for
    72°F / 22°C => ,
    not: he/she
    """
    is_a_strength = _dose_precedes(match) and _volume_or_time_follows(match)
    is_daily = _limit_precedes(match) and _whole_day_follows(match)
    if is_a_strength or is_daily or (_price_precedes(match) and _count_follows(match)):
        return " per "
    if _few_precede(match) and match.text[match.end] in "$€£":
        return " for "
    is_usage = _about_usage(match) or _reading_precedes(match)
    return " of " if _storage_precedes(match) and _storage_follows(match) and is_usage else ", "

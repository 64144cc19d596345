"""Numbers with a unit."""

import re

from edge_tts.text.languages.en.rules.cues import full_stop, is_attributive, noun_follows, the_precedes
from edge_tts.text.languages.en.rules.fractions import amount, as_an_adjective, is_a_part
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import number, ordinal
from edge_tts.text.languages.en.rules.unit_meanings import ingredient_follows, meaning_of, value_precedes
from edge_tts.text.normalization.notation import could_be_a_list
from edge_tts.text.normalization.rules import Evidence, Match
from edge_tts.text.normalization.units import UNITS, Unit, parse_unit

english.define(
    # Not after a currency sign or a letter, but for the x of 2x400g.
    MEASURED=r"{START}(?:(?<![A-Za-z$€£¥₹])|(?<=[\dm]x))",
    MORE_OF_A_NAME=r"\d|(?<= [A-Z]) [A-Z]\b|'[a-z]|-[A-Za-z]+\d|-shirt|(?<=[Ww])/(?!\d)|(?<=[Ww]/o)",
    INNER_DOT=r"(?<=[a-z])\.(?= [a-z(]|,)|(?<=ft|lb)\.(?= \d)",  # an abbreviation's, and no full stop
    UNMISTAKABLE=r"[^ ]{0,8}[/°²³μ]|k?Wh|kW|hPa|kg|km|mph|ppm|dB|mmHg|[KMGT]B",
)

_name_precedes = english.before(r"(?<![\w°])(?<!\d )(?-i:[A-Z])[a-z]*-")
_range_precedes = english.before(r"\d ?(?:to|[-–~])")
_per_precedes = english.before("per|each|every")
_about_football = english.near(r"\b{about_football}|\b\d[-–]\d (?-i:[A-Z][A-Za-z ]*\([A-Z])|\b(?:45|90)\+\d'")
_full_time_precedes = english.before(r"\b(?:an?|the|his|her|\w+'s) (?:45|90|105|120)\+")
_about_pace = english.near(r"\b(?:pace|lap|split)")
_angle_precedes = english.before(r"\d°|\d° ?\d+'")
_quote_precedes = english.before(r"(?:(?<!\w)'|‘)[^']*")
_one_amount_precedes = english.before(r"\b{measuring_verbs}(?: about)?")
_holding_precedes = english.before(r"\b(?:holds|contains|add|pour|mix)")
_tens_precede = english.before(r"\b(?:{tens}|{scale_words})(?:-| and)?")
_quantity_precedes = english.before(r"\d|per")
_about_body_weight = english.near(r"\b{about_body_weight}|\dlb")
_pounds_follow = english.after(r"\d\d? ?lb")
_sizes_precede = english.before(r"\b(?:sizes|(?:comes?|sold|available) in):?")
_sizes_follow = english.after(r"(?:sizes|(?:and|or) \d)")


def _with_unit(match: Match, written: str, unit: Unit, scale: str = "", *, singular: bool = False) -> str:
    is_part = re.fullmatch(r"\d{1,2}[/⁄]\d{1,2}", written) is not None
    is_one = written.lstrip("-–+± ") == "1" and not scale and not _range_precedes(match)
    name = unit.one if is_one or is_part or singular or is_attributive(match) else unit.many
    words = amount(written, f"{scale} {name}".lstrip())
    if is_part and is_attributive(match):
        words = as_an_adjective(words)
    return words


@english.rule(
    r"(?P<amount>{SIGN}?{MEASURED}(?:{FRACTION}|{NUMBER}))"
    r"(?P<scale> {scale_words})?(?P<gap>[ -]?)(?P<unit>{UNIT})"
    r"(?!{MORE_OF_A_NAME})(?P<dot>{INNER_DOT})?",
    Evidence.SHAPE,
)
def _measure(match: Match) -> str | None:
    """a 9 V battery => nine volt
    It is 7C => seven degrees Celsius
    5m ago => five minutes
    not: take the 7C.
    not: a $5 L bracket
    not: 21.5 in the den
    Prep 15m => fifteen minutes
    It uses 6 L/100 km => six liters per hundred kilometers
    not: 10W-40 oil
    not: with 28 HR
    not: a 3-in-1 printer
    not: size 8.5 W
    Add 1L stock => one liter
    not: The 34L is back in stock
    a fall of 1/4 in per foot => one quarter of an inch
    Fit a 9W E26 LED => nine watt
    Use 2 1/2 in. screws => two and a half inch
    Take 2 x 500 mg tablets => five hundred milligram
    Add 200 g oats => two hundred grams
    Turn right in 50m => fifty meters
    Turn off the pool pump in 5m => five minutes
    Take 500 MG tablets => five hundred milligram
    #10 x 2 in screws => two inch
    not: Swim for 50m
    The episode is 58m long => fifty eight minutes
    The hose is 15m => fifteen meters
    Person detected at 3m => three meters
    Tank 1.5m, pump on => one point five meters
    Fill the tank for 5m => five minutes
    Heat on high 90s => ninety seconds
    a 20A, 120V circuit => twenty amp
    Cut into 2cm cubes => two centimeter
    The shop is 300m on your left => three hundred meters
    He is 1.85m => one point eight five meters
    The plot is 4m x 3m => three meters
    not: The city has 8.5m
    Set the timeout to 30s => thirty seconds
    Open for 45s => forty five seconds
    not: the odds of two 6s
    not: Count in 5s
    a load of 2 t => two tons
    not: Use 2 t of it
    Cut it to 5 5/8 in and sand it => five and five eighths inches
    not: He spent 20 in nails
    a 3 HP motor => three horsepower
    not: We bought 3 HP laptops
    not: We hired 2 FT staff
    not: The firm lost 3m last year
    not: It has 5g coverage
    not: My phone only gets 5g downtown
    The phone is 5g lighter => five grams
    not: It filed a 10-K
    not: Your tax code is 1257L
    not: Seats 23A-23C
    not: charging at 0.5C
    not: He flew 737s
    not: a 14 kt gold ring
    not: We sailed 12 nm
    not: a 200 bp fragment
    not: It uses 2 ac units
    not: My seat is 14 C.
    not: The answer is 4 B.
    not: It is 3 in, 2 out
    """
    written = match["amount"]
    if _name_precedes(match) or (re.search(r"\d/", written) and not is_a_part(written)):
        return None
    meaning = meaning_of(match, match["unit"])
    if meaning is None:
        return None
    words = _with_unit(match, written, meaning[0], match["scale"].strip(), singular=match["gap"] == "-")
    return " per ".join([words, *(each.one for each in meaning[1])])


@english.rule(
    r"{ALONE}(?P<amount>{FRACTION}|{NUMBER}) ?(?P<unit>[Cc]|pt|st|T|t)(?:\.(?= [a-z])|\b(?!\.\w))",
    Evidence.CUE,
)
def _household_measure(match: Match) -> str | None:
    """2 c. flour => two cups
    He weighs 12 st => twelve stone
    Add ½ t pepper => half a teaspoon
    11st 4lb => eleven stone
    not: a 12 pt font
    not: She lives on 5 st.
    """
    if match["unit"] == "st":
        is_ordinal = " st" not in match[0] and re.search(r"(?<!1)1\Z", match["amount"])
        if _pounds_follow(match) and not the_precedes(match):
            is_ordinal = False
        is_weight = _about_body_weight(match) or value_precedes(match)
        stone = Unit("stone", "stone", "")
        return _with_unit(match, match["amount"], stone) if is_weight and not is_ordinal else None
    name = {"c": "cup", "C": "cup", "pt": "pint", "T": "tablespoon", "t": "teaspoon"}[match["unit"]]
    is_in_a_recipe = ingredient_follows(match) and not re.match(r"\d[\d.]", match["amount"])
    return _with_unit(match, match["amount"], Unit(name, f"{name}s", "")) if is_in_a_recipe else None


@english.rule(r"""(?<![\w.'"])(?P<large>\d\d?)' ?(?P<small>\d\d?(?:\.\d+)?)("|'')?(?![\w'])""", Evidence.CUE)
def _feet_and_inches(match: Match) -> str:
    """She is 5'11" => five feet eleven inches
    a pace of 6'30" => six minutes thirty seconds
    the 6'4" guard => six foot four inch
    not: 12' x 14'
    """
    large, small = ("min", "s") if _about_pace(match) or _angle_precedes(match) else ("ft", "in")
    parts = ((match["large"], UNITS[large]), (match["small"], UNITS[small]))
    singular = is_attributive(match)
    return " ".join(
        f"{number(size)} {unit.one if singular or size == '1' else unit.many}" for size, unit in parts
    )


@english.rule(
    r"""{MEASURED}(?P<amount>{FRACTION}|{NUMBER})(?P<mark>"|''|'(?![A-Za-wyz\d])|'(?=[NSEW]\b))""",
    Evidence.SHAPE,
)
def _length_mark(match: Match) -> str | None:
    """10" x 8" => ten inches
    a goal at 78' => seventy eight minutes
    a goal in the 78' => seventy eighth minute
    a 45+2' penalty => two
    Leeds 1-0 Hull (James 23') => twenty three minutes
    not: He said "room 10" twice
    """
    if match["mark"] == "'":
        if _quote_precedes(match):
            return None
        if _full_time_precedes(match) and noun_follows(match):
            return amount(match["amount"])
        is_an_ordinal = the_precedes(match) and match["amount"].isdigit() and not noun_follows(match)
        if is_an_ordinal and _about_football(match):
            return f"{ordinal(int(match['amount']))} minute" if len(match["amount"]) < 4 else None
        is_minutes = _angle_precedes(match) or _about_football(match)
        return _with_unit(match, match["amount"], UNITS["min" if is_minutes else "ft"])
    closes_a_quote = re.search(
        r'(?<![\w\'])"(?=\S)[^"]*\Z', match.text[max(match.start - 400, 0) : match.start]
    )
    return None if closes_a_quote else _with_unit(match, match["amount"], UNITS["in"])


@english.rule(
    r"(?:(?<![\w/°])|(?=°))(?:(?<=per )|(?={UNMISTAKABLE})){UNIT}(?![\w/])",
    Evidence.PLAIN,
)
def _unit_without_number(match: Match) -> str | None:
    """priced per kWh => kilowatt hour
    not: A/B
    """
    meaning = parse_unit(match[0])
    if meaning is None or not all(each in UNITS.values() for each in meaning[1]):
        return None
    if len(match[0].partition("/")[0]) == 1 and match[0] not in ("m/s", "L/min", "W/m²"):
        return None
    if match[0] in ("KB", "MB", "GB", "TB") and (noun_follows(match) or not _quantity_precedes(match)):
        return None
    unit, divisors = meaning
    return " per ".join([unit.one if _per_precedes(match) else unit.many, *(each.one for each in divisors)])


@english.rule("{TWO_SIZES}", Evidence.CUE)
def _two_sizes(match: Match) -> str | None:
    """It comes in 8,10 L => eight, ten liters
    Parcels: 12,15 kg => twelve comma fifteen kilograms
    not: 1,75 L
    not: 8,10 €
    not: It weighs 12,15 kg
    """
    is_ambiguous = could_be_a_list(match["first"], match["second"]) and not _one_amount_precedes(match)
    if match["unit"] not in UNITS or not is_ambiguous:
        return None
    link = "," if _sizes_precede(match) or _sizes_follow(match) else " comma"
    return f"{number(match['first'])}{link} {_with_unit(match, match['second'], UNITS[match['unit']])}"


@english.rule(r"{ALONE}(?P<waist>[2-5]\d)(W ?[x×/] ?)(?P<leg>[23]\d)(L)\b", Evidence.CUE)
def _waist_and_leg(match: Match) -> str:
    """32W x 34L => thirty two W by thirty four L
    not: an 800W 25L oven
    """
    return f"{number(match['waist'])} W by {number(match['leg'])} L"


@english.rule(
    r"\b(?P<count>(?i:{small_numbers}|{tens}|half an?)) (?P<unit>{units_after_words}|gal)\b(?![/'-])"
    r"(?P<dot>{INNER_DOT}|\.\Z)?",
    Evidence.SHAPE,
)
def _unit_after_words(match: Match) -> str | None:
    """One gal. covers a wall => One gallon
    two lbs of beef => two pounds
    twenty one oz => one ounces
    It holds two gal. => two gallons.
    not: I know one gal.
    not: one gal said so
    """
    is_cued = match[0] == match.text or (match["dot"] and not full_stop(match)) or _holding_precedes(match)
    if match["unit"] == "gal" and not (is_cued and match["dot"]):
        return None
    unit, count = UNITS[match["unit"]], match["count"]
    is_one = count.lower().startswith(("one", "half")) and not _tens_precede(match)
    return f"{count} {unit.one if is_one or is_attributive(match) else unit.many}{full_stop(match)}"


@english.rule(
    r"{ALONE}(?P<up>\d\d?\.\d+) ?(?P<pole>[NS]),? (?P<across>\d{1,3}\.\d+) ?(?P<side>[EW])\b",
    Evidence.CUE,
)
def _coordinates(match: Match) -> str:
    """near 24.5N 81.2W => twenty four point five north, eighty one point two west
    not: 24.5N and 81.2W
    not: a 5N, 10W motor
    """
    names = english.table("compass")
    return f"{number(match['up'])} {names[match['pole']]}, {number(match['across'])} {names[match['side']]}"

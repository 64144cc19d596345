"""What a symbol after a number means. A lone letter is a unit only where the sentence supports it."""

import re

from edge_tts.text.languages.en.rules.cues import (
    about_lengths,
    clause_ends,
    crowd_follows,
    determiner_precedes,
    follows_a_label,
    is_attributive,
    noun_follows,
    plural_follows,
)
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.normalization.rules import Match
from edge_tts.text.normalization.units import UNITS, Unit, parse_unit

_TOPICS = {
    letter: english.near(rf"\b{{about_{topic}}}") for letter, topic in english.table("unit_letters").items()
}

_ALSO_NAMES = english.words("units_that_are_names")
_CHOICE = re.compile(english.expand(r"/(?:[AD]C|{short_weekdays}|{weekdays})\Z|\A[SL]/(?:M|X+L)\Z"))

_name_follows = english.after(r"(?-i:[A-Z][a-z])|\d")
_street_follows = english.after(r"\.? ?(?-i:[A-Z\d])\w* {streets}\b")
_grade_follows = english.after(r"-\d+\b(?![.,]\d| ?(?-i:{UNIT}))")
value_precedes = english.before(r"\b{value_verbs}|[:=~-]")
_length_precedes = english.before(r"\b(?:{value_verbs}|at|to|by)|[:x]")
_depth_precedes = english.before(
    r"\b(?:rain|rainfall|snow|snowfall|precipitation|depth|width|height|length)\b[^.]{0,30}"
)
_feet_precede = english.before(r"\d ?(?:ft\.?|feet|foot)")
_time_precedes = english.before(
    r"\b(?:in|for|after|every|timer|took|takes|wait|ETA|left|remaining|last|next|uptime):?"
)
_time_follows = english.after(r"(?:ago|left|remaining|timer|late|early|delay)\b")
_distance_follows = english.after(
    r"(?:,? ?turn|away|of|from|wide|high|deep|tall|above|below|ahead|apart|behind|between"
    r"|(?:down|up|to|on) (?:the (?:road|street|hill)|(?:the|your) (?:left|right)))\b"
)
_size_follows = english.after(
    r"of\b|deep|wide|long|tall|high|thick|apart|per\b|(?:by|x) \d|\(?(?-i:[LWHD]) ?[x×]"
)
_place_follows = english.after(r"(?:the|an?|your|my|our|this|total|(?:19|20|')\d\d)\b")
_one_follows = english.after(r"-\d|\d\b")
_garment_precedes = english.before(r"(?<!tank )(?<!bottle )(?<!panel )\bsize:?")
_word_follows = english.after(r"[A-Za-z]")
_conjunction_follows = english.after(r"(?:and|or|then) [a-z]|(?:at|on|by|with|for|from)\b")
_population_precedes = english.before(r"\b(?:population|audience|sales|revenue|profit)\b[^,;]{0,36}")
_cooking_precedes = english.before(r"\b{about_cooking}(?: time| for)?:?")
_arrival_near = english.near(r"\b(?:min|shift|open|service|wait|late|every|ago|ETA)")
_about_rates = english.near(r"\b{about_rates}")
ingredient_follows = english.after(r"(?:of )?(?:[a-z-]+ )?{ingredients}\b")
_named_thing_precedes = english.before(r"\b(?:{labels}|answer|option|choice)s? (?:is|was|are)")
_place_precedes = english.before(r"\bin")
_collective_follows = english.after(r"{collectives}\b")
_about_directions = english.near(r"\b{about_directions}")
_gauge_precedes = english.before(r"\b{length_gauges}(?: is)?(?: at|:)?")
_long_follows = english.after(r"long\b")
_person_precedes = english.before(r"\b(?:s?he(?: is|'s)|I(?: am|'m))")
_side_near = english.near(r"\dm? ?(?:[x×]|by) ?\d")
_about_recordings = english.near(r"\b(?:{about_recordings}|episode|ep|film|movie)\b")
_timing_precedes = english.before(
    r"\b(?:{about_timing}[^,;]{0,32}|(?<!count )(?<!counting )in|for|after|every|within"
    r"|left|remaining|ETA|open|on(?: high| medium| low)?|off)"
    r"(?: about| under| over| just)?:? ?~?(?:\d+ ?(?:to|[-–]))?|[:=]|\d ?ms to"
)
_timing_follows = english.after(
    r"(?:ago|left|remaining|later?|early|faster|slower|each|per|after|before|behind)\b|{about_timing}"
)
_sized_follows = english.after("{SIZED}")
_hardware_follows = english.after(r"{hardware}s?\b")
_about_networks = english.near(r"\b{about_networks}s?\b")
_about_grams = english.near(r"\b{about_grams}|\dg of\b")
_about_acceleration = english.near(r"\b(?:{about_acceleration}|pull(?:s|ed|ing)? \d(?:\.\d)? ?g)")
_running_precedes = english.before(r"\b(?:ran|runs?|running|jogged|hiked|cycled|rode|drove)")
_code_precedes = english.before(r"\b(?:code|password|reference|ID)(?: is|:)?")
_charging_precedes = english.before(r"charg(?:e[sd]?|ing) (?:at|rate(?: of| is|:))")
_about_sailing = english.near(r"\b{about_sailing}")
_about_gold = english.near(r"\b{about_gold}")
_days_precede = english.before(r"\b{about_days}")
_about_names = english.near(r"\b(?:{lettered_things}s?\b|(?:flat|apartment|apt) \d)")
_out_follows = english.after(r",? (?:and )?\d+ out\b")


def _is_inches(match: Match) -> bool:
    if _one_follows(match) or _out_follows(match):
        return False
    if not match["gap"] or match["gap"] == "-" or match["dot"] or _size_follows(match):
        return True
    if _place_follows(match):
        return False
    is_last = not _word_follows(match) or _conjunction_follows(match)
    is_precise = not match["amount"].isdigit() and (_depth_precedes(match) or is_last)
    stands_alone = clause_ends(match) and (_depth_precedes(match) or _length_precedes(match))
    is_a_size = _hardware_follows(match) and _length_precedes(match)
    return is_precise or stands_alone or is_a_size or _feet_precede(match)


def _is_something_else(match: Match, symbol: str) -> bool:
    """Whether the sentence suggests another meaning of a symbol, which is then left as written."""
    is_whole, is_spaced = match["amount"].isdigit(), bool(match["gap"])
    if symbol in _ALSO_NAMES:
        return is_whole and is_spaced and _name_follows(match)
    if len(symbol) > 1 and symbol.isalpha() and symbol.isupper():
        is_counted = plural_follows(match) or _collective_follows(match)
        return is_whole and is_spaced and is_counted and not _sized_follows(match)
    match symbol:
        case "g":
            is_generation = match["amount"] in ("2", "2.4", "3", "4", "5") and not is_spaced
            is_weighed = _about_grams(match) or ingredient_follows(match)
            return (
                (is_generation and _about_networks(match)) or _about_acceleration(match)
            ) and not is_weighed
        case "C" if _charging_precedes(match):  # a multiple of the battery's capacity
            return re.fullmatch(r"\d(?:\.\d+)?", match["amount"]) is not None
        case "kt":
            return _about_gold(match)
        case "nm":
            return _about_sailing(match)
        case "bp":
            return not _about_rates(match)
        case "ac" | "cc" | "cal":
            return is_spaced and plural_follows(match)
        case "A" | "B" | "C" | "F" | "J" | "N":
            is_named = follows_a_label(match) or _named_thing_precedes(match) or _place_precedes(match)
            return is_whole and is_named and not _TOPICS[symbol](match)
    return False


def _letter_has_its_evidence(match: Match, letter: str) -> bool:
    is_whole, is_spaced = match["amount"].isdigit(), bool(match["gap"])
    is_small = is_whole and len(match["amount"]) < 3
    if letter == "s":  # "6s" is also a plural, and a model
        return is_spaced or not is_whole or _timing_precedes(match) or _timing_follows(match)
    if letter in "gh":
        return True
    if letter == "t":
        return _TOPICS["t"](match)
    if letter == "K":
        is_hot = len(re.sub(r"\D", "", match["amount"])) > 2 or (is_spaced and not noun_follows(match))
        is_a_reading = match["gap"] == " " and (not is_whole or (clause_ends(match) and not is_small))
        return is_hot and not crowd_follows(match) and (_TOPICS["K"](match) or is_a_reading)
    if letter == "B":
        return _TOPICS["B"](match) or (is_spaced and is_whole and not is_small and clause_ends(match))
    # A d is also a dimension, a die, a penny and a size of nail.
    is_a_dimension = not is_spaced and match["amount"] in ("2", "3")
    is_a_value = (is_spaced or not is_whole or _TOPICS["d"](match)) and not noun_follows(match)
    return _time_follows(match) or ((is_a_value or _days_precede(match)) and not is_a_dimension)


def _letter_is_a_unit(match: Match, letter: str) -> bool:
    is_whole, is_spaced = match["amount"].isdigit(), bool(match["gap"])
    is_a_label = is_whole and (follows_a_label(match) or _code_precedes(match)) and not is_spaced
    if is_a_label or _grade_follows(match) or (letter in "WL" and _garment_precedes(match)):
        return False
    if letter in "NSW" and is_spaced and _street_follows(match):
        return False
    if letter in "NS" and is_spaced and is_whole and _name_follows(match):  # 45 N Main
        return False
    if letter in "sghtKBd":
        return _letter_has_its_evidence(match, letter)
    if letter in _TOPICS and _TOPICS[letter](match):
        return not (letter == "A" and is_spaced and plural_follows(match) and not is_attributive(match))
    if letter in "Ll" and ingredient_follows(match):
        return True
    starts_a_name = is_spaced and letter not in "WLl" and (_name_follows(match) or plural_follows(match))
    if is_whole and len(match["amount"]) < 3 and (starts_a_name or _about_names(match)):  # 3 V necks
        return False
    if letter in "WVLl" and (
        clause_ends(match) or is_spaced or (determiner_precedes(match) and noun_follows(match))
    ):
        return True
    is_a_value = value_precedes(match) and (is_spaced or letter in "CFWVL")
    return is_a_value or (letter != "S" and (not is_whole or (is_spaced and clause_ends(match))))


def _meaning_of_m(match: Match) -> Unit | None:
    """Meters, minutes or million. Without evidence for just one, the letter serves for all three."""
    written, is_spaced = match["amount"], bool(match["gap"])
    if _distance_follows(match):
        return UNITS["m"]
    is_counted = "." in written and not is_spaced and plural_follows(match) and not is_attributive(match)
    if crowd_follows(match) or _population_precedes(match) or is_counted:
        return Unit("million", "million", "")
    is_a_recording = _long_follows(match) and _about_recordings(match)
    if _time_follows(match) or _cooking_precedes(match) or is_a_recording:
        return UNITS["min"]
    if is_spaced or _about_directions(match) or _side_near(match) or _gauge_precedes(match):
        return UNITS["m"]
    if _running_precedes(match) and re.fullmatch(r"[12]?\d(?:\.\d+)?", written):  # or miles, or minutes
        return None
    is_time, is_length = len(written) < 3 and _time_precedes(match), about_lengths(match)
    if is_time:
        return None if is_length else UNITS["min"]
    is_a_height = "." in written and _person_precedes(match)
    return UNITS["m"] if is_length or is_a_height or _long_follows(match) else None


def meaning_of(match: Match, symbol: str) -> tuple[Unit, list[Unit]] | None:
    if symbol == "m":
        unit = None if follows_a_label(match) and match[0][:-1].isdigit() else _meaning_of_m(match)
        return (unit, []) if unit else None
    if _is_something_else(match, symbol):
        return None
    if symbol == "HR" and not (_time_precedes(match) or _arrival_near(match) or match["amount"] == "24"):
        return None  # home runs, or a heart rate
    if symbol == "mb" and re.fullmatch(r"(?:9|10|1,0)\d\d(?:\.\d)?", match["amount"]):
        symbol = "mbar"  # a barometer's, not megabytes
    if symbol == "bps" and _about_rates(match):
        symbol = "bp"
    if (symbol == "in" and not _is_inches(match)) or (
        len(symbol) == 1 and symbol.isascii() and symbol.isalpha() and not _letter_is_a_unit(match, symbol)
    ):
        return None
    return None if _CHOICE.search(symbol) else parse_unit(symbol)

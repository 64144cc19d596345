"""Numbers inside names: versions, models, monarchs, verses and picture sizes."""

import re
from itertools import pairwise

from edge_tts.text.languages.en.rules.cues import (
    code_precedes,
    counts_something,
    unit_follows,
    version_precedes,
)
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import cardinal, digits, in_pairs, number, ordinal
from edge_tts.text.normalization.notation import roman_value
from edge_tts.text.normalization.rules import Evidence, Match, repeats_a_version, spelled

_version_word_precedes = english.before(r"\b(?:version|ver\.?|firmware|release|build)(?: is| to)?")
_monarch_precedes = english.before(r"(?-i:\b{monarchs})")
_ruler_precedes = english.before(r"\b(?:king|queen|pope|emperor|tsar) \w+")
_realm_follows = english.after(r"'s\b|of (?-i:[A-Z])")
_about_a_reign = english.near(r"\b(?:reign|throne|crowned|monarch|dynasty|(?:in|from|until) 1[0-7]\d\d\b)")
_series_precedes = english.before(r"\b{series}\.?")
_numbered_part_precedes = english.before(
    r"(?-i:\b(?:War|Part|Chapter|Act|Phase|Type|Stage|Volume|Title|Class))"
)
_title_precedes = english.before(r"(?-i:(?!Size)\b[A-Z][a-z]{3,})")
_about_medicine = english.near(r"\b{about_medicine}")
_verb_follows = english.after(r"(?:am|was|have|had|will|would|can|think|like|want|need|[a-z]+ed)\b")
_scripture_precedes = english.before(r"(?-i:\b{scriptures})")
_aircraft_precedes = english.before(r"\b(?:Boeing|Airbus)")
_kind_precedes = english.before(r"\b(?:model|form)")
_docket_precedes = english.before(r"\b(?:no\.|docket|case|bill|ordinance|resolution)")
_place_precedes = english.before(
    r"\b(?:an?|the|that|at|to|near|behind|outside|inside|past|local|nearest|closest)"
)
_store_follows = english.after(r"(?:stores?|is|has|opens|closes|sells|delivers)\b")
_span_precedes = english.before(
    r"\b(?:set|change|move|raise|increase|age|range|score|up\b|down\b)[a-z ]{0,12}"
)
_span_follows = english.after(r"(?:age|range|shift|slot|window|year|day|week|month|hour|minute)\b")


@english.rule(
    r"{ALONE}(?P<v>[vV](?=\d+\.\d)|v(?=\d\d?\b))?(?P<parts>\d++(?:\.\d++)*+)(?P<x>\.x\b)?", Evidence.SHAPE
)
def _version(match: Match) -> str | None:
    """You are on 2026.10.2 => twenty twenty six point ten point two
    Python 3.12 => three point twelve
    Python 3.12 or 3.11 => three point eleven
    not: running 3.12 miles
    """
    parts = match["parts"].split(".")
    is_named = version_precedes(match) or repeats_a_version(match, parts[0], version_precedes)
    is_cued = len(parts) == 2 and is_named and not counts_something(match)
    if not (match["v"] or match["x"] or len(parts) > 2 or is_cued):
        return None
    words = " point ".join(in_pairs(part) if len(part) == 4 else number(part) for part in parts)
    word = "version " if match["v"] and not _version_word_precedes(match) else ""
    return word + words + (" point X" if match["x"] else "")


@english.rule(r"{MODEL}", Evidence.PLAIN)
def _letters_and_digits(match: Match) -> str:
    """an RV-7 => RV seven
    10W-40 oil => ten W forty
    about 5-10m => five to ten M
    not: 10 km
    """
    pieces = re.findall(r"[A-Za-z]+|\d+(?:\.\d+)?", match[0])
    is_a_span = re.fullmatch(r"[\d.]+-[\d.]+[A-Za-z]", match[0]) and len(pieces) == 3
    if is_a_span and float(pieces[0]) < float(pieces[1]) and not code_precedes(match):
        return f"{number(pieces[0])} to {number(pieces[1])} {spelled(pieces[2])}"
    is_serial = (len(pieces) > 3 and not re.search("[.-]", match[0])) or (
        len(pieces) > 2 and code_precedes(match)
    )
    if re.fullmatch(r"[A-Z][A-Za-z]*-\d{3}|FY20\d\d", match[0]) and not code_precedes(match):
        return f"{pieces[0]} {in_pairs(pieces[1])}"
    words = [_piece_of_model(piece, is_serial=is_serial) for piece in pieces]
    if len(pieces) == 2 and pieces[0].isdigit() and not code_precedes(match) and len(pieces[0]) < 5:
        words[0] = number(pieces[0])  # it may be an amount, with a unit that is not known
    for index, (piece, following) in enumerate(pairwise(pieces)):
        words[index] += "," * (piece[-1].isdigit() and following[0].isdigit())  # or they are heard as one
    # The hyphen shows that a first "A" is a letter, not an article.
    return " ".join(words).replace("A ", "A-", words[0] == "A")


def _piece_of_model(piece: str, *, is_serial: bool) -> str:
    if piece[0].isalpha():
        is_spelled = len(piece) == 1 or (is_serial and (piece.isupper() or len(piece) < 4))
        return spelled(piece) if is_spelled else piece
    if "." in piece or (not is_serial and re.fullmatch(r"\d\d?(?:00)?", piece)):
        return number(piece)
    return digits(piece)


@english.rule(r"(?<=[a-z.] ){ROMAN}\b(?!-|'(?!s))", Evidence.CUE)
def _roman_numeral(match: Match) -> str | None:
    """Henry VIII => the eighth
    Super Bowl LVIII => fifty eight
    World War I ended => one
    Elizabeth I died in 1603 => the first
    a portrait of Charles I of England => the first
    not: Tell Elizabeth I called
    not: Ask Peter I. Smith
    not: Give me an IV
    not: The patient needs Morphine IV
    not: the part I like
    """
    numeral = match[0]
    is_regnal = numeral not in "ILX" or (numeral == "I" and (_realm_follows(match) or _about_a_reign(match)))
    if _ruler_precedes(match) or (_monarch_precedes(match) and is_regnal):
        return f"the {ordinal(roman_value(numeral))}"
    if len(numeral) == 1:
        is_pronoun = numeral == "I" and _verb_follows(match) and "War" not in match.text[: match.start][-4:]
        is_numeral = numeral != "L" and _numbered_part_precedes(match) and not is_pronoun
    else:
        is_a_drip = numeral == "IV" and _about_medicine(match)
        is_numeral = _series_precedes(match) or (
            _title_precedes(match) and "L" not in numeral and not is_a_drip
        )
    return cardinal(roman_value(numeral)) if is_numeral else None


@english.rule(r"(?<=[a-z] )(?P<chapter>\d{1,3}):(?P<verse>[1-9]\d{0,2})(?!\d| ?{MERIDIEM})", Evidence.CERTAIN)
def _verse(match: Match) -> str | None:
    """Psalm 23:1 => twenty three, one
    not: at 3:16
    """
    return f"{number(match['chapter'])}, {number(match['verse'])}" if _scripture_precedes(match) else None


@english.rule(
    r"{ALONE}(?:(?P<width>\d{4})( ?[x×] ?))?(?P<height>480|720|768|1080|1440|2160)(?P<scan>[pi]?)\b",
    Evidence.CUE,
)
def _picture_size(match: Match) -> str | None:
    """1920x1080 => nineteen twenty by ten eighty
    not: 1080 steps
    """
    if not match["width"] and not match["scan"]:
        return None
    sides = " by ".join(in_pairs(side) for side in (match["width"], match["height"]) if side)
    return f"{sides} {match['scan'].upper()}".rstrip()


@english.rule(r"(?<![\w./:$€£-])(?P<first>\d{1,3})-(?P<second>\d{1,3}){END}(?![/-]\d)", Evidence.CUE)
def _named_pair(match: Match) -> str | None:
    """the 7-11 on Oak Street => seven eleven
    a Boeing 787-10 => seven eighty seven ten
    Smith, No. 22-451 => twenty two four fifty one
    not: open 7-11
    not: see No. 22-25
    """
    is_amount = counts_something(match) or _span_follows(match)
    if match[0] in ("24-7", "50-50", "20-20"):
        is_name = not unit_follows(match)
    elif match[0] == "7-11":
        is_name = _store_follows(match) or (
            _place_precedes(match) and not (is_amount or _span_precedes(match))
        )
    else:
        is_a_docket = _docket_precedes(match) and len(match["first"]) < len(match["second"]) == 3
        is_name = _aircraft_precedes(match) or ((_kind_precedes(match) or is_a_docket) and not is_amount)
    return f"{in_pairs(match['first'])} {in_pairs(match['second'])}" if is_name else None

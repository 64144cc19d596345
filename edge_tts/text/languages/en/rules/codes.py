"""Digits that a listener may write down: telephones, codes, rooms and houses."""

import re

from edge_tts.text.languages.en.rules.cues import (
    code_precedes,
    counts_something,
    follows_a_label,
    number_precedes,
    street_follows,
)
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import digits, in_pairs, number
from edge_tts.text.normalization.rules import Evidence, Match, spelled

english.define(
    NOT_AN_AMOUNT=r"(?<![\w$€£¥])(?<!\d[.,])",
    AMERICAN=r"(?:\+?1[ .-]?)?(?:\(\d{3}\)[ .-]?\d{3}[ .-]?|\d{3}[ .-]\d{3}[ .-])\d{4}(?:-\d+)*",
    INTERNATIONAL=r"\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){7,12}",
    NATIONAL=r"\(?0\d{1,4}\)?[ -]\d{3,8}(?:[ -]\d{3,4})?",
    IN_FOURS=r"\d{4}(?: \d{4}){2,7}(?: \d{1,3}(?! [a-z]+s\b))?",
    DIGIT_GROUPS=r"(?:\d{3,}|\d\d(?=[ -]\d\d|(?: \d+){2}))(?:[ -]\d{2,}| \d(?= \d))*+",
)

_code_follows = english.after(
    r"is (?:your|the) [a-z -]{0,24}(?:code|pin|password|otp)|(?:(?:or|and) \d{3} )?error\b"
    r"|to (?:verify|confirm|sign in|log in)\b"
)
_list_of_codes = english.before(
    r"\b(?:extensions?|codes?|ports?|dial|call|ring) (?:[\d a-z]{3,30},? (?:or|and)|[\d ]{3,8},)"
)
_state_precedes = english.before(r"(?-i:[a-z],? [A-Z]{2},?)")
_any_number_precedes = english.before(r"\bnumber{LINK}")
_keypad_precedes = english.before(r"\b(?:press|dial|enter)")
_number_word_precedes = english.before(r"\b(?:number|no\.)")
_card_precedes = english.before(r"\b(?:card|account|visa|mastercard|amex|checking|savings)")
_TAX_FORMS = english.words("tax_forms")
_about_taxes = english.near(r"\b(?:forms?|IRS|W-?2s?|tax return)\b")
_rooms_precede = english.before(r"\brooms")
_next_room_follows = english.after(r"(?:[-–]|, |and |or |to )\d{3,4}\b")
_subsection_follows = english.after(r"(?<! )\([a-g]\)")
_multiplied = english.after(r"[=x×*+] ?\d")


def grouped_digits(written: str) -> str:
    """A comma between groups gives the listener time to write them down."""
    groups = re.findall(r"\d+", written)
    if len(groups) == 1 and len(groups[0]) in (10, 11):
        run = groups[0]
        groups = [run[:-10], run[-10:-7], run[-7:-4], run[-4:]]
    elif len(groups) == 1 and len(groups[0]) > 11:
        groups = re.findall(r"\d{1,4}", groups[0])
    words = ", ".join(digits(group) for group in groups if group)
    return f"plus {words}" if written.startswith("+") else words


@english.rule(
    r"{NOT_AN_AMOUNT}(?P<main>{AMERICAN}|{INTERNATIONAL}|{NATIONAL}|{IN_FOURS})(?!\d|[.,]\d)"
    r"(?:( ?x ?)(?P<extension>\d{1,5}))?",
    Evidence.CUE,
)
def _telephone(match: Match) -> str:
    """(555) 010-0199 x12 => five five five, zero one zero, zero one nine nine, extension one two
    not: 555-010
    """
    words = grouped_digits(match["main"])
    if match["main"].lstrip("+")[0] == "1":
        words = words.replace("one, eight zero zero,", "one, eight hundred,", 1)
    return words + (f", extension {digits(match['extension'])}" if match["extension"] else "")


@english.rule(r"{NOT_AN_AMOUNT}(?<!-)\d++(?:-\d++){2,}(?![.,:]\d)", Evidence.SHAPE)
def _hyphenated_numbers(match: Match) -> str:
    """a 4-4-2 formation => four, four, two
    not: 2027-03-09
    """
    groups = match[0].split("-")
    return ", ".join(map(number, groups)) if max(map(len, groups)) < 3 else grouped_digits(match[0])


@english.rule(r"(?<![\w.-])(1)-(?P<area>8\d\d)(?P<rest>(?:-[A-Z0-9]+)+)\b", Evidence.CUE)
def _vanity_number(match: Match) -> str:
    """1-800-FLOWERS => one, eight hundred, FLOWERS
    not: 1-800 people
    """
    rest = (digits(run) or run for run in re.findall(r"\d+|[A-Z]+", match["rest"]))
    return f"one, {'eight hundred' if match['area'] == '800' else digits(match['area'])}, {' '.join(rest)}"


@english.rule(r"{NOT_AN_AMOUNT}(?<!-)\d{3}-\d{4}{END}", Evidence.CUE)
def _local_telephone(match: Match) -> str | None:
    """555-0199 => five five five, zero one nine nine
    not: 500-1000 steps
    """
    is_range = counts_something(match) or re.fullmatch(r"\d\d0-[1-9]\d00", match[0])
    return None if is_range and not code_precedes(match) else grouped_digits(match[0])


@english.rule(r"{NOT_AN_AMOUNT}(?<![A-Za-z]-){DIGIT_GROUPS}{END}(?!/\d)", Evidence.CUE)
def _code(match: Match) -> str | None:
    """Your code is 1200 => one two zero zero
    Austin, TX, 78701 => seven eight seven zero one
    a 404 or 502 error => four zero four
    not: Order 150 filters
    """
    if counts_something(match) or _multiplied(match):
        return None
    is_zip = _state_precedes(match) and re.fullmatch(r"\d{5}(?:-\d{4})?", match[0])
    is_code = code_precedes(match) or _code_follows(match) or _list_of_codes(match) or is_zip
    return grouped_digits(match[0]) if is_code else None


@english.rule(r"{NOT_AN_AMOUNT}(?:\d{5,}|911){END}", Evidence.SHAPE)
def _long_digits(match: Match) -> str | None:
    """It is 123456789 => one two three four five six seven eight nine
    not: the total is 1000001
    """
    longest_amount = 9 if match[0].endswith("000") else 4 if _any_number_precedes(match) else 8
    is_code = len(match[0]) > longest_amount or match[0] == "911"
    return grouped_digits(match[0]) if is_code and not counts_something(match) else None


@english.rule(r"{NOT_AN_AMOUNT}(?P<number>\d{3,5})(?P<letter>[A-Z]?){END}", Evidence.CUE)
def _room_or_house(match: Match) -> str | None:
    """room 305 => three oh five
    Rooms 101-105 => one oh one
    1200 K St => twelve hundred
    Take CS 101 => one oh one
    a 501(c)(3) => five oh one
    your 1099 forms => ten ninety nine
    not: We sent 1200 forms
    not: a table 300 cm long
    """
    is_first = _rooms_precede(match) and _next_room_follows(match)
    is_named = (follows_a_label(match) or is_first) and not counts_something(match)
    is_a_form = match["number"] in _TAX_FORMS and _about_taxes(match)
    if is_named or is_a_form or street_follows(match) or _subsection_follows(match):
        return f"{in_pairs(match['number'])} {match['letter']}".rstrip()
    return None


@english.rule(r"(#)(?P<number>\d+)\b(?![.,]\d)", Evidence.SHAPE)
def _numbered(match: Match) -> str | tuple[str, Evidence]:
    """Field #3 => number three
    not: press #3
    """
    written = match["number"]
    is_code = len(written) > 3 or (code_precedes(match) and len(written) > 2)
    word = "" if _number_word_precedes(match) else "number "
    return (word + digits(written), Evidence.CUE) if is_code else word + number(written)


@english.rule(r"(?<![\w*#])(?P<key>[*#])(?P<number>\d{1,4})(?P<end>#?)", Evidence.CERTAIN)
def _feature_code(match: Match) -> str | None:
    """dial *72 => star seven two
    not: 6 *72
    """
    if not _keypad_precedes(match) and (match["key"] == "#" or number_precedes(match)):
        return None
    key = "star" if match["key"] == "*" else "pound"
    return f"{key} {digits(match['number'])}{' pound' * len(match['end'])}"


@english.rule(
    r"\b(?P<area>[A-Z]{1,2})(?P<district>\d\d?)(?P<part>[A-Z]?) (?P<inward>\d[A-Z]{2})\b", Evidence.CUE
)
def _postcode(match: Match) -> str | None:
    """to EH3 9FT => E H three, nine F T
    not: an M2 8GB laptop
    """
    sector, letters = match["inward"][0], match["inward"][1:]
    if letters in ("GB", "TB", "MB", "KB", "AM", "PM"):
        return None
    outward = f"{spelled(match['area'])} {number(match['district'])} {match['part']}".rstrip()
    return f"{outward}, {digits(sector)} {spelled(letters)}"


@english.rule(r"{ALONE}(x)(?P<number>\d{3,5})\b", Evidence.SHAPE)
def _extension(match: Match) -> str | None:
    """Visa x4821 => ending in four eight two one
    not: 20 x400
    """
    word = "ending in" if _card_precedes(match) else "extension"
    return None if number_precedes(match) else f"{word} {digits(match['number'])}"

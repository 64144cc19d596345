"""Abbreviated words. Those that are also words, or that have two meanings, need a cue."""

from edge_tts.text.languages.en.rules.cues import full_stop, number_precedes
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import number
from edge_tts.text.normalization.rules import Evidence, Match, spelled

_TITLES, _COMPASS = english.table("titles"), english.table("compass")
_UNDOTTED_TITLES = english.words("undotted_titles")
_AFTER_A_NAME = english.table("after_a_name") | english.table("roads")
_BEFORE_A_NUMBER, _NEED_THEIR_DOT = english.table("before_a_number"), english.words("need_their_dot")
_ANYWHERE, _WITH_A_DOT = english.table("anywhere"), english.table("with_a_dot")
_AFTER_A_NUMBER = english.table("after_a_number")
_ALSO_WORDS, _ALSO_NAMES = english.words("also_words"), english.words("also_names")
_PRESCRIPTIONS = english.table("prescriptions")
_TERMS = english.table("formulas") | english.table("states")

_name_precedes = english.before(
    r"(?-i:(?:\b(?!(?i:{determiners})\b)[A-Z][a-z]+(?:'s)?|\d(?:st|nd|rd|th)|&|\bCo\.)),?"
)
_name_follows = english.after(r"(?-i:(?!{after_a_street}\b)[A-Z])")
_inner_name_precedes = english.before(r"(?-i:[a-z,] (?!Mount|Port|Fort|Lake)[A-Z][a-z]+|\d(?:st|nd|rd|th))")
_saint_follows = english.after(r"{saints}\b|[a-z]+'s")
_house_number_precedes = english.before(r"\d+(?: (?-i:[A-Z\d])\w*\.?){1,3}")
_ordinal_precedes = english.before(r"\d(?:st|nd|rd|th)")
_answer_precedes = english.before(r"^|\b(?:said|says?|is)")
_count_follows = english.after(r"\d+ (?-i:(?:{count_adjectives} )?(?:[a-z]{3,}s|people|are|were|of))\b")
_clock_follows = english.after(r"\d\d?:\d\d")
_about_books = english.near(r"\b{about_books}")
_wind_precedes = english.before(r"\b{about_wind}\b[^.]{0,24}")
_wind_follows = english.after(r"(?:winds?|breeze)\b")
_address_starts = english.before(r"[\d&]|\b(?:on|onto|at|to|and|from)")
_street_follows = english.after(r"(?:(?-i:[A-Z\d])\w* ){1,2}{streets}\b")
_place_precedes = english.before(r"(?-i:\b{streets}\.?|\b(?:I|US)-\d+)|\d ?(?:km|mi|miles)")
_nothing_follows = english.after(r"[,;)]|\Z")
_one_precedes = english.before(r"(?<![\d.,])1(?: [a-z]+){0,2}")
_day_precedes = english.before(r"\b(?:{weekdays}|{months}|(?-i:[AP]M))")
_letter_follows = english.after(r"(?-i:[A-Z])(?![\w.'])")
_product_precedes = english.before(r"(?-i:\w [A-Z][a-z]+|\b(?:Pro|Air|Ask|Watch))")
_year_follows = english.after(r"(?:1[6-9]|20)\d\d\b(?! ?[a-z]+s\b)")
_about_television = english.near(r"\b{about_television}")
_about_homes = english.near(r"(?<![a-z]){about_homes}")
_amount_precedes = english.before(r"[\d%]|\b{small_numbers}")
_amount_follows = english.after(r"[:.]? ?[$€£-]?\d")
_article_precedes = english.before(r"\ban?")
_price_precedes = english.before(r"[$€£][\d,.]+k?")
_price_follows = english.after(r"[$€£\d]|price")
_named_by_a_letter = english.before(r"\b(?:{labels}|in|vitamin)")
_dose_precedes = english.before(r"\d ?{doses}\b[^.;]{0,32}")
_code_follows = english.after(r"(?-i:Code)\b")


@english.rule(r"\b(?P<word>St|Dr|(?<=\d[a-z]{2} )st)\b\.?", Evidence.CUE)
def _saint_or_street(match: Match) -> str:
    """Visit Mount St. Helens => Saint
    the Main St. Bakery => Street
    12 Elm Dr., Apt. 4 => Drive
    On 3 March Dr. Lee calls => Doctor
    The Dr is in => Doctor
    not: 12 st
    """
    title, road = ("Doctor", "Drive") if match["word"] == "Dr" else ("Saint", "Street")
    in_a_street_name = _ordinal_precedes(match) or (_name_precedes(match) and _house_number_precedes(match))
    in_a_street_name = in_a_street_name and not (_day_precedes(match) and _name_follows(match))
    if title == "Saint" and not _ordinal_precedes(match):
        in_a_street_name = (in_a_street_name or _inner_name_precedes(match)) and not _saint_follows(match)
    if (_name_follows(match) and not in_a_street_name) or match.text.startswith("-", match.end):
        return title
    return (road if _name_precedes(match) or title == "Saint" else title) + full_stop(match)


@english.rule(r"\b(?P<word>{titles})(?P<dot>\.|(?= [A-Z]))(?= ?(?:[A-Z]|and |& ))", Evidence.CUE)
def _title(match: Match) -> str | None:
    """Gen. Lee => General
    not: Gen Z
    not: Rev. A boards
    """
    is_a_word = not match["dot"] and match["word"] not in _UNDOTTED_TITLES
    is_a_unit = match["word"] in ("Ft", "Ms", "Mt") and number_precedes(match)
    is_a_label = match["word"] in ("Rev", "Col", "Gen") and _letter_follows(match)
    return None if is_a_word or is_a_unit or is_a_label else _TITLES[match["word"]]


@english.rule(r"\b(?P<word>{after_a_name}|{roads})\b(?!-)\.?", Evidence.CUE)
def _after_a_name(match: Match) -> str | None:
    """Acme Corp. said => Corporation
    not: an Ave Maria
    """
    return _AFTER_A_NAME[match["word"]] + full_stop(match) if _name_precedes(match) else None


@english.rule(r"(?<![\w.'/])(?P<word>(?i:{before_a_number}))(?P<dot>\.?)(?=:? ?[#$(+-]?\d)", Evidence.CUE)
def _before_a_number(match: Match) -> str | None:
    """in No. 2 => number
    The shop at 南京路 No. 20 sells tea => number
    Read ch. 4 => chapter
    not: No. 2 doors are open
    Tune to ch. 4 => channel
    not: a Ch. 7 bankruptcy
    not: the iPhone Pro Max 256GB
    not: The ref 2 minutes later blew
    not: Acme, est. 1985
    """
    word = match["word"].lower()
    if not match["dot"] and (word in _NEED_THEIR_DOT or (match["word"].isupper() and word != "ext")):
        return None
    if number_precedes(match) and word in ("min", "sec", "p", "fl", "est", "wk"):
        return None
    follows_chinese = not match.lead.strip() and not match.sentence.startswith(match.text)
    if word == "no" and _answer_precedes(match) and _count_follows(match) and not follows_chinese:
        return None
    if word in _ALSO_WORDS and match["word"].islower() and _count_follows(match):
        return None
    if match["word"] in ("Max", "Min") and not match["dot"] and _product_precedes(match):
        return None
    if word == "est" and _year_follows(match):
        return None  # established, or estimated
    if word == "ch" and not (_about_books(match) or _about_television(match)):
        return None
    if word == "exp" and _clock_follows(match):
        return "expected"
    return "chapter" if word == "ch" and _about_books(match) else _BEFORE_A_NUMBER[word]


@english.rule(r"(?<=[\d¢])[ -]?(?P<word>{after_a_number})\b(?:\.(?= [a-z]|[,)]))?(?! ?\d)", Evidence.CUE)
def _after_a_number(match: Match) -> str | None:
    """$2 ea. => each
    a 6-pk => pack
    not: the pk column
    not: He has 2 BA degrees
    """
    if match["word"] in ("BA", "ba") and not _about_homes(match):
        return None
    return f" {_AFTER_A_NUMBER[match['word']]}"


@english.rule(r"(?<![\w./])(?P<word>(?i:{anywhere}))(?![\w/])\.?", Evidence.SHAPE)
def _abbreviation(match: Match) -> str | None:
    """approx. 5 => approximately
    lunch incl. => included.
    not: 5 hrs
    £900 PCM => per calendar month
    not: It has PCM audio
    not: The game is at MSG
    not: Open VS Code
    """
    word = match["word"].lower()
    if word in ("hrs", "mins", "yrs", "wks", "tsp", "tbsp") and number_precedes(match):
        return None
    is_by_a_number = _amount_precedes(match) or _amount_follows(match)
    if word in _ALSO_NAMES and match["word"].isupper() and not (is_by_a_number or match.text.isupper()):
        return None
    if match["word"] == "VS" and _code_follows(match):
        return None
    if word in ("incl", "excl") and _nothing_follows(match):
        return f"{word}uded{full_stop(match)}"
    return _ANYWHERE[word] + full_stop(match)


@english.rule(
    r"(?<![\w/])(?P<word>(?i:{with_a_dot}))\.(?= [a-z\d$€£]|[,)])"
    r"|\b(?P<label>[Tt]emp|[Bb]al)(?=:|\.? (?:is\b|of\b|[-$]?\d))\.?",
    Evidence.SHAPE,
)
def _shortened_word(match: Match) -> str | None:
    """the max. speed => maximum
    not: hire a temp today
    2 med. onions => medium
    a $2,500 min. deposit => minimum
    not: a 5 min. walk
    not: It was $5 min. ago
    not: a med. student
    not: her reg. number
    not: hire a temp. for May
    """
    word = match["word"] or match["label"]
    if word.lower() in ("med", "reg") and not (_amount_precedes(match) or _price_follows(match)):
        return None  # medical, registration
    if word == "temp" and _article_precedes(match) and match.text.startswith(" for", match.end):
        return None
    is_priced = _price_precedes(match) and not match.text.startswith(" ago", match.end)
    if word in ("min", "wk", "yr", "mo", "mos") and number_precedes(match) and not is_priced:
        return None  # a unit
    if word.lower() == "mo" and word != "mo":
        return None  # a name, or Missouri
    return word[0] + _WITH_A_DOT[word.lower()][1:]


@english.rule(r"{ALONE}(?:(?:[A-Z]\.){1,5}[A-Z]|(?:[a-z]\.){1,5}[a-z])\b\.?", Evidence.PLAIN)
def _dotted_letters(match: Match) -> str:
    """the U.S. Navy => U S
    not: e.g. this
    """
    return spelled(match[0].replace(".", "")) + full_stop(match)


@english.rule(r"{ALONE}(?P<letter>[A-Z])\.(?= [A-Z])", Evidence.PLAIN)
def _initial(match: Match) -> str:
    """J. Smith => J
    not: Plan B.
    """
    return match["letter"]


@english.rule(r"(?<![\w/'-])(?P<point>[NSEW]?[NS][EW]|[NSEW])(?![\w'/-])\.?", Evidence.CUE)
def _compass_point(match: Match) -> str | None:
    """350 W. 42nd St. => west
    1600 N. Lake Shore Dr. => north
    wind 270° WSW => west south west
    not: Size S is out
    not: Heading to Plan E now
    """
    is_a_direction = (
        (_address_starts(match) and _street_follows(match))
        or match.text[max(match.start - 2, 0) : match.start].rstrip().endswith("°")
        or _place_precedes(match)
        or (_wind_precedes(match) and not (number_precedes(match) or _named_by_a_letter(match)))
        or _wind_follows(match)
    )
    return (
        " ".join(_COMPASS[letter] for letter in match["point"]) + full_stop(match) if is_a_direction else None
    )


@english.rule(r"\b(?:{formulas}|(?i:{states}))\b", Evidence.CUE)
def _term(match: Match) -> str:
    """It is partlycloudy => partly cloudy
    not: CO22
    """
    return _TERMS.get(match[0]) or _TERMS[match[0].lower()]


@english.rule(r"\b(?!{functions}\()(?P<word>[A-Za-z]{2,})\((?P<ending>e?s)\)", Evidence.SHAPE)
def _optional_plural(match: Match) -> str:
    """1 new message(s) => message
    not: part (a)
    not: len(s)
    not: f(s)
    """
    return match["word"] + match["ending"] * (not _one_precedes(match))


@english.rule(r"\b(S0?)(?P<season>\d\d?) ?(E0?)(?P<episode>\d{1,3})\b", Evidence.CUE)
def _episode(match: Match) -> str:
    """S02E05 => season two, episode five
    not: S25 Ultra
    """
    return f"season {number(match['season'])}, episode {number(match['episode'])}"


@english.rule(
    r"\b(?i:(q)(?P<first>\d\d?)(?:-(?P<last>\d\d?))? ?(h(?:rs?)?)|(?P<word>{prescriptions}))\b"
    r"(?:(?<=\.[a-z])\.(?= [a-z]))?",
    Evidence.CUE,
)
def _prescription(match: Match) -> str | None:
    """10 mg q4-6h => every four to six hours
    500 mg TID => three times a day
    not: 5 tablets got a bid
    """
    if match[0] == "bid" or not (_dose_precedes(match) or (match["first"] and match[0].islower())):
        return None
    hours = " to ".join(number(each) for each in (match["first"], match["last"]) if each)
    return _PRESCRIPTIONS.get(
        match["word"].lower(), "every hour" if hours == "one" else f"every {hours} hours"
    )

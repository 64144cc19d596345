"""What the words around a number say about it."""

from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.normalization.rules import Match

english.define(
    LINK=r"(?:\.? {code_links})*(?:(?<=number),)?[ :#(.…-]*",
    NOT_A_NOUN=r"(?:{function_words}|(?-i:[a-z]{2,}ed)|[a-z]{3,}ly(?! [a-z]))\b",
    SIZED=r"(?:timer|warning|delay|{sized_things}s?|cans|(?:can|tin) of|batter(?:y|ies))\b",
    PART_NAME=r"(?-i:[A-Z]{1,2}\.?\d{1,3}|\d+(?:m?Ah|[AVW]))",  # between a size and its noun: E26, M.2, 7Ah
    STREET_WORD=r"north|south|east|west|[A-Z][a-z]*\.?|\d+[a-z]{2}",
)

follows_a_label = english.before(
    r"\b{labels}\.?(?: number)?:?|\b(?:your (?:room|gate|seat)|(?:room|gate|seat) number|seat|gate) is"
    r"|\b(?:{named_by_number}|{numbered_brands}|(?-i:{courses}|{airlines}|{bills}))"
    r"|\b(?:seat|gate|room|row)s \w+(?:,| and| or| to| ?[-–])"
)
code_precedes = english.before(
    r"\b(?:{code_words}|(?:member|customer|model|conference|your) number){LINK}"
    r"|\bflight (?-i:[A-Z][A-Z\d])|\b(?:te?xt|sms|reply|send) (?-i:[A-Z]+) to"
    r"|\b(?:code|pin|passcode|password|number) (?:for|of|to) (?:the|your|this) [a-z ]{1,24} is:?"
)
version_precedes = english.before(r"\b{versioned}\.?(?: is| to)?")
number_precedes = english.before(r"\d")
the_precedes = english.before(r"\b(?:the|a|your)")
crowd_follows = english.after(r"{crowds}\b")
street_follows = english.after(r"(?-i:(?:{STREET_WORD} ){1,3}(?:{streets}|st|ave|rd))\b")
clause_ends = english.after(r"[,;:!?)]|\.(?!\w)|\Z|(?:so far|today|yesterday|overnight|last night)\b")
plural_follows = english.after(
    r"(?:{count_adjectives} )?(?!{verbs_in_s}\b)(?-i:[a-z]{2,}[a-rtv-z]s)\b|{irregular_plurals}\b"
)
unit_follows = english.after(r"(?!(?:in|[AahdstNS])\b|w/|[WE]\.? \w+ {streets})(?-i:{UNIT})")
noun_follows = english.after(
    r"(?:\dK |, \d+-[a-z]+ |(?:, )?{PART_NAME} |[x×] ?[\d.]+ ?[cm]?m )?(?!{NOT_A_NOUN})[a-z]{2,}|V\d\b|can of"
    r"|{lettered_goods}"
)
determiner_precedes = english.before(
    r"\b(?:{determiners}|(?<!of )(?:two|three|four|six))(?: {adjectives})?"
    r"(?: [\d.]+ ?(?:to|by|[-–]|(?:[cm]?m ?)?[x×])| [\w$-]*\d[\w'\"-]*,)?"
)
about_sums = english.near(r"\b(?:what is|what's|solve|calculate|subtract)\b|[=÷]")
about_lengths = english.near(r"\b{about_lengths}")
about_cricket = english.near(r"\b{about_cricket}\b")
_compound_head_follows = english.after(
    r"(?:{PART_NAME} )?{SIZED}|(?!{NOT_A_NOUN})[a-z]+ (?:fee|charge|bulb|coupon|voucher|credit)\b"
)


def counts_something(match: Match) -> bool:
    """ "2024 steps" and "order 300 filters" are amounts, whatever they look like."""
    return plural_follows(match) or unit_follows(match)


def is_attributive(match: Match) -> bool:
    """The unit is singular in "a 5 km walk" and "a $5 fee"."""
    return _compound_head_follows(match) or (determiner_precedes(match) and noun_follows(match))


def full_stop(match: Match) -> str:
    """An abbreviation's dot at the end of a sentence is also its full stop."""
    return "." if match.end == len(match.text) and match.text.endswith(".") else ""

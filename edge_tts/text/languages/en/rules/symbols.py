"""Signs: arithmetic, the keys of a telephone, and those that stand for a word."""

from edge_tts.text.languages.en.rules.cues import about_cricket, counts_something
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import number
from edge_tts.text.normalization.rules import Evidence, Match

_COMPARISONS, _SYMBOLS = english.table("comparisons"), english.table("symbols")

_key_precedes = english.before(r"\b{key_verbs}")
_key_follows = english.after(r"(?:key|button|sign|symbol|to|for)\b")
_factor_precedes = english.before(r"""\d(?: ?(?-i:{UNIT})|["')])?""")
_size_follows = english.after(r"""[\d.]+ ?(?:[x×"']|(?-i:{UNIT})|inch|feet|foot|pixel|grid|room)""")
_sum_follows = english.after(r"[\d.]+(?: ?(?:=|is\b|equals)|\^)|[$£€]")
_item_follows = english.after(r"[\d.]+ ?(?:(?:m?l|[km]?g|oz|lbs?|k?W|[GT]B)\b|(?!in )[a-z]+ {SIZED})")
_thread_precedes = english.before(r"(?-i:\bM)\d\d?")
_menu_precedes = english.before(r"(?-i:[A-Z])[a-z]+")
_menu_follows = english.after(r"(?-i:[A-Z])")
_about_menus = english.near(
    r"\b(?:settings|menu|tap|click|select|open|go to|choose|options|file|preferences)\b"
)
_subject_precedes = english.before(
    r"\b(?:if|when|whenever|while|unless|until|where|because)(?: \w+ ?[<>=≤≥]+ ?[\w.]+ (?:and|or))?"
    r" (?:(?:the|your) )?"
    r"(?!(?!a\b)(?:{function_words}|not|just|possible|[a-z]{3,}(?:ed|ing)|[a-z]{2,}[^s\W]s)\b)[a-z]\w*"
)
_chain_near = english.near(r">[^>.,]{1,24}>")
_about_meetings = english.near(r"\b(?:meeting|manager|call|with|sync|chat|session|weekly)\b|\bw/")
_period_follows = english.after(
    r"(?:dai|night|week|month|year|hour|annual)ly\b"
    r"|(?:/ ?|(?:a|an|per|every|each) )(?:{periods}|d|wk|mo|yr)\b"
)
_price_precedes = english.before(r"[$€£₹¥][\d,.]+")
_ratio_near = english.near(r"\b{ratio_words}")


@english.rule(r"""(?<=[\w"')²³]) ?(?P<sign>[x×*]) ?(?=[-$£€]?\.?\d)""", Evidence.SHAPE)
def _times_or_by(match: Match) -> str | None:
    """a 3 x 2 m rug => by
    3 x 2 = 6 => times
    M8 x 40mm bolts => by
    not: a box 12 deep
    """
    sign = match["sign"]
    if not _factor_precedes(match):
        return None
    is_product = (
        _sum_follows(match) or (_item_follows(match) and not _thread_precedes(match)) or match[0] == " * "
    )
    return " times " if is_product or (sign != "x" and not _size_follows(match)) else " by "


@english.rule(r"{ALONE}(?P<number>{NUMBER})([x×])(?![\w(]| ?[-+=*/] ?(?:\d|[a-z]\b)| \d)", Evidence.SHAPE)
def _multiple(match: Match) -> str:
    """3x faster => three times
    2x/week => two times
    1x daily => once
    not: 3x + 1
    not: 3×(4+5)
    """
    if match["number"] == "1" and _period_follows(match):
        return "once"
    return f"{number(match['number'])} times"


@english.rule(r"(?<![\w*#])[*#](?![\w*#])|(?<=[a-z\d])#(?!\w)", Evidence.PLAIN)
def _key(match: Match) -> str | None:
    """Press * to stop => star
    not: terms apply * see below
    """
    is_attached = match.lead[-1:].isalnum()
    if is_attached or _key_precedes(match) or _key_follows(match) or match.text.strip(" .") == match[0]:
        return "star" if match[0] == "*" else "pound"
    return "number" if match[0] == "#" else None


@english.rule(r"(?<![-=]){comparisons}", Evidence.SHAPE)
def _comparison(match: Match) -> str | None:
    """p < 0.05 => less than
    If x >= 12 => is greater than or equal to
    if x > 1 and y < 5 => is less than
    if stored < 5 days => less than
    Settings > Devices => ,
    Revenue > Costs => greater than
    not: Press <Enter> now
    """
    before, after = match.lead[-1:], match.text[match.end : match.end + 1]
    opens_a_tag = match[0] == "<" and after.isalpha() and not before.isalnum()
    closes_a_tag = match[0] == ">" and before.isalpha() and not after.isalnum() and "<" in match.lead[-40:]
    if opens_a_tag or closes_a_tag:
        return None
    is_a_path = _about_menus(match) or _chain_near(match)
    if match[0] == ">" and _menu_precedes(match) and _menu_follows(match) and is_a_path:
        return ", "
    verb = " is" if _subject_precedes(match) else ""
    return f"{verb} {_COMPARISONS[match[0]]} " if after else None


@english.rule(r"{symbols}", Evidence.PLAIN)
def _symbol(match: Match) -> str:
    """R&D => and
    Door locked: ❌ => no
    Settings → Devices => ,
    not: 5%
    """
    if match[0] in ("→", "->") and _menu_precedes(match) and _menu_follows(match) and _about_menus(match):
        return ", "
    return f" {_SYMBOLS[match[0]]} "


@english.rule(r"(?<![\d:])1:1s?(?![\d:.]\d|\w)", Evidence.CUE)
def _one_on_one(match: Match) -> str | None:
    """a 1:1 with Sam => one on one
    not: a 1:1 mix with water
    """
    return (
        match[0].replace("1:1", "one on one") if _about_meetings(match) and not _ratio_near(match) else None
    )


@english.rule(r"(?<=\d)(\*)(?![\w*(]| ?\d)", Evidence.CUE)
def _starred_number(match: Match) -> str | None:
    """After 50 overs he was on 104* => not out
    not: from $104* a night
    """
    if _price_precedes(match) or (match.lead[-2:].isdigit() and counts_something(match)):  # a footnote
        return None
    return " not out" if about_cricket(match) else " star "

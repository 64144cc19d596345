"""Whether a sentence ends at a punctuation mark or a line break.

Everything after the mark is read through `Lookahead`, which refuses to guess at text that has not arrived.
That is why fragments split exactly as the whole text does.
"""

import re
from dataclasses import dataclass

from edge_tts.text.scripts import HAN_CHARACTER

STOPS = ".!?…。！？｡．।؟"
CLOSERS = "\"'”’»)]）】》」』*_`"
_CLOSING_ONLY = "”’»)]）】》」』"
_LONGEST_RUN = 12
_WRAPPED_LINE_WEIGHT = 55
_WRAPPED_CHINESE_LINE_WEIGHT = 90

# These stand before something, so they never end a sentence.
_LEADING = re.compile(
    r"Mr|Mrs|Ms|Mx|Messrs|Prof|Rev|Hon|Capt|Sgt|Lt|Col|Gen|Gov|Sen|Rep|Pres|Mt|Maj|Cpl|Adm|Det|Supt|Mme|Mlle|Sra|Hr|Fr|Rs"
    r"|(?i:e\.g|i\.e|vs|cf|approx|incl|excl|viz|attn|fl|cu|sq|z\.b|bzw|ca|nr)"
)
_LEADING_HERE = re.compile(r"""(?:\b[A-Z][a-z]* |["”] | \()f(?:ea)?t\Z|(?:^|\b[a-z]+ )Dr\Z|[A-Za-z.] v\Z""")
_LEADING_BEFORE = {"Conf": ("Room", "Rm", "Call"), "inc": ("VAT", "GST", "tax")}
# These end one only if a typical first word follows: "St. Louis", but "Oak St. The door is red."
_BEFORE_NAMES = re.compile(
    r"St|Dr|Ft|Jr|Sr|[A-Z]|(?:[A-Z]\.)+[A-Z]|Ph\.D|Inc|Ltd|Co|Corp|Bros|Dept|Apt|Ste|Bldg"
)
# These end one if a capital follows.
_TRAILING = re.compile(
    r"(?i:etc|[ap]\.m|ave|blvd|rd|ln|hwy|pkwy|expy|ct|pl|cir|ter|st|apt|dept|ext|tel|est|min"
    r"|max|avg|temp|mins|hrs?|secs?|oz|lbs?|(?:sq\.)?ft|sq\.m|tsp"
    r"|tbsp|no|nos|vol|op|ep|pg|rte|extn|conf|doz|bal|pmt|fig|pp?|c|ch|rm|bldg|acct|appt|ref|qty|misc|al|mo|yrs?|wks?|pcs|deg|gal|mi|ver|plat|exp|chap|para|ea|esp|pt"
    r"|art|eq|dep|arr|ed|orig|reg|avail|req|resp|agg|alt|lg|med|sm|addl|prev|mfg|hosp|pk|pkg|sec|vit|res"
    r"|mos|mtg|qtr|qt|yds?|pts|chs|vols|sz|ht|elev|fwd|mvt|inv|rnd)|Cat|Div|Gm|Gr|Prop|Sect|Figs"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Mon|Tues?|Weds?|Thu|Thurs?|Fri|Sat|Sun"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec|JAN|FEB|AUG|SEPT?|OCT|NOV|DEC|(?:[a-z]\.)+[a-z]"
)
_BEFORE_CODES = re.compile("(?i:ref|conf|inv|acct|rm)")  # ref. BS40
_FIRST_WORDS = re.compile(
    r"The|An?|It|Its|I|We|You|Your|He|She|They|Th(?:is|at|ese|ose|ere|en)"
    r"|Please|If|In|On|At|For|To|But|And|So"
    r"|Wh(?:at|en|ere|o|y)|How|Do|Does|Is|Are|Our|My|Press|Turn|Call|Thanks?|Would|Can|Now|Let|Take|Go"
)
_STREET = re.compile("St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Dr|Drive|Ln|Lane|Pl|Place|Way")
_CONTINUES_A_TIME = re.compile(
    r"[A-Z]{1,3}T|UTC|Eastern|Central|Pacific|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
)
_LAST_WORD = re.compile(
    r"(?:(?<![A-Za-z°'’/])[A-Za-z]+(?:\.[A-Za-z]+)*|(?<=/)(?:lb|oz|gal|ft|mo|yr|wk|hr|qtr))\Z"
)
_NOT_AN_INITIAL = re.compile(
    r"(?:\d[A-Z]|\d (?![NSE])[A-Z]|\b(?i:plan|zone|gate|vitamin|option"
    r"|block|building|type|grade|class|row|section"
    r"|level|gen|unit|terminal|size|press|wing|side|tower|room|lot|is|and|or) [A-Z]|-[A-Z])\Z"
)
_LIST_NUMBER = re.compile(r"[#*_>\s]*\d{1,2}")
_MARKDOWN_LINE = re.compile(r"\s*(?:[-*+•#>|`]|\d{1,2}[.)、])")
_DANGLING = re.compile(
    r"(?:[,，、]|\b(?:the|an?|of|to|and|or|is|are|was|at|for|with|from|by|your|than|be|has|have))\s*\Z"
)


class UndecidedError(Exception):
    """The answer depends on text that has not arrived."""


@dataclass(frozen=True)
class Lookahead:
    text: str
    complete: bool

    def at(self, index: int) -> str:
        """The character at `index`; a line break past the end of a complete text."""
        if index < len(self.text):
            return self.text[index]
        if self.complete:
            return "\n"
        raise UndecidedError

    def skip(self, index: int, characters: str) -> int:
        limit = min(index + _LONGEST_RUN, len(self.text) if self.complete else index + _LONGEST_RUN)
        while index < limit and self.at(index) in characters:
            index += 1
        return index

    def word(self, index: int) -> str:
        end = index
        while end < index + _LONGEST_RUN and self.at(end).isalpha():
            end += 1
        return self.text[index:end]


def end_after_stop(ahead: Lookahead, index: int, *, enclosed: bool) -> int | None:
    """Where the sentence ends if the stop at `index` ends it. `enclosed`: a bracket or a quote is open."""
    stop = ahead.text[index]
    if stop in "。｡！？" and not enclosed:
        return index + 1
    if stop in ".!?…" and ahead.text[index - 1 : index] in tuple(".!?…"):  # the first of the run has decided
        return None
    run_end = ahead.skip(index, STOPS)
    end = ahead.skip(run_end, CLOSERS if enclosed else _CLOSING_ONLY + "*_`")
    if stop in "。｡！？":
        return end
    if stop in ".．" and run_end == index + 1 and _LIST_NUMBER.fullmatch(ahead.text, 0, index):
        return None
    following = ahead.at(end)
    if stop == "!" and end == index + 1 and ahead.text[index - 1 : index].isdigit():  # 5! is 120
        after = ahead.at(ahead.skip(end, " "))
        if after in "=+×÷等" or after.islower():
            return None
    if not following.isspace():
        beside_han = HAN_CHARACTER.search(ahead.text[max(index - 1, 0) : index] + following)
        return end if beside_han and stop in "!?" else None
    if following != "\n" and _goes_on(ahead, index, run_end, end):
        return None
    return end


def _goes_on(ahead: Lookahead, index: int, run_end: int, end: int) -> bool:
    stops = ahead.text[index:run_end]
    # "Stop!" he said. Well... maybe.
    if ".." in stops or "…" in stops or ahead.text[run_end:end].strip("*_`"):
        return ahead.at(ahead.skip(end, " ")).islower()
    found = _LAST_WORD.search(ahead.text, max(index - _LONGEST_RUN, 0), index) if stops == "." else None
    if found is None:
        return False
    word = found[0]
    if word in _LEADING_BEFORE and ahead.word(ahead.skip(end, " ")) in _LEADING_BEFORE[word]:
        return True
    if _LEADING.fullmatch(word) or _LEADING_HERE.search(ahead.text, max(index - _LONGEST_RUN, 0), index):
        return True
    if word == "W" and _street_follows(ahead, end):  # 350 W. 42nd St., but "It draws 350 W. That is a lot."
        return True
    is_a_letter = _NOT_AN_INITIAL.search(ahead.text, max(index - _LONGEST_RUN, 0), index)
    before_name = _BEFORE_NAMES.fullmatch(word) and not is_a_letter
    is_inches = word == "in" and ahead.text[: index - 2].rstrip()[-1:].isdigit()
    if not (before_name or is_inches or _TRAILING.fullmatch(word)):
        return False
    start = ahead.skip(end, " ")
    if not ahead.at(start).isupper():
        return not (word.lower() in ("a.m", "p.m") and ahead.at(start).isdigit())
    following = ahead.word(start)
    if _BEFORE_CODES.fullmatch(word) and following.isupper() and ahead.at(start + len(following)).isdigit():
        return True
    if before_name:
        return not _FIRST_WORDS.fullmatch(following) or ahead.at(start + len(following)) == "."
    if word in ("Mon", "Tue", "Tues", "Wed", "Thu", "Thur", "Thurs", "Fri", "Sat", "Sun"):
        return not _FIRST_WORDS.fullmatch(following)
    return word.lower() in ("a.m", "p.m") and bool(_CONTINUES_A_TIME.fullmatch(following))


def _street_follows(ahead: Lookahead, index: int) -> bool:
    name = ahead.skip(index, " ")
    letters = ahead.skip(name, "0123456789")
    if not (letters > name or ahead.at(name).isupper()) or _FIRST_WORDS.fullmatch(
        word := ahead.word(letters)
    ):
        return False
    return _STREET.fullmatch(ahead.word(ahead.skip(letters + len(word), " "))) is not None


def ends_at_line_break(ahead: Lookahead, index: int, line_weight: int) -> bool:
    """A line is a sentence of its own unless it looks wrapped."""
    laid_out = _MARKDOWN_LINE.match(ahead.text, 0, index + 1)  # a heading, an item or a table row
    dangling = _DANGLING.search(ahead.text, max(index - _LONGEST_RUN, 0), index)
    if laid_out or not (dangling or line_weight >= _WRAPPED_LINE_WEIGHT):
        return True
    start = ahead.skip(index + 1, " \t\r")
    first = ahead.at(start)
    if first.isdigit():
        return not dangling or _starts_an_item(ahead, start)
    if dangling or first.islower():
        return not first.isalpha()
    if HAN_CHARACTER.match(first):
        return line_weight < _WRAPPED_CHINESE_LINE_WEIGHT
    return not (first == "I" and ahead.at(start + 1) in " '")


def _starts_an_item(ahead: Lookahead, index: int) -> bool:
    end = ahead.skip(index, "0123456789")
    return ahead.at(end) in ".)、" and not ahead.at(end + 1).isdigit()

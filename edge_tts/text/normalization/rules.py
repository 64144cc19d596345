"""How spoken forms are written: a rule is a pattern and a function that offers words, or declines.

Every rule sees the text as written, never another rule's words, and `choice` picks among the offers by their
evidence, so the order of rules means nothing. A rule's docstring holds its examples, which run as tests:

    a $5 fee => five dollar     the rule reads part of this text, with these words
    not: a 1:20 ratio           the rule reads none of this text
"""

import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum

_REACH = 48  # characters that a cue may look at, which keeps the cost linear
_SEPARATORS = frozenset(" .,:;/-–—~()[]'⁄，：（）、")
_SILENT = "silent_"


class Evidence(IntEnum):
    PLAIN = 1  # as written, which is never wrong
    SHAPE = 2  # the form suggests the reading
    CUE = 3  # so do the words around it
    CERTAIN = 4  # it can be nothing else


class Match:
    """A pattern's match, which notes the groups that the rule has taken."""

    def __init__(self, found: re.Match[str], region: str | None, sentence: str = "") -> None:
        self._found = found
        self._taken: set[str | int] = set()
        self.text = found.string
        self.start, self.end = found.span()
        self.region = region  # such as "GB"
        self.sentence = sentence or self.text  # with its parts in the other language

    def __getitem__(self, group: str | int) -> str:
        self._taken.add(group)
        return self._found[group] or ""

    def has(self, group: str) -> bool:
        """Looks without taking."""
        return bool(self._found[group])

    @property
    def lead(self) -> str:
        """The text before it, as far as a cue may look."""
        return self.text[max(self.start - _REACH, 0) : self.start]

    @property
    def silent(self) -> list[str]:
        """The reasons why parts of it are not spoken: "scheme" for a group named `silent_scheme`."""
        named = self._found.groupdict()
        return [name.removeprefix(_SILENT) for name in named if name.startswith(_SILENT) and named[name]]

    def is_accounted_for(self) -> bool:
        """Whether all but separators is in a group that is taken, silent by name, or unnamed.

        An unnamed group holds fixed notation that the wording stands for, such as the "th" of an ordinal.
        """
        if 0 in self._taken:
            return True
        pattern = self._found.re
        untaken = {
            index
            for name, index in pattern.groupindex.items()
            if name not in self._taken and not name.startswith(_SILENT)
        }
        rest = {index for index in range(self.start, self.end) if self.text[index] not in _SEPARATORS}
        for group in set(range(1, pattern.groups + 1)) - untaken:
            rest.difference_update(range(*self._found.span(group)))
        return not rest


Words = Callable[[Match], str | tuple[str, Evidence] | None]


@dataclass(frozen=True)
class Rule:
    name: str
    pattern: re.Pattern[str]
    evidence: Evidence  # unless `read` gives its own
    read: Words
    examples: str


class _Cue:
    """Most cues are never asked, so each is compiled when it first is."""

    _FRAME = "{}"

    def __init__(self, pattern: str) -> None:
        self._source = pattern

    @functools.cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._FRAME.format(self._source), re.ASCII | re.IGNORECASE)


class Before(_Cue):
    """A cue that the text just before a match may end with. Case and a space between them do not count."""

    _FRAME = r"(?:{}) ?\Z"

    def __call__(self, match: Match) -> bool:
        return self._pattern.search(match.text, max(match.start - _REACH, 0), match.start) is not None

    def ends(self, text: str) -> bool:
        return self._pattern.search(text, max(len(text) - _REACH, 0)) is not None


class After(_Cue):
    """A cue that the text just after a match may start with."""

    _FRAME = " ?(?:{})"

    def __call__(self, match: Match) -> bool:
        return self._pattern.match(match.text, match.end, match.end + _REACH) is not None


class Near(_Cue):
    """A cue that may stand anywhere within reach, and shows what the sentence is about."""

    def __call__(self, match: Match) -> bool:
        return self._pattern.search(match.text, max(match.start - _REACH, 0), match.end + _REACH) is not None


def repeats_a_version(match: Match, major: str, cue: Before) -> bool:
    """Whether a version with this first part came just before: the 3.11 of "Python 3.12 or 3.11"."""
    lead = match.lead
    return any(cue.ends(lead[: each.start()]) for each in re.finditer(rf"(?<![\d.]){major[:8]}\.\d\d", lead))


def any_of(alternatives: Iterable[str]) -> str:
    """A pattern for any of these strings, the longest first."""
    by_first: dict[str, list[str]] = {}
    for each in sorted(set(alternatives), key=lambda each: (-len(each), each)):
        by_first.setdefault(re.escape(each[0]), []).append(re.escape(each[1:]))
    # Grouped by first character, a long list compiles and fails several times as fast.
    branches = (
        first + (f"(?:{'|'.join(rests)})" if len(rests) > 1 else rests[0])
        for first, rests in by_first.items()
    )
    return f"(?:{'|'.join(branches)})"


def joined(words: Iterable[str]) -> str:
    """With spaces, except beside Chinese."""
    return re.sub(r"(?<=[^\x00-\u2e7f]) | (?=[^\x00-\u2e7f])", "", " ".join(filter(None, words)))


def spelled(letters: str) -> str:
    return " ".join(letters.upper())

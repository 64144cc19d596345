"""What a language provides: its rules, and the readings that SSML can ask for by name."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from edge_tts.text.normalization.choice import divide
from edge_tts.text.normalization.durations import Parts
from edge_tts.text.normalization.rules import Before, Rule
from edge_tts.text.types import Stretch

_DIGIT_GROUPS = re.compile(r"\+?\d+(?:[ ().-]+\d+)*")
_ORDINAL = re.compile(r"第?(\d[\d,]{0,14})(?:st|nd|rd|th)?")
_CARDINAL = re.compile(r"(?<![\w.])(-?)0*(\d(?:,?\d)*(?:\.\d+)?)")


@dataclass(frozen=True)
class SayAs:
    """A language's words for each reading that SSML can ask for."""

    characters: Callable[[str], str]
    telephone: Callable[[str], str]
    number: Callable[[str], str]
    ordinal: Callable[[int], str]
    date: Callable[[int, int, str | None], str | None]  # month, day, year
    year: Callable[[str], str]
    duration: Callable[[Parts], str]

    def __call__(self, text: str, how: str) -> str:
        """`text` as SSML's "interpret-as:format" asks. What does not fit is left to the usual rules."""
        kind, _, layout = how.partition(":")
        if kind in ("characters", "spell-out", "verbatim", "letters"):
            return ", ".join(self.characters(word) for word in text.split())
        if (layout if kind == "number" else kind) in ("digits", "telephone"):
            return _DIGIT_GROUPS.sub(lambda run: f" {self.telephone(run[0])} ", text).strip("( ")
        if "ordinal" in (kind, layout):
            return _ORDINAL.sub(lambda found: self.ordinal(int(found[1].replace(",", ""))), text)
        if kind in ("cardinal", "number"):
            return _CARDINAL.sub(lambda found: self.number(found[1] + found[2]), text)
        if kind == "date":
            return self._date(text, layout) or text
        if kind == "duration" and re.fullmatch(r"\d{1,4}(?::\d\d){1,2}", text):
            units = "hm" if layout.startswith("h") and text.count(":") == 1 else "hms"[2 - text.count(":") :]
            return self.duration(list(zip(text.split(":"), units, strict=True)))
        return text

    def _date(self, text: str, layout: str) -> str | None:
        order = "".join(dict.fromkeys(letter for letter in layout if letter in "dmy"))
        if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
            text, order = "-".join(compact.groups()), "ymd"
        values = re.findall(r"\d{1,4}", text)
        order = order or {1: "y", 2: "md"}.get(len(values), "")
        if len(values) != len(order) or re.search(r"[^\d\s./-]", text):
            return None
        fields = dict(zip(order, values, strict=True))
        if order == "y":
            return self.year(fields["y"])
        return self.date(int(fields.get("m", 0)), int(fields.get("d", 0)), fields.get("y"))


def _say_without_rules(text: str, how: str) -> str:
    return " ".join(text) if how.startswith(("characters", "spell-out", "digits", "telephone")) else text


@dataclass(frozen=True)
class Reader:
    rules: tuple[Rule, ...] = ()
    say_as: Callable[[str, str], str] = _say_without_rules
    code_cue: Before | None = None  # words that announce digits to be read one by one
    as_matched: Callable[[str], str] = str  # the spelling that the rules know, at the same length

    def read(self, text: str, region: str | None = None, sentence: str = "") -> list[Stretch]:
        return divide(text, self.as_matched(text), self.rules, region, sentence)

    def announces_a_code(self, text: str) -> bool:
        return self.code_cue is not None and self.code_cue.ends(self.as_matched(text))

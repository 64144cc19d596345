"""The context rules of data/rules.txt, which describes their form."""

import functools
import re
from collections import defaultdict
from dataclasses import dataclass

from edge_tts.text.package_data import own_rows

_REACH = 16  # characters on each side
_CLAUSE_END = re.compile(r"[，。！？；：、,!?;:…—\n]|\.(?!\d)")


@dataclass(frozen=True)
class Context:
    before: str  # the rest of the clause, within reach
    after: str
    tag_before: str
    tag_after: str

    @classmethod
    def at(cls, text: str, index: int, tag_before: str, tag_after: str) -> "Context":
        before = _CLAUSE_END.split(text[max(index - _REACH, 0) : index])[-1]
        after = _CLAUSE_END.split(text[index + 1 : index + 1 + _REACH])[0]
        return cls(before.strip(), after.strip(), tag_before, tag_after)


@dataclass(frozen=True)
class Rule:
    reading: str
    scope: str
    before: re.Pattern[str]
    after: re.Pattern[str]
    tags_before: str  # any, if empty
    tags_after: str

    def fits(self, context: Context) -> bool:
        return bool(
            (not self.tags_before or context.tag_before in self.tags_before)
            and (not self.tags_after or context.tag_after in self.tags_after)
            and self.after.match(context.after)
            and self.before.search(context.before)
        )


@functools.cache
def _rows() -> dict[str, list[list[str]]]:
    patterns: dict[str, str] = {}
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for name, *fields in own_rows(__file__, "rules.txt"):
        if fields[0] == "=":
            patterns[name] = fields[1]
        else:
            fields[2] = re.sub(r"\{([A-Z]+)\}", lambda match: patterns[match[1]], fields[2])
            rows[name].append(fields)
    return dict(rows)


@functools.cache
def _compiled(character: str) -> tuple[Rule, ...]:
    rules = []
    for reading, scope, context, *conditions in _rows()[character]:
        before, after = context.split("_")
        tags = {condition[0]: condition[1:] for condition in conditions}
        patterns = re.compile(f"(?:{before})$"), re.compile(after)
        rules.append(Rule(reading, scope, *patterns, tags.get("<", ""), tags.get(">", "")))
    return tuple(rules)


def rules_for(character: str) -> tuple[Rule, ...]:
    return _compiled(character) if character in _rows() else ()

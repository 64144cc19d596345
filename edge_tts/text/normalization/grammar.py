"""A language's rules, and the word lists and named parts from which their patterns are built."""

import importlib
import pkgutil
import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from edge_tts.text.normalization.notation import PARTS
from edge_tts.text.normalization.rules import After, Before, Evidence, Match, Near, Rule, Words, any_of

_NAME = re.compile(r"\{([A-Za-z_]+)\}")


class Grammar:
    """In a pattern, {UPPER} is a named part and {lower} is any word of that list in the language's data.

    Patterns are compiled as ASCII, so a Chinese character is never part of a `\\w` word.
    """

    def __init__(self, folder: Path) -> None:
        self.rules: list[Rule] = []
        self._folder = folder
        self._parts = dict(PARTS)
        self._lists: dict[str, str] = {}
        for path in (Path(__file__).parent / "words.toml", *folder.glob("words.toml")):
            self._lists |= tomllib.loads(path.read_text(encoding="utf-8"))

    def import_rules(self, package: str) -> None:
        """Each module of the package adds its rules as it is imported, and sayings.toml adds the rest."""
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
            importlib.import_module(f"{package}.{module.name}")
        for path in self._folder.glob("sayings.toml"):
            for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
                self._add_saying(name, **fields)

    def words(self, name: str) -> list[str]:
        return list(self.table(name))

    def table(self, name: str) -> dict[str, str]:
        entries = (re.split(r"(?<=.)=(?=[^=]|$)", entry, maxsplit=1) for entry in self._lists[name].split())
        return {_spaced(key): _spaced("".join(value)) for key, *value in entries}

    def define(self, **parts: str) -> None:
        for name, pattern in parts.items():
            self._parts[name] = f"(?:{self.expand(pattern)})"

    def expand(self, pattern: str) -> str:
        return _NAME.sub(lambda name: self._part(name[1]), pattern)

    def rule(self, pattern: str, evidence: Evidence) -> Callable[[Words], Words]:
        def add(read: Words) -> Words:
            self._add(read.__name__.strip("_").replace("_", " "), pattern, evidence, read, read.__doc__ or "")
            return read

        return add

    def before(self, pattern: str) -> Before:
        return Before(self.expand(pattern))

    def after(self, pattern: str) -> After:
        return After(self.expand(pattern))

    def near(self, pattern: str) -> Near:
        return Near(self.expand(pattern))

    def _part(self, name: str) -> str:
        if name not in self._parts:
            self._parts[name] = any_of(self.words(name))
        return self._parts[name]

    def _add_saying(
        self, name: str, pattern: str, words: str, evidence: str, examples: list[str], **cues: str
    ) -> None:
        """A rule with one reading. Of its cues `before`, `after` and `near`, if it has any, one must hold.

        In `words`, {} is the pattern's group `word`, and {keys} is what the list `keys` reads that group as.
        """
        tables = {each: self.table(each) for each in _NAME.findall(words)}
        kinds: dict[str, Callable[[str], Callable[[Match], bool]]]
        kinds = {"before": self.before, "after": self.after, "near": self.near}
        tests = [kinds[kind](cue) for kind, cue in cues.items()]

        def read(match: Match) -> str | None:
            if tests and not any(test(match) for test in tests):
                return None
            word = match["word"] if "{" in words else ""
            return words.format(word, **{each: table[word] for each, table in tables.items()})

        self._add(name, f"({pattern})", Evidence[evidence], read, "\n".join(examples))

    def _add(self, name: str, pattern: str, evidence: Evidence, read: Words, examples: str) -> None:
        self.rules.append(Rule(name, re.compile(self.expand(pattern), re.ASCII), evidence, read, examples))


def _spaced(entry: str) -> str:
    return entry if entry == "_" else entry.replace("_", " ")

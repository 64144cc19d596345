"""A script as it was read, and what there is to say about its rows."""

from dataclasses import dataclass
from typing import Literal

# An error costs its row and sets the exit status; a skipped row was not meant to be spoken.
Level = Literal["error", "skipped", "warning"]


@dataclass(frozen=True)
class Row:
    """Cells as they were written."""

    place: str  # such as "line 12"
    name: str
    text: str
    voice: str = ""
    lang: str = ""
    speed: str = ""
    folder: str = ""  # its language's, if the table has a column for each


@dataclass(frozen=True)
class Prompt:
    place: str
    name: str  # a relative path without an extension
    text: str
    voice: str | None = None
    lang: str | None = None
    speed: float | None = None
    folder: str = ""  # its language's, with which the name then begins


@dataclass(frozen=True)
class Finding:
    level: Level
    place: str
    name: str
    message: str

    def __str__(self) -> str:
        name = self.name if self.name.isprintable() else repr(self.name)
        return ": ".join(filter(None, (self.place, self.level, name[:200], self.message)))


@dataclass(frozen=True)
class Header:
    """Which column of a table is spoken."""

    place: str
    text: str
    ignored: tuple[str, ...] = ()

    def __str__(self) -> str:
        ignored = f" Ignored: {', '.join(map(repr, self.ignored))}." if self.ignored else ""
        return f"{self.place}: the column {self.text!r} is spoken.{ignored}"


Item = Row | Finding | Header


@dataclass(frozen=True)
class Script:
    prompts: list[Prompt]
    findings: list[Finding]
    headers: list[Header]

"""The lexicon's format: one `written = spoken`, `written = /IPA/` or `written = [pinyin]` a line."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from edge_tts.errors import InputError
from edge_tts.separators import cells_of, separator_of
from edge_tts.text.cleanup.characters import fold
from edge_tts.text.languages.zh.syllables import parse_pinyin
from edge_tts.text.scripts import HAN
from edge_tts.text.types import Notation

VERSION = 1
_LONGEST_WRITTEN = 100
_LONGEST_SPOKEN = 300

_VERSION_LINE = re.compile(r"@version[\s=:,;]*(\S*?)[,;]*", re.IGNORECASE)
_COMMENT = re.compile(r"^[\"\s]*#(?:\s.*|#.*|[^=＝\t]*)$|\s+#\s.*")
_WRITTEN_HEADING = re.compile(r"written|words?|text|terms?|graphemes?|词语?|詞語?|原文|文字", re.IGNORECASE)
_SPOKEN_HEADING = re.compile(
    r"spoken|say|pronunciation|reading|phonemes?|alias|读[音法]|讀[音法]|拼音|[发發]音", re.IGNORECASE
)
_TONED = re.compile(r"[a-zü:][1-5]|[āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ]", re.IGNORECASE)
_ONLY_HAN = re.compile(f"[{HAN}]+")


@dataclass(frozen=True)
class Entry:
    written: str
    spoken: str
    notation: Notation | None = None  # None: `spoken` is ordinary text


@dataclass(frozen=True)
class _Table:
    """Where a spreadsheet's header row says that the two columns are."""

    delimiter: str
    written: int
    spoken: int


def parse_lexicon(source: str) -> tuple[list[Entry], list[str]]:
    """The entries of the good lines, and a message for each bad one."""
    entries: list[Entry] = []
    problems: list[str] = []
    table = None
    for number, raw in enumerate(source.split("\n"), start=1):
        line = _COMMENT.sub("", raw[:1000].lstrip("\ufeff")).strip(" \u3000")
        if version := _VERSION_LINE.fullmatch(line.strip()):
            if version[1] != str(VERSION):
                known = f"this release reads lexicon version {VERSION}, not {version[1]!r}"
                return [], [f"line {number}: {known}. Upgrade it."]
        elif not entries and not table and (table := _header(line)):
            problems.clear()  # whatever stands above the header is a title
        elif line.strip(',;"\t ') and not line.lower().startswith(("sep=", "```")):
            try:
                entries.append(_entry(*_columns(line, table)))
            except InputError as error:
                problems.append(f"line {number} ({line[:60]!r}): {error}")
    return entries, problems


def _header(line: str) -> _Table | None:
    if (separator := separator_of(line, _titled_columns)) is None:
        return None
    return _Table(separator, *_titled_columns(cells_of(line, separator)))


def _titled_columns(cells: Sequence[str]) -> tuple[int, ...]:
    written = [index for index, cell in enumerate(cells) if _WRITTEN_HEADING.fullmatch(cell.strip())]
    spoken = [index for index, cell in enumerate(cells) if _SPOKEN_HEADING.fullmatch(cell.strip())]
    return (written[0], spoken[0]) if written and spoken else ()


def _columns(line: str, table: _Table | None) -> tuple[str, str]:
    cells = line.split(" = ", 1) if " = " in line else re.split("[=＝]", line, maxsplit=1)
    if table and len(row := cells_of(line, table.delimiter)) > max(table.written, table.spoken):
        cells = [row[table.written], row[table.spoken]]
    elif len(cells) == 1 and (separator := separator_of(line, lambda row: sum(map(bool, row)) == 2)):
        cells = list(filter(str.strip, cells_of(line, separator)))  # a spreadsheet without a header
    cells = [_unquoted(cell.strip()) for cell in cells]
    if len(cells) != 2 or not all(cells):
        raise InputError("Write the word, then =, then how to say it.")
    return cells[0], cells[1]


def _unquoted(cell: str) -> str:
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] + cell[-1] in ('""', "“”") else cell


def _entry(written: str, spoken: str) -> Entry:
    written, spoken = " ".join(fold(written).split()), unicodedata.normalize("NFC", spoken)
    if not 0 < len(written) <= _LONGEST_WRITTEN or len(spoken) > _LONGEST_SPOKEN:
        raise InputError(
            f"A word has 1 to {_LONGEST_WRITTEN} characters, and its reading at most {_LONGEST_SPOKEN}."
        )
    if spoken[0] == "/":
        if not re.fullmatch(r"/[^/\d]*[^/\d\s][^/\d]*/", spoken):
            raise InputError("Write IPA between two slashes, as in /təˈmɑːtoʊ/.")
        return Entry(written, spoken[1:-1].strip(), "ipa")
    is_chinese = _ONLY_HAN.fullmatch(written)
    if spoken[0] not in "[【" and not (is_chinese and _TONED.search(spoken) and not _ONLY_HAN.search(spoken)):
        return Entry(written, fold(spoken))
    syllables = parse_pinyin(spoken.strip("[]【】"))
    if is_chinese and len(syllables) != len(written):
        raise InputError(f"{written} needs {len(written)} syllables, not {len(syllables)}.")
    return Entry(written, " ".join(syllables), "pinyin")

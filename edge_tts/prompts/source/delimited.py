"""CSV and TSV. A row that a quote or a comma leaves in doubt is refused, and costs no other row."""

import csv
import functools
import itertools
import re
from collections.abc import Iterator, Sequence

from edge_tts.prompts.source.lists import COMMENT_MARKS, ENTRY
from edge_tts.prompts.source.tables import HEADER_WITHIN, Record, has_header, table_rows
from edge_tts.prompts.types import Finding, Item
from edge_tts.separators import SEPARATORS, cells_of, separator_of
from edge_tts.synthesis.cache.lists import GROUP

_MAX_LINES_IN_A_CELL = 200
_MAX_JOINED_CELLS = 64  # each costs a search of the line


def delimited_rows(lines: Sequence[str], is_named_table: bool) -> Iterator[Item] | None:
    """None if the lines are not a table."""
    # What follows the first word tells: a name holds neither a separator nor a colon.
    filled = (line for line in lines if line.strip() and not line.lstrip().startswith(COMMENT_MARKS))
    marks = [_first_mark(line) for line in itertools.islice(filled, HEADER_WITHIN)]
    likeliest = max(SEPARATORS, key=marks.count)
    if marks.count(":") > marks.count(likeliest) and not is_named_table:
        return None
    for number, line in itertools.islice(
        ((n, each) for n, each in enumerate(lines, 1) if each.strip()), HEADER_WITHIN
    ):
        if separator := separator_of(line, functools.partial(_is_header, f"line {number}")):
            return table_rows(_records(lines, separator))
    if marks.count(likeliest) > marks.count(":") and (is_named_table or ":" not in marks):
        return table_rows(_records(lines, likeliest))
    return None


def _is_header(place: str, cells: Sequence[str]) -> bool:
    return has_header([Record(place, list(cells))])


def _first_mark(line: str) -> str:
    line = GROUP.sub("_", line)  # the bar of {on|off} separates no cells
    found = re.search(f"[{SEPARATORS}]", line.strip())
    entry = ENTRY.match(line.strip())
    if entry and (not found or entry.end(1) < found.start()):
        return ":"
    return found[0] if found else ""


def _records(lines: Sequence[str], separator: str) -> Iterator[Record | Finding]:
    start = 0
    while start < len(lines):
        place, line = f"line {start + 1}", lines[start]
        following = (f"{lines[at]}\n" for at in range(start, min(start + _MAX_LINES_IN_A_CELL, len(lines))))
        reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:  # typed by hand, as in `"Sales" is closed`
            cells, used = [] if line.count('"') % 2 else cells_of(line, separator), 1
        if used > 1 and _swallows_a_row(cells, line, separator):
            cells, used = [], 1
        start += used
        if line.count('"') % 2 and not cells:
            cure = 'Close it, write it as "" in the text, or put the whole text on one line.'
            yield Finding("error", place, "", f"A quote is not closed on its line. {cure}")
        elif any(cell.strip() for cell in cells):
            yield Record(place, cells, _joints(cells, line, separator))


def _swallows_a_row(cells: list[str], first_line: str, separator: str) -> bool:
    """A line inside a cell starts with a name and the separator. In prose, a space would follow that."""
    after = (
        ""
        if separator == "\t" or re.match(rf"[^\s\"]*{re.escape(separator)} ", first_line)
        else r"(?!\s|\d{3}\b|$)"
    )
    name = r"[\w/.-]+" if separator != "，" else r"[A-Za-z0-9_/.-]+"
    return any(re.search(rf"\n{name}{re.escape(separator)}{after}", cell) for cell in cells)


def _joints(cells: list[str], line: str, separator: str) -> tuple[str, ...]:
    if separator == "\t" or len(cells) > _MAX_JOINED_CELLS:  # no text holds a tab
        return ()
    return tuple(
        next((joint for joint in (f"{separator} ", separator) if left + joint + right in line), "")
        for left, right in itertools.pairwise(cells)
    )

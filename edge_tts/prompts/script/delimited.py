"""CSV and TSV: finds the separator, and keeps a broken quote from swallowing the rows below it."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence

from edge_tts.prompts.script.lists import COMMENT_MARKS, ENTRY
from edge_tts.prompts.script.tables import HEADER_WITHIN, Record, has_header, table_rows
from edge_tts.prompts.types import Finding, Row

_SEPARATORS = "\t;,|，"
_MAX_LINES_IN_A_CELL = 200
_MAX_JOINED_CELLS = 64  # each costs a search of the line


def delimited_rows(lines: Sequence[str], is_named_table: bool) -> Iterator[Row | Finding] | None:
    """None if the lines are not a table."""
    # What follows the first word tells: a name holds neither a separator nor a colon.
    filled = (line for line in lines if line.strip() and not line.lstrip().startswith(COMMENT_MARKS))
    marks = [_first_mark(line) for line in itertools.islice(filled, HEADER_WITHIN)]
    likeliest = max(_SEPARATORS, key=marks.count)
    if marks.count(":") > marks.count(likeliest) and not is_named_table:
        return None
    for separator in _SEPARATORS:
        if has_header(itertools.islice(_records(lines, separator), HEADER_WITHIN)):
            return table_rows(_records(lines, separator))
    if marks.count(likeliest) > marks.count(":") and (is_named_table or ":" not in marks):
        return table_rows(_records(lines, likeliest))
    return None


def _first_mark(line: str) -> str:
    found = re.search(f"[{_SEPARATORS}]", line.strip())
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
        except csv.Error:
            cells, used = _with_stray_quotes(line, separator), 1
        start += used
        if line.count('"') % 2 and not cells:
            yield Finding(
                "error", place, "", 'A quote is not closed. Close it, or write it as "" in the text.'
            )
        elif any(cell.strip() for cell in cells):
            yield Record(place, cells, _joints(cells, line, separator))


def _joints(cells: list[str], line: str, separator: str) -> tuple[str, ...]:
    if separator == "\t" or len(cells) > _MAX_JOINED_CELLS:  # no text holds a tab
        return ()
    return tuple(
        next((joint for joint in (f"{separator} ", separator) if left + joint + right in line), "")
        for left, right in itertools.pairwise(cells)
    )


def _with_stray_quotes(line: str, separator: str) -> list[str]:
    """Typed by hand, as in `"Sales" is closed`; nothing if a quote stays open."""
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return [] if line.count('"') % 2 else line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))

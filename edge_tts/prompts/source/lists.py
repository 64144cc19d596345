"""Asterisk's lists: `name: text`, where `;` starts a comment and a line without a name continues the last."""

import dataclasses
import re
from collections.abc import Iterator, Sequence

from edge_tts.prompts.types import Finding, Row

COMMENT_MARKS = (";", "#", "；")
ENTRY = re.compile(r"\s*([^\s:：]*)\s*[:：](?!//)(.*)")
_COLON = re.compile(r"(?<!\d)[:：](?!//)|[:：](?![\d/])")  # not that of a time or an address
_TIME = re.compile(r"[^\sA-Za-z/:：]*?(?<!\d)\d{1,2}[:：][0-5]\d\D")  # 9:30 looks like the name 9
_POUND_KEY = ("#:", "#：")


def list_rows(lines: Sequence[str]) -> Iterator[Row | Finding]:
    row: Row | None = None  # the one that the next line may continue
    indent, has_begun = 0, False
    for number, line in enumerate(lines, 1):
        place, text = f"line {number}", line.strip()
        is_idle = not text or (text.startswith(COMMENT_MARKS) and not text.startswith(_POUND_KEY))
        depth = len(line) - len(line.lstrip())
        is_indented, has_time = row is not None and depth > indent, _TIME.match(text) is not None
        entry = None if is_idle or (is_indented and has_time) else ENTRY.match(line)
        if row and not (is_idle or entry) and (is_indented or not _COLON.search(text)):
            row = dataclasses.replace(row, text=f"{row.text} {text}".strip())
            if not is_indented:
                yield Finding("warning", place, row.name, f"It has no name, so it continues {row.place}.")
            continue
        if row:
            yield row
            if (is_indented or has_time) and (entry or text.startswith("#")):
                taken = f"the prompt {entry[1]!r}" if entry else "a comment"
                cure = f"If it continues {row.place}, join the two lines."
                yield Finding("warning", place, "", f"It is taken for {taken}. {cure}")
        row = None
        if entry:
            row, indent, has_begun = Row(place, entry[1], entry[2].strip()), depth, True
        elif not is_idle:
            yield _stray(place, text, has_begun)
    if row:
        yield row


def _stray(place: str, text: str, has_begun: bool) -> Finding:
    shown = repr(text[:40])
    if _COLON.search(text):
        cure = "Write the name without spaces, or indent the line if it continues the one above."
        return Finding("error", place, "", f"{shown} is ambiguous. {cure}")
    if has_begun:
        return Finding("error", place, "", f"{shown} has no name. Write it as `name: text`.")
    return Finding("skipped", place, "", f"{shown} is taken for a title.")

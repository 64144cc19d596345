"""Reads a script of prompts: an Asterisk list, CSV, TSV or xlsx."""

from collections.abc import Iterable
from pathlib import Path

from edge_tts.errors import InputError
from edge_tts.files import decode_text, read_bytes
from edge_tts.prompts.script.cells import checked_prompt
from edge_tts.prompts.script.delimited import delimited_rows
from edge_tts.prompts.script.lists import list_rows
from edge_tts.prompts.script.notes import without_notes
from edge_tts.prompts.types import Finding, Prompt, Row, Script

MAX_BYTES = 16 << 20
MAX_ROWS = 50_000
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_script(path: Path) -> Script:
    """A fault in one row becomes a finding; one that spoils the whole file raises `InputError`."""
    prompts: dict[str, Prompt] = {}
    findings = []
    for count, row in enumerate(_rows(path)):
        if count == MAX_ROWS:
            raise InputError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
        if isinstance(row, Finding):
            findings.append(row)
            continue
        text, notes = without_notes(row.text)
        if notes and not text:
            findings.append(Finding("skipped", row.place, row.name, f"{row.text} is a note, not speech."))
            continue
        try:
            prompt = checked_prompt(row, text)
            if first := prompts.get(prompt.name):
                raise InputError(
                    f"Duplicate of the name on {first.place}, which is used. Rename one of them."
                )
        except InputError as error:
            findings.append(Finding("error", row.place, row.name, str(error)))
            continue
        prompts[prompt.name] = prompt
        findings += [
            Finding("warning", row.place, prompt.name, f"The note {n} is not spoken.") for n in notes
        ]
    return Script(list(prompts.values()), findings)


def _rows(path: Path) -> Iterable[Row | Finding]:
    data = read_bytes(path, limit=MAX_BYTES)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{path} is an old or encrypted Office file. Save it as plain .xlsx or CSV.")
    if data.startswith(_ZIP):
        from edge_tts.prompts.script.workbook import workbook_rows

        return workbook_rows(data, path)
    lines = decode_text(data, str(path)).split("\n")
    rows = delimited_rows(lines, is_named_table=path.suffix.lower() in (".csv", ".tsv"))
    return list_rows(lines) if rows is None else rows

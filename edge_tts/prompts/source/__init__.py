"""Reads a script of prompts: an Asterisk list, CSV, TSV or xlsx."""

import dataclasses
from collections.abc import Iterable, Iterator
from pathlib import Path

from edge_tts.decoding import decode_text
from edge_tts.errors import InputError
from edge_tts.files import read_bytes
from edge_tts.prompts.source.cells import checked_prompt
from edge_tts.prompts.source.delimited import delimited_rows
from edge_tts.prompts.source.lists import list_rows
from edge_tts.prompts.source.notes import placeholder_in, without_notes
from edge_tts.prompts.source.placeholders import expanded, unfilled
from edge_tts.prompts.types import Finding, Header, Item, Prompt, Row, Script

MAX_BYTES = 16 << 20
MAX_ROWS = 50_000
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DOCUMENTS = ("<?xml", "<html", "<!doctype", "{\\rtf")  # what else an office program saves as text


def read_script(path: Path, encoding: str | None = None) -> Script:
    """A fault in one row becomes a finding; one that spoils the whole file raises `InputError`."""
    prompts: dict[str, Prompt] = {}
    headers: list[Header] = []
    findings = []
    for count, item in enumerate(_rows(path, encoding)):
        if count - len(headers) == MAX_ROWS:
            raise InputError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
        if isinstance(item, Header):
            headers.append(item)
        elif isinstance(item, Finding):
            findings.append(item)
        else:
            findings += _add(item, prompts)
    return Script(list(prompts.values()), findings, headers)


def _add(written: Row, prompts: dict[str, Prompt]) -> Iterator[Finding]:
    text, notes = without_notes(written.text)
    name = "/".join(filter(None, (written.folder, written.name)))
    if notes and not text:
        yield Finding("skipped", written.place, name, f"{written.text} is a note, not speech.")
        return
    try:
        if placeholder := placeholder_in(written.text, notes):
            raise unfilled(placeholder, "mark a note to the studio as in [note: slowly]")
        for row in expanded(dataclasses.replace(written, text=text), MAX_ROWS - len(prompts)):
            prompt = checked_prompt(row)
            if first := prompts.get(prompt.name):
                raise InputError(
                    f"Duplicate of the name on {first.place}, which is used. Rename one of them."
                )
            prompts[prompt.name] = prompt
    except InputError as error:
        yield Finding("error", written.place, name, str(error))
    else:
        yield from (Finding("warning", row.place, prompt.name, f"The note {n} is not spoken.") for n in notes)


def _rows(path: Path, encoding: str | None) -> Iterable[Item]:
    data = read_bytes(path, limit=MAX_BYTES)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{path} is an old or encrypted Office file. Save it as plain .xlsx or CSV.")
    if data.startswith(_ZIP):
        from edge_tts.prompts.source.workbook import workbook_rows

        return workbook_rows(data, path, MAX_ROWS)
    lines = decode_text(data, str(path), encoding, has_option=True).split("\n")
    if lines[0].lower().startswith(_DOCUMENTS):
        raise InputError(f"{path} is an XML, HTML or RTF document. Save it as .xlsx, CSV or plain text.")
    rows = delimited_rows(lines, is_named_table=path.suffix.lower() in (".csv", ".tsv"))
    return list_rows(lines) if rows is None else rows

"""Excel workbooks: every visible sheet that has a header, or else the first."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet.cell_range import CellRange

from edge_tts.errors import InputError
from edge_tts.prompts.source.cell_formats import shown
from edge_tts.prompts.source.cells import UNSAVED_FORMULA
from edge_tts.prompts.source.tables import HEADER_WITHIN, Record, has_header, table_rows
from edge_tts.prompts.types import Finding, Item

_MAX_UNPACKED_BYTES = 64 << 20
_MAX_COLUMNS = 64
_FORMULA = re.compile(rb"<(\w+:)?f[\s>/]")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_VALUE = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_STRUCK = re.compile(rb'<(?:\w+:)?strike(?: val="(?:1|true)")?\s*/>')
_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')


def workbook_rows(data: bytes, path: Path, max_rows: int) -> Iterator[Item]:
    try:
        sheets, is_struck = _sheets(data, path, max_rows), _has_struck_text(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(f"{path} is damaged or not a workbook. Save it again as .xlsx or CSV.") from error
    if is_struck:
        yield Finding("warning", path.name, "", "Struck-out text is spoken too. Delete what must not be.")
    tables = [title for title, records in sheets.items() if has_header(records[:HEADER_WITHIN])]
    for title, records in sheets.items():
        if title in (tables or list(sheets)[:1]):
            yield from table_rows(iter(records))
        else:
            yield Finding("skipped", title, "", "This sheet has no header with name and text.")


def _sheets(data: bytes, path: Path, max_rows: int) -> dict[str, list[Record]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to over {_MAX_UNPACKED_BYTES >> 20} MB. Save its sheet as CSV.")
        members = _visible_sheets(data)
        for title, member in members.items():
            if _has_more_rows(archive, member, max_rows + HEADER_WITHIN):  # before openpyxl loads every text
                raise InputError(
                    f"{path} has more than {max_rows:,} rows in {title!r}. Split it, or hide that sheet."
                )
        # It warns about styles and extensions that it does not keep.
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.title in members]
        sheets = {
            each.title: _records(
                each, archive.read(members[each.title]), data, f"{each.title} " * (len(visible) > 1)
            )
            for each in visible
        }
    return {title: records for title, records in sheets.items() if records}


def _has_struck_text(data: bytes) -> bool:
    """The style of a whole cell is in one member of the archive, and that of some words in another."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {"xl/styles.xml", "xl/sharedStrings.xml"} & set(archive.namelist())
        return any(_STRUCK.search(archive.read(member)) for member in members)


def _visible_sheets(data: bytes) -> dict[str, str]:
    """The member of the archive that holds each, by its title. No cell or text is loaded yet."""
    reader = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    sheets = reader.parser.find_sheets()
    return {sheet.name: link.target for sheet, link in sheets if sheet.state == "visible"}


def _has_more_rows(archive: zipfile.ZipFile, member: str, limit: int) -> bool:
    """Rows that are only formatted do not count."""
    count, unfinished = 0, b""
    with archive.open(member) as xml:
        while count <= limit and (block := xml.read(1 << 20)):
            *rows, unfinished = _ROW_END.split(unfinished[-1 << 20 :] + block)
            count += sum(_VALUE.search(row) is not None for row in rows)
    return count > limit


def _records(sheet: Any, xml: bytes, data: bytes, prefix: str) -> list[Record]:
    """A read-only sheet tells neither merged cells nor formulas, so those are sought in its `xml`."""
    formulas = _formulas(data, sheet.title) if _FORMULA.search(xml) else {}
    merged, records = _merged_down(xml), []
    running: dict[int, tuple[int, str]] = {}  # by column: the last row of a merged cell, and what it shows
    for number, row in _numbered_rows(sheet):
        if number not in formulas and all(cell.value is None for cell in row):
            continue
        cells = [_shown(cell, column in formulas.get(number, ())) for column, cell in enumerate(row)]
        if "".join(cells).strip():
            running |= {column: (last, cells[column]) for column, last in merged.get(number, {}).items()}
            for column, (last, text) in running.items():
                if number <= last:
                    cells[column] = text
            records.append(Record(f"{prefix}row {number}", cells))
    return records


def _numbered_rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs state a wrong size
    return enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS), 1)


def _formulas(data: bytes, title: str) -> dict[int, set[int]]:
    """Their columns, by row. openpyxl reads either formulas or their values, so this is a second pass."""
    sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[title]
    return {
        number: columns
        for number, row in _numbered_rows(sheet)
        if (columns := {column for column, cell in enumerate(row) if cell.data_type == "f"})
    }


def _merged_down(xml: bytes) -> dict[int, dict[int, int]]:
    """The last row of each merged cell, by its first row and column: one voice often spans many rows."""
    ranges = [CellRange(found.decode()) for found in _MERGED.findall(xml)]
    merged: dict[int, dict[int, int]] = {}
    for each in ranges:
        if each.min_col <= _MAX_COLUMNS:
            merged.setdefault(each.min_row, {})[each.min_col - 1] = each.max_row
    return merged


def _shown(cell: Any, is_formula: bool) -> str:
    if is_formula and cell.value is None and cell.data_type != "str":  # "str" is a result of ""
        return UNSAVED_FORMULA
    return shown(cell.value, cell.number_format or "")

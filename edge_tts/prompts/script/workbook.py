"""Excel workbooks: every visible sheet that has a header, or else the first."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from edge_tts.errors import InputError
from edge_tts.prompts.script.cells import UNSAVED_FORMULA
from edge_tts.prompts.script.tables import HEADER_WITHIN, Record, has_header, table_rows
from edge_tts.prompts.types import Finding, Row

_MAX_UNPACKED_BYTES = 64 << 20
_MAX_COLUMNS = 64
_FORMULA = re.compile(rb"<(\w+:)?f[\s>/]")
_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')


def workbook_rows(data: bytes, path: Path) -> Iterator[Row | Finding]:
    try:
        sheets = _sheets(data, path)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(f"{path} is damaged or not a workbook. Save it again as .xlsx or CSV.") from error
    tables = [title for title, records in sheets.items() if has_header(records[:HEADER_WITHIN])]
    for title, records in sheets.items():
        if title in (tables or list(sheets)[:1]):
            yield from table_rows(iter(records))
        else:
            yield Finding("skipped", title, "", "This sheet has no header with name and text.")


def _sheets(data: bytes, path: Path) -> dict[str, list[Record]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to over {_MAX_UNPACKED_BYTES >> 20} MB. Save its sheet as CSV.")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it does not keep
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheets = {
            each.title: _records(each, data, f"{each.title} " if len(visible) > 1 else "") for each in visible
        }
    return {title: records for title, records in sheets.items() if records}


def _records(sheet: Any, data: bytes, prefix: str) -> list[Record]:
    with sheet._get_source() as source:  # a read-only sheet tells neither merged cells nor formulas
        xml = source.read()
    formulas = _formulas(data, sheet.title) if _FORMULA.search(xml) else {}
    merged, records = _merged_down(xml), []
    running: dict[int, tuple[int, str]] = {}  # by column: the last row of a merged cell, and what it shows
    for number, row in _numbered_rows(sheet):
        if number not in formulas and all(cell.value is None for cell in row):
            continue
        cells = [_shown(cell, column in formulas.get(number, ())) for column, cell in enumerate(row)]
        if "".join(cells).strip():
            running |= {column: (last, cells[column]) for column, last in merged.get(number, {}).items()}
            for column, (last, shown) in running.items():
                if number <= last:
                    cells[column] = shown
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
    """The cell as Excel shows it, where that changes how it is read."""
    value, style = cell.value, cell.number_format or ""
    if is_formula and value is None and cell.data_type != "str":  # "str" is a result of ""
        return UNSAVED_FORMULA
    if type(value) in (int, float):
        if style.endswith("%"):
            return f"{value * 100:.10g}%"
        return f"{value:.15g}".zfill(len(style) if set(style) == {"0"} else 0)  # the name 007
    if cell.is_date and value is not None:
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return "" if value is None else str(value).replace("_x000D_", "")

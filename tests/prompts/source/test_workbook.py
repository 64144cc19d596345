import io
import re
import zipfile

import openpyxl
import pytest

from edge_tts.errors import InputError
from tests.support.scripts import PROMPTS, TABLE, fields, found, texts


def test_a_workbook_is_read_as_excel_shows_it(read):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Menu")
    for row in [["Title"], [], *TABLE, [7, 0.5, None, "English", 1], ["empty", "#N/A"]]:
        sheet.append(row)
    sheet["A6"].number_format, sheet["B6"].number_format = "000", "0%"
    book.save(data := io.BytesIO())
    script = read(data.getvalue(), "script.xlsx")
    assert fields(script) == [*PROMPTS, ("007", "50%", None, "en", 1.0)]
    assert found(script) == [("skipped", "Sheet"), ("error", "Menu row 7")]


def test_a_merged_cell_counts_for_each_of_its_rows(read):
    book = openpyxl.Workbook()
    rows = [["name", "text", "How"], [None, None, "ignored"], ["a", "One"], ["b", "Two"], ["c", "Three"]]
    for row in rows:
        book.active.append(row)
    book.active["D1"], book.active["D3"] = "voice", "bf_emma"
    for cells in ("A1:A2", "B1:B2", "D3:D4"):
        book.active.merge_cells(cells)
    book.save(data := io.BytesIO())
    script = read(data.getvalue(), "script.xlsx")
    assert {p.name: p.voice for p in script.prompts} == {"a": "bf_emma", "b": "bf_emma", "c": None}
    assert script.findings == []


def test_a_workbook_with_too_many_rows_is_refused_unloaded(read, monkeypatch):
    book = openpyxl.Workbook()
    for number in range(50):
        book.active.append([number, "Hello."])
    book.save(data := io.BytesIO())
    monkeypatch.setattr("edge_tts.prompts.source.MAX_ROWS", 10)
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(InputError, match="more than 10 rows"):
        read(data.getvalue(), "script.xlsx")


def test_a_formula_without_a_saved_value_is_explained(read):
    book = openpyxl.Workbook()
    for row in [
        ["name", "text", "voice", "length"],
        ["a", "One", '=""', "=LEN(B2)"],
        ["b", '="Two"'],
        ['="c"', '="Three"'],
        ["d", '="Four"'],
        ["Total", None, None, "=SUM(D2:D5)"],
    ]:
        book.active.append(row)
    book.save(data := io.BytesIO())
    # openpyxl saves no values, so two are put in as Excel writes them.
    with zipfile.ZipFile(data) as source, zipfile.ZipFile(saved := io.BytesIO(), "w") as target:
        for name in source.namelist():
            xml = source.read(name).decode()
            for place, value in (("C2", ""), ("B5", "Four")):
                cell = f'<c r="{place}" t="str"><f>"{value}"</f><v>{value}</v></c>'
                xml = re.sub(f'<c r="{place}".*?</c>', cell, xml)
            target.writestr(name, xml)
    script = read(saved.getvalue(), "script.xlsx")
    assert texts(script) == {"a": "One", "d": "Four"}
    assert found(script) == [("error", "row 3"), ("error", "row 4"), ("error", "row 6")]
    assert all("formula whose value was never saved" in each.message for each in script.findings[:2])


def test_struck_out_text_draws_a_warning(read):
    book = openpyxl.Workbook()
    book.active.append(["hours", "Open at nine."])
    book.active["B1"].font = openpyxl.styles.Font(strike=True)
    book.save(data := io.BytesIO())
    assert found(read(data.getvalue(), "script.xlsx")) == [("warning", "script.xlsx")]

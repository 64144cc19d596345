import csv
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.errors import InputError
from edge_tts.files import shipped
from edge_tts.prompts.script import read_script
from edge_tts.prompts.script.notes import without_notes

TABLE = [
    ["name", "text", "voice", "language", "speed"],
    ["welcome", 'Hello, and "welcome"; it is 9:30.', "af_heart", "en", "1.1"],
    ["digits/1", "请按一，查询余额", "", "zh-CN", ""],
]
PROMPTS = [
    ("welcome", 'Hello, and "welcome"; it is 9:30.', "af_heart", "en", 1.1),
    ("digits/1", "请按一，查询余额", None, "zh-CN", None),
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="script.txt", encoding=None):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_script(path, encoding)

    return read


def fields(script):
    return [(p.name, p.text, p.voice, p.lang, p.speed) for p in script.prompts]


def texts(script):
    return {prompt.name: prompt.text for prompt in script.prompts}


def found(script):
    return [(finding.level, finding.place) for finding in script.findings]


def delimited(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
def test_tables_as_people_save_them(read, separator, encoding):
    rows = [["Prompts: spring, 2027"], [], TABLE[0], TABLE[1], [""] * 5, TABLE[2]]
    script = read(delimited(rows, separator).encode(encoding), "script.csv")
    assert (fields(script), script.findings) == (PROMPTS, [])


@pytest.mark.parametrize(
    "header",
    [
        [" File_Name ", "TEXT*", "Speaker", "Lang", "Speed (x)"],
        ["文件名", "内容", "音色", "语言", "语速"],
        ["名称 (Name)", "文本（Text）", "发音人", "语种", "速度"],
        ["prompt", "wording", "voice", "locale", "rate"],
        ["id", "prompt", "voice", "lang", "speed"],
        ["name", "text", "Voice ID", "Lang code", "Speech rate"],
    ],
)
def test_headers_in_any_words_and_order(read, header):
    rows = [[other, *row[::-1]] for other, row in zip(["序号", 1, 2], [header, *TABLE[1:]], strict=True)]
    assert fields(read(delimited(rows))) == PROMPTS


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


@pytest.mark.parametrize(
    ("content", "names", "findings"),
    [
        ('a,"Hello\nb,Two\nc,Three', ["b", "c"], [("error", "line 1")]),
        ("a Hello\nb,Two\nc,Three", ["b", "c"], [("skipped", "line 1")]),
        ("# made by us, for you, today\nb,Two", ["b"], []),
        ("Datei,Text\nb,Two", ["Datei", "b"], [("warning", "line 1")]),
        ("name,text\na,#NAME?\n#REF!,One\nb,Two", ["b"], [("error", "line 2"), ("error", "line 3")]),
        ("a,One\nname,text\nb,Two", ["b"], [("skipped", "line 1")]),
        ("text,name\n# ends the call,a\n# a comment\nTwo,b", ["a", "b"], []),
        ("no,name,text\n# 1,a,One\n2,b,Two", ["b"], [("skipped", "line 2")]),
    ],
)
def test_no_row_of_a_table_is_lost_without_a_word(read, content, names, findings):
    script = read(content, "script.csv")
    assert (list(texts(script)), found(script)) == (names, findings)


@pytest.mark.parametrize(
    ("second", "expected", "is_warned"),
    [
        ("  9:30 to five", {"a": "Open 9:30 to five"}, False),
        ("  早上9:30开门", {"a": "Open 早上9:30开门"}, False),
        ("9:30 to five", {"a": "Open", "9": "30 to five"}, True),
        ("10:10", {"a": "Open", "10": "10"}, False),
        ("  Note: daily", {"a": "Open", "Note": "daily"}, True),
        ("  # ends the call", {"a": "Open"}, True),
        ("#: pound", {"a": "Open", "#": "pound"}, False),
    ],
)
def test_a_wrapped_line_is_not_cut_off_without_a_word(read, second, expected, is_warned):
    script = read(f"a: Open\n{second}\n")
    assert (texts(script), found(script)) == (expected, [("warning", "line 2")] * is_warned)


@pytest.mark.parametrize(
    ("content", "is_refused"),
    [
        ("name,text,notes\nb,销售请按1,售后请按2", True),
        ("name,text,notes\na,Hello,and welcome", True),
        ('name,text,notes\na,"销售请按1",售后请按2', False),
        ("name,text,notes\na,销售请按1,main menu", False),
        ("name,text,notes\na,For sales, press 1.", True),
        ("name,text,notes\na,For sales,press 1.,", True),
        ("text;notes;name\nFor sales; press 1.;a", True),
        ("名称，文本，备注\na，您好，请按1。", True),
        ("名称，文本，备注\na，您好。，已确认。", False),
        ("name,text,notes\na,For sales,approved", False),
        ('name,text,notes\na,"For sales", approved,', False),
        ("name, text, notes\na, For sales, approved", False),
        ("name,text,voice\na,For sales, af_heart", False),
    ],
)
def test_a_text_that_runs_into_an_ignored_column_is_refused(read, content, is_refused):
    script = read(content, "script.csv")
    assert (list(texts(script)), found(script)) == (
        ([], [("error", "line 2")]) if is_refused else (["a"], [])
    )


def test_the_notes_of_a_spreadsheet_raise_no_doubt(read):
    rows = [
        ["name", "text", "notes"],
        ["a", "For sales", "main menu"],
        ["b", "Yes, please", "after the tone"],
    ]
    script = read(delimited(rows), "script.csv")
    assert (texts(script), script.findings) == ({"a": "For sales", "b": "Yes, please"}, [])
    assert str(script.headers[0]) == "line 1: the column 'text' is spoken. Ignored: 'notes'."


def test_a_quote_swallows_no_row(read):
    script = read(
        'name,text\na,"Press 1.\nb,Press 2.\nc,It is 27"\nd,"Pay,\nplease, about\n1,000 dollars"', "s.csv"
    )
    assert texts(script) == {"b": "Press 2.", "c": 'It is 27"', "d": "Pay,\nplease, about\n1,000 dollars"}
    assert found(script) == [("error", "line 2")]


def test_a_description_is_spoken_only_where_nothing_else_could_be(read):
    assert texts(read("File name,Description,Text to speak\na,Greeting,Hello.")) == {"a": "Hello."}
    assert texts(read("name,description,notes\na,Hello.,approved")) == {"a": "Hello."}
    for header in ("name,Description,English", "name,Prompt,What to say"):
        with pytest.raises(InputError, match=f"both '{header.split(',')[1]}' and '{header.split(',')[2]}'"):
            read(f"{header}\na,Greeting,Hello.")


def test_ranges_make_prompts_and_placeholders_are_refused(read):
    refused = ["a: Pay {amount}.", "b: Number {1..3}", "c{1..2}: {1..3}", "d: Hi {{name}}", "e: Hi %s."]
    refused += ["f{1..999999999}: {1..999999999}", "g: ????? press 1", "h: ?????1?"]
    script = read("\n".join([*refused, "pos-{01..02}-{a|b}: Number {1..2} {on|off}.", "ok: Really?? 5% off"]))
    assert found(script) == [("error", f"line {number}") for number in range(1, 9)]
    assert "{amount} is a placeholder" in script.findings[0].message
    assert texts(script) == {
        "pos-01-a": "Number 1 on.",
        "pos-01-b": "Number 1 off.",
        "pos-02-a": "Number 2 on.",
        "pos-02-b": "Number 2 off.",
        "ok": "Really?? 5% off",
    }


def test_an_encoding_in_doubt_is_asked_for(read):
    data = "name,text\nt,It is ±½ inch.\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding cp1252"):
        read(data)
    assert texts(read(data, encoding="cp1252")) == {"t": "It is ±½ inch."}


def test_a_workbook_with_too_many_rows_is_refused_unloaded(read, monkeypatch):
    book = openpyxl.Workbook()
    for number in range(50):
        book.active.append([number, "Hello."])
    book.save(data := io.BytesIO())
    monkeypatch.setattr("edge_tts.prompts.script.MAX_ROWS", 10)
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(InputError, match="more than 10 rows"):
        read(data.getvalue(), "script.xlsx")


def test_no_row_is_taken_for_a_total(read):
    script = read("name,text\ncount,3\ntotal,Your total is\nsum,5 dollars\n", "script.csv")
    assert texts(script) == {"count": "3", "total": "Your total is", "sum": "5 dollars"}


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


def test_the_example_script_is_clean():
    script = read_script(shipped("prompts.example.csv"))
    assert (texts(script)["shop/welcome"], script.findings) == (
        "Thank you for calling. For sales, press 1.",
        [],
    )


def test_a_list(read):
    script = read(
        "Our prompts\n; comment: no\nmenu: Open at 9:30, see\n  http://a.b: now\n\n"
        "digits/1.wav：一\nlong: One\ntwo at 10:30\nmain menu: Hi\n\nstray words\nsub\\x:1\n"
    )
    assert texts(script) == {
        "menu": "Open at 9:30, see http://a.b: now",
        "digits/1": "一",
        "long": "One two at 10:30",
        "sub/x": "1",
    }
    assert found(script) == [
        ("skipped", "line 1"),
        ("warning", "line 8"),
        ("error", "line 9"),
        ("error", "line 11"),
    ]


@pytest.mark.parametrize(
    "content", ["a,Note: one\nb,two\n", "a\tNote: one\nb\ttwo\n", "a: Note: one\nb: two"]
)
@pytest.mark.parametrize("name", ["s.csv", "s.txt"])
def test_no_header_is_needed_for_name_and_text(read, content, name):
    assert texts(read(content, name)) == {"a": "Note: one", "b": "two"}


def test_a_list_that_mentions_column_titles_is_still_a_list(read):
    assert list(texts(read("; name, text\nvm: Leave your name, number, message\nbye: Bye"))) == ["vm", "bye"]


def test_each_bad_row_costs_only_itself(read):
    bad = [
        "../up,x",
        "/etc/x,x",
        "a//b,x",
        "C:\\x,x",
        ",x",
        "mute,",
        "s,x,fast",
        "s,x,9",
        'q,"open',
        "c,x,1,y",
    ]
    script = read("\n".join(["name,text,speed", *bad, 'ok,"two\nlines","0,9"', 'say,"Sales" is closed']))
    assert found(script) == [("error", f"line {number}") for number in range(2, 12)]
    assert fields(script) == [
        ("ok", "two\nlines", None, None, 0.9),
        ("say", "Sales is closed", None, None, None),
    ]


def test_a_duplicate_names_both_lines(read):
    script = read("a: one\nb: two\na.wav: three\n")
    assert texts(script) == {"a": "one", "b": "two"}
    assert "line 3" in str(script.findings[0])
    assert "line 1" in str(script.findings[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\nname,text,Text\na,b,c", "line 2: both"),
        ("\na,b,c\nd,e,f", "line 2: it is not clear"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted"),
        (bytes(range(256)) * 2 + bytes(9), "not a text"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "script.csv")


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("[ascending tones]", ""),
        ("(1 second of silence)", ""),
        ("<beep>", ""),
        ("【等待音乐】", ""),
        ("at [@]", "at"),
        ("Speak now. (simple tone sound plays)", "Speak now."),
        ("请留言（提示音）", "请留言"),
        ("Call (555) 123-4567 (after the tone)", None),
        ("【云海银行】欢迎您", None),
        ("1 < 2 and 3 > 2", None),
        ('<speak>One<break time="1s"/></speak>', None),
        ('<break time="1s"/>', None),
        ('Speak <break time="1s"/> now [beep]', 'Speak <break time="1s"/> now'),
        ("<speak slowly> One <emphasis>two</emphasis>", "One two"),
        ('One <break time="1s"/> two <beep>', 'One <break time="1s"/> two'),
        ('One <prosody pitch="high"> two', "One two"),
        (
            "<speak>One <emphasis>two</emphasis> <wait a bit></speak>",
            "<speak>One <emphasis>two</emphasis> </speak>",
        ),
        ("Press [1], or dial [#] [beep]", "Press 1, or dial #"),
        ("请按[1]", "请按1"),
    ],
)
def test_notes(written, spoken):
    assert without_notes(written)[0] == (written if spoken is None else spoken)


@given(st.lists(st.sampled_from(["name", "text", "a", "/", "..", "\\", *',;\t:"[]( \n\n']), max_size=30))
def test_no_script_crashes_or_names_a_place_outside(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_text("".join(pieces))
    try:
        prompts = read_script(path).prompts
    except InputError:
        return
    assert all((path.parent / prompt.name).resolve().parent.is_relative_to(path.parent) for prompt in prompts)


@pytest.mark.parametrize(
    "placeholder",
    [
        "%amount%",
        "%first name%",
        "%金额%",
        "<name>",
        "<first name>",
        "<姓名>",
        "[customer name]",
        "[客户姓名]",
        "$amount",
        "${amount}",
        "#name#",
        "%1$s",
        "%.2f",
    ],
)
@pytest.mark.parametrize("text", ["Pay {} now.", "您好{}，欢迎。", "<speak>Pay {} now.</speak>"])
def test_a_placeholder_in_any_notation_is_refused(read, placeholder, text):
    script = read(f"a: {text.format(placeholder)}")
    assert (script.prompts, found(script)) == ([], [("error", "line 1")])
    assert f"{placeholder} is a placeholder" in script.findings[0].message


@pytest.mark.parametrize(
    "text",
    [
        "From 50% to 60%, or 5 % to 6 %.",
        "50%到60%，五十%到六十%",
        "It is US$5, $20 or 5$ each. Press # or #1.",
        '<speak><s>One <emphasis>two</emphasis><break><prosody rate="80%">three</prosody></s></speak>',
        "One <b>two</b>",
        "at [@]",
        "Speak now [ascending tones] <beep> [pause 2 s] [note: slowly] [sound of rain]",
        "请留言[提示音]",
    ],
)
def test_what_only_looks_like_a_placeholder_is_kept(read, text):
    assert list(texts(read(f"a: {text}"))) == ["a"]

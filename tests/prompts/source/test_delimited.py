import pytest

from tests.support.scripts import PROMPTS, TABLE, delimited, fields, found, texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
def test_tables_as_people_save_them(read, separator, encoding):
    rows = [["Prompts: spring, 2027"], [], TABLE[0], TABLE[1], [""] * 5, TABLE[2]]
    script = read(delimited(rows, separator).encode(encoding), "script.csv")
    assert (fields(script), script.findings) == (PROMPTS, [])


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


@pytest.mark.parametrize(
    "content", ["a,Note: one\nb,two\n", "a\tNote: one\nb\ttwo\n", "a: Note: one\nb: two"]
)
@pytest.mark.parametrize("name", ["s.csv", "s.txt"])
def test_no_header_is_needed_for_name_and_text(read, content, name):
    assert texts(read(content, name)) == {"a": "Note: one", "b": "two"}

import pytest

from edge_tts.errors import InputError
from tests.support.scripts import PROMPTS, TABLE, delimited, fields, texts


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


def test_a_description_is_spoken_only_where_nothing_else_could_be(read):
    assert texts(read("File name,Description,Text to speak\na,Greeting,Hello.")) == {"a": "Hello."}
    assert texts(read("name,description,notes\na,Hello.,approved")) == {"a": "Hello."}
    for header in ("name,Description,English", "name,Prompt,What to say"):
        with pytest.raises(InputError, match=f"both '{header.split(',')[1]}' and '{header.split(',')[2]}'"):
            read(f"{header}\na,Greeting,Hello.")


def test_no_row_is_taken_for_a_total(read):
    script = read("name,text\ncount,3\ntotal,Your total is\nsum,5 dollars\n", "script.csv")
    assert texts(script) == {"count": "3", "total": "Your total is", "sum": "5 dollars"}

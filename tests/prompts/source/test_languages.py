import pytest

from edge_tts.errors import InputError


def spoken(script):
    return {prompt.name: (prompt.text, prompt.lang) for prompt in script.prompts}


@pytest.mark.parametrize(
    "titles",
    [
        "name,en,zh",
        "Prompt,English,Chinese (Simplified)",
        "文件名,英文文本,中文文本",
        "id,text_en,Text (zh-Hans)",
        "key,English (en),中文 / Chinese",
    ],
)
def test_each_language_gets_a_folder(read, titles):
    script = read(f"{titles}\nq-{{1..2}},Number {{1..2}},第{{1..2}}位\n", "s.csv")
    assert script.findings == []
    assert spoken(script) == {
        "en/q-1": ("Number 1", "en"),
        "en/q-2": ("Number 2", "en"),
        "zh/q-1": ("第1位", "zh"),
        "zh/q-2": ("第2位", "zh"),
    }


def test_a_sheet_with_one_language_left_keeps_its_folder(read):
    assert spoken(read("name,zh\na,你好\n", "s.csv")) == {"zh/a": ("你好", "zh")}


def test_a_region_is_written_as_asterisk_does(read):
    script = read("name,English (UK),en-US,zh_CN\na,Lift,Elevator,电梯\n", "s.csv")
    assert list(spoken(script)) == ["en_GB/a", "en_US/a", "zh_CN/a"]


def test_a_languages_own_voice_goes_before_the_one_for_all(read):
    script = read("name,description,en,zh,voice,voice (zh),speed,QA\na,Greets,Hi,你好,x,y,0.9,ok\n", "s.csv")
    assert [(each.text, each.voice, each.speed) for each in script.prompts] == [
        ("Hi", "x", 0.9),
        ("你好", "y", 0.9),
    ]
    assert [(each.text, each.ignored) for each in script.headers] == [
        ("en", ()),
        ("zh", ("description", "QA")),
    ]


def test_only_an_empty_cell_is_reported(read):
    script = read("name,en,zh\na,-,你好\nb,Hello,\n", "s.csv")
    assert list(spoken(script)) == ["zh/a", "en/b"]
    assert [(each.level, each.name) for each in script.findings] == [("warning", "zh/b")]


@pytest.mark.parametrize("row", ["a,Hello,friend,你好", "a,Hello, friend", "../a,Hello,你好", ",Hello,你好"])
def test_a_slip_reaches_no_language(read, row):
    script = read(f"name,en,zh\n{row}\n", "s.csv")
    assert (script.prompts, {each.level for each in script.findings}) == ([], {"error"})


@pytest.mark.parametrize("titles", ["name,text,English,中文", "name,Text (English),English notes,中文备注"])
def test_one_text_column_is_an_ordinary_table(read, titles):
    assert spoken(read(f"{titles}\na,Hello.,x,y\n", "s.csv")) == {"a": ("Hello.", None)}


def test_two_columns_of_one_language_are_refused(read):
    with pytest.raises(InputError, match="both 'en' and 'English'"):
        read("name,en,English,zh\na,Hi,Hello,你好\n", "s.csv")

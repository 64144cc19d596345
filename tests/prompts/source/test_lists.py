import pytest

from tests.support.scripts import found, texts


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


def test_a_list_that_mentions_column_titles_is_still_a_list(read):
    assert list(texts(read("; name, text\nvm: Leave your name, number, message\nbye: Bye"))) == ["vm", "bye"]

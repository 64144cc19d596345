import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.errors import InputError
from edge_tts.files import shipped
from edge_tts.prompts.source import read_script
from tests.support.scripts import texts


def test_an_encoding_in_doubt_is_asked_for(read):
    data = "name,text\nt,It is ±½ inch.\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding cp1252"):
        read(data)
    assert texts(read(data, encoding="cp1252")) == {"t": "It is ±½ inch."}


def test_the_example_script_is_clean():
    script = read_script(shipped("prompts.example.csv"))
    assert (texts(script)["shop/welcome"], script.findings) == (
        "Thank you for calling. For sales, press 1.",
        [],
    )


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


@given(st.lists(st.sampled_from(["name", "text", "a", "/", "..", "\\", *',;\t:"[]( \n\n']), max_size=30))
def test_no_script_crashes_or_names_a_place_outside(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_text("".join(pieces))
    try:
        prompts = read_script(path).prompts
    except InputError:
        return
    assert all((path.parent / prompt.name).resolve().parent.is_relative_to(path.parent) for prompt in prompts)


@pytest.mark.parametrize("start", ['<?xml version="1.0"?>', "<!DOCTYPE html>", r"{\rtf1\ansi"])
def test_a_document_is_not_taken_for_a_list(read, start):
    with pytest.raises(InputError, match="XML, HTML or RTF"):
        read(f"{start}\n<text:p>Hello</text:p>")

import contextlib
import os
import subprocess
import sys

import pytest

from edge_tts.decoding import decode_arguments, decode_text
from edge_tts.errors import InputError

LAYOUTS = ["{}", "a: {}\n", "name,text\nwelcome,{}\n", "name,text,voice\nwelcome,{},zf_xiaoxiao\n"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("门开了\nok", "gbk"),
        ("歡迎致電銀行客服中心", "gbk"),
        ("门开了\nok", "utf-16"),
        ("门开了\nok", "utf-16-le"),
        ("Die Tür ist geöffnet", "cp1252"),
        ("It’s 21°C in the café", "cp1252"),
        ("It is 21°C", "cp1252"),
        ("a,20 °C\nb,21 °C\nc,22 °C", "cp1252"),
        ('site = "书房"', "gbk"),
        ('site = "厨房"', "gbk"),
        ('site = "仓库"', "gbk"),
        ('site = "客厅"', "gbk"),
        ('site = "一楼"', "gbk"),
        ('site = "前台"', "gbk"),
        ('site = "大門"', "gbk"),
        ('site = "辦公室"', "big5"),
        ("元\n十\n一", "gbk"),
        ("", "utf-8"),
        ("a,£5", "utf-8"),
        ("a,5 μg", "utf-8"),
        ("r = /ɹɪ/", "utf-8"),
        ("λ, 5 µΩ, leží, /ɹɪ/", "utf-8"),
        ("welcome,歡迎致電，請按一。\nbye,謝謝您的來電，再見。", "big5"),
        ("The washer is done.\n", "utf-16-be"),
        ("café à 21°C, ±5 µg, £5, ¿qué?", "utf-8"),
        ("Дверь открыта, 5 µΩ", "utf-8"),
    ],
)
def test_decodes_text_as_people_save_it(text, encoding):
    assert decode_text(text.replace("\n", "\r\n").encode(encoding), "file") == text


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    "text", ["It’s the café", "The door is open and it’s cold. " * 9, "欢迎致电银行客服中心"]
)
@pytest.mark.parametrize("stray", [b"\x92", b"\xe9t", b"\xe4\xb8"])
def test_a_stray_byte_in_utf8_is_named_by_its_line(mark, text, stray):
    with pytest.raises(InputError, match="file, line 2: a character is damaged"):
        decode_text(f"{mark}{text}\r\n".encode() + stray + b" ok\r\n", "file")


def test_a_stray_nul_does_not_make_it_utf16():
    with pytest.raises(InputError, match="encoding"):
        decode_text(b"The washer is done.\0\nTake the clothes out.\n\n", "file")


def test_refuses_a_binary_file():
    with pytest.raises(InputError, match="not a text file"):
        decode_text(b"PK\3\4\0\0\0\0\x08\0\xff\xd8", "file")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "錯誤|確認|萬|點|十|长江"),
        ("big5", "點|是|一|您好|臥室|對不起|再見|客廳"),
        ("cp1252", "±½ inch|5 µs|©Acme"),
        ("utf-8", "да"),
    ],
)
def test_a_word_is_read_right_or_refused(layout, encoding, words):
    for text in map(layout.format, words.split("|")):
        with contextlib.suppress(InputError):
            assert decode_text(text.encode(encoding), "file") == text


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "codec"), [("big5", "cp950"), ("gbk", "gb18030")])
def test_a_word_that_fits_two_encodings_needs_the_option(layout, encoding, codec):
    text = layout.format({"big5": "謝謝", "gbk": "谢谢"}[encoding])
    with pytest.raises(InputError, match=f"--encoding .*{encoding}"):
        decode_text(text.encode(encoding), "script", has_option=True)
    assert decode_text(text.encode(encoding), "script", codec) == text


def test_a_config_in_doubt_is_to_be_saved_as_utf8():
    with pytest.raises(InputError, match=r"more than one encoding\. Save it as UTF-8"):
        decode_text('site = "谢谢"'.encode("gbk"), "config")
    assert decode_text('site = "да"'.encode("utf-8-sig"), "config") == 'site = "да"'


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "您好|请稍候|再见|一楼"),
        ("big5", "歡迎致電"),
        ("cp1252", "Es él|élève|Olé|Två år|20 °C|21°C, 70°F"),
    ],
)
def test_an_ordinary_word_raises_no_doubt(layout, encoding, words):
    for text in map(layout.format, words.split("|")):
        assert decode_text(text.encode(encoding), "script", has_option=True) == text


@pytest.mark.parametrize("text", ["您好", "客厅", "Två år", "crème brûlée"])
def test_utf8_with_any_one_byte_damaged_is_refused(text):
    data = f"name,text\nwelcome,{text}\n".encode()
    for at in (at for at, byte in enumerate(data) if byte > 127):
        with pytest.raises(InputError):
            decode_text(data[:at] + b"?" + data[at + 1 :], "file")


@pytest.mark.parametrize("text", ["plain", "café, 21°C, £5", "客厅", "gif = /ɡɪf/", "5 μg", "Дверь открыта"])
def test_utf8_waits_for_no_detector(text, monkeypatch):
    monkeypatch.delattr(subprocess, "run")
    assert decode_text(text.encode(), "file") == text


def test_the_detector_stays_out_of_this_process(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)
    assert decode_text("洗衣机已经洗完了".encode("gbk"), "file") == "洗衣机已经洗完了"


def test_a_detector_that_cannot_run_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with pytest.raises(InputError, match="Cannot run chardet"):
        decode_text("烘干机已经停了".encode("gbk"), "file")


def test_arguments_are_never_guessed_at():
    words = [os.fsdecode("洗衣机".encode("gbk")), "ok"]
    assert decode_arguments(words, "gbk") == "洗衣机 ok"
    with pytest.raises(InputError, match="terminal's encoding"):
        decode_arguments(words)

import contextlib
import os
import struct

import pytest

from edge_tts.decoding import decode_text
from edge_tts.errors import InputError
from edge_tts.files import atomic_file, write_atomic


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("门开了\nok", "gbk"),
        ("歡迎致電銀行客服中心", "gbk"),
        ("门开了\nok", "utf-16"),
        ("门开了\nok", "utf-16-le"),
        ("Die Tür ist geöffnet", "cp1252"),
        ("It’s 21°C in the café", "cp1252"),
        ("It is 21°C\nand 70°F", "cp1252"),
        ("It is 21°C", "gbk"),
        ('site = "客厅"', "gbk"),
        ('site = "一楼"', "gbk"),
        ('site = "前台"', "gbk"),
        ('site = "大門"', "gbk"),
        ('site = "客廳"', "big5"),
        ("元\n十\n一", "gbk"),
        ("", "utf-8"),
        ("a,£5", "utf-8"),
        ("a,5 μg", "utf-8"),
        ("r = /ɹɪ/", "utf-8"),
        ("да, 5 µΩ, leží, /ɹɪ/", "utf-8"),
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


def test_a_private_file_is_shut_to_others_unless_its_folder_names_them(tmp_path):
    write_atomic(tmp_path / "own", b"", private=True)
    assert (tmp_path / "own").stat().st_mode & 0o777 == 0o600
    # The installer's default ACL: the owner, one more user, the group, the mask, and others.
    entries = [(0x01, 7, -1), (0x02, 7, 1234), (0x04, 0, -1), (0x10, 7, -1), (0x20, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(tmp_path, "system.posix_acl_default", acl)
    except OSError:
        pytest.skip("this file system has no ACLs")
    write_atomic(tmp_path / "shared", b"", private=True)
    assert (tmp_path / "shared").stat().st_mode & 0o777 == 0o660


def test_refuses_a_binary_file():
    with pytest.raises(InputError, match="not a text file"):
        decode_text(b"PK\3\4\0\0\0\0\x08\0\xff\xd8", "file")


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")

    def fail_midway():
        with atomic_file(path) as file:
            file.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("file", "old")]


@pytest.mark.parametrize("word", ["您好", "你好", "密碼", "是", "一"])
def test_big5_that_looks_like_western_signs_is_never_taken_for_them_in_silence(word, caplog):
    data = f"name,text\na,{word}\n".encode("big5")
    with pytest.raises(InputError, match="--encoding"):
        decode_text(data, "script", refuse_doubt=True)
    decode_text(data, "list")
    assert "could be Big5" in caplog.text


@pytest.mark.parametrize("text", ["élève", "20 °C", "ça va", "½ price", "5 µs", "©Acme"])
def test_short_western_texts_raise_no_doubt(text):
    assert decode_text(f"a,{text}\n".encode("cp1252"), "script", refuse_doubt=True) == f"a,{text}\n"


LAYOUTS = [
    "{}",
    "{}\r\n",
    "a: {}\n",
    "name,text\r\nwelcome,{}\r\n",
    "name,text,voice\nwelcome,{},zf_xiaoxiao\n",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "words"), [("gbk", "萬 點 錯誤 確認"), ("big5", "點 對不起 錯誤 確認 再見")]
)
def test_a_traditional_word_is_read_right_or_refused(layout, encoding, words):
    for text in map(layout.format, words.split()):
        with contextlib.suppress(InputError):
            assert decode_text(text.encode(encoding), "script", refuse_doubt=True).split() == text.split()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "words"),
    [("gbk", "谢谢|您好|请稍候|再见"), ("cp1252", "Ça, oui|It is 21°C|Es él|élève|Olé|Två år")],
)
def test_an_ordinary_word_raises_no_doubt(layout, encoding, words):
    for text in map(layout.format, words.split("|")):
        assert decode_text(text.encode(encoding), "script", refuse_doubt=True).split() == text.split()

"""Turns the bytes of a user's file into text. charset-normalizer judges what is not UTF-8."""

import codecs
import logging
import math
import re

from edge_tts.errors import InputError

_log = logging.getLogger(__name__)

# Of readings that are equally good, the first is taken.
_CHINESE_FIRST = ("utf_16", "gb18030", "cp950", "cp1252")
_WESTERN_FIRST = ("utf_16", "cp1252", "gb18030", "cp950")
_WITH_ZERO_BYTES = ("utf_32", "utf_16", "utf_16_le", "utf_16_be")
_EQUALLY_GOOD, _GARBLED = 0.02, 0.4  # in the library's measure of a reading's chaos
_SAMPLE_BYTES = 8192
_UTF8_PUNCTUATION = b"\xe2\x80"  # begins curly quotes and dashes, and nothing in the other encodings
_TWO_BYTE_CHARACTER = re.compile(rb"[\x81-\xfe][\xa1-\xfe]")
_BESIDE_A_WORD = re.compile(rb"[a-z] [\xa1-\xff]{2}|[\xa1-\xff]{2} [a-z]")
# Half of Big5's characters end in an ASCII byte: 您好 is ±z¦n. A lone one must not start as °C or ça does.
_BIG5_WORD = re.compile(
    rb"(?<![A-Za-z\x80-\xff])"
    rb"((?:[\xa4-\xc6][\x40-\x7e\xa1-\xfe]){2,}|[\xa4-\xaa\xac-\xaf\xb1-\xb4\xb6-\xbe][\x40-\x7e])"
    rb"(?![A-Za-z\x80-\xff])"
)
# A whole line or cell of such characters, in GBK too: 萬 is Èf.
_LONE_WORD = re.compile(
    rb'(?m)(?:^|[,;:\t]) *"?(?!\xb0[CF])(?:[\x81-\xfe][\x40-\x7e])+"?(?:[,;\t](?! )|\r?$)'
)
# Beyond Latin, IPA, Greek and Russian. A word of GBK may be valid UTF-8 too: 一楼 is һ¥, 谢谢 лл.
_RARE_LETTER = re.compile("[\u0180-\u024f\u02a9-\u02af\u0460-\u058f\u0700-\u07ff]|\\bлл\\b")


def decode_text(data: bytes, origin: str, encoding: str | None = None, *, refuse_doubt: bool = False) -> str:
    """A user's text, with its line ends made `\\n`. `refuse_doubt` is for commands that have --encoding."""
    encoding = encoding or _encoding_of(data, origin, refuse_doubt)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if b"\0" not in data:
            line = len(error.object[: error.start + 1].splitlines())
            raise InputError(
                f"{origin}, line {line}: a character is damaged, or its encoding is not {encoding}. "
                "Type it again, and save it as UTF-8 text."
            ) from error
        text = "\0"
    if "\0" in text:
        raise InputError(f"{origin} is not a text file, or is in an unknown encoding. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def _encoding_of(data: bytes, origin: str, refuse_doubt: bool) -> str:
    if b"\0" in data:
        return [*_best_of(data, _WITH_ZERO_BYTES), "utf-8"][0]
    if data.isascii() or data.startswith(codecs.BOM_UTF8) or _UTF8_PUNCTUATION in data:
        return "utf-8"
    if text := _reading(data, "utf-8"):
        return "gb2312" if _RARE_LETTER.search(text) and _reading(data, "gb2312") else "utf-8"
    best = _best_of(data, _CHINESE_FIRST if _TWO_BYTE_CHARACTER.search(data) else _WESTERN_FIRST)
    chosen = [*best, "utf-8"][0]
    if chosen == "cp1252" and not data.decode("utf-8", "ignore").isascii():
        return "utf-8"  # with a damaged character, which must not turn each é into Ã©
    may_be_big5 = chosen == "cp1252" and _BIG5_WORD.search(data) and _reading(data, "cp950")
    in_doubt = {
        "cp1252": may_be_big5 or ("gb18030" in best and _LONE_WORD.search(data)),
        "gb18030": _may_be_two_signs(data, best) or ("cp950" in best and not _reading(data, "gb2312")),
        "cp950": _may_be_two_signs(data, best),
    }
    if refuse_doubt and in_doubt.get(chosen):
        raise InputError(f"{origin} could be in more than one encoding. Add --encoding cp1252, gbk or big5.")
    if may_be_big5 or (chosen == "gb18030" and "cp950" in best):
        name = "Windows-1252" if may_be_big5 else "GBK"
        _log.warning("%s is read as %s, but could be Big5. Saving it as UTF-8 settles that.", origin, name)
    return chosen


def _may_be_two_signs(data: bytes, best: list[str]) -> bool:
    """One Chinese character is too little for the library to tell from two Western signs, such as ±½."""
    is_lone = len(re.findall(rb"[\x80-\xff]", data)) == 2
    return is_lone and ("cp1252" in best or bool(_BESIDE_A_WORD.search(data)))


def _best_of(data: bytes, encodings: tuple[str, ...]) -> list[str]:
    from charset_normalizer import from_bytes  # a UTF-8 file does not pay for it

    matches = from_bytes(
        data,
        chunk_size=_SAMPLE_BYTES,
        threshold=math.inf,
        cp_isolation=[*encodings],
        preemptive_behaviour=False,
    )
    chaos = {name: match.chaos for match in matches for name in match.could_be_from_charset}
    limit = min(min(chaos.values(), default=0) + _EQUALLY_GOOD, _GARBLED)
    return [name for name in encodings if chaos.get(name, math.inf) <= limit]


def _reading(data: bytes, encoding: str) -> str:
    """Empty if the bytes are not valid in it."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return ""

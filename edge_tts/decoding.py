"""Turns the bytes of a user's file into text. charset-normalizer judges the encoding."""

import codecs
import logging
import math

from edge_tts.errors import InputError

_log = logging.getLogger(__name__)

# Of readings that are equally good, the first is taken. GB2312 is the common part of GBK.
_ENCODINGS = ("utf_8", "utf_16", "gb2312", "cp1252", "gb18030", "cp950")
_WITH_ZERO_BYTES = ("utf_32", "utf_16", "utf_16_le", "utf_16_be")
_FLAG_NAMES = {"utf_8": "utf-8", "gb2312": "gbk", "cp1252": "cp1252", "cp950": "big5"}
_EQUALLY_GOOD, _GARBLED = 0.02, 0.4  # in the library's measure of a reading's chaos
_SAMPLE_BYTES = 8192


def decode_text(data: bytes, origin: str, encoding: str | None = None, *, refuse_doubt: bool = False) -> str:
    """A user's text, with its line ends made `\\n`. `refuse_doubt` is for commands that have --encoding."""
    # Such a file leaves nothing to judge, and is not worth the library's memory and start-up time.
    is_plain = b"\0" not in data and (data.isascii() or data.startswith(codecs.BOM_UTF8))
    encoding = encoding or ("utf-8" if is_plain else _encoding_of(data, origin, refuse_doubt))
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
    from charset_normalizer import from_bytes

    names = _WITH_ZERO_BYTES if b"\0" in data else _ENCODINGS
    matches = from_bytes(
        data, chunk_size=_SAMPLE_BYTES, threshold=math.inf, cp_isolation=[*names], preemptive_behaviour=False
    )
    chaos = {name: match.chaos for match in matches for name in match.could_be_from_charset}
    limit = min(min(chaos.values(), default=0) + _EQUALLY_GOOD, _GARBLED)
    best = [name for name in names if chaos.get(name, math.inf) <= limit]
    valid_unicode = [name for name in ("utf_8", "utf_16") if name in chaos]  # seldom so by chance
    chosen = [*valid_unicode, *best, "utf_8"][0]
    if refuse_doubt and "gb2312" in best and "utf_8" not in best and (valid_unicode or "cp1252" in best):
        flags = [f"--encoding {_FLAG_NAMES[name]}" for name in valid_unicode + best if name in _FLAG_NAMES]
        raise InputError(f"{origin} could be in more than one encoding. Add {' or '.join(flags)}.")
    if "cp950" in best and chosen.startswith("gb"):
        _log.warning("%s is read as GBK, but could be Big5. Saving it as UTF-8 settles that.", origin)
    return chosen.replace("_", "-")

"""Turns the bytes of a user's file into text. chardet judges what is not plainly UTF-8."""

import codecs
import contextlib
import functools
import io
import itertools
import json
import logging
import math
import re
import subprocess
import sys

from edge_tts.errors import InputError

_log = logging.getLogger(__name__)

# The codecs for what Windows saves, and what people call them.
_NAMES = {"cp1252": "cp1252", "gb18030": "gbk", "cp950": "big5", "utf-8": "utf-8"}
_DETECT = """
import chardet, json, sys
found = chardet.detect_all(
    sys.stdin.buffer.read(), ignore_threshold=True, compat_names=False, no_match_encoding=None,
    include_encodings=["gb18030", "big5", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
)
names = {"big5hkscs": "cp950"}
print(json.dumps({names.get(f["encoding"], f["encoding"]): f["confidence"] for f in found if f["encoding"]}))
"""
_TIMEOUT_S = 20
_SAMPLE_BYTES, _SAMPLE_WORDS, _CONTEXT_BYTES = 16384, 2000, 3
_ONE_WORD_BYTES = 4
_LONE_PAIR = re.compile(rb"(?m)(?:^|[,;:\t] ?)[\x81-\xfe][@-~](?:[,;\t]|\r?$)")  # a cell: Èf is GBK 萬
_UTF8_CONFIDENCE = 0.025  # chardet does not rate UTF-8; this is what it gives an uncommon Chinese word
# How far the best reading must lead the next, in square roots of confidence. A refused config stops the
# service, whereas a command only needs an option.
_SURE_LEAD, _LEAST_LEAD = 0.06, 0.035


def decode_text(data: bytes, origin: str, encoding: str | None = None, *, has_option: bool = False) -> str:
    """A user's text, with its line ends made `\\n`. `has_option` is for commands that have --encoding."""
    encoding = encoding or ("utf-8" if _is_plainly_utf8(data) else _detect(data, origin, has_option))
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


def _is_plainly_utf8(data: bytes) -> bool:
    """Whole or a little damaged. Such a file needs no detector, and does not wait for one."""
    if b"\0" in data:
        return False
    if data.isascii() or data.startswith(codecs.BOM_UTF8):
        return True
    text = data.decode("utf-8", "ignore")
    damaged = len(data.decode("utf-8", "replace")) - len(text)
    if len(_beyond_ascii(text.encode())) <= 3 * damaged:
        return False
    # A word of GBK can pass for two-byte letters other than Latin, IPA and Greek: 一楼 is һ¥.
    last = max(text)
    return not (("\u02a8" < last < "\u0370" or "\u0400" <= last < "\u0800") and _fits(data, "gb2312"))


def _detect(data: bytes, origin: str, has_option: bool) -> str:
    """Refuses unless one reading clearly leads all the others that the bytes allow."""
    try:
        readings = _readings(data, has_option)
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(f"Cannot run chardet to tell the encoding of {origin}. Save it as UTF-8.") from error
    best, *others = sorted(readings, key=readings.__getitem__, reverse=True) or ["utf-8"]
    lead = math.sqrt(readings[best]) - math.sqrt(readings[others[0]]) if others else math.inf
    if lead < (_SURE_LEAD if has_option else _LEAST_LEAD):
        names = " or ".join(name for codec, name in _NAMES.items() if codec in readings)
        cure = f"Add --encoding {names}" if has_option else "Save it as UTF-8, with a byte order mark"
        raise InputError(f"{origin} could be in more than one encoding. {cure}.")
    if lead < _SURE_LEAD:
        _log.warning("%s is read as %s. Save it as UTF-8 to be sure.", origin, _NAMES.get(best, best))
    return best


def _readings(data: bytes, has_option: bool) -> dict[str, float]:
    """The confidence in each encoding that the bytes allow."""
    rated, high = _confidences(_sample(data)), _beyond_ascii(data)
    readings = {codec: rated.get(codec, 0) for codec in (*rated, *_NAMES) if _fits(data, codec)}
    if sound := _beyond_ascii(data.decode("utf-8", "ignore").encode()):
        readings["utf-8"] = _UTF8_CONFIDENCE * (len(sound) / len(high)) ** 4  # falls fast with damage
    if 0 < len(high) == data.count(b"\xb0C") + data.count(b"\xb0F") and b"\0" not in data:
        return {"cp1252": 1}  # a sensor's degrees, which are also two rare characters of Big5
    if len(set(high)) == 1:  # one sign, however often, is no proof of Chinese
        limit = readings.get("cp1252", 0) if has_option else 0
        readings |= {codec: min(readings[codec], limit) for codec in readings.keys() & {"gb18030", "cp950"}}
    if has_option and len(high) == 1 and "gb18030" in readings and _LONE_PAIR.search(data):
        readings["gb18030"] = readings.get("cp1252", 0)
    if has_option and len(high) <= _ONE_WORD_BYTES and {"cp950", "gb18030"} <= readings.keys():
        # chardet knows GBK's traditional characters too little to rule them out.
        readings["gb18030"] = max(readings["gb18030"], readings["cp950"])
    return readings


def _sample(data: bytes) -> bytes:
    """Without most of the ASCII, which is the same in every reading and would outweigh a word or two."""
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data[:_SAMPLE_BYTES]
    words = (word for line in io.BytesIO(data) for word in line.split() if not word.isascii())
    head = b" ".join(itertools.islice(words, _SAMPLE_WORDS))[:_SAMPLE_BYTES]
    near = (head[max(at - _CONTEXT_BYTES, 0) : at + _CONTEXT_BYTES + 1] for at in range(len(head)))
    kept = bytes(ord(" ") if around.isascii() else byte for byte, around in zip(head, near, strict=True))
    repeats = 2 if len(_beyond_ascii(kept)) == 1 else 1  # chardet rates no Chinese from a single byte
    return b" " + b" ".join(kept.split() * repeats) + b" "


@functools.lru_cache(maxsize=8)  # a lexicon is read many times just after it changes
def _confidences(sample: bytes) -> dict[str, float]:
    """In a child process, because chardet's models would stay in the service for good: 30 MB."""
    command = [sys.executable, "-P", "-c", _DETECT]
    child = subprocess.run(command, input=sample, capture_output=True, check=True, timeout=_TIMEOUT_S)
    return dict(json.loads(child.stdout))


def _beyond_ascii(data: bytes) -> bytes:
    return data.translate(None, bytes(range(128)))


def _fits(data: bytes, encoding: str) -> bool:
    with contextlib.suppress(UnicodeDecodeError):
        return "\0" not in data.decode(encoding)
    return False

"""Turns the bytes of a user's file into text. chardet judges what is not plainly UTF-8."""

import codecs
import contextlib
import functools
import itertools
import json
import math
import os
import re
import subprocess
import sys

from edge_tts.errors import InputError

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
_SAMPLE_BYTES = 16384
_CELL = re.compile(rb'[^\r\n,;":=]+')
_ONE_WORD = re.compile(rb" (?:[\x81-\xfe][@-\xfe]){1,2} ")
_NOT_TEXT = re.compile("[\0\ue000-\uf8ff]")  # NUL and private use
_UTF8_CONFIDENCE = 0.025  # chardet does not rate UTF-8; this is what it gives an uncommon Chinese word
_LEAD = 0.045  # that the best reading needs over the next, in square roots of confidence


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


def decode_arguments(words: list[str], encoding: str = "utf-8") -> str:
    try:
        return os.fsencode(" ".join(words)).decode(encoding)
    except UnicodeError as error:
        raise InputError(f"The text is not {encoding}. Set the terminal's encoding to that.") from error


def _is_plainly_utf8(data: bytes) -> bool:
    """Whole or a little damaged. Such a file does not wait for chardet."""
    if b"\0" in data:
        return False
    if data.isascii() or data.startswith(codecs.BOM_UTF8):
        return True
    text = data.decode("utf-8", "ignore")
    damaged = len(data.decode("utf-8", "replace")) - len(text)
    if _beyond_ascii(text.encode()) <= 3 * damaged:
        return False
    # A word of GBK can pass for two-byte letters other than Latin, IPA and Greek: 一楼 is һ¥.
    last = max(text)
    return not (("\u02a8" < last < "\u0386" or "\u0400" <= last < "\u0800") and _fits(data, "gb2312"))


def _detect(data: bytes, origin: str, has_option: bool) -> str:
    """Refuses unless one reading clearly leads all the others that the bytes allow."""
    if b"\0" not in data and re.sub(rb"\xb0[CF]", b"", data).isascii():
        return "cp1252"  # a sensor's degrees, which chardet takes for two rare characters of Big5
    try:
        rated = _confidences(sample := _sample(data))
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(f"Cannot run chardet to tell the encoding of {origin}. Save it as UTF-8.") from error
    readings = {codec: rated.get(codec, 0) for codec in (*rated, *_NAMES) if _fits(data, codec)}
    if sound := _beyond_ascii(data.decode("utf-8", "ignore").encode()):
        readings["utf-8"] = _UTF8_CONFIDENCE * (sound / _beyond_ascii(data)) ** 4  # falls fast with damage
    if "gb18030" in readings and _ONE_WORD.fullmatch(sample):
        readings["gb18030"] = max(readings.values())  # chardet cannot rule out GBK's traditional characters
    best, *others = sorted(readings, key=readings.__getitem__, reverse=True) or ["utf-8"]
    if others and math.sqrt(readings[best]) - math.sqrt(readings[others[0]]) < _LEAD:
        names = " or ".join(name for codec, name in _NAMES.items() if codec in readings)
        cure = f"Add --encoding {names}" if has_option else "Save it as UTF-8, with a byte order mark"
        raise InputError(f"{origin} could be in more than one encoding. {cure}.")
    return best


def _sample(data: bytes) -> bytes:
    """Without the ASCII cells, which are the same in every reading and would outweigh a word or two."""
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data[:_SAMPLE_BYTES]
    cells = (cell[0].strip() for cell in _CELL.finditer(data) if not cell[0].isascii())
    return b" %b " % b" ".join(itertools.islice(cells, _SAMPLE_BYTES))[:_SAMPLE_BYTES]


@functools.lru_cache(maxsize=8)  # a lexicon is read many times just after it changes
def _confidences(sample: bytes) -> dict[str, float]:
    """In a child process, because chardet's models would stay in the service for good: 30 MB."""
    command = [sys.executable, "-P", "-c", _DETECT]
    child = subprocess.run(command, input=sample, capture_output=True, check=True, timeout=_TIMEOUT_S)
    return dict(json.loads(child.stdout))


def _beyond_ascii(data: bytes) -> int:
    return len(data.translate(None, bytes(range(128))))


def _fits(data: bytes, encoding: str) -> bool:
    with contextlib.suppress(UnicodeDecodeError):
        return not _NOT_TEXT.search(data.decode(encoding))
    return False

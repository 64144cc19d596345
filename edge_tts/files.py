"""Reading files as people save them, and writing files that survive a power cut."""

import codecs
import contextlib
import os
import re
import secrets
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from edge_tts.errors import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def shipped(name: str) -> Path:
    """A path under configs/, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent
    return (package if (package / "configs").is_dir() else package.parent) / "configs" / name


def guess_encoding(head: bytes) -> str:
    """The encoding of a text that starts with `head`, which may end inside a character."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if b"\0" in head:
        return "utf-16-le" if head[1::2].count(0) >= head[::2].count(0) else "utf-16-be"
    if (text := _decode_head(head, "utf-8")) is not None and not _is_garbled_gbk(text):
        return "utf-8"
    # Western text hardly ever holds valid UTF-8 by chance. GBK often does, so it takes more to overrule.
    if not _looks_like_gbk(head):
        other, enough = "cp1252", 1
    elif _decode_head(head, "gb2312") is None:  # it would have rare characters
        other, enough = "gb18030", 2
    else:
        other, enough = "gb18030", 5
    return "utf-8" if text is None and _utf8_characters_per_fault(head) >= enough else other


def _utf8_characters_per_fault(head: bytes) -> float:
    """One pasted or cut character must not make the rest of a UTF-8 file read as another encoding."""
    text = head.decode("utf-8", "replace")
    faults = text.count("\ufffd")
    return (len(text) - len(text.encode("ascii", "ignore")) - faults) / faults


def _decode_head(head: bytes, encoding: str) -> str | None:
    try:
        # A short head is the whole file, so an unfinished character in it is evidence.
        return codecs.getincrementaldecoder(encoding)().decode(head, final=len(head) < 4096)
    except UnicodeDecodeError:
        return None


def _is_garbled_gbk(text: str) -> bool:
    """Short GBK text is often valid UTF-8 too: 一楼 reads as һ¥. No real word mixes scripts like that."""
    if text.isascii() or max(text) >= "\u0800":
        return False
    for run in re.findall(r"(?<![A-Za-z])[^\0-\x7f]{2,}(?![A-Za-z])", text):
        scripts = {unicodedata.name(char, "?").split()[0] for char in run if char.isalpha() and char != "µ"}
        odd = any(
            unicodedata.category(char) in ("Sc", "Sk", "Cn") or "\u0300" <= char <= "\u036f" for char in run
        )
        if (len(scripts) > 1 or (scripts and odd)) and _decode_head(text.encode(), "gb2312") is not None:
            return True
    return False


def _looks_like_gbk(head: bytes) -> bool:
    # In Western text an accent and the letter after it are often valid GBK too, but for a rare character.
    foreign = [char for char in _decode_head(head, "gb18030") or "" if not char.isascii()]
    common = sum(bool(char.encode("gb2312", "ignore")) for char in foreign)
    return common * 3 > len(foreign)


def decode_text(data: bytes, origin: str) -> str:
    """Text in UTF-8, UTF-16, GBK or Windows-1252, with its line ends made `\\n`."""
    try:
        text = data.decode(guess_encoding(data))
    except UnicodeDecodeError as error:
        if error.encoding == "utf-8" and b"\0" not in data:
            line = len(error.object[: error.start + 1].splitlines())
            raise InputError(
                f"{origin}, line {line}: a character is damaged, or in another encoding than the rest. "
                "Type it again, and save the file as UTF-8 text."
            ) from error
        text = "\0"
    if "\0" in text:
        raise InputError(f"{origin} is not a text file. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def read_bytes(path: Path, *, limit: int) -> bytes:
    """A user's file, refused if it is longer than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from error
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit % (1 << 20) == 0 else f"{limit:,} bytes"
        raise InputError(f"{path} is larger than the limit of {size}. Split or shorten it.")
    return data


def read_text(path: Path, *, limit: int = 16 << 20) -> str:
    return decode_text(read_bytes(path, limit=limit), str(path))


def can_write(folder: Path) -> bool:
    """Or create it."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.access(each, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


@contextlib.contextmanager
def atomic_file(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole or not at all; `durable` also waits for the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with temporary.open("w+b") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_atomic(path: Path, data: bytes, *, durable: bool = True) -> None:
    with atomic_file(path, durable=durable) as file:
        file.write(data)

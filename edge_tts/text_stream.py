"""Reads a text of any length, in any usual encoding, as it arrives."""

import codecs
import logging
from collections.abc import Callable, Iterator

from edge_tts.errors import InputError
from edge_tts.files import guess_encoding

_log = logging.getLogger(__name__)

_BLOCK_BYTES = 1 << 16
_TELLING_BYTES = 16
_UNFINISHED = b" " * 4096  # `guess_encoding` takes a shorter head for a whole file


def text_blocks(read: Callable[[int], bytes], origin: str) -> Iterator[str]:
    """`read` returns what it has, up to a number of bytes, and nothing at the end."""
    warned = False
    for text in _decoded(iter(lambda: read(_BLOCK_BYTES), b"")):
        if "\0" in text:
            raise InputError(f"{origin} is not text. Save it as UTF-8 text.")
        if "\ufffd" in text and not warned:
            _log.warning("%s has damaged characters, which are left out. Save it as UTF-8 text.", origin)
            warned = True
        if text := text.replace("\ufeff", ""):
            yield text


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    # ASCII reads alike in every encoding but UTF-16, so the choice waits for the first other character.
    held = b""
    for block in blocks:
        held += block
        if held.isascii() and b"\0" not in held:
            yield held.decode("ascii")
            held = b""
        elif encoding := _encoding_of(held):
            break
    else:
        encoding = guess_encoding(held)
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    yield decoder.decode(held)
    yield from map(decoder.decode, blocks)
    yield decoder.decode(b"", final=True)


def _encoding_of(head: bytes) -> str | None:
    """None while there is too little to tell by."""
    if (encoding := guess_encoding(head)).startswith(("utf-16", "utf-32")):
        return encoding if len(head) >= 4 else None
    encoding = guess_encoding(_UNFINISHED + head)
    if encoding == "utf-8":
        highest = max(head.decode(encoding, "ignore"), default="")
        if highest >= "\u0800" or highest.isascii():  # GBK often passes for UTF-8's two-byte characters
            return None if highest.isascii() else encoding
    return encoding if len(head) >= _TELLING_BYTES or head.endswith(b"\n") else None

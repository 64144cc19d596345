"""Reads a text of any length from a pipe or a file, as it arrives."""

import codecs
import itertools
import logging
from collections.abc import Callable, Iterator

from edge_tts.decoding import decode_text
from edge_tts.errors import InputError

_log = logging.getLogger(__name__)

_BLOCK_BYTES = 1 << 16
_MAX_WHOLE_BYTES = 32 << 20  # hundreds of hours of speech


def text_blocks(
    read: Callable[[int], bytes], origin: str, encoding: str | None = None, *, is_file: bool = False
) -> Iterator[str]:
    """`read` returns what it has, up to a number of bytes, and nothing at the end.

    Without `encoding`, a file is read whole first, and so is a pipe that turns out not to be UTF-8.
    """
    blocks, warned = iter(lambda: read(_BLOCK_BYTES), b""), False
    texts: Iterator[str]
    if encoding is not None:
        texts = codecs.iterdecode(blocks, encoding, "replace")
    else:
        texts = _whole(b"", blocks, origin) if is_file else _piped(blocks, origin)
    try:
        for text in texts:
            if "\0" in text:
                raise InputError(
                    f"{origin} is not a text file, or has another encoding. Save it as UTF-8 text."
                )
            if "\ufffd" in text and not warned:
                _log.warning("%s has damaged characters, which are left out. Save it as UTF-8 text.", origin)
                warned = True
            if text := text.replace("\ufeff", ""):
                yield text
    except UnicodeError as error:
        raise InputError(f"{origin} is not in the encoding {encoding}. Check --encoding.") from error


def _piped(blocks: Iterator[bytes], origin: str) -> Iterator[str]:
    held = b""
    for block in blocks:
        held += block
        text = codecs.getincrementaldecoder("utf-8")("replace").decode(held)
        if "\ufffd" in text or "\0" in text:
            break
        if max(text, default="") >= "\u0800":  # GBK passes only for UTF-8's shorter characters
            yield from codecs.iterdecode(itertools.chain([held], blocks), "utf-8", "replace")
            return
        if held[-1:].isascii():
            yield text
            held = b""
    yield from _whole(held, blocks, origin)


def _whole(head: bytes, blocks: Iterator[bytes], origin: str) -> Iterator[str]:
    data = bytearray(head)
    for block in blocks:
        data += block
        if len(data) > _MAX_WHOLE_BYTES:
            raise InputError(f"{origin} is too long to tell its encoding. If it is text, add --encoding.")
    text = decode_text(bytes(data), origin, has_option=True)
    del data
    for start in range(0, len(text), _BLOCK_BYTES):
        yield text[start : start + _BLOCK_BYTES]

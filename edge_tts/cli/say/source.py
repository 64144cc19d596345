"""Where the text comes from: the command line, a file or standard input."""

import argparse
import contextlib
import functools
import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from edge_tts.decoding import decode_arguments
from edge_tts.errors import InputError
from edge_tts.files import reading
from edge_tts.text_stream import text_blocks

STANDARD_STREAM = "-"
_STDIN = Path("/dev/stdin")


class Source:
    def __init__(self, args: argparse.Namespace) -> None:
        if args.text and args.file:
            raise InputError("Give either TEXT or -f FILE, not both.")
        self._words = [] if args.text == [STANDARD_STREAM] else args.text
        self._file = None if args.file in (None, STANDARD_STREAM) else Path(args.file)
        self._is_named = bool(args.text or args.file)  # a terminal is read only if - asks for it
        self._encoding = args.encoding

    @property
    def path(self) -> Path | None:
        """The file that the text comes from, even if the shell opened it."""
        if self._words or self._file:
            return self._file
        return _STDIN if _STDIN.is_file() else None

    @property
    def can_be_read_twice(self) -> bool:
        return bool(self._words) or (self._file is not None and self._file.is_file())

    def blocks(self, stack: contextlib.ExitStack) -> Iterator[str]:
        if self._words:
            return iter([decode_arguments(self._words, self._encoding or "utf-8")])
        if self._file is not None:
            with reading(self._file):
                file = stack.enter_context(io.FileIO(self._file))
                return text_blocks(file.read, str(self._file), self._encoding, is_file=self._file.is_file())
        if sys.stdin is None or (sys.stdin.isatty() and not self._is_named):
            raise InputError(
                'There is no text. Give it as in `edgetts say "Hello."`, with -f FILE, or in a pipe.'
            )
        # Unbuffered: a thread that waits inside sys.stdin would keep the interpreter from exiting.
        read = functools.partial(os.read, sys.stdin.fileno())
        return text_blocks(read, "Standard input", self._encoding, is_file=_STDIN.is_file())

"""The text, a line at a time: from the arguments, files or standard input, plain or as JSON."""

import argparse
import contextlib
import json
import re
import select
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from edge_tts.decoding import decode_arguments
from edge_tts.errors import InputError
from edge_tts.files import read_text

_JSON_FIELDS = {"text": str, "speaker": str, "speaker_id": int, "output_file": str}


class Line(NamedTuple):
    text: str
    speaker: int | str | None = None
    output_file: Path | None = None


def is_waiting_for_text(args: argparse.Namespace) -> bool:
    return not (args.input_file or args.text or sys.stdin is None or select.select([sys.stdin], [], [], 0)[0])


def read_lines(args: argparse.Namespace, as_one: bool) -> Iterator[Line]:
    """Each is given as soon as it has arrived, unless all are to be one text."""
    texts = filter(None, _texts(args))
    if as_one:
        if not (text := "\n".join(texts)):
            raise InputError("There is no text. Give it in a pipe, after the flags, or with -i FILE.")
        yield Line(text)
    else:
        yield from map(_from_json if args.json_input else Line, texts)


def _texts(args: argparse.Namespace) -> Iterator[str]:
    if args.input_file:
        for path in args.input_file:
            yield from map(str.strip, read_text(path).split("\n"))
    elif args.text:
        yield decode_arguments(args.text).strip()
    elif sys.stdin is not None:
        for number, line in enumerate(sys.stdin.buffer, 1):
            yield _from_utf8(line, number).strip()


def _from_utf8(line: bytes, number: int) -> str:
    """A bad line ends the run: later ones in its encoding could pass for UTF-8, and be spoken as nonsense."""
    with contextlib.suppress(UnicodeDecodeError):
        if b"\0" not in line:  # UTF-16
            return line.decode("utf-8-sig")
    raise InputError(
        f"Line {number} is not UTF-8, so the speech stops before it. "
        "Convert the text with iconv, or name its file with -i FILE."
    )


def _from_json(line: str) -> Line:
    try:
        fields = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("text") is None:
        raise InputError(f'With --json-input, write each line like {{"text": "Hello."}}, not {line[:60]!r}.')
    given = {name: fields[name] for name in _JSON_FIELDS if fields.get(name) is not None}
    for name, value in given.items():
        if type(value) is not _JSON_FIELDS[name]:
            raise InputError(f"{name} must be {'a whole number' if name == 'speaker_id' else 'a string'}.")
    if re.search("[\0\ud800-\udfff]", given.get("output_file", "")):
        raise InputError("output_file has a character that no file's name can hold. Choose another name.")
    path = Path(given["output_file"]) if given.get("output_file") else None
    return Line(given["text"], given.get("speaker_id", given.get("speaker")), path)

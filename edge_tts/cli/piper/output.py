"""Where each line's sound goes, and how its file is announced."""

import argparse
import contextlib
import logging
import os
import re
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from edge_tts.audio.formats import open_audio_file
from edge_tts.audio.playback.device import Device
from edge_tts.audio.playback.player import Player
from edge_tts.audio.samples import to_pcm16
from edge_tts.cli.piper.lines import Line
from edge_tts.cli.say.playback import Playback
from edge_tts.cli.say.sinks import Sink
from edge_tts.config.announcer import AudioConfig
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.types import Chunk

log = logging.getLogger(__name__)

_Kind = Literal["raw", "folder", "file", "stdout", "play"]
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]')
_MAX_STEM_BYTES = 251
_MAX_NUMBERED_BYTES = 240


class Output:
    def __init__(
        self, stack: contextlib.ExitStack, args: argparse.Namespace, audio: AudioConfig, rate: int
    ) -> None:
        self._stack, self._args, self._audio, self._rate = stack, args, audio, rate
        self._playback: Playback | None = None  # one for all lines, so that the device opens once
        self._lines_by_stem: dict[str, Line] = {}
        self._kind = _named_kind(args) or self._usual_kind()
        self.is_live = self._kind in ("raw", "play")
        self.takes_one_text = self._kind in ("file", "stdout") and not args.json_input
        self._lines_in_file = 0
        if args.output_file not in (None, "", "-") and self._kind in ("raw", "folder"):
            log.warning("%s is not written, since -d and --output-raw go before -f.", args.output_file)

    @contextlib.contextmanager
    def open(self, line: Line, job: Job) -> Iterator[Sink]:
        if line.output_file or self._kind == "file":
            path = line.output_file or Path(self._args.output_file or "output.wav")
            self._lines_in_file += not line.output_file
            if self._lines_in_file == 2 and not line.output_file:  # a caller may read it after each line
                log.warning(
                    "Each line replaces %s. To keep them all, use -d or give each an output_file.", path
                )
            yield from self._to_file(path)
            _print_name(path)
        elif self._kind == "folder":
            path = self._path_in_folder(line)
            yield from self._to_file(path)
            # The C++ piper names a file on standard output, and the Python one in its log.
            _print_name(path.absolute())
            if not self._args.quiet:
                print(f"INFO:__main__:Wrote {path}", file=sys.stderr, flush=True)
        elif self._kind == "stdout":
            with tempfile.NamedTemporaryFile() as whole:  # so that the header can state the length
                yield from self._to_file(Path(whole.name))
                shutil.copyfileobj(whole, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        elif self._kind == "raw":
            yield _write_raw
        else:
            self._playback = self._playback or self._stack.enter_context(
                Playback(self._audio, job, self._rate)
            )
            yield self._playback.add

    def _to_file(self, path: Path) -> Iterator[Sink]:
        with open_audio_file(path, self._rate, "wav") as file:
            yield lambda chunk: file.write(chunk.samples)

    def _path_in_folder(self, line: Line) -> Path:
        folder: Path = self._args.output_dir or Path()
        with contextlib.suppress(OSError):  # writing the file then names the cause, with the cure
            folder.mkdir(parents=True, exist_ok=True)
        stem = self._stem_for(line) if self._args.output_dir_naming == "text" else ""
        return folder / f"{stem or time.time_ns()}.wav"

    def _stem_for(self, line: Line) -> str:
        """Numbered if another line has taken it, as `Ready.` takes that of `Ready?`."""
        stem, number = _as_stem(line.text, _MAX_STEM_BYTES), 1
        while stem and self._lines_by_stem.setdefault(stem, line) != line:
            number += 1
            stem = f"{_as_stem(line.text, _MAX_NUMBERED_BYTES)} ({number})"
        return stem

    def _usual_kind(self) -> _Kind:
        """Each release of piper has its own default; the circumstances tell which one is expected."""
        if self._args.json_input:
            return "folder"
        if stat.S_IFMT(os.fstat(1).st_mode) in (stat.S_IFREG, stat.S_IFIFO):
            return "stdout"
        with contextlib.closing(Player(Device(self._audio))) as player:
            if (error := player.start(self._rate)) is None:
                return "play"
        log.warning("%s The speech goes to output.wav instead.", error)
        return "file"


def _named_kind(args: argparse.Namespace) -> _Kind | None:
    if args.output_raw:
        return "raw"
    if args.output_dir:
        return "folder"
    if args.output_file:
        return "stdout" if args.output_file in ("-", "/dev/stdout", "/dev/fd/1") else "file"
    return None


def _as_stem(text: str, most_bytes: int) -> str:
    safe = _NOT_IN_NAMES.sub("", text).encode(errors="ignore")
    return safe[:most_bytes].decode(errors="ignore").strip().rstrip(". ")


def _write_raw(chunk: Chunk) -> None:
    sys.stdout.buffer.write(to_pcm16(chunk.samples))
    sys.stdout.buffer.flush()


def _print_name(path: Path) -> None:
    sys.stdout.buffer.write(os.fsencode(path) + b"\n")
    sys.stdout.buffer.flush()

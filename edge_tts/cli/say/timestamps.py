"""Sentence and word times, written as JSON or SRT while the audio is."""

import contextlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TextIO

from edge_tts.audio.interrupts import uninterrupted
from edge_tts.errors import InputError
from edge_tts.synthesis.types import Chunk
from edge_tts.voices.checksums import file_digest

_JSON_OPENING = '{"version": 1, "sentences": ['
_CHECKSUM = "user.edgetts.sha256"  # an extended attribute, since SRT has no place for a mark


@dataclass
class _Span:
    text: str
    start_s: float
    end_s: float
    words: list["_Span"] = field(default_factory=list)

    def fields(self) -> dict[str, object]:
        return {"text": self.text, "start": round(self.start_s, 3), "end": round(self.end_s, 3)}


class Timestamps:
    """Give it every chunk. NAME.json has sentences and words, NAME.srt sentences, NAME.words.srt words."""

    def __init__(self, path: Path) -> None:
        name = path.name.lower()
        if not name.endswith((".json", ".srt")):
            raise InputError(f"Timestamps cannot go to {path.name!r}. End the name with .json or .srt.")
        # Now, because by the first sound the old audio file is gone.
        place = path if path.exists() else path.parent
        if path.is_dir() or not path.parent.is_dir() or not os.access(place, os.W_OK):
            raise InputError(f"Cannot write {path}. Check the folder and its rights.")
        self._path = path
        self._is_json, self._by_word = name.endswith(".json"), name.endswith(".words.srt")
        self._file: TextIO | None = None  # opened with the first sound, like the audio file
        self._samples = self._written = 0
        self._sentence: _Span | None = None
        self._index = -1

    @uninterrupted()
    def add(self, chunk: Chunk) -> None:
        start_s = self._samples / chunk.sample_rate
        self._samples += len(chunk.samples)
        if chunk.is_pause:
            return
        if self._file is None:
            self._file = self._path.open("w", encoding="utf-8")
            self._file.write(_JSON_OPENING if self._is_json else "")
        if self._sentence is None or chunk.sentence_index != self._index:
            self._write_sentence(self._file)
            self._sentence, self._index = _Span(chunk.sentence.text, start_s, start_s), chunk.sentence_index
        self._sentence.end_s = self._samples / chunk.sample_rate
        self._sentence.words += [_Span(w.text, start_s + w.start_s, start_s + w.end_s) for w in chunk.words]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            with uninterrupted(), self._file:
                self._write_sentence(self._file)
                self._file.write("\n]}\n" if self._is_json else "")
            if not self._is_json and self._path.is_file():
                with contextlib.suppress(OSError):
                    os.setxattr(self._path, _CHECKSUM, file_digest(self._path).encode())

    def _write_sentence(self, file: TextIO) -> None:
        if (sentence := self._sentence) is None:
            return
        # Durations are known before the audio, which trimming or Ctrl-C may cut short.
        end_s = sentence.end_s
        words = [_Span(w.text, w.start_s, min(w.end_s, end_s)) for w in sentence.words if w.start_s < end_s]
        if self._is_json:
            record = sentence.fields() | {"words": [word.fields() for word in words]}
            file.write(f"{',' if self._written else ''}\n{json.dumps(record, ensure_ascii=False)}")
            self._written += 1
            return
        for cue in words if self._by_word else [sentence]:
            self._written += 1
            times = f"{_clock(cue.start_s)} --> {_clock(cue.end_s)}"
            file.write(f"{self._written}\n{times}\n{' '.join(cue.text.split())}\n\n")


def is_ours(path: Path) -> bool:
    """Whether it is a JSON file of timestamps, or subtitles just as they were written here."""
    try:
        if path.suffix == ".srt":
            return os.getxattr(path, _CHECKSUM) == file_digest(path).encode()
        with path.open("rb") as file:
            return file.read(len(_JSON_OPENING)) == _JSON_OPENING.encode()
    except OSError:
        return False


def _clock(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{milliseconds:03}"

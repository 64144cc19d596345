"""The user's pronunciations, which follow their file without a restart."""

import logging
import re
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from edge_tts.errors import InputError
from edge_tts.files import read_text
from edge_tts.text.lexicon_file import Entry, parse_lexicon
from edge_tts.text.scripts import LATIN

log = logging.getLogger(__name__)

_MAX_BYTES = 4 << 20
_CLOCK_GRAIN_S = 2.5  # on FAT, two saves this close together can have one time stamp
_LETTER = re.compile(f"[{LATIN}\u0370-\u052f]")


class _Index:
    """Finds entries in time that depends on the text, not on how many there are."""

    def __init__(self, entries: list[Entry]) -> None:
        self._exact = {entry.written: entry for entry in entries}
        # An entry in capitals, such as US or IT, is not the word "us" or "it".
        self._any_case = {entry.written.lower(): entry for entry in entries if not entry.written.isupper()}
        lengths: dict[str, set[int]] = {}
        for entry in entries:
            lengths.setdefault(entry.written[0].lower(), set()).add(len(entry.written))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def find(self, text: str) -> Iterator[tuple[int, int, Entry]]:
        start = 0
        while self._lengths and start < len(text):
            if entry := self._longest_at(text, start):
                yield start, start + len(entry.written), entry
            start += len(entry.written) if entry else 1

    def _longest_at(self, text: str, start: int) -> Entry | None:
        for length in self._lengths.get(text[start].lower(), ()):
            written = text[start : start + length]
            entry = self._exact.get(written) or self._any_case.get(written.lower())
            if (
                entry
                and not _is_inside_a_word(text, start)
                and not _is_inside_a_word(text, start + len(written))
            ):
                return entry
        return None


def _is_inside_a_word(text: str, index: int) -> bool:
    if not 0 < index < len(text):
        return False
    pair = text[index - 1 : index + 1]
    return pair.isdigit() or len(_LETTER.findall(pair)) == 2


class Lexicon:
    """Thread-safe. A missing file is empty; after a bad edit the last good entries stay in use."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._index = _Index([])
        self._has_entries = False
        self._problems: list[str] = []
        self._stamp: tuple[int, ...] | None = None
        self._source: str | None = ""

    @property
    def problems(self) -> list[str]:
        """What is wrong with the file as it is now."""
        self._refresh()
        return list(self._problems)

    def find(self, text: str) -> Iterator[tuple[int, int, Entry]]:
        """The start, end and entry of each match in `text`: whole words, the longest first."""
        self._refresh()
        return self._index.find(text)

    def _refresh(self) -> None:
        if self.path is None:
            return
        with self._lock:
            try:
                status = self.path.stat()
                stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
                if stamp != self._stamp:
                    self._stamp = stamp if abs(time.time() - status.st_ctime) > _CLOCK_GRAIN_S else None
                    self._load(read_text(self.path, limit=_MAX_BYTES))
            except (FileNotFoundError, NotADirectoryError):
                self._stamp = None
                self._load("")
            except OSError as error:
                self._cannot_read(
                    f"Cannot read {self.path}: {error.strerror}. Check the path and its permissions."
                )
            except InputError as error:
                self._cannot_read(str(error))

    def _load(self, source: str) -> None:
        if source == self._source:
            return
        self._source = source
        entries, problems = parse_lexicon(source)
        # At the start there is nothing better than the lines that are right.
        keep_last = bool(problems) and self._has_entries
        if not keep_last:
            self._index, self._has_entries = _Index(entries), bool(entries)
        self._report([f"{self.path}, {problem}" for problem in problems], keep_last=keep_last)

    def _cannot_read(self, problem: str) -> None:
        self._source = None
        if [problem] != self._problems:
            self._report([problem], keep_last=self._has_entries)

    def _report(self, problems: list[str], *, keep_last: bool) -> None:
        self._problems = problems
        for problem in problems[:10]:
            log.warning("%s%s", problem, " The lexicon's last good entries stay in use." if keep_last else "")

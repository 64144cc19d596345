"""Labelled sentences: Google's Wikipedia Homograph Data, and our own in everyday.txt."""

import csv
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from edge_tts.text.ipa import parse_ipa


@dataclass(frozen=True)
class Row:
    text: str
    start: int
    word: str
    label: str

    @property
    def tenth(self) -> int:
        """Tenth 0 is kept out of training, and tenth 1 serves to choose settings."""
        return int.from_bytes(hashlib.sha256(self.text.encode()).digest()[:4]) % 10


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def wikipedia_rows(folder: Path) -> Iterator[Row]:
    for row in _table(folder / "train.tsv"):
        start = len(row["sentence"].encode()[: int(row["start"])].decode(errors="ignore"))
        yield Row(row["sentence"], start, row["homograph"].lower(), row["wordid"])


def everyday_rows() -> Iterator[Row]:
    """The label is 1 or 2, for the word's first or second sound."""
    for line in Path(__file__).with_name("everyday.txt").read_text(encoding="utf-8").splitlines():
        for text in () if line.startswith("#") else line.split(" | "):
            plain = re.sub("/[12]", "", text)
            for count, mark in enumerate(re.finditer(r"(\w+)/([12])", text)):
                yield Row(plain, mark.start() - 2 * count, mark[1].lower(), mark[2])


def references(folder: Path) -> dict[str, dict[str, str]]:
    """The IPA of each label of each word."""
    found: dict[str, dict[str, str]] = {}
    for row in _table(folder / "wordids.tsv"):
        written = re.sub(r"\d", "", row["pronunciation"])
        found.setdefault(row["homograph"].lower(), {})[row["wordid"]] = "".join(
            parse_ipa(written, english=True)[0]
        )
    return found


def likeness(first: str, second: str) -> float:
    """Of two words in IPA. The place of the main stress counts for more than any sound."""

    def levelled(ipa: str) -> str:
        return re.sub("[ɐᵻ]", "ə", re.sub("[ˌː]", "", ipa)).replace("ɾ", "t").replace("ɜ", "ɚ")

    def stressed_syllable(ipa: str) -> int:
        return len(re.findall("[eaɔ]ɪ|[oa]ʊ|[aeiouæɑɔəɚɛɪʊʌ]", levelled(ipa).partition("ˈ")[0]))

    same_stress = stressed_syllable(first) == stressed_syllable(second)
    return same_stress + SequenceMatcher(None, levelled(first), levelled(second)).ratio()

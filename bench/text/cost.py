"""Measures what reading costs, from written text to model-sized pieces: time, start-up and memory."""

import argparse
import statistics
import time
from pathlib import Path

from bench.harness import peak_rss_mb, table
from bench.text.mandarin import HOUSEHOLD_SETS, household_cases
from edge_tts.text.phonemes import phonemize
from edge_tts.text.pieces import split_phonemes
from edge_tts.text.sentences import split_sentences
from edge_tts.text.spoken import spoken_form
from tests.support.alphabets import KOKORO


def reading_ms(text: str) -> float:
    started = time.perf_counter()
    for sentence in split_sentences(text):
        split_phonemes(phonemize(spoken_form(sentence, None).spans, KOKORO), 510, 60, KOKORO)
    return (time.perf_counter() - started) * 1e3


def measure(name: str, texts: list[str]) -> list[str]:
    """Each sentence is timed the first time that it is read, while the tables are still filling."""
    before_mb = peak_rss_mb()
    first, *rest = map(reading_ms, texts)
    added_mb = peak_rss_mb() - before_mb
    endless = "".join(texts).translate(dict.fromkeys(map(ord, "。.！!？?"), " ")) * 40
    growth = reading_ms(endless[:40_000]) / reading_ms(endless[:4_000])
    median, p95 = statistics.median(rest), statistics.quantiles(rest, n=20)[-1]
    return [name, f"{median:.2f} ({p95:.2f})", f"{first:.0f}", f"{added_mb:.0f}", f"{growth:.1f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with harvard.txt and zh_sentences.txt")
    data = parser.parse_args().data
    english = (data / "harvard.txt").read_text(encoding="utf-8").splitlines()
    chinese = (data / "zh_sentences.txt").read_text(encoding="utf-8").splitlines()
    chinese += [case.text for path in HOUSEHOLD_SETS for case in household_cases(path)]
    header = ["Text", "Sentence, ms (p95)", "First sentence, ms", "Added RSS, MB", "Time for 10x the length"]
    print(table(header, [measure("English", english), measure("Mandarin", chinese)]))


if __name__ == "__main__":
    main()

"""Scores English homographs on the tenth that training never sees, and common words against misaki.

    script/bench text/english DIR [--misses]

DIR holds train.tsv and wordids.tsv of the Wikipedia Homograph Data.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.languages.en.readings.dictionary import outline
from edge_tts.text.phonemes import espeak, phonemize
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Sentence, Span
from fitting.homographs.corpus import Row, likeness, references, wikipedia_rows

_IPA = Alphabet(frozenset(map(chr, [*range(0x20, 0x370), 0x3B8, 0x1D7B])))
_FROM_KOKORO = str.maketrans(
    {"A": "eɪ", "I": "aɪ", "W": "aʊ", "Y": "ɔɪ", "O": "oʊ", "ʤ": "dʒ", "ʧ": "tʃ", "ᵊ": "ə", "T": "ɾ"}
)


def heard_label(row: Row, labels: dict[str, str]) -> str | None:
    """The label whose pronunciation is nearest to what is said, stress first."""
    phonemes = phonemize(spoken_form(Sentence(row.text), "en").spans, _IPA)
    word = re.compile(rf"(?i)\b{row.word}\b")
    said = [each for each in phonemes.words if word.search(each.text)]
    place = len(word.findall(row.text[: row.start]))
    if place >= len(said):
        return None
    sounds = "".join(phonemes.symbols[said[place].start : said[place].end])
    return max(labels, key=lambda label: likeness(labels[label], sounds))


def _score_words(rows: list[Row], peers: Path, *, show: bool) -> None:
    gold = json.loads(next(peers.glob("lib/*/site-packages/misaki/data/us_gold.json")).read_text("utf-8"))
    counts = Counter(word for row in rows for word in re.findall(r"\b[A-Za-z][a-z]{3,}\b", row.text))
    words = [word for word, count in counts.items() if count > 1 and isinstance(gold.get(word), str)]
    agreed: Counter[str] = Counter()
    for word in words:
        wanted = outline(gold[word].translate(_FROM_KOKORO))
        ours = "".join(phonemize([Span(word, "en")], _IPA).symbols)
        plain = "".join(map("".join, espeak.read(word, "en-us")))
        agreed.update({"ours": outline(ours) == wanted, "espeak": outline(plain) == wanted})
        if show and outline(plain) == wanted != outline(ours):
            print(f"  {word}: {ours}, where espeak has {plain}")
    print(
        f"Of {len(words)} common words, consonants and the stressed vowel agree with misaki's dictionary in:"
    )
    print(", ".join(f"{name} {count / len(words):.1%}" for name, count in agreed.items()))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DIR")
    parser.add_argument("--peers", type=Path, default=Path(".cache/peers"))
    parser.add_argument("--misses", action="store_true", help="list the words that espeak alone gets right")
    args = parser.parse_args()
    rows, labels = list(wikipedia_rows(args.data)), references(args.data)
    held_out = [row for row in rows if row.tenth == 0]
    right = sum(heard_label(row, labels[row.word]) == row.label for row in held_out)
    print(f"Homographs, held out: {right}/{len(held_out)} ({right / len(held_out):.1%})")
    _score_words(rows, args.peers, show=args.misses)


if __name__ == "__main__":
    main()

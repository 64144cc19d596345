"""Trains the homograph model, by logistic regression on hashed features.

    python -m fitting.homographs DIR

DIR holds train.tsv and wordids.tsv of the Wikipedia Homograph Data. One tenth is never trained on, and
`script/bench text/english` scores it.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edge_tts.text.languages.en.readings import homographs
from edge_tts.text.languages.en.readings.respelling import in_accent
from edge_tts.text.phonemes import espeak
from edge_tts.text.phonemes.tokens import tokenize
from edge_tts.text.types import Span
from fitting.homographs.corpus import Row, everyday_rows, likeness, references, wikipedia_rows

_STEPS = 300
_RATE = 0.1
_DECAY = 0.7
_EVERYDAY_WEIGHT = 3.0  # an encyclopaedia has few orders, questions and announcements
_TOPIC_SCALE = 0.35  # nearby words are many and mostly chance, so their weights are held down

Example = tuple[list[str], bool, float]  # features, whether the sound is the first, weight


def _first_labels(folder: Path) -> set[str]:
    """The labels whose pronunciation is nearer to their word's first sound than to its second."""
    first = {"1"}
    for word, labels in references(folder).items():
        names = (in_accent(each, american=True) for each in homographs.table()[word].sounds)
        one, two = ("".join(espeak.read(f"[[{each}]]", "en-us")[0]) for each in names)
        first.add(max(labels, key=lambda label: likeness(labels[label], one) - likeness(labels[label], two)))
    return first


def _examples(rows: list[Row], first: set[str], weight: float) -> list[Example]:
    examples = []
    for row in rows:
        tokens = tokenize([Span(row.text, "en")])
        texts = [token.text for token in tokens]
        for index, token in enumerate(tokens):
            if token.start == row.start and token.text.lower() == row.word:
                examples.append((list(homographs.features(texts, index)), row.label in first, weight))
    return examples


def _fit(examples: list[Example]) -> NDArray[np.int8]:
    rows = np.array([number for number, (features, _, _) in enumerate(examples) for _ in features])
    features = [feature for example in examples for feature in example[0]]
    slots, columns = np.unique([homographs.slot_of(each) for each in features], return_inverse=True)
    scales = np.ones(len(slots))
    scales[columns[[" ~" in each for each in features]]] = _TOPIC_SCALE
    targets, importance = (np.array([example[at] for example in examples], float) for at in (1, 2))
    weights, mean, square = np.zeros((3, len(slots)))
    for step in range(_STEPS):  # Adam, on the whole set
        scores = np.bincount(rows, (weights * scales)[columns])
        errors = importance * (1 / (1 + np.exp(-scores)) - targets)
        gradient = np.bincount(columns, errors[rows]) * scales + _DECAY * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square) + 1e-3)
    table = np.zeros(homographs.SLOTS, np.int8)
    table[slots] = np.round(weights * scales * 127 / np.abs(weights * scales).max())
    return table


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DIR")
    parser.add_argument("--try", dest="trial", action="store_true", help="score tenth 1 and save nothing")
    args = parser.parse_args()
    first, rows = _first_labels(args.data), list(wikipedia_rows(args.data))
    training = _examples([row for row in rows if row.tenth > args.trial], first, 1.0)
    table = _fit(training + _examples(list(everyday_rows()), first, _EVERYDAY_WEIGHT))
    if args.trial:
        trial = _examples([row for row in rows if row.tenth == 1], first, 1.0)
        right = sum(
            (table[list(map(homographs.slot_of, features))].sum() >= 0) == is_first
            for features, is_first, _ in trial
        )
        print(f"{right / len(trial):.2%} of {len(trial)}")
    else:
        size = homographs.WEIGHTS_PATH.write_bytes(zlib.compress(table.tobytes(), 9))
        print(f"Wrote {size} bytes to {homographs.WEIGHTS_PATH}")


if __name__ == "__main__":
    main()

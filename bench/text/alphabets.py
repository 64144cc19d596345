"""Compares our phonemes with those of each alphabet's reference phonemiser."""

import argparse
import difflib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pypinyin import Style, lazy_pinyin

from bench.harness import PEER_PYTHON, table
from bench.text.peers import reference_phonemes
from edge_tts.text.alphabet import Alphabet
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span
from tests.support.alphabets import KOKORO, PINYIN, ZHUYIN, espeak_alphabet, kokoro_alphabet

OTHER_LANGUAGES = {
    "de": "Die Waschmaschine ist fertig, bitte nimm die Wäsche heraus.",
    "fr": "La porte du garage est ouverte depuis 10 minutes.",
    "es": "¿Quieres apagar la luz de la cocina?",
    "it": "La temperatura in salotto è di 21 gradi.",
    "pt-br": "A campainha tocou, tem alguém na porta.",
    "nl": "De voordeur staat nog open.",
    "pl": "Pranie skończone, wyjmij ubrania.",
    "ru": "Стирка закончена, достаньте бельё.",
    "sv": "Ytterdörren är inte låst.",
    "tr": "Mutfakta duman algılandı.",
    "ar": "الباب الأمامي مفتوح.",
    "vi": "Cửa trước đang mở.",
}


def ours(text: str, lang: str, alphabet: Alphabet) -> str:
    return "".join(phonemize([Span(text, lang)], alphabet).symbols)


def compare(name: str, mine: Sequence[str], theirs: Sequence[str], *, verbose: bool) -> list[str]:
    """A table row: how many texts are identical, and how many of the reference's symbols we share."""
    shared = 0
    changes: Counter[str] = Counter()
    for left, right in zip(theirs, mine, strict=True):
        for kind, a, b, c, d in difflib.SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
            if kind == "equal":
                shared += b - a
            else:
                changes[f"[{left[a:b]}>{right[c:d]}]"] += 1
    if verbose:
        print(name, *(f"{change}{count}" for change, count in changes.most_common(40)))
    same = sum(left == right for left, right in zip(mine, theirs, strict=True))
    return [name, f"{same} of {len(mine)}", f"{shared / sum(map(len, theirs)):.1%}"]


def one_character_per_syllable() -> dict[str, str]:
    common = (bytes([row, cell]).decode("gb2312") for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF))
    return {lazy_pinyin(each, Style.TONE3, neutral_tone_with_five=True)[0]: each for each in common}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with harvard.txt and zh_sentences.txt")
    parser.add_argument("--peer-python", type=Path, default=PEER_PYTHON)
    parser.add_argument("--verbose", action="store_true", help="list the commonest differences")
    args = parser.parse_args()
    english = (args.data / "harvard.txt").read_text(encoding="utf-8").splitlines()
    chinese = (args.data / "zh_sentences.txt").read_text(encoding="utf-8").splitlines()
    rows = []

    def add(name: str, mine: Sequence[str], reference: str, texts: Sequence[str]) -> None:
        theirs = [
            re.sub(" +", " ", each).strip() for each in reference_phonemes(reference, texts, args.peer_python)
        ]
        rows.append(compare(name, mine, theirs, verbose=args.verbose))

    for voice in ("en-us", "en"):
        for family, alphabet, reference in (
            ("Piper", espeak_alphabet(voice), "piper_espeak"),
            ("Kokoro", kokoro_alphabet(voice), "misaki_english"),
        ):
            add(
                f"{family} {voice}",
                [ours(text, "en", alphabet) for text in english],
                f"{reference}:{voice}",
                english,
            )
    for voice, text in OTHER_LANGUAGES.items():
        add(f"Piper {voice}", [ours(text, voice, espeak_alphabet(voice))], f"piper_espeak:{voice}", [text])
    characters = one_character_per_syllable()
    for name, alphabet, reference in (
        ("Kokoro v1.0", KOKORO, "misaki_mandarin:1.0"),
        ("Kokoro v1.1-zh", ZHUYIN, "misaki_mandarin:1.1"),
        ("Piper pinyin", PINYIN, "piper_pinyin"),
        ("Piper cmn", espeak_alphabet("cmn"), "piper_espeak:cmn"),
    ):
        written = ["".join(alphabet.write_pinyin([syllable])) for syllable in characters]
        # espeak has its own reading of each character, so it is given the syllables.
        texts = characters if reference.startswith("piper_espeak") else characters.values()
        add(f"{name}, syllables", written, reference, list(texts))
        add(f"{name}, sentences", [ours(text, "zh", alphabet) for text in chinese], reference, chinese)
    print(table(["Alphabet", "Identical", "Symbols shared"], rows))


if __name__ == "__main__":
    main()

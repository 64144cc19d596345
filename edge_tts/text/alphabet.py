"""How a voice's sounds are written. Families import this, so it must stay cheap."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from edge_tts.text.ipa import parse_ipa
from edge_tts.text.languages.zh.sounds import to_plain_ipa
from edge_tts.text.types import Group


@dataclass(frozen=True)
class Alphabet:
    """espeak's IPA, one character a symbol. A family whose voices learnt another convention subclasses it."""

    symbols: frozenset[str] = field(repr=False)
    espeak_voice: str = "en-us"  # reads everything that is not Mandarin

    speaks_mandarin: ClassVar[bool] = False  # if not, Chinese characters are reported as unpronounced
    # Marks that are written as others, or not at all. espeak keeps only those that end one of its clauses.
    marks: ClassVar[Mapping[str, str]] = {"—": ";", "…": ",", "(": "", ")": "", "“": "", "”": ""}
    separator: ClassVar[str] = " "
    mandarin_separator: ClassVar[str] = " "  # between two Mandarin words
    joins_words: ClassVar[bool] = True  # as espeak runs "of the" together
    letter_names: ClassVar[Mapping[str, Sequence[str]]] = {}  # in pinyin, if capitals are spelled in Mandarin
    # Its tone marks, if the model runs on through any punctuation in Mandarin and must be given clauses.
    run_on_tones: ClassVar[frozenset[str]] = frozenset()

    @property
    def is_english(self) -> bool:
        return self.espeak_voice.lower().partition("-")[0] == "en"

    @property
    def is_american(self) -> bool:
        return self.espeak_voice.lower().startswith("en-us")

    def write_ipa(self, groups: Sequence[Group]) -> Sequence[str]:
        """The symbols of one word, from espeak's phonemes."""
        return unicodedata.normalize("NFD", " ".join(map("".join, groups)))

    def write_pinyin(self, syllables: Sequence[str]) -> Sequence[str]:
        """The symbols of one word, from syllables such as `lv4`."""
        return self.write_ipa(parse_ipa(to_plain_ipa(syllables), english=False))

"""The alphabets of Piper's Mandarin voices. Its other voices have plain espeak IPA."""

from collections.abc import Mapping, Sequence
from typing import Any

from edge_tts.families.piper.transliteration import LETTER_NAMES, nearest_syllables
from edge_tts.text.alphabet import Alphabet
from edge_tts.text.languages.zh.sounds import in_full
from edge_tts.text.languages.zh.syllables import split_syllable
from edge_tts.text.types import Group


class EspeakMandarin(Alphabet):
    speaks_mandarin = True

    def write_pinyin(self, syllables: Sequence[str]) -> Sequence[str]:
        from edge_tts.text.phonemes import espeak

        # One syllable at a time, or espeak would apply its own sandhi on top of ours.
        spoken = (espeak.read_alone(syllable, "cmn") for syllable in in_full(syllables))
        return self.write_ipa([group for groups in spoken for group in groups])


class Pinyin(Alphabet):
    """Three symbols a syllable: initial, final and tone."""

    speaks_mandarin = True
    marks = {**Alphabet.marks, "—": "—", "…": "…"}  # noqa: RUF012
    separator = mandarin_separator = ""
    letter_names = LETTER_NAMES

    def write_ipa(self, groups: Sequence[Group]) -> Sequence[str]:
        return self.write_pinyin([syllable for group in groups for syllable in nearest_syllables(group)])

    def write_pinyin(self, syllables: Sequence[str]) -> Sequence[str]:
        parts = map(split_syllable, in_full(syllables))
        return [symbol for initial, final, tone in parts for symbol in (initial or "Ø", final, tone)]


def phoneme_type(settings: Mapping[str, Any]) -> str:
    return str(settings.get("phoneme_type", "espeak")).lower().rpartition(".")[2]


def is_pinyin(settings: Mapping[str, Any]) -> bool:
    return phoneme_type(settings) == "pinyin"


def alphabet_of(settings: Mapping[str, Any]) -> Alphabet:
    symbols = frozenset(settings["phoneme_id_map"])
    if is_pinyin(settings):
        return Pinyin(symbols)
    voice = str(settings["espeak"]["voice"])
    if voice.lower().partition("-")[0] in ("cmn", "zh"):
        return EspeakMandarin(symbols, "en")  # espeak's Mandarin itself switches to "en"
    return Alphabet(symbols, voice or "en")

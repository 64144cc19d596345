"""IPA as people write it in a lexicon or SSML, in the form that espeak gives."""

import re
import unicodedata

from edge_tts.text.types import Group

VOWELS = "aeiouyæɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵøœɶʉʊʌʏᵻ"

_SPELLINGS = str.maketrans(
    {"g": "ɡ", ":": "ː", "'": "ˈ", "’": "ˈ", ",": "ˌ", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ"}
    | dict.fromkeys("/[]().-‿\u0361\u035c\u032f")
)
_ENGLISH_SPELLINGS = {"ɝː": "ɜː", "ɝ": "ɜː", "r": "ɹ", "ɫ": "l", "ʍ": "w", "t̬": "ɾ", "ᵊ": "ə"}
_PHONEME = re.compile(r"[ˈˌ]|(?:tʃ|dʒ|eɪ|aɪ|aʊ|ɔɪ|oʊ|əʊ|eə|.)[ː\u0300-\u036f]*")


def parse_ipa(written: str, *, english: bool) -> tuple[Group, ...]:
    text = unicodedata.normalize("NFC", written).lower().translate(_SPELLINGS)
    if english:
        for form, usual in _ENGLISH_SPELLINGS.items():
            text = text.replace(form, usual)
        text = re.sub("e(?![ɪəː])", "ɛ", text)  # as British dictionaries write "bed"
    return tuple(group for word in text.split() if (group := _phonemes_of(word)))


def _phonemes_of(word: str) -> Group:
    """Dictionaries mark stress before the syllable, and espeak before its vowel."""
    phonemes = []
    stress = ""
    for phoneme in _PHONEME.findall(word):
        if phoneme in "ˈˌ":
            stress = phoneme
        elif unicodedata.normalize("NFD", phoneme)[0] in VOWELS:
            phonemes.append(stress + phoneme)
            stress = ""
        else:
            phonemes.append(phoneme)
    return tuple(phonemes)

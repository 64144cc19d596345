"""espeak's IPA in the notation that Kokoro was trained on, which has one symbol for each diphthong."""

from collections.abc import Sequence

_STRESS = "ˈˌ"
_ANY_LANGUAGE = {"eɪ": "A", "aɪ": "I", "aʊ": "W", "ɔɪ": "Y", "dʒ": "ʤ", "tʃ": "ʧ", "oʊ": "O", "əʊ": "Q"}
_OTHER_LANGUAGES = _ANY_LANGUAGE | {"dz": "ʣ", "ss": "S", "ts": "ʦ"}
_SYLLABIC = {"əl": "ᵊl", "n̩": "ᵊn", "l̩": "ᵊl", "m̩": "ᵊm"}
_ENGLISH = _ANY_LANGUAGE | _SYLLABIC | {"aɪə": "Iə", "aɪɚ": "Iəɹ", "aʊə": "Wə", "e": "A"}
_AMERICAN = _ENGLISH | {"əʊ": "O", "ɜː": "ɜɹ", "ɪə": "iə"}
_BRITISH = _ENGLISH | {"oʊ": "Q", "eə": "ɛː", "iə": "ɪə"}
_LETTERS = {"ɚ": "əɹ", "r": "ɹ", "ɐ": "ə", "x": "k", "ç": "k", "ɬ": "l", "ɾ": "T", "ʔ": "t", "ʲ": "", "̃": ""}
_BRITISH_LETTERS = str.maketrans(_LETTERS | {"o": "ɔ"})
_AMERICAN_LETTERS = str.maketrans(_LETTERS | {"o": "ɔ", "ː": ""})


def english_to_kokoro(phonemes: Sequence[str], *, american: bool) -> str:
    """Respells one word of espeak's English phonemes."""
    if tuple(phonemes) == ("ɐ",):
        return "ɐ"  # the article alone keeps this vowel
    table, letters = (_AMERICAN, _AMERICAN_LETTERS) if american else (_BRITISH, _BRITISH_LETTERS)
    return _respelt(phonemes, table).translate(letters).replace("ɹɹ", "ɹ")


def other_to_kokoro(phonemes: Sequence[str]) -> str:
    """Respells one word of any other espeak language, where only the two-letter sounds change."""
    return _respelt(phonemes, _OTHER_LANGUAGES).replace("-", "")


def _respelt(phonemes: Sequence[str], table: dict[str, str]) -> str:
    sounds = ((phoneme, phoneme.lstrip(_STRESS)) for phoneme in phonemes)
    return "".join(phoneme.removesuffix(sound) + table.get(sound, sound) for phoneme, sound in sounds)

"""Chooses how sounds are written: espeak's IPA or pinyin, into any of the four alphabets."""

from collections.abc import Sequence

from edge_tts.text.languages.zh.readings import alphabets
from edge_tts.text.languages.zh.readings.transliteration import nearest_syllables
from edge_tts.text.phonemes import espeak
from edge_tts.text.phonemes.espeak import Group
from edge_tts.text.phonemes.ipa import parse_ipa
from edge_tts.text.phonemes.kokoro_ipa import english_to_kokoro, other_to_kokoro
from edge_tts.text.types import Alphabet


def is_english(voice: str) -> bool:
    return voice.lower().partition("-")[0] == "en"


def is_american(voice: str) -> bool:
    return voice.lower().startswith("en-us")


def is_mandarin(voice: str) -> bool:
    return voice.lower().partition("-")[0] in ("cmn", "zh")


def speaks_mandarin(alphabet: Alphabet) -> bool:
    return alphabet.kind != "espeak" or is_mandarin(alphabet.espeak_voice)


def foreign_voice(alphabet: Alphabet) -> str:
    """The espeak voice for everything that is not Mandarin."""
    if alphabet.espeak_voice and not is_mandarin(alphabet.espeak_voice):
        return alphabet.espeak_voice
    return "en" if alphabet.kind == "espeak" else "en-us"  # espeak's Mandarin itself switches to "en"


def write_ipa(groups: Sequence[Group], alphabet: Alphabet) -> Sequence[str]:
    if alphabet.kind == "espeak":
        return " ".join(map("".join, groups))
    if alphabet.kind == "pinyin":
        return write_pinyin([syllable for group in groups for syllable in nearest_syllables(group)], alphabet)
    voice = foreign_voice(alphabet)
    if is_english(voice):
        return " ".join(english_to_kokoro(group, american=is_american(voice)) for group in groups)
    return " ".join(map(other_to_kokoro, groups))


def write_pinyin(syllables: Sequence[str], alphabet: Alphabet) -> Sequence[str]:
    if alphabet.kind == "kokoro":
        return alphabets.to_kokoro(syllables)
    if alphabet.kind == "zhuyin":
        return alphabets.to_zhuyin(syllables)
    if alphabet.kind == "pinyin":
        return alphabets.to_piper_pinyin(syllables)
    if speaks_mandarin(alphabet):
        # One syllable at a time, or espeak would apply its own sandhi on top of ours.
        spoken = (espeak.read_alone(syllable, "cmn") for syllable in alphabets.in_full(syllables))
        return write_ipa([group for groups in spoken for group in groups], alphabet)
    return write_ipa(parse_ipa(alphabets.to_plain_ipa(syllables), english=False), alphabet)

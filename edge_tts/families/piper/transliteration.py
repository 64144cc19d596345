"""Foreign sounds as the nearest Mandarin syllables, for voices whose only alphabet is pinyin."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from edge_tts.text.languages.zh.syllables import SYLLABLES

# As Mandarin speakers say the letters.
_LETTER_NAMES = (
    "ei1 bi4 xi1 di4 yi4 ai2-fu5 ji4 ei1-chi5 ai4 zhei4 kei4 ai2-le5 ai2-mu5 en1 ou1 pi4 ke5-you1 a4-er5 "
    "ai2-si5 ti4 you1 wei1 da2-bu5-liu5 ai2-ke5-si5 wai4 zei4"
)
LETTER_NAMES = dict(zip(ascii_uppercase, (name.split("-") for name in _LETTER_NAMES.split()), strict=True))

# Each consonant's initials, best first, and the syllable that it makes without a vowel.
_CONSONANTS = {
    sound: (initials.split(), alone)
    for sounds, initials, alone in (
        ("b β", "b", "bu"), ("p", "p", "pu"), ("m", "m", "mu"), ("f", "f", "fu"), ("v ʋ", "w", "fu"),
        ("d ɾ ð", "d", "de"), ("t ʔ", "t", "te"), ("n ŋ ɲ", "n", "en"), ("l ɬ ʎ", "l", "er"),
        ("ɡ ɣ", "g j", "ge"), ("k q", "k q", "ke"), ("h x ç χ", "h x", "he"), ("s θ", "s x", "si"),
        ("z dz", "z j", "zi"), ("ts", "c q", "ci"), ("ʃ ɕ ʂ", "x sh", "shi"), ("tʃ", "q ch", "qi"),
        ("dʒ ʒ", "j zh", "ji"), ("ɹ r ʁ ɻ", "r l", "er"), ("w", "w", "wu"), ("j", "y", "yi"),
    )
    for sound in sounds.split()
}  # fmt: skip
# Each vowel's finals, best first: alone, and before n or ŋ.
_VOWELS = {
    sound: (alone.split(), nasal.split())
    for sounds, alone, nasal in (
        ("i ɪ ᵻ ɨ", "i ei", "in ing en"), ("eɪ e", "ei ie ai", "en ian an"),
        ("ɛ æ eə", "ai ie ei a", "an ian"),
        ("a ɑ ʌ ɐ", "a ia", "ang an iang"), ("ə ɚ ɜ ɤ ø œ", "e o ie a", "en eng in"), ("aɪ", "ai a ia", ""),
        ("aʊ", "ao iao a", "ang iang"), ("ɔ ɒ ɔɪ", "o uo ao iao", "ang ong iong"),
        ("o oʊ əʊ", "ou uo o iu", "ong eng iong"), ("u ʊ ʉ", "u iu", "un ong"), ("y ʏ", "v u", "un"),
    )
    for sound in sounds.split()
}  # fmt: skip
_SOUND = re.compile("[ˈˌ]?(?:{})".format("|".join(sorted(_CONSONANTS | _VOWELS, key=len, reverse=True))))
_NO_SOUND = ("ki", "gi", "si", "zi", "ci", "shi", "chi", "zhi", "ri")  # their i is not the vowel of "see"


def nearest_syllables(phonemes: Sequence[str]) -> list[str]:
    marked = _SOUND.findall("".join(phonemes))
    sounds = [sound.lstrip("ˈˌ") for sound in marked] + ["", ""]
    syllables = []
    index = 0
    while index < len(marked):
        initials = ["", "y", "w"]
        if sounds[index] in _CONSONANTS:
            initials, alone = _CONSONANTS[sounds[index]]
            index += 1
            if sounds[index] not in _VOWELS:
                syllables.append(alone + "5")
                continue
        finals, nasal_finals = _VOWELS[sounds[index]]
        tone = "1" if marked[index][0] in "ˈˌ" else "5"
        closed = sounds[index + 1] in ("n", "ŋ") and sounds[index + 2] not in _VOWELS
        nasal = _first_syllable(initials, nasal_finals) if closed else None
        syllables.append((nasal or _first_syllable(initials, finals) or "e") + tone)
        index += 2 if nasal else 1
    return syllables


def _first_syllable(initials: list[str], finals: list[str]) -> str | None:
    candidates = (initial + final for final in finals for initial in initials)
    return next((each for each in candidates if each in SYLLABLES and each not in _NO_SOUND), None)

"""The sounds of pinyin syllables, from which each alphabet writes them."""

import re
from collections.abc import Iterator, Sequence

from edge_tts.text.languages.zh.syllables import ERHUA, split_syllable
from edge_tts.text.package_data import table_of

# The nearest sounds of English, for a voice that has no Mandarin.
_PLAIN_INITIALS = table_of(
    "b=b p=p m=m f=f d=d t=t n=n l=l g=ɡ k=k h=h j=dʒ q=tʃ x=ʃ zh=dʒ ch=tʃ sh=ʃ r=ɹ z=dz c=ts s=s ="
)
_PLAIN_FINALS = table_of(
    "a=.ɑː o=.ɔː e=.ʌ ai=.aɪ ei=.eɪ ao=.aʊ ou=.oʊ an=.ɑːn en=.ʌn ang=.ɑːŋ eng=.ʌŋ ong=.ʊŋ er=.ɑːɹ "
    "i=.iː ii=.ə iii=.ɜː ia=j.ɑː io=j.ɔː ie=j.ɛ iao=j.aʊ iou=j.oʊ ian=j.ɛn in=.ɪn iang=j.ɑːŋ ing=.ɪŋ "
    "iong=j.ʊŋ u=.uː ua=w.ɑː uo=w.ɔː uai=w.aɪ uei=w.eɪ uan=w.ɑːn uen=w.ʌn uang=w.ɑːŋ ueng=w.ʌŋ "
    "v=j.uː ve=jw.ɛ van=jw.ɛn vn=j.uːn"
)
_FULL_FINALS = table_of("iu=iou ui=uei un=uen")
_HUMS = table_of("n=en ng=en m=en hm=hen hng=heng")  # the voices know no syllable without a vowel


def to_plain_ipa(syllables: Sequence[str]) -> str:
    written = []
    for initial, final, tone, coloured in sounds_of(syllables):
        stress = "" if tone == "5" else "ˈ"
        written.append(_PLAIN_INITIALS[initial] + _PLAIN_FINALS[final].replace(".", stress) + "ɹ" * coloured)
    return "".join(written)


def in_full(syllables: Sequence[str]) -> list[str]:
    """For alphabets without erhua, where 儿 is a weak syllable of its own."""
    return ["er5" if syllable == ERHUA else _voiced(syllable) for syllable in syllables]


def _voiced(syllable: str) -> str:
    return _HUMS.get(syllable[:-1], syllable[:-1]) + syllable[-1]


def sounds_of(syllables: Sequence[str]) -> Iterator[tuple[str, str, str, bool]]:
    """The initial, final and tone of each, and whether an 儿 colours it."""
    for index, syllable in enumerate(syllables):
        if syllable != ERHUA:
            yield *_sounds(_voiced(syllable)), ERHUA in syllables[index + 1 : index + 2]
        elif index == 0 or syllables[index - 1] == ERHUA:
            yield "", "er", "5", False


def _sounds(syllable: str) -> tuple[str, str, str]:
    """Undoes pinyin's spelling rules: you is iou, ju is jv, dui is duei."""
    initial, final, tone = split_syllable(syllable)
    if initial in ("j", "q", "x", "y"):
        final = re.sub("^u", "v", final)
    if initial == "y":
        return "", final if final[0] in "iv" else "i" + final, tone
    if initial == "w":
        return "", final if final == "u" else "ueng" if final == "ong" else "u" + final, tone
    if final == "i" and initial in ("z", "c", "s"):
        final = "ii"
    elif final == "i" and initial in ("zh", "ch", "sh", "r"):
        final = "iii"
    return initial, _FULL_FINALS.get(final, final), tone

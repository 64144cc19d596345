"""Pinyin syllables in the alphabets of the voices that speak Mandarin."""

import re
from collections.abc import Iterator, Sequence

from edge_tts.text.languages.zh.syllables import ERHUA, split_syllable


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_IPA_INITIALS = _table(
    "b=p p=pʰ m=m f=f d=t t=tʰ n=n l=l g=k k=kʰ h=x j=ʨ q=ʨʰ x=ɕ zh=ꭧ ch=ꭧʰ sh=ʂ r=ɻ z=ʦ c=ʦʰ s=s ="
)
# The dot is where the tone goes.
_IPA_FINALS = _table(
    "a=a. o=wo. e=ɤ. ai=ai. ei=ei. ao=au. ou=ou. an=a.n en=ə.n ang=a.ŋ eng=ə.ŋ ong=ʊ.ŋ er=ɚ. "
    "i=i. ii=ɨ. iii=ɨ. ia=ja. io=jɔ. ie=je. iao=jau. iou=jou. ian=jɛ.n in=i.n iang=ja.ŋ ing=i.ŋ iong=jʊ.ŋ "
    "u=u. ua=wa. uo=wo. uai=wai. uei=wei. uan=wa.n uen=wə.n uang=wa.ŋ ueng=wə.ŋ v=y. ve=ɥe. van=ɥɛ.n vn=y.n"
)
_IPA_TONES = _table("1=→ 2=↗ 3=↓ 4=↘ 5=")
_ZHUYIN_INITIALS = dict(zip(_IPA_INITIALS, [*"ㄅㄆㄇㄈㄉㄊㄋㄌㄍㄎㄏㄐㄑㄒㄓㄔㄕㄖㄗㄘㄙ", ""], strict=True))
_ZHUYIN_FINALS = _table(
    "a=ㄚ o=ㄛ e=ㄜ ai=ㄞ ei=ㄟ ao=ㄠ ou=ㄡ an=ㄢ en=ㄣ ang=ㄤ eng=ㄥ ong=中 er=ㄦ "
    "i=ㄧ ii=ㄭ iii=十 ia=压 io=ㄧㄛ ie=ㄝ iao=要 iou=又 ian=言 in=阴 iang=阳 ing=应 iong=用 "
    "u=ㄨ ua=穵 uo=我 uai=外 uei=为 uan=万 uen=文 uang=王 ueng=瓮 v=ㄩ ve=月 van=元 vn=云"
)
# The nearest sounds of English, for a voice that has no Mandarin.
_PLAIN_INITIALS = _table(
    "b=b p=p m=m f=f d=d t=t n=n l=l g=ɡ k=k h=h j=dʒ q=tʃ x=ʃ zh=dʒ ch=tʃ sh=ʃ r=ɹ z=dz c=ts s=s ="
)
_PLAIN_FINALS = _table(
    "a=.ɑː o=.ɔː e=.ʌ ai=.aɪ ei=.eɪ ao=.aʊ ou=.oʊ an=.ɑːn en=.ʌn ang=.ɑːŋ eng=.ʌŋ ong=.ʊŋ er=.ɑːɹ "
    "i=.iː ii=.ə iii=.ɜː ia=j.ɑː io=j.ɔː ie=j.ɛ iao=j.aʊ iou=j.oʊ ian=j.ɛn in=.ɪn iang=j.ɑːŋ ing=.ɪŋ "
    "iong=j.ʊŋ u=.uː ua=w.ɑː uo=w.ɔː uai=w.aɪ uei=w.eɪ uan=w.ɑːn uen=w.ʌn uang=w.ɑːŋ ueng=w.ʌŋ "
    "v=j.uː ve=jw.ɛ van=jw.ɛn vn=j.uːn"
)
_FULL_FINALS = _table("iu=iou ui=uei un=uen")
_HUMS = _table("n=en ng=en m=en hm=hen hng=heng")  # the voices know no syllable without a vowel


def to_kokoro(syllables: Sequence[str]) -> str:
    written = []
    for syllable, coloured in _with_erhua(syllables):
        initial, final, tone = _sounds(syllable)
        rhyme = "ɔ." if (initial, final) == ("", "o") else _IPA_FINALS[final]
        written.append(_IPA_INITIALS[initial] + rhyme.replace(".", _IPA_TONES[tone]) + "ɚ" * coloured)
    return "".join(written)


def to_zhuyin(syllables: Sequence[str]) -> str:
    written = []
    for syllable, coloured in _with_erhua(syllables):
        initial, final, tone = _sounds(syllable)
        written.append(_ZHUYIN_INITIALS[initial] + _ZHUYIN_FINALS[final] + "R" * coloured + tone)
    return "".join(written)


def to_piper_pinyin(syllables: Sequence[str]) -> list[str]:
    """Three symbols a syllable: initial, final and tone."""
    symbols = []
    for syllable in in_full(syllables):
        initial, final, tone = split_syllable(syllable)
        symbols += [initial or "Ø", final, tone]
    return symbols


def to_plain_ipa(syllables: Sequence[str]) -> str:
    written = []
    for syllable, coloured in _with_erhua(syllables):
        initial, final, tone = _sounds(syllable)
        stress = "" if tone == "5" else "ˈ"
        written.append(_PLAIN_INITIALS[initial] + _PLAIN_FINALS[final].replace(".", stress) + "ɹ" * coloured)
    return "".join(written)


def in_full(syllables: Sequence[str]) -> list[str]:
    """For alphabets without erhua, where 儿 is a weak syllable of its own."""
    return ["er5" if syllable == ERHUA else _voiced(syllable) for syllable in syllables]


def _voiced(syllable: str) -> str:
    return _HUMS.get(syllable[:-1], syllable[:-1]) + syllable[-1]


def _with_erhua(syllables: Sequence[str]) -> Iterator[tuple[str, bool]]:
    for index, syllable in enumerate(syllables):
        if syllable != ERHUA:
            yield _voiced(syllable), ERHUA in syllables[index + 1 : index + 2]
        elif index == 0 or syllables[index - 1] == ERHUA:
            yield "er5", False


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

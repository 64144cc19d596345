"""The alphabets that Kokoro's two models were trained on."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.languages.zh.sounds import sounds_of
from edge_tts.text.package_data import table_of
from edge_tts.text.types import Group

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

_IPA_INITIALS = table_of(
    "b=p p=pʰ m=m f=f d=t t=tʰ n=n l=l g=k k=kʰ h=x j=ʨ q=ʨʰ x=ɕ zh=ꭧ ch=ꭧʰ sh=ʂ r=ɻ z=ʦ c=ʦʰ s=s ="
)
# The dot is where the tone goes.
_IPA_FINALS = table_of(
    "a=a. o=wo. e=ɤ. ai=ai. ei=ei. ao=au. ou=ou. an=a.n en=ə.n ang=a.ŋ eng=ə.ŋ ong=ʊ.ŋ er=ɚ. "
    "i=i. ii=ɨ. iii=ɨ. ia=ja. io=jɔ. ie=je. iao=jau. iou=jou. ian=jɛ.n in=i.n iang=ja.ŋ ing=i.ŋ iong=jʊ.ŋ "
    "u=u. ua=wa. uo=wo. uai=wai. uei=wei. uan=wa.n uen=wə.n uang=wa.ŋ ueng=wə.ŋ v=y. ve=ɥe. van=ɥɛ.n vn=y.n"
)
_IPA_TONES = table_of("1=→ 2=↗ 3=↓ 4=↘ 5=")
_ZHUYIN_INITIALS = dict(zip(_IPA_INITIALS, [*"ㄅㄆㄇㄈㄉㄊㄋㄌㄍㄎㄏㄐㄑㄒㄓㄔㄕㄖㄗㄘㄙ", ""], strict=True))
_ZHUYIN_FINALS = table_of(
    "a=ㄚ o=ㄛ e=ㄜ ai=ㄞ ei=ㄟ ao=ㄠ ou=ㄡ an=ㄢ en=ㄣ ang=ㄤ eng=ㄥ ong=中 er=ㄦ "
    "i=ㄧ ii=ㄭ iii=十 ia=压 io=ㄧㄛ ie=ㄝ iao=要 iou=又 ian=言 in=阴 iang=阳 ing=应 iong=用 "
    "u=ㄨ ua=穵 uo=我 uai=外 uei=为 uan=万 uen=文 uang=王 ueng=瓮 v=ㄩ ve=月 van=元 vn=云"
)


class KokoroAlphabet(Alphabet):
    """Both write espeak's IPA with one symbol for each diphthong, and differ in Mandarin."""

    speaks_mandarin = True
    marks: ClassVar[Mapping[str, str]] = {}
    joins_words = False
    syllable: ClassVar[str]  # a pattern that is found once in each Mandarin syllable
    tones: ClassVar[str]
    carrier: ClassVar[str]  # 下一个, which is said before a lone syllable

    def write_ipa(self, groups: Sequence[Group]) -> str:
        if self.is_english:
            return " ".join(_english(group, american=self.is_american) for group in groups)
        return " ".join(map(_other_language, groups))


class Ipa(KokoroAlphabet):
    """Of v1.0."""

    syllable = "[aeiouyɤɨʊəɛɔɚ]+"
    tones = "→↗↓↘"
    carrier = "ɕja↘ i↗kɤ↘"
    run_on_tones = frozenset(tones)

    def write_pinyin(self, syllables: Sequence[str]) -> str:
        written = []
        for initial, final, tone, coloured in sounds_of(syllables):
            rhyme = "ɔ." if (initial, final) == ("", "o") else _IPA_FINALS[final]
            written.append(_IPA_INITIALS[initial] + rhyme.replace(".", _IPA_TONES[tone]) + "ɚ" * coloured)
        return "".join(written)


class Zhuyin(KokoroAlphabet):
    """Of v1.1-zh."""

    syllable = "[1-5]"
    tones = "12345"
    carrier = "ㄒ压4/ㄧ2ㄍㄜ4"
    mandarin_separator = "/"

    def write_pinyin(self, syllables: Sequence[str]) -> str:
        return "".join(
            _ZHUYIN_INITIALS[initial] + _ZHUYIN_FINALS[final] + "R" * coloured + tone
            for initial, final, tone, coloured in sounds_of(syllables)
        )


def _english(phonemes: Sequence[str], *, american: bool) -> str:
    """Respells one word of espeak's English phonemes."""
    if tuple(phonemes) == ("ɐ",):
        return "ɐ"  # the article alone keeps this vowel
    table, letters = (_AMERICAN, _AMERICAN_LETTERS) if american else (_BRITISH, _BRITISH_LETTERS)
    return _respelt(phonemes, table).translate(letters).replace("ɹɹ", "ɹ")


def _other_language(phonemes: Sequence[str]) -> str:
    """Respells one word of any other espeak language, where only the two-letter sounds change."""
    return _respelt(phonemes, _OTHER_LANGUAGES).replace("-", "")


def _respelt(phonemes: Sequence[str], table: dict[str, str]) -> str:
    sounds = ((phoneme, phoneme.lstrip(_STRESS)) for phoneme in phonemes)
    return "".join(phoneme.removesuffix(sound) + table.get(sound, sound) for phoneme, sound in sounds)

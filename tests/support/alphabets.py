"""The four alphabets, with the symbols that published voices have."""

from edge_tts.families.kokoro.alphabets import Ipa, Zhuyin
from edge_tts.families.piper.alphabets import Pinyin, alphabet_of
from edge_tts.text.alphabet import Alphabet

_KOKORO = (
    ';:,.!?—…"()“” \u0303ʣʥʦʨᵝꭧAIOQSTWYᵊabcdefhijklmnopqrstuvwxyz'
    "ɑɐɒæβɔɕçɖðʤəɚɛɜɟɡɥɨɪʝɯɰŋɳɲɴøɸθœɹɾɻʁɽʂʃʈʧʊʋʌɣɤχʎʒʔˈˌːʰʲ↓→↗↘ᵻ"
)
_ZHUYIN = (
    "/R12345ㄅㄆㄇㄈㄉㄊㄋㄌㄍㄎㄏㄐㄑㄒㄓㄔㄕㄖㄗㄘㄙㄚㄛㄜㄝㄞㄟㄠㄡㄢㄣㄤㄥㄦㄧㄨㄩㄭ"
    "十月压言阳要阴应用又中穵外万王为文瓮我元云"
)
_PINYIN = (
    "Ø b p m f d t n l g k h j q x zh ch sh r z c s y w a o e ai ei ao ou an en ang eng ong i ia ie iao iu "
    "ian in iang ing iong u ua uo uai ui uan un uang ueng v ve van vn er ue 1 2 3 4 5 . ? ! — … , : ;"
)
_ESPEAK = (
    " !\"#'(),-.:;?0123456789Xabcdefghijklmnopqrstuvwxyzæçðøħŋœǀǁǂǃɐɑɒɓɔɕɖɗɘəɚɛɜɞɟɠɡɢɣɤɥɦɧɨɪɫɬɭɮɯɰɱɲɳɴɵɶ"
    "ɸɹɺɻɽɾʀʁʂʃʄʈʉʊʋʌʍʎʏʐʑʒʔʕʘʙʛʜʝʟʡʢʦʰʲˈˌːˑ˞ˤβεθχᵻ↑↓ⱱ\u0303\u0327\u0329\u032a\u032f\u033a\u033b"
)


def espeak_alphabet(voice: str) -> Alphabet:
    return alphabet_of({"espeak": {"voice": voice}, "phoneme_id_map": _ESPEAK})


def kokoro_alphabet(voice: str) -> Alphabet:
    return Ipa(frozenset(_KOKORO), voice)


KOKORO = kokoro_alphabet("en-us")
ZHUYIN = Zhuyin(frozenset(_KOKORO + _ZHUYIN) - set("ꭧ→↗↓↘"))
PINYIN = Pinyin(frozenset(_PINYIN.split()))

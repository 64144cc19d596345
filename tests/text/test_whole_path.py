"""Any string, through splitting, spoken forms, phonemes and pieces, for every alphabet."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from edge_tts.text.phonemes import phonemize
from edge_tts.text.pieces import split_phonemes
from edge_tts.text.whole import read_sentences
from tests.support.alphabets import KOKORO, PINYIN, ZHUYIN, espeak_alphabet

ALPHABETS = {
    "kokoro": KOKORO,
    "zhuyin": ZHUYIN,
    "pinyin": PINYIN,
    "en-us": espeak_alphabet("en-us"),
    "cmn": espeak_alphabet("cmn"),
    "de": espeak_alphabet("de"),
}
LIMIT = 40
FRAGMENTS = [
    *'0129.,:/-~ %$°#*_()"<\n。，一不儿了個\ud800\x00\u200b\u0301\U000f0000ﷺ😀',
    *("door", " A ", "kWh", "重连", "&amp;", "<speak>", '<break time="1s"/>', "</phoneme>", "</say-as>"),
    *(
        '<phoneme ph="ˈhɛloʊ☃">',
        '<phoneme alphabet="pinyin" ph="ni3 hao3">',
        '<say-as interpret-as="digits">',
    ),
]
any_text = st.lists(st.sampled_from(FRAGMENTS) | st.text(st.characters(), max_size=4), max_size=20).map(
    "".join
)


@pytest.mark.parametrize("name", ALPHABETS)
@settings(max_examples=100)
@given(any_text, st.sampled_from([None, "en", "zh"]))
@example("客厅21.5°C, door 2 is open.", None)
def test_any_text_ends_in_valid_symbols_or_is_reported(name, text, lang):
    alphabet = ALPHABETS[name]
    for _, _, spoken in read_sentences(text, "de" if name == "de" else lang):
        phonemes = phonemize(spoken.spans, alphabet)
        assert set(phonemes.symbols) <= alphabet.symbols
        assert all(
            len(piece.symbols) <= LIMIT for piece in split_phonemes(phonemes, LIMIT, alphabet=alphabet)
        )
        has_words = any(c.isalpha() for span in spoken.spans if not span.pronunciation for c in span.text)
        assert phonemes.symbols or phonemes.unpronounced or not has_words

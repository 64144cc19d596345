import pytest

from edge_tts.text.languages.zh.syllables import SYLLABLES
from edge_tts.text.phonemes import phonemize
from edge_tts.text.pieces import split_phonemes
from edge_tts.text.types import Span
from tests.support.alphabets import KOKORO, ZHUYIN, kokoro_alphabet


@pytest.mark.parametrize(
    ("text", "alphabet", "expected"),
    [
        ("Hello, water!", KOKORO, "həlˈO, wˈɔTəɹ!"),
        ("Hello, water!", kokoro_alphabet("en-gb"), "həlˈQ, wˈɔːtə!"),
        ('Stop (now); say "yes"?!', KOKORO, "stˈɑp (nˈW); sˈA “jˈɛs”?"),
        ("你好，中国。", KOKORO, "ni↗xau↓, ꭧʊ→ŋkwo↗."),
        ("你好世界！", ZHUYIN, "ㄋㄧ2ㄏㄠ3/ㄕ十4ㄐㄝ4!"),
        ("去哪儿？", ZHUYIN, "ㄑㄩ4/ㄋㄚR3?"),
        ("女儿", ZHUYIN, "ㄋㄩ3ㄦ2"),
        ("洗好了, please.", KOKORO, "ɕi↗xau↓ lɤ, plˈiz."),
        ("打开hello吧", ZHUYIN, "ㄉㄚ3ㄎㄞ1 həlˈO ㄅㄚ5"),
    ],
)
def test_each_alphabet(text, alphabet, expected):
    assert "".join(phonemize([Span(text, "en")], alphabet).symbols) == expected


@pytest.mark.parametrize("alphabet", [KOKORO, ZHUYIN], ids=repr)
def test_every_syllable_can_be_written(alphabet):
    for syllable in SYLLABLES:
        assert set(alphabet.write_pinyin([syllable + "3"])) <= alphabet.symbols


def test_the_ipa_model_gets_mandarin_clause_by_clause_so_that_a_comma_is_heard():
    def clauses(text, alphabet):
        pieces = split_phonemes(phonemize([Span(text, "zh")], alphabet), 510, alphabet=alphabet)
        return [("".join(word.text for word in piece.words), piece.boundary) for piece in pieces]

    text = "您好，大门开了，请及时关好，谢谢。"
    assert clauses(text, KOKORO) == [("您好大门开了", "clause"), ("请及时关好谢谢", "sentence")]
    assert len(clauses(text, ZHUYIN)) == 1

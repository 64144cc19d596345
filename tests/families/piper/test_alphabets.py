import pytest

from edge_tts.text.languages.zh.syllables import SYLLABLES
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span
from tests.support.alphabets import PINYIN, espeak_alphabet


@pytest.mark.parametrize(
    ("text", "alphabet", "expected"),
    [
        ("爱绿云。", PINYIN, "Øai4lv4yun2."),
        ("重连。", espeak_alphabet("cmn"), "ts.hˈonɡɜ lˈiɛɜn."),
        ("TV", PINYIN, "ti4wei1"),
        ("WiFi", PINYIN, "wai1fai5"),
    ],
)
def test_each_alphabet(text, alphabet, expected):
    assert "".join(phonemize([Span(text, "en")], alphabet).symbols) == expected


def test_every_syllable_can_be_written():
    for syllable in SYLLABLES:
        assert set(PINYIN.write_pinyin([syllable + "3"])) <= PINYIN.symbols

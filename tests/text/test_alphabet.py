import subprocess
import sys

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.languages.zh.sounds import in_full
from edge_tts.text.languages.zh.syllables import split_syllable
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span


class InitialsAndFinals(Alphabet):
    speaks_mandarin = True
    mandarin_separator = ""

    def write_pinyin(self, syllables):
        parts = map(split_syllable, in_full(syllables))
        return [symbol for initial, final, tone in parts for symbol in (f"{initial}0", final + tone)]


def test_a_subclass_may_have_long_symbols_for_mandarin_beside_espeaks_english():
    expected = ("n0", "i2", "h0", "ao3", "m0", "a5", ",", " ", *"həlˈoʊ")
    spans = [Span("你好吗，", "zh"), Span("hello", "en")]
    assert phonemize(spans, InitialsAndFinals(frozenset(expected))).symbols == expected


def test_the_families_import_their_alphabets_without_any_reader():
    heavy = {"numpy", "onnxruntime", "jieba", "pypinyin", "espeakng_loader", "edge_tts.text.phonemes"}
    code = f"import sys, edge_tts.families; print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tts.errors import InputError, VoiceError
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span
from tests.support.alphabets import KOKORO, PINYIN, ZHUYIN, espeak_alphabet

AMERICAN, CMN = espeak_alphabet("en-us"), espeak_alphabet("cmn")
every_alphabet = pytest.mark.parametrize(
    "alphabet", [KOKORO, ZHUYIN, PINYIN, AMERICAN, CMN], ids=["kokoro", "zhuyin", "pinyin", "en-us", "cmn"]
)


def written(text, alphabet, lang="en", pronunciation=None):
    return "".join(phonemize([Span(text, lang, pronunciation)], alphabet).symbols)


def test_plain_espeak_ipa():
    assert written("Hello, water!", AMERICAN) == "həlˈoʊ, wˈɔːɾɚ!"
    assert written('Stop (now); say "yes" — go...', AMERICAN) == "stˈɑːp nˈaʊ; sˈeɪ jˈɛs; ɡˈoʊ,"


def test_other_languages_keep_their_numbers_and_lose_espeaks_language_flags():
    german = written("Update: -3,5 Grad, z.B. heute.", espeak_alphabet("de"), "de")
    assert german.startswith("ˈʌpdeɪt: mˈiːnʊs dɾˈaɪ kɔmɑː fˈʏnf ɡɾˈɑːt, ")
    assert german.count(".") == 1


def test_english_rules_leave_another_language_alone():
    assert written("Wind", espeak_alphabet("de"), "de") == "vˈɪnt"


def test_an_unknown_espeak_voice_is_named():
    with pytest.raises(VoiceError, match="'xx-nowhere'"):
        written("hello", espeak_alphabet("xx-nowhere"))


@pytest.mark.parametrize(
    ("pronunciation", "alphabet", "expected"),
    [
        (("ipa", "/təˈmeɪ.toʊ/"), AMERICAN, "təmˈeɪtoʊ"),
        (("ipa", "tə'meɪtoʊ"), KOKORO, "təmˈAtO"),
        (("ipa", "ˈd͡ʒɝgən"), ZHUYIN, "ʤˈɜɹɡən"),
        (("ipa", "ˈmɑːmə"), PINYIN, "ma1me5"),
        (("pinyin", "lǜ mǐ"), KOKORO, "ly↘mi↓"),
        (("pinyin", "lv4mi3"), ZHUYIN, "ㄌㄩ4ㄇㄧ3"),
        (("pinyin", "lv4 mi3"), PINYIN, "lv4mi3"),
        (("pinyin", "xiao3 mi3"), AMERICAN, "ʃjˈaʊmˈiː"),
    ],
)
def test_a_given_pronunciation_goes_into_any_alphabet(pronunciation, alphabet, expected):
    assert written("Name", alphabet, pronunciation=pronunciation) == expected


def test_given_pinyin_takes_part_in_its_neighbours_sandhi():
    spans = [
        Span("找", "zh"),
        Span("解", "zh", ("pinyin", "xie4")),
        Span("不", "zh"),
        Span("行", "zh", ("pinyin", "xing4")),
    ]
    assert "".join(phonemize(spans, PINYIN).symbols) == "zhao3xie4bu2xing4"


def test_a_chinese_name_can_be_given_for_a_voice_without_mandarin():
    assert written("张", AMERICAN, "zh", ("pinyin", "zhang1")) == "dʒˈɑːŋ"


def test_bad_pinyin_is_refused():
    with pytest.raises(InputError, match="not pinyin"):
        written("重", KOKORO, "zh", ("pinyin", "qqq9"))


def test_words_are_found_where_espeak_joins_or_expands_them():
    phonemes = phonemize([Span("One of the 42 doors, for an hour", "en")], AMERICAN)
    found = {word.text: "".join(phonemes.symbols[word.start : word.end]) for word in phonemes.words}
    assert list(found) == ["One", "of", "the", "42", "doors", "for", "an", "hour"]
    assert [found[word] for word in ("the", "42", "doors", "an")] == ["ðə", "fˈɔːɹɾi tˈuː", "dˈɔːɹz", "ən"]


@pytest.mark.parametrize(
    ("text", "alphabet", "unpronounced"),
    [
        ("Hello 你好", AMERICAN, ("你好",)),
        ("Hello мир", KOKORO, ("мир",)),
        ("你\U0003134a好", PINYIN, ("\U0003134a",)),
    ],
)
def test_what_cannot_be_said_is_reported(text, alphabet, unpronounced):
    phonemes = phonemize([Span(text, "en")], alphabet)
    assert phonemes.words
    assert phonemes.unpronounced == unpronounced


def test_text_cannot_smuggle_in_espeaks_phoneme_input():
    assert written("[[hello]]", AMERICAN) == written("hello", AMERICAN)


def test_nothing_is_lost_from_an_endless_clause_or_word():
    assert written("close the door " * 200, KOKORO).count("klˈOz") == 200
    assert written("ko" * 300, KOKORO).count("k") == 300
    assert written("WWWWWWWW", KOKORO).count("ʌb") == 8


def test_kanji_are_reported_rather_than_described():
    assert phonemize([Span("ドアが開く", "ja")], espeak_alphabet("ja")).unpronounced == ("開",)


@every_alphabet
@settings(max_examples=60)
@given(st.lists(st.text(st.characters() | st.sampled_from("一不儿了A I'.,-\ud800"), max_size=25), max_size=3))
def test_any_text_gives_valid_symbols_and_ordered_words(alphabet, texts):
    phonemes = phonemize(
        [Span(text, lang) for text, lang in zip(texts, ("zh", "en", "de"), strict=False)], alphabet
    )
    assert set(phonemes.symbols) <= alphabet.symbols
    edges = [0, *(edge for word in phonemes.words for edge in (word.start, word.end)), len(phonemes.symbols)]
    assert edges == sorted(edges)


@every_alphabet
@settings(max_examples=30)
@given(st.text(max_size=12))
def test_any_ipa_gives_valid_symbols(alphabet, ipa):
    assert set(phonemize([Span("name", "en", ("ipa", ipa))], alphabet).symbols) <= alphabet.symbols

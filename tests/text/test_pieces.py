import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.text.phonemes import phonemize
from edge_tts.text.pieces import split_phonemes
from edge_tts.text.types import Phonemes, Span
from tests.support.alphabets import KOKORO, PINYIN, ZHUYIN, espeak_alphabet


def split(text, limit, first_limit=None):
    return [
        ("".join(p.symbols), p.boundary) for p in split_phonemes(Phonemes(tuple(text)), limit, first_limit)
    ]


def spoken(text, alphabet, limit, first_limit=None):
    pieces = split_phonemes(phonemize([Span(text, "zh")], alphabet), limit, first_limit, alphabet)
    return ["".join(word.text for word in piece.words) for piece in pieces]


def test_what_fits_stays_whole():
    assert split("one two three, four five six.", 40) == [("one two three, four five six.", "sentence")]


def test_a_semicolon_beats_a_comma_and_a_comma_beats_a_space():
    text = "aaaa bbbb; cccc dddd, eeee ffff gggg"
    assert split(text, 30) == [("aaaa bbbb;", "clause"), ("cccc dddd, eeee ffff gggg", "sentence")]
    assert [piece for piece, _ in split(text, 20)] == ["aaaa bbbb;", "cccc dddd,", "eeee ffff gggg"]


def test_without_punctuation_the_pieces_are_even():
    assert split("aaaa bbbb cccc dddd eeee ffff", 25) == [
        ("aaaa bbbb cccc", "word"),
        ("dddd eeee ffff", "sentence"),
    ]


def test_a_closing_quote_stays_with_its_clause():
    assert split("“aaaa bbbb,” cccc dddd eeee", 20)[0] == ("“aaaa bbbb,”", "clause")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("aaaa bbbb, cccc, dddd eeee ffff, gggg hhhh", "aaaa bbbb, cccc,"),
        ("aaaa bbbb cccc dddd eeee, ffff gggg, hhhh iiii", "aaaa bbbb cccc dddd eeee,"),
        ("aaaa bbbb cccc dddd eeee ffff", "aaaa bbbb cccc dddd eeee ffff"),
        ("oh, bbbb cccc dddd eeee ffff, no", "oh, bbbb cccc dddd eeee ffff, no"),
    ],
)
def test_the_first_limit_cuts_only_at_punctuation_and_leaves_no_scrap(text, first):
    assert split(text, 100, 18)[0][0] == first


@pytest.mark.parametrize("alphabet", [KOKORO, ZHUYIN, PINYIN, espeak_alphabet("cmn")], ids=repr)
def test_mandarin_is_cut_at_its_comma_in_every_alphabet(alphabet):
    assert spoken("这是洗衣机的声音，请把衣服拿出来。", alphabet, 200, 10) == [
        "这是洗衣机的声音",
        "请把衣服拿出来",
    ]


def test_pinyin_syllables_stay_whole():
    pieces = split_phonemes(phonemize([Span("中华人民共和国", "zh")], PINYIN), 10)
    assert [len(piece.symbols) for piece in pieces] == [9, 9, 3]


def test_the_last_piece_keeps_the_boundary_and_the_first_the_report():
    pieces = split_phonemes(Phonemes(tuple("aaaa bbbb"), boundary="paragraph", unpronounced=("☃",)), 5)
    assert [(p.boundary, p.unpronounced) for p in pieces] == [("word", ("☃",)), ("paragraph", ())]


@given(st.text("ab1 /,.;“”", max_size=80), st.integers(1, 30), st.none() | st.integers(1, 30))
def test_pieces_fit_and_lose_only_separators(text, limit, first_limit):
    pieces = [piece for piece, _ in split(text, limit, first_limit)]
    assert all(0 < len(piece) <= limit for piece in pieces)
    unspaced = str.maketrans("", "", " /")
    assert "".join(pieces).translate(unspaced) == text.translate(unspaced)


@given(st.integers(12, 60))
def test_words_keep_their_sounds(limit):
    whole = phonemize([Span("The washer is done, so please take the clothes out of the drum.", "en")], KOKORO)
    sounds = [p.symbols[word.start : word.end] for p in split_phonemes(whole, limit) for word in p.words]
    assert sounds == [whole.symbols[word.start : word.end] for word in whole.words]

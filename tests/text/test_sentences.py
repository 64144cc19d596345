import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tts.text.sentences import PARAGRAPH_PAUSE_S, SentenceSplitter, split_sentences

WRAPPED = "The technician will come tomorrow morning and will need to reach the\nGas meter behind the shed."


@pytest.mark.parametrize(
    "expected",
    [
        "One.| Two!| Three?| Four",
        "It is 21.5 degrees.| See www.example.com/a.html.| Mail a.b@example.org.",
        "Dr. Lee lives on Oak St. in St. Louis.| Mr. J. R. Smith does not.",
        "She lives on Oak St.| The door is red.",
        "Meet in Conf. Room 4.| It costs £90 inc. VAT.",
        "Come at 5 p.m. on Jan. 3, e.g. by bus No. 7.| Thanks.",
        "We close at 5 p.m.| Please call again.",
        "Go with plan B.| Check the door.",
        "It draws 60 W.| Battery is fine.",
        "No.| It is closed.",
        'He said "Stop. Now." and left.| Then it rained.',
        '"Is it locked?"| Nobody knew.',
        "Take the bins out (today! really.) at six.| Thanks.",
        'The TV is 55" wide.| It is on.',
        "Well... maybe.| Or not...| Fine.",
        "**Done.**| Next.",
        "你好。|今天好吗？|很好！|再见",
        "他说：“走吧。快点。”|大家都走了。",
        "温度是21.5度。|Wi-Fi is on.| 好的!|再见",
        "## Plan|\n1. Lock up|\n2. Leave|\n- a|\n- b",
        "lights on|\nwindow open",
        "The temperature is\n21 degrees.",
        WRAPPED,
        "The following devices have low batteries and need new ones soon|\nHall sensor",
        "It is 8 a.m.| 3 lights are on.",
    ],
)
def test_sentences_end_at_the_bars(expected):
    found = split_sentences(expected.replace("|", ""))
    assert [sentence.text for sentence in found] == [each.strip() for each in expected.split("|")]


@pytest.mark.parametrize(
    "text", ["Hello there. ", "Ready?\n", "你好。", "好吗？", "Lights on\n", "他说：“好。”我"]
)
def test_a_sentence_is_given_as_soon_as_its_end_is_certain(text):
    assert len(list(SentenceSplitter().feed(text))) == 1


@pytest.mark.parametrize(
    "text", ["It is 21.", "See example.", "Ask Dr. ", "At 5 p.m. ", "他说：“好。", "1. "]
)
def test_an_end_that_may_be_none_is_waited_for(text):
    assert list(SentenceSplitter().feed(text)) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_blank_line_is_a_longer_pause(line_end):
    text = line_end.join(["", "", "One.", "Two.", "", "三。", "", "Four."])
    pauses = [sentence.pause_before_s for sentence in split_sentences(text)]
    assert pauses == [None, None, PARAGRAPH_PAUSE_S, PARAGRAPH_PAUSE_S]


@pytest.mark.parametrize("unit", ["the light in the hall is on and ", "客厅的灯已经打开了", "x", "7"])
def test_an_endless_text_starts_with_a_short_piece_before_it_has_all_arrived(unit):
    first = next(SentenceSplitter().feed((unit * 250)[:250]))
    assert 5 < len(first.text) <= 75
    assert first.boundary == "word"


def test_a_long_sentence_is_cut_at_its_best_boundary():
    clause = "the hall light is on, the porch light is off"
    first, second = split_sentences(f"{clause}, {clause}, {clause}; " + ", ".join([clause] * 6))
    assert (first.text[-1], first.boundary) == (";", "clause")
    assert second.boundary == "sentence"


def test_a_cut_keeps_a_number_with_its_unit():
    assert all(
        sentence.text.count("25") == sentence.text.count("25 km")
        for sentence in split_sentences("go far 25 km " * 80)
    )


PIECES = [
    *'.!?。！？…,，; \n\r"“”()（）<>1aA好-*#',
    "Dr",
    "St",
    "p.m",
    "The",
    " is",
    "word " * 12,
    "很长的话" * 9,
]
MARKUP = [
    "<speak>",
    "</speak>",
    '<break time="1s"/>',
    '<sub alias="x>y">',
    "</sub>",
    '<prosody rate="slow">',
    "</prosody>",
    "<p>",
    "<!-- c -->",
    '<prosody rate="fast">2</prosody>',
    "1<break/>",
    " km/h",
    "分钟",
    "$",
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES + MARKUP), max_size=60).map("".join),
    st.lists(st.integers(1, 30), min_size=1, max_size=5),
)
def test_fragments_split_as_the_whole_does(text, sizes):
    for pattern in (sizes, [1]):
        splitter, found, position = SentenceSplitter(), [], 0
        for size in itertools.cycle(pattern):
            if position >= len(text):
                break
            found += splitter.feed(text[position : position + size])
            position += size
        assert found + splitter.finish() == split_sentences(text)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=80).map("".join))
def test_splitting_loses_no_word_and_bounds_every_sentence(text):
    found = split_sentences(text)
    assert re.sub(r"[\W_]", "", "".join(each.text for each in found)) == re.sub(r"[\W_]", "", text)
    assert all(0 < len(each.text) <= 400 for each in found)


@pytest.mark.parametrize(
    ("fragments", "ends"),
    [
        (["The door is", " open", "."], True),
        (["Is it 21?"], True),
        (["It is 45%."], True),
        (["It is", " 21", "."], False),
        (["Ask Dr."], False),
        (["Use e.g."], False),
        (["See www."], False),
        (["Write to me@example."], False),
        (list("See example."), False),
    ],
)
def test_an_eager_splitter_does_not_wait_after_a_plain_word(fragments, ends):
    splitter = SentenceSplitter(eager=True)
    assert [s.text for each in fragments for s in splitter.feed(each)] == ["".join(fragments)] * ends

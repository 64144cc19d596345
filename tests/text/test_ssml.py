import re

import pytest

from edge_tts.text import normalize
from edge_tts.text.sentences import split_sentences
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Span


def say_as(kind, text, layout=""):
    return f'<say-as interpret-as="{kind}" format="{layout}">{text}</say-as>'


@pytest.mark.parametrize(
    ("markup", "spoken"),
    [
        (f"Code {say_as('characters', 'ab1')}.", "Code A B one."),
        (f"Take {say_as('digits', '120')} steps", "Take one two zero steps"),
        (f"Room {say_as('cardinal', '2024')}", "Room two thousand twenty four"),
        (f"The {say_as('ordinal', '3')} door", "The third door"),
        (say_as("characters", "m³"), "M cubed"),
        (say_as("telephone", "(555) 010-0199"), "five five five, zero one zero, zero one nine nine"),
        (say_as("date", "03/04/2027", "dmy"), "April third, twenty twenty seven"),
        (say_as("date", "1500", "y"), "fifteen hundred"),
        (say_as("duration", "2:30"), "two minutes and thirty seconds"),
        (say_as("something new", "5 kg"), "five kilograms"),
        (f"共{say_as('digits', '110')}位，{say_as('ordinal', '2')}名", "共幺幺零位，第二名"),
        ('<sub alias="World Wide Web 2">WWW. Two</sub> &amp; more', "World Wide Web two and more"),
        (
            "<p><s>One</s><s>Two</s></p><!-- no --><emphasis level='strong'>Three</emphasis>",
            "One. Two. Three",
        ),
        ("If 2 < 3 then\ngo", "If two less than three then go"),
        ('Open <say-as interpret-as="digits">12', "Open one two"),
    ],
)
def test_markup_decides_the_reading(markup, spoken):
    assert normalize(f'<?xml version="1.0"?>\n<speak xml:lang="en-US">{markup}</speak>') == spoken


@pytest.mark.parametrize(
    "text", ["a < b and c > d", "Press <break> now", "x <speaker> y", "<sub>2</sub>", "1 <"]
)
def test_text_that_merely_contains_a_bracket_is_text(text):
    assert [sentence.text for sentence in split_sentences(text)] == [text]


@pytest.mark.parametrize(
    ("tags", "seconds"),
    [
        ('<break time="250ms"/>', 0.25),
        ("<break time='1.5s' />", 1.5),
        ('<break strength="none"/>', 0),
        ("<break/><break/>", 1),
        ('<break time="99999s"/>' * 3, 10),
        ('<break time="soon"/>', 0.5),
    ],
)
def test_a_break_is_the_pause_before_what_follows(tags, seconds):
    found = split_sentences(f"Wait {tags} go.")
    assert [(each.text, each.pause_before_s) for each in found] == [("Wait", None), ("go.", seconds)]


def test_a_break_at_the_end_is_kept():
    last = split_sentences('<speak>Bye.<break time="2s"/></speak>')[-1]
    assert (last.text, last.pause_before_s) == ("", 2)


def test_rates_nest_and_end_with_their_element():
    text = '<speak>A <prosody rate="50%">b <prosody rate="+50%">c</prosody></prosody>.'
    text += ' D <prosody rate="900%">e</speak>'
    assert [(each.text, each.rate, each.boundary) for each in split_sentences(text)] == [
        ("A", 1, "word"),
        ("b", 0.5, "word"),
        ("c.", 0.75, "sentence"),
        ("D", 1, "word"),
        ("e", 4, "sentence"),
    ]


def slow(text):
    return f'<prosody rate="slow">{text}</prosody>'


@pytest.mark.parametrize("tagged", [slow, lambda number: say_as("cardinal", number)])
@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("It is [1] kg now", "It is one kilogram now"),
        ("It is [5] m away", "It is five meters away"),
        ("Pay $[5.20] by [7] pm", "Pay five dollars and twenty cents by seven P M"),
        ("It is -[3]°C on the [2]nd", "It is minus three degrees Celsius on the second"),
        ("Type [12] in the app", "Type twelve in the app"),
        ("电量[20]%，还有[2]分钟。", "电量百分之二十，还有两分钟。"),
        ("室外[-5]°C", "室外零下五摄氏度"),
    ],
)
def test_a_tag_does_not_part_a_number_from_its_unit(tagged, written, spoken):
    assert normalize(re.sub(r"\[(.*?)\]", lambda number: tagged(number[1]), written)) == spoken


@pytest.mark.parametrize(
    ("markup", "pieces"),
    [
        (f"Pay ${slow(5)} for {slow(1)} kg now", ["Pay", "$5", "for", "1 kg", "now"]),
        (f"还有{slow(2)}分钟到达", ["还有", "2分钟", "到达"]),
        ("It is 1<break/> kg. Go", ["It is 1 kg.", "Go"]),
        ("Press 1<break/>A new card", ["Press 1", "A new card"]),
        ("请按1<break/>本月账单", ["请按1", "本月账单"]),
    ],
)
def test_a_break_or_a_rate_takes_effect_after_the_unit(markup, pieces):
    assert [sentence.text for sentence in split_sentences(markup)] == pieces


def test_phonemes_reach_their_span():
    (sentence,) = split_sentences(
        '<phoneme alphabet="pinyin" ph="chóng lián">重连</phoneme>到<phoneme ph="ˈnaɪki">Nike</phoneme>'
    )
    assert spoken_form(sentence, None).spans == (
        Span("重连", "zh", ("pinyin", "chong2 lian2")),
        Span("到", "zh"),
        Span("Nike", "en", ("ipa", "ˈnaɪki")),
    )


@pytest.mark.parametrize("attributes", ['alphabet="pinyin" ph="xyz9"', 'alphabet="x-sampa" ph="a"', ""])
def test_an_unusable_phoneme_is_logged_and_its_text_is_spoken(attributes, caplog):
    assert normalize(f"<speak><phoneme {attributes}>重连</phoneme></speak>") == "重连"
    assert "read as usual" in caplog.text
    assert "xyz" not in caplog.text


@pytest.mark.parametrize(
    "markup",
    ['<break time="{}"/>', '<prosody rate="{}">Hi</prosody>', '<phoneme alphabet="{}" ph="a">Hi</phoneme>'],
)
def test_a_bad_value_is_warned_of_but_stays_out_of_the_log(markup, caplog):
    normalize(f"<speak>Hello {markup.format('secret')}</speak>")
    assert "SSML" in caplog.text
    assert "secret" not in caplog.text

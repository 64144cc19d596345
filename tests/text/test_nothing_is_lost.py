"""Every stretch of a text is spoken, silent for a named reason, or reported."""

import random
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tts.text import normalize
from edge_tts.text.sentences import sentences_in, split_sentences
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Sentence

PIECES = [
    *"0123456789.,:/-~+ %$¥°#*_()[]'\"x^½第点年月元个号=<>✅❌😀∮Я",
    *["12", "45", "2027", "1,000", "3.5", "08:30", " km", " in", "W", "m", "am", "st", "May ", "T", " LED"],
    *[
        "code ",
        "room ",
        " on ",
        "v",
        "a.com",
        "@",
        "码",
        "剩余",
        "比分",
        " II",
        "K",
        "**",
        "~~",
        "[x] ",
        "<b>",
        "&amp;",
        " USD",
    ],
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)
SETTINGS = settings(max_examples=250, derandomize=True, deadline=None)


def characters(*texts):
    return Counter("".join("".join(texts).split()))


@SETTINGS
@given(TEXTS | st.text(st.characters(), max_size=20), st.sampled_from(["en", "zh"]))
def test_edits_and_stretches_account_for_every_character(text, lang):
    spoken = spoken_form(Sentence(text), lang)
    put_in = characters(text, *(edit.spoken for edit in spoken.edits))
    assert put_in == characters(*(each.written for each in (*spoken.edits, *spoken.stretches)))
    said = characters(spoken.text, *spoken.unpronounced)
    for stretch in spoken.stretches:
        if any(character.isalnum() for character in stretch.written):
            assert any(character.isalnum() for character in stretch.spoken), stretch
        assert all(said[character] for character in stretch.spoken if character.isalnum()), stretch
    assert not re.search("[0-9]", "".join(spoken.unpronounced))


@SETTINGS
@given(TEXTS, st.sampled_from(["en", "zh"]), st.integers(0))
def test_changing_a_digit_changes_what_is_heard(text, lang, choice):
    """This does not rely on the rules' own account: a digit that makes no difference was lost."""
    spoken = spoken_form(Sentence(text), lang)
    places = [found.start() for found in re.finditer("[0-9]", text)]
    is_excused = any(
        each.rule == "citation" or "silent" in each.rule for each in spoken.edits + spoken.stretches
    )
    if places and not is_excused:
        at = places[choice % len(places)]
        changed = text[:at] + ("7" if text[at] != "7" else "4") + text[at + 1 :]
        assert spoken_form(Sentence(changed), lang).text != spoken.text


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("<think>Off? Yes.\nCall it.</think>It is off.", "It is off."),
        ("Done.<THINKING>a < b</THINKING>Next.", "Done. Next."),
        ('好。<tool_call>{"a": 1}</tool_call>', "好。"),
        ("Hello. <think>It was cut off", "Hello."),
        ("Use the <think> tag. It helps.", "Use the think tag. It helps."),
        ('<answer>Ten.</answer><|im_end|><ref id="3"/>', "Ten."),
        ("Press <Enter> now", "Press Enter now"),
        ("It is safe[1][3], they say [2, 4].", "It is safe, they say."),
        ("Take x[1] or press [2] now", "Take x one or press two now"),
        ("Door: ✅ Gate: ❌", "Door: yes, Gate: no"),
        ("| 门 | ✔️ |", "门，是"),
        ("❌ Door locked", "no, Door locked"),
        ("8 passed ✅, 2 failed ❌", "eight passed, two failed"),
        ("✅ Saved\n❌ Backup failed", "Saved. Backup failed"),
        ("1.小明2份 2.小红3份", "一，小明两份，二，小红三份"),
        ("① Wash ② Chop", "one, Wash, two, Chop"),
        ("Steps: 1) open it 2) close it", "Steps: one, open it, two, close it"),
        ("见(图1)和(图2)所示", "见(图一)和(图二)所示"),
        ("天气partlycloudy，门锁：unlocked", "天气多云，门锁：未上锁"),
    ],
)
def test_chat_models_and_sensors(written, spoken):
    assert normalize(written) == spoken


def test_reasoning_is_silent_however_it_is_fragmented():
    text = "Hi. <think>One. <b>Two</b>.</think> It is 5 < 6.<thought>x</thought> Go to 3 W. Elm St. now <thin"
    chance = random.Random(0)
    whole = split_sentences(text)
    assert [each.text for each in whole] == ["Hi.", "It is 5 < 6.", "Go to 3 W. Elm St. now <thin"]
    assert [block.rule for each in whole for block in each.skipped] == ["reasoning", "reasoning"]
    for _ in range(50):
        cuts = sorted(chance.sample(range(len(text)), chance.randint(1, 60)))
        assert list(sentences_in(text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))) == whole


def test_a_voice_of_another_language_reports_a_mark_that_carries_the_answer():
    assert spoken_form(Sentence("Tür zu: ❌"), "de").unpronounced == ("✗",)
    assert spoken_form(Sentence("- [ ] Milch ~~kaufen~~"), "de").unpronounced == ("☐", "⌫")

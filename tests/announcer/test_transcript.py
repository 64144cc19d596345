import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.announcer.transcript import Transcript
from edge_tts.synthesis.types import Chunk
from edge_tts.text.sentences import split_sentences


def transcript_of(text):
    """Each sentence lasts a second."""
    transcript = Transcript(0, 1.0)
    for index, sentence in enumerate(split_sentences(text)):
        transcript.note(Chunk(np.ones(100, np.float32), 100, index, sentence), text)
    return transcript


def test_it_counts_in_the_text_as_it_was_sent():
    text = "<think>Hm.</think>Yes.\n\nYes. 门开了，请关门。"
    heard = [
        text[: transcript_of(text).within(*at, text, True)] for at in [(0, 0), (0, 1), (1, 0.5), (2, 0.5)]
    ]
    assert heard == ["", "<think>Hm.</think>Yes.", "<think>Hm.</think>Yes.", text[:-4]]


def test_words_in_a_models_reasoning_are_not_taken_for_those_that_were_heard():
    text = "<think>I will say: It is sunny. Take a hat.</think>It is sunny. Take a hat."
    assert text[transcript_of(text).before(1) :] == " Take a hat."


@given(
    st.lists(st.sampled_from(["Yes", "no", " ", ". ", "门", "。", "\n", "<break/>", "21.5", "&amp;"])).map(
        "".join
    )
)
def test_it_never_goes_back_or_past_the_end(text):
    transcript, count = transcript_of(text), len(split_sentences(text))
    heard = [transcript.within(index, at / 4, text, True) for index in range(count) for at in range(5)]
    assert heard == sorted(heard)
    assert all(0 <= each <= len(text) for each in heard)


def test_half_an_emoji_does_not_cost_a_stopped_request_its_outcome():
    text = "Hello \ud83d there."  # a token may end between the two JSON escapes
    assert transcript_of(text).within(0, 0.5, text, False) == len("Hello \ud83d")

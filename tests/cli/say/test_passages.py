import time

from hypothesis import given
from hypothesis import strategies as st

from edge_tts.cli.say import passages
from edge_tts.request import MAX_TEXT_CHARS


def passages_of(blocks, is_live=True):
    texts, text = [], ""
    for part, more in passages.parts_of(iter(blocks), is_live):
        text += part
        if not more:
            texts, text = [*texts, text], ""
    assert not text
    return texts


_BLOCKS = st.tuples(
    st.sampled_from(["Something happened. ", "门开了。", "x", " ", "\n", "a b"]), st.integers(1, 6000)
)


@given(st.lists(_BLOCKS.map(lambda each: each[0] * each[1]), max_size=4), st.booleans())
def test_no_word_is_lost_and_each_passage_fits_a_request(blocks, is_live):
    texts = passages_of(blocks, is_live)
    assert "".join("".join(texts).split()) == "".join("".join(blocks).split())
    assert all(text.strip() and len(text) <= MAX_TEXT_CHARS for text in texts)


def test_a_book_is_cut_between_sentences_and_never_inside_reasoning():
    reasoning = f"<think>{'Something happened. ' * 100}</think>"
    texts = passages_of([reasoning + "Ask Dr. Lee what happened. " * 100], is_live=False)
    assert reasoning in texts[0]
    assert len(texts) > 2
    assert all(text.endswith("happened. ") for text in texts)


def test_a_pipe_that_rests_after_a_line_frees_the_speaker(monkeypatch):
    monkeypatch.setattr(passages, "_LINE_IDLE_S", 0.01)

    def slowly():
        for block in ("One is ", "here.\n", "<think>\n", "Hm.\n</think>Two.\n"):
            yield block
            time.sleep(0.3)

    assert passages_of(slowly()) == ["One is here.\n", "<think>\nHm.\n</think>Two.\n"]

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from edge_tts.families.windows import window_spans
from tests.support.engines import make_profile


def sizes(frames, first, largest, factor):
    profile = make_profile(window_frames=largest, real_time_factor=factor)
    return [end - start for start, end in window_spans(frames, first, profile)]


@given(st.integers(1, 900), st.integers(1, 40), st.integers(1, 130), st.floats(0, 5))
def test_spans_cover_every_frame_once(frames, first, largest, factor):
    spans = list(window_spans(frames, first, make_profile(window_frames=largest, real_time_factor=factor)))
    assert (spans[0][0], spans[-1][1]) == (0, frames)
    assert all(before[1] == after[0] for before, after in pairwise(spans))
    assert all(0 < end - start <= largest for start, end in spans)


@given(st.integers(1, 900), st.integers(4, 40), st.floats(0.01, 0.66))
def test_each_window_is_ready_before_playback_needs_it(frames, first, factor):
    """On slower boards the windows double, and the player's hold-back covers them."""
    in_hand, *later = sizes(frames, first, 128, factor)
    for size in later:
        assert size * factor <= in_hand
        in_hand += size - size * factor


def test_they_grow_as_fast_as_the_board_allows():
    assert sizes(200, 8, 64, 0.05) == [8, 64, 64, 64]
    assert sizes(200, 8, 64, 0.35)[:4] == [8, 15, 28, 54]
    assert sizes(184, 8, 64, 2) == [8, 16, 32, 64, 64]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.families.kokoro.measured import best_cut
from edge_tts.families.kokoro.silence import speech_by_energy, speech_by_level, thinned


def curve(*runs):
    return np.concatenate([np.full(count, value, np.float32) for value, count in runs])


def test_a_soft_onset_and_a_final_consonant_after_a_closure_are_kept():
    energy = curve((-9.6, 20), (-3, 4), (8, 10), (-8, 6), (-2, 3), (-9.6, 20))
    assert speech_by_energy(energy) == range(18, 46)


def test_a_breathy_voice_is_trimmed_above_its_own_floor():
    assert speech_by_energy(curve((-3.9, 20), (8, 10), (-3.9, 20))) == range(18, 33)


def test_speech_may_reach_both_ends_or_be_absent():
    assert speech_by_energy(curve((8, 5))) == range(5)
    assert not speech_by_energy(curve((-9, 5)))
    assert not speech_by_level(np.zeros(1000, np.float32))


@given(st.integers(0, 60), st.integers(1, 60), st.integers(0, 60))
def test_thinning_keeps_all_speech_and_stands_for_every_frame(before, length, after):
    speech, total = range(before, before + length), before + length + after
    frames, shares = thinned(speech, total)
    assert shares.sum() == pytest.approx(1)
    assert shares[np.isin(frames, speech)] * total == pytest.approx(np.ones(length))
    assert len(frames) <= length + 22 + (before + after) / 3


@pytest.mark.parametrize(
    ("symbols", "head"),
    [("aa bb, cc dd ee ff", "aa bb,"), ("a, bbbbbb ccc ddd", "a, bbbbbb "), ("abcd", "ab"), ("ab", "a")],
)
def test_a_long_text_is_cut_at_its_best_pause(symbols, head):
    assert symbols[: best_cut(symbols)] == head

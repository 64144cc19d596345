"""Compares what a caller heard with what should have been played."""

import numpy as np


def find(wanted, heard):
    """Where `wanted` fits best in `heard`, their correlation there, and the gain in dB."""
    heard = np.pad(heard.astype(float), (0, len(wanted)))
    size = 1 << len(heard).bit_length()
    fit = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(wanted, size).conj(), size)
    start = int(fit[: len(heard) - len(wanted)].argmax())
    ours, theirs = np.linalg.norm(wanted), np.linalg.norm(heard[start : start + len(wanted)])
    return start, fit[start] / (ours * theirs), 20 * np.log10(theirs / ours)


def assert_heard(parts, heard, rate, correlation=0.98, gap_s=0.05):
    """Each part whole, at its level, in this order, and with nothing between them."""
    position, slack = 0, round(gap_s * rate)
    for number, part in enumerate(parts):
        early = min(position, round(0.005 * rate))
        start, fit, gain_db = find(part, heard[position - early : position + len(part) + slack])
        assert fit > correlation, f"part {number} of {len(parts)} has a correlation of {fit:.3f}"
        assert abs(gain_db) < 1, f"part {number} is off by {gain_db:.1f} dB"
        position += start - early + len(part)
    assert abs(len(heard) - position) <= slack

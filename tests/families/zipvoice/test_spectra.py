import numpy as np
import pytest

from edge_tts.families.zipvoice.spectra import features_of, samples_of
from tests.support.tiny_zipvoice import RATE, recording


@pytest.mark.parametrize("band", [20, 55, 90])
def test_a_tone_lies_in_its_band_of_the_htk_scale(band):
    hertz = 700 * (10 ** (np.log10(1 + 12_000 / 700) * (band + 1) / 101) - 1)
    tone = np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE).astype(np.float32)
    loud, quiet = features_of(tone)[40], features_of(tone / 10)[40]
    assert loud.argmax() == band
    assert loud[band] - quiet[band] == pytest.approx(0.1 * np.log(10), abs=1e-4)  # of magnitudes, not powers


@pytest.mark.parametrize(("length", "frames"), [(2560, 10), (2687, 10), (2688, 11)])
def test_frames_are_counted_and_floored_as_in_training(length, frames):
    features = features_of(np.zeros(length, np.float32))
    np.testing.assert_allclose(features, np.full((frames, 100), 0.1 * np.log(1e-7)), rtol=1e-6)


def test_the_inverse_transform_gives_back_the_samples():
    samples = recording()[: 40 * 256]
    padded, window = np.pad(samples, 512, "reflect"), np.sin(np.pi * np.arange(1024) / 1024) ** 2
    spectra = np.stack([np.fft.rfft(padded[at : at + 1024] * window) for at in range(0, 41 * 256, 256)])
    np.testing.assert_allclose(samples_of(spectra), samples, atol=1e-6)

import io
import wave

import numpy as np
import pytest
import soundfile

from edge_tts.audio.formats import FORMATS, Encoder, encode_whole, open_audio_file, output_rate
from edge_tts.errors import AudioError, InputError
from tests.support.decoding import decode

RATE = 22050


def tone(hertz, seconds=1.0):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)).astype(np.float32)


def assert_is_the_tone(heard, spare_s):
    assert -0.002 <= len(heard) / RATE - 1 <= spare_s
    middle = heard[RATE // 4 :][: RATE // 2]
    assert np.abs(np.fft.rfft(middle)).argmax() * 2 == 440
    assert np.sqrt(np.mean(middle**2)) == pytest.approx(0.3 / np.sqrt(2), rel=0.1)


@pytest.mark.parametrize("name", sorted(set(FORMATS) - {"pcm"}))
def test_a_file_written_in_odd_blocks_decodes_to_the_sound(tmp_path, name):
    path = tmp_path / f"tone.{name}"
    with open_audio_file(path, RATE) as file:
        for block in np.array_split(tone(440), 13):
            file.write(block)
    assert_is_the_tone(decode(path, RATE), spare_s=0.15 if name == "aac" else 0.021)  # ADTS states no length


@pytest.mark.parametrize("name", ["mp3", "opus", "aac", "flac", "wav"])
def test_a_stream_keeps_up_and_plays_without_its_corrections(tmp_path, name):
    encoder = Encoder(name, RATE)
    parts = [encoder.encode(block) for block in np.array_split(tone(440), 10)]
    assert all(parts[1:])
    (path := tmp_path / "stream").write_bytes(b"".join(parts) + encoder.finish())
    assert_is_the_tone(decode(path, RATE), spare_s=0.15)


@pytest.mark.parametrize("name", ["mp3", "opus", "flac", "wav"])
def test_a_whole_file_states_its_length(name):
    info = soundfile.info(io.BytesIO(encode_whole(tone(440), name, RATE)))
    assert info.duration == pytest.approx(1, abs=0.002)


def test_what_the_telephone_band_cannot_hold_does_not_fold_back():
    folded = np.frombuffer(encode_whole(tone(4300), "sln", RATE), "<i2")
    assert np.abs(folded[400:-400]).max() <= 2


def test_rates():
    assert [output_rate(name, RATE) for name in ("wav", "opus", "ulaw", "g722")] == [RATE, 24000, 8000, 16000]
    for name, rate in [("ulaw", 16000), ("opus", RATE), ("wav", 0), ("mp3", 96000)]:
        with pytest.raises(InputError, match=str(rate)):
            output_rate(name, RATE, rate)


def test_an_interrupted_file_is_whole_and_an_unstarted_one_is_spared(tmp_path):
    path = tmp_path / "x.wav"

    def interrupt(*blocks):
        with open_audio_file(path, RATE) as file:
            for block in blocks:
                file.write(block)
            raise KeyboardInterrupt

    for blocks in ([tone(440)], []):
        with pytest.raises(KeyboardInterrupt):
            interrupt(*blocks)
        with wave.open(str(path)) as file:
            assert file.getnframes() == RATE


def test_bad_names_and_places_are_explained(tmp_path):
    with pytest.raises(InputError, match=r"\.mp3"):
        open_audio_file(tmp_path / "x.doc", RATE)
    with pytest.raises(AudioError, match="folder"), open_audio_file(tmp_path / "no" / "x.wav", RATE) as file:
        file.write(tone(440))

import queue

import numpy as np

from edge_tts.audio.playback.buffer import Ending, PlaybackBuffer
from edge_tts.audio.playback.device import Device
from edge_tts.audio.playback.player import Player, record
from edge_tts.audio.resample import Resampler
from edge_tts.config.announcer import AudioConfig


def test_a_bug_fails_one_track_with_the_reason_that_bugs_have_everywhere(tmp_path, monkeypatch):
    player = Player(Device(AudioConfig(file=tmp_path / "heard.wav")))
    player.start(16000)

    def play():
        endings = queue.SimpleQueue()
        track = PlaybackBuffer(16000, endings.put)
        track.put(np.zeros(1600, np.float32), 16000, 0)
        track.complete()
        player.play(track)
        return endings.get(timeout=30)

    with monkeypatch.context() as patch:
        patch.setattr(Resampler, "process", lambda *_, **__: 1 / 0)
        assert play().reason == "internal"
    assert play() is Ending.PLAYED
    player.close()


def test_each_segment_is_resampled_from_its_own_rate():
    buffer = PlaybackBuffer(16000, lambda _: None)
    for rate in (16000, 44100, 8000):
        buffer.put(np.sin(np.arange(rate) * 2 * np.pi * 440 / rate).astype(np.float32), rate, 0)
    buffer.complete()
    samples, rate = record(buffer)
    assert 3 * rate <= len(samples) < 3.01 * rate
    assert [np.abs(np.fft.rfft(second)).argmax() for second in samples[: 3 * rate].reshape(3, -1)] == [
        440
    ] * 3

import queue

import numpy as np

from edge_tts.audio.limiter import Limiter
from edge_tts.audio.playback.buffer import Ending, PlaybackBuffer
from edge_tts.audio.playback.player import Player
from edge_tts.config.announcer import AudioConfig


def test_a_bug_fails_one_track_with_the_reason_that_bugs_have_everywhere(tmp_path, monkeypatch):
    player = Player(AudioConfig(file=tmp_path / "heard.wav"))
    player.start(16000)

    def play():
        endings = queue.SimpleQueue()
        track = PlaybackBuffer(16000, 0, lambda: None, endings.put)
        track.put(np.zeros(1600, np.float32), 0)
        track.complete()
        player.play(track)
        return endings.get(timeout=30)

    with monkeypatch.context() as patch:
        patch.setattr(Limiter, "process", lambda *_, **__: 1 / 0)
        assert play().reason == "internal"
    assert play() is Ending.PLAYED
    player.close()

import numpy as np

from edge_tts.audio.playback.buffer import Ending, PlaybackBuffer


def test_a_cut_track_holds_no_sound_while_it_waits_for_the_player():
    track = PlaybackBuffer(16000, lambda _: None)
    track.put(np.ones(16000, np.float32), 16000, 0)
    track.complete()
    track.cut()
    assert track.buffered_s == 0
    assert track.take(0) is Ending.CUT

"""Cards that are particular: fixed formats, sleeping speakers, or none at all."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
import soundfile

from tests.support.broker import wait_for
from tests.support.home import SHORT, Home
from tests.support.paced_alsa import DMIX, JACK, PacedCard


def test_a_card_that_takes_only_48_khz_stereo_and_sleeps(tmp_path, tiny_models):
    card = PacedCard(tmp_path / "card", rate=48000, channels=2)
    with Home(tmp_path, tiny_models, card=card) as home:
        (seconds,) = home.sentence_seconds(SHORT)
        home.speak()
        assert {(block.rate, block.channels) for block in card.blocks()} == {(48000, 2)}
        assert card.audible_s() == pytest.approx(seconds, abs=0.04)
        wait_for(lambda: card.blocks("close", since=card.blocks()[-1].written), "the card's release")

        assert home.service.reload({"audio.lead_in_ms": 700, "audio.keep_awake_s": 600})
        began = time.monotonic()
        home.speak()
        assert card.audible_times(began)[0] - card.blocks("open", began)[0].written >= 0.69
        assert card.audible_s(began) == pytest.approx(seconds, abs=0.04)

        rested = time.monotonic()
        wait_for(lambda: card.blocks(since=rested + 2.2), "feeding beyond the usual release")
        assert 0 < np.abs(card.samples(since=rested)).max() < 1e-4
        home.speak()
        assert len(card.blocks("open", began)) == 1


def test_without_a_card_it_says_so_fails_clearly_and_can_record_instead(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, {"audio.device": "hw:9", "audio.retry_s": 0.1}) as home:
        assert "No sound card answers as 'hw:9'" in home.service.log
        assert home.client.health()["problems"] == []
        outcome = home.speak()
        assert (outcome["state"], outcome["reason"]) == ("failed", "audio_error")
        assert "audio.file" in outcome["error"]
        assert "ALSA lib" not in home.service.log

        assert home.service.reload({"audio.file": tmp_path / "out/said.wav"})
        for count in (1, 2):
            assert home.speak()["state"] == "finished"
            samples, rate = soundfile.read(tmp_path / "out/said.wav")
            assert len(samples) / rate == pytest.approx(count * sum(home.sentence_seconds(SHORT)), abs=0.02)
            assert np.abs(samples).max() > 0.05


_PLAYED_AND_CUT = """
import queue, sys, time, numpy as np
from edge_tts.config.announcer import AudioConfig
from edge_tts.audio.playback.device import Device
from edge_tts.audio.playback.player import Player
from edge_tts.audio.playback.buffer import PlaybackBuffer
player, events = Player(Device(AudioConfig("paced", buffer_ms=int(sys.argv[1])))), queue.SimpleQueue()
player.start(22050)
speech, alarm = (PlaybackBuffer(22050, events.put, lambda: events.put(None)) for _ in range(2))
for track, samples in ((speech, np.full(99_000, 0.1)), (alarm, np.full(2205, -0.5))):
    track.put(samples.astype(np.float32), 22050, 0)
    track.complete()
player.play(speech)
events.get()
granted_s = player.device.buffer_s
time.sleep(0.15)
player.play(alarm)
speech.cut()
print(granted_s, time.monotonic())
[events.get() for _ in range(3)]
"""


@pytest.mark.parametrize(("kind", "buffer_ms"), [(JACK, 60), (DMIX, 60), (JACK, 300)], ids=str)
def test_long_periods_do_not_put_an_alarm_behind_more_speech(tmp_path, kind, buffer_ms):
    card = PacedCard(tmp_path, **kind)
    command = [sys.executable, "-c", _PLAYED_AND_CUT, str(buffer_ms)]
    output = subprocess.check_output(command, env=os.environ | card.environment, timeout=60)
    granted_s, cut_at = map(float, output.split())
    assert granted_s == pytest.approx(buffer_ms / 1000, abs=0.016)
    # Counted in samples, which a busy machine does not change.
    later = [block.samples[max(0, round((cut_at - block.heard) * block.rate)) :] for block in card.blocks()]
    rate, heard = card.blocks()[0].rate, np.concatenate(later)
    assert np.count_nonzero(heard > 0.01) / rate < 0.095
    assert np.count_nonzero(card.samples() < -0.4) / rate == pytest.approx(0.1, abs=0.005)

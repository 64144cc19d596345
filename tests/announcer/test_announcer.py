"""What the room hears, through one running service."""

import os
import time
from datetime import datetime, timedelta

import numpy as np
import pytest
import soundfile

from edge_tts.audio.samples import speech_level
from tests.support.broker import wait_for
from tests.support.home import SHORT, Home
from tests.support.tiny_piper import write_tiny_piper

OTHER_VOICE = "en_GB-other-low"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speaker")
    write_tiny_piper(folder / "models")
    write_tiny_piper(folder / "models", OTHER_VOICE, sample_rate=22050)
    (folder / "chimes").mkdir()
    soundfile.write(
        folder / "chimes/gong.wav", 0.2 * np.sin(np.arange(22050) * 0.2)[:, None].repeat(2, 1), 44100
    )
    settings = {
        "groups": ["upstairs"],
        "voice.default": "en_US-tiny-low",
        "speaker.chimes_dir": folder / "chimes",
    }
    with Home(folder, folder / "models", settings) as home:
        yield home


@pytest.fixture
def home(running):
    settings = dict(running.service.settings)
    yield running
    for topic, payload in [("/stop", "all"), ("/mute/set", "false"), ("/volume/set", "1")]:
        running.client.publish(topic, payload)
    running.settle()
    if running.service.settings != settings:
        assert running.service.reload(dict.fromkeys(running.service.settings) | settings)
        running.service.settings = settings
    running.speak("a", speed=4, volume=0)  # the last fade has left the card when this has


def level_of(home, text=SHORT, **fields):
    began = time.monotonic()
    assert home.speak(text, **fields)["state"] == "finished"
    return speech_level(home.card.samples(since=began), 16000)


def sound_of(home, text=SHORT, **fields):
    began = time.monotonic()
    assert home.speak(text, **fields)["state"] == "finished"
    return home.card.audible_s(since=began)


def test_finished_comes_after_the_last_sample_is_heard(home):
    assert home.service.reload({"audio.buffer_ms": 400})
    began = time.monotonic()
    outcome = home.speak("Only once.", id="once")
    assert home.client.states("once") == ["queued", "started", "finished"]
    assert outcome["cached"] is False
    assert 0 < outcome["first_audio_ms"] < 1000 * (outcome["at"] - began)
    assert outcome["at"] >= home.card.audible_times(since=began)[-1]
    assert b"true" in [each.payload for each in home.client.on("/speaking", since=began)]
    home.client.wait_until("/speaking", "false")
    assert home.speak("Only once.")["cached"] is True


def test_higher_priorities_go_first_and_equal_ones_in_order(home):
    home.occupy("order")
    priorities = {"l1": "low", "n1": "normal", "h1": "high", "n2": "normal", "h2": "high"}
    for name, priority in priorities.items():
        home.client.say(SHORT, id=name, priority=priority, speed=4)
    home.settle()
    assert home.client.states("h1") == ["queued"]
    home.client.publish("edgetts/all/stop", {"id": "order"})
    home.client.outcome("l1")
    started = [each["id"] for each in home.client.events() if each["state"] == "started"]
    assert started[-5:] == ["h1", "h2", "n1", "n2", "l1"]


def test_the_next_request_is_synthesised_while_this_one_plays(home):
    misses = home.client.health()["cache_misses"]
    home.client.say("A slow one that is still playing", id="slow", speed=0.25)
    home.client.say("Something never said before", id="ahead")
    wait_for(lambda: home.client.health()["cache_misses"] == misses + 2, "both to be synthesised")
    assert home.client.states("ahead") == ["queued"]


def test_groups_and_all_reach_it_and_other_sites_do_not(home):
    for place in ("kitchen", "upstairs", "all"):
        home.client.publish(f"edgetts/{place}/say", {"text": SHORT, "id": place, "speed": 4})
    assert home.client.outcome("upstairs")["state"] == home.client.outcome("all")["state"] == "finished"
    assert home.client.states("kitchen") == []


def test_an_id_is_refused_only_while_it_is_pending(home):
    home.occupy("doorbell")
    home.client.say(SHORT, id="doorbell")
    assert home.client.event("doorbell", "rejected")["reason"] == "duplicate"
    home.client.publish("/stop", "all")
    home.client.say(SHORT, id="doorbell")
    home.client.event("doorbell", "finished")
    assert home.client.states("doorbell")[2:] == ["rejected", "stopped", "queued", "started", "finished"]


def test_old_news_expires_in_the_queue_by_default_but_an_alarm_does_not(home):
    assert home.service.reload({"speaker.ttl": 1})
    home.occupy("siren", priority="alarm", chime=False)
    home.client.say(SHORT, id="second-alarm", priority="alarm")
    home.client.say(SHORT, id="news")
    assert home.client.outcome("news")["reason"] == "ttl"
    assert home.client.states("second-alarm") == ["queued"]


def test_an_alarm_interrupts_and_the_sentence_resumes_from_its_start(home):
    text, alarm = "Zero. This is the sentence to resume. End.", "Fire now"
    first, second, third = home.sentence_seconds(text)
    began = time.monotonic()
    home.client.say(text, id="story", volume=0.25)
    home.wait_for_sound(first + 0.2, since=began)
    assert home.speak(alarm, priority="alarm", chime=False)["state"] == "finished"
    home.client.outcome("story")
    assert home.client.states("story") == ["queued", "started", "finished"]
    blocks = home.card.blocks(since=began)
    loudest = max(np.abs(block.samples).max() for block in blocks)
    loud = [block for block in blocks if np.abs(block.samples).max() > loudest / 2]
    assert home.card.audible_s(began) - home.card.audible_s(loud[0].written) < first + second - 0.1
    assert home.card.audible_s(since=loud[-1].written) == pytest.approx(second + third, abs=0.06)


def test_an_alarm_chimes_only_if_it_is_not_cached(home):
    (speech,) = home.sentence_seconds("Gas")
    assert sound_of(home, "Gas", priority="alarm") > speech + 0.5
    # On a loaded machine even the cache may be slow enough to earn a chime.
    assert any(sound_of(home, "Gas", priority="alarm") < speech + 0.05 for _ in range(8))


def test_stop_fades_out(tmp_path, tiny_models):
    # Under load an underrun would lengthen the buffer, and a long buffer is emptied instead of faded.
    prelude = "from edge_tts.audio.playback import device; device._MAX_EXTRA_BUFFER_S = 0"
    with Home(tmp_path, tiny_models, prelude=prelude) as home:
        began = time.monotonic()
        home.occupy("fading", speed=0.25)
        home.wait_for_sound(0.1, since=began)
        home.client.publish("/stop", "all")
        assert home.client.outcome("fading")["state"] == "stopped"
        wait_for(lambda: home.card.blocks("drop", since=home.card.blocks()[-1].written), "the card to stop")
        samples = np.trim_zeros(home.card.samples(since=began), "b")
        assert np.abs(samples[-8:]).max() < 0.2 * np.abs(samples[-400:]).max()


def test_volume_of_the_speaker_and_of_a_request(home):
    full = level_of(home)
    home.client.publish("/volume/set", "0.5")
    home.client.wait_until("/volume", "0.5")
    assert level_of(home) == pytest.approx(full / 2, rel=0.1)
    assert level_of(home, volume=0.1) == pytest.approx(full / 10, rel=0.1)
    assert level_of(home, priority="alarm", chime=False) == pytest.approx(full, rel=0.1)


@pytest.mark.parametrize(
    ("topic", "payload"),
    [
        ("/volume/set", "50"),
        ("/volume/set", "nan"),
        ("/mute/set", "maybe"),
        ("/voice/set", "x"),
        ("/stop", "?"),
    ],
)
def test_a_bad_command_is_rejected_and_changes_nothing(home, topic, payload):
    began, seen = time.monotonic(), len(home.client.events())
    home.client.publish(topic, payload)
    home.settle()
    assert [each["state"] for each in home.client.events()[seen:]] == ["rejected", "rejected"]
    assert not any(home.client.on(state, since=began) for state in ("/volume", "/mute", "/voice"))


def test_mute_silences_all_but_alarms(home):
    home.occupy("cut-off")
    home.client.publish("/mute/set", "true")
    assert home.client.outcome("cut-off")["reason"] == "muted"
    home.client.wait_until("/mute", "true")
    outcome = home.speak()
    assert (outcome["state"], outcome["reason"]) == ("rejected", "muted")
    assert sound_of(home, priority="alarm", chime=False) > 0.1


def test_quiet_hours_cap_the_volume_of_all_but_alarms(home):
    full, now = level_of(home), datetime.now()
    hours = f"{now - timedelta(hours=1):%H:%M}-{now + timedelta(hours=1):%H:%M}"
    assert home.service.reload({"speaker.quiet_hours": hours, "speaker.quiet_volume": 0.2})
    assert level_of(home, volume=1) == pytest.approx(full / 5, rel=0.1)
    assert home.service.reload({"speaker.quiet_volume": 0})
    assert home.speak()["reason"] == "quiet_hours"
    assert level_of(home, priority="alarm", chime=False) == pytest.approx(full, rel=0.1)


def test_chimes_built_in_and_from_the_folder(home):
    (speech,) = home.sentence_seconds(SHORT)
    assert sound_of(home, chime="gong") == pytest.approx(speech + 0.5, abs=0.05)
    assert sound_of(home, chime=True) > speech + 0.3
    assert home.service.reload({"speaker.chime": "gong"})
    assert sound_of(home) == pytest.approx(speech + 0.5, abs=0.05)
    assert sound_of(home, chime=False) == pytest.approx(speech, abs=0.05)


def test_a_reload_drops_nothing_and_a_bad_one_changes_nothing(home):
    home.occupy("through")
    home.client.say(SHORT, id="waiting")
    for bad in (
        {"speaker.volum": 1},
        {"voice.default": "nobody"},
        {"audio.device": "no-such-card"},
        {"speaker.chime": "none-such"},
        {"site": "elsewhere"},
    ):
        before = {key: home.service.settings.get(key) for key in bad}
        assert not home.service.reload(bad), bad
        home.service.settings |= before
    assert home.service.reload({"groups": ["garden"], "mqtt.protocol": "3.1.1"})  # a new connection
    home.service.wait_for_log("Connected to", count=2)
    home.client.wait_until("/status", "online")
    home.settle()
    assert home.client.states("through") == ["queued", "started"]
    home.client.publish("edgetts/upstairs/say", {"text": SHORT, "id": "old-group"})
    home.client.publish("edgetts/garden/stop", {"id": "through"})
    assert home.client.outcome("waiting")["state"] == "finished"
    assert home.client.states("old-group") == []


def test_a_chosen_voice_ends_for_good_when_the_config_names_another(home):
    home.client.publish("/voice/set", OTHER_VOICE)
    home.client.wait_until("/voice", OTHER_VOICE)
    for default in (OTHER_VOICE, "en_US-tiny-low"):
        assert home.service.reload({"voice.default": default})
    home.client.wait_until("/voice", "en_US-tiny-low")


def test_voice_volume_and_mute_apply_at_once_and_outlast_reloads_and_restarts(home):
    own, other = level_of(home), level_of(home, voice=OTHER_VOICE)
    assert other == pytest.approx(own, rel=0.1)
    home.client.publish("/voice/set", OTHER_VOICE)
    assert home.speak(SHORT, id="switched")["cached"]  # so it had the other voice
    assert home.speak("Fresh words")["cached"] is False
    assert home.speak("Fresh words", voice=OTHER_VOICE)["cached"]
    home.client.publish("/volume/set", "0.7")
    home.client.publish("/mute/set", "ON")
    assert home.service.reload({})
    home.settle()
    os.kill(home.service.pid, 9)
    home.service.process.wait()
    restarted = time.monotonic()
    home.start()
    for topic, value in [("/voice", OTHER_VOICE), ("/volume", "0.7"), ("/mute", "true")]:
        assert [each.payload.decode() for each in home.client.on(topic, since=restarted)] == [value]
    home.client.publish("/voice/set", "en_US-tiny-low")
    home.client.wait_until("/voice", "en_US-tiny-low")

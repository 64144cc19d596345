"""The media player and the satellite, through Home Assistant's own client, heard on a paced card."""

import signal
import time

import numpy as np
import pytest
from aioesphomeapi import MediaPlayerCommand, MediaPlayerState

from edge_tts.frontends.esphome.requests import MAX_DOWNLOADS
from tests.support.broker import PATIENCE_S, wait_for
from tests.support.esphome import RATE, Remote, esphome_settings, port_of, tone, wav
from tests.support.home import ENDLESS, SHORT, SPOKEN, Home, distinct

# A wait for synthesis would be overdue at the next tick, and one for recorded sound must not be.
_IMPATIENT = """
from edge_tts.announcer import attempt
limit = attempt.synthesis_limit_s
attempt.synthesis_limit_s = lambda characters, *more: limit(characters, *more) if characters else 0
"""


@pytest.fixture(scope="module")
def one_home(tmp_path_factory, tiny_models):
    settings = esphome_settings() | {"speaker.quiet_volume": 0}
    with Home(tmp_path_factory.mktemp("home"), tiny_models, settings, prelude=_IMPATIENT) as home:
        yield home


@pytest.fixture
def home(one_home):
    yield one_home
    for topic, payload in [
        ("/stop", "all"),
        ("/mute/set", "0"),
        ("/quiet/set", "auto"),
        ("/volume/set", "1"),
    ]:
        one_home.client.publish(topic, payload)
    one_home.speak("a", speed=4, volume=0)


@pytest.fixture
def remote(home):
    with Remote(port_of(home.service.settings)) as remote:
        yield remote


def ids_since(home, began):
    events = home.client.events()
    return distinct(e["id"] for e in events if e["at"] > began and e["state"] in ("queued", "rejected"))


@pytest.fixture
def play(home, remote):
    def play(url, **fields):
        """The id of its request."""
        began = time.monotonic()
        remote.command(media_url=url, **fields)
        return wait_for(lambda: [n for n in ids_since(home, began) if n.startswith("esphome-")], "its id")[0]

    return play


def test_it_describes_a_player_and_a_satellite(remote):
    device = remote.do(remote.api.device_info)
    assert (device.friendly_name, device.voice_assistant_feature_flags) == ("Edge TTS hall", 16)
    assert device.mac_address.startswith("02:")
    assert [(each.format, each.purpose) for each in remote.player.supported_formats] == [
        ("wav", 0),
        ("wav", 1),
    ]
    assert remote.do(remote.api.get_voice_assistant_configuration, PATIENCE_S).available_wake_words == []


def test_a_sound_waits_its_turn_but_is_fetched_at_once(home, remote, play, sounds):
    home.occupy("first")
    remote.wait_until(state=MediaPlayerState.PLAYING)
    name = play(sounds.url(wav(tone(1))), announcement=True)
    wait_for(lambda: sounds.asked, "the fetch")
    assert home.client.states(name) == ["queued"]
    home.client.publish("/stop", {"id": "first"})
    stopped = home.client.outcome("first")
    home.client.outcome(name)
    assert home.client.states(name) == SPOKEN
    assert home.card.audible_s(stopped["at"]) == pytest.approx(1, abs=0.15)
    remote.wait_until(state=MediaPlayerState.IDLE)


def test_volume_and_mute_follow_both_ways(home, remote):
    remote.command(volume=0.6)
    home.client.wait_until("/volume", "0.6")
    remote.command(volume=7.0)
    remote.command(command=MediaPlayerCommand.MUTE)
    home.client.wait_until("/mute", "true")
    remote.wait_until(muted=True, volume=pytest.approx(0.6))
    remote.command(command=MediaPlayerCommand.UNMUTE)
    home.client.wait_until("/mute", "false")
    home.client.publish("/volume/set", "0.25")
    home.client.publish("/mute/set", "true")
    remote.wait_until(muted=True, volume=0.25)


@pytest.mark.parametrize(("topic", "reason"), [("/mute/set", "muted"), ("/quiet/set", "quiet_hours")])
def test_mute_and_quiet_end_and_refuse_sounds(home, remote, play, sounds, topic, reason):
    music = play(sounds.radio())
    home.client.event(music, "started")
    home.client.publish(topic, "on")
    assert home.client.outcome(music)["reason"] == reason
    wait_for(lambda: sounds.left, "the end of the download")
    refused = home.client.outcome(play(sounds.url(wav(tone(1))), announcement=True))
    assert (refused["state"], refused["reason"]) == ("rejected", reason)
    assert not remote.announce(SHORT).result().success


def test_stop_spares_alarms(home, remote, play, sounds):
    home.occupy("fire", priority="alarm")
    music = play(sounds.radio())
    remote.command(command=MediaPlayerCommand.STOP)
    assert home.client.outcome(music)["state"] == "stopped"
    assert home.client.states("fire") == ["queued", "started"]


def test_new_music_replaces_the_former_and_gives_way_to_everything(home, remote, play, sounds):
    former, music = play(sounds.radio()), play(sounds.radio())
    assert home.client.outcome(former)["state"] == "stopped"
    home.client.event(music, "started")
    assert home.speak(priority="low")["state"] == "finished"
    assert home.client.outcome(play(sounds.url(wav(tone(0.2))), announcement=True))["state"] == "finished"
    assert remote.announce(SHORT).result().success
    home.wait_for_sound(0.5, time.monotonic())
    assert home.client.states(music) == ["queued", "started"]


def test_after_an_alarm_a_sound_resumes_where_it_was_without_a_second_fetch(home, play, sounds):
    began = time.monotonic()
    name = play(sounds.url(wav(np.concatenate([tone(2) / 3, tone(2.5)]))), announcement=True)
    home.wait_for_sound(2.4, began)
    alarm = home.speak(priority="alarm", chime=False, volume=0.05)
    assert home.client.outcome(name)["state"] == "finished"
    assert home.client.states(name) == SPOKEN
    assert home.card.audible_s(alarm["at"]) == pytest.approx(2.5, abs=0.25)
    assert len(sounds.asked) == 1


def test_music_leaves_the_journal_alone(home, play, sounds):
    home.client.event(play(sounds.radio()), "started")
    time.sleep(1)
    journal = home.journal.read_bytes()
    time.sleep(3)
    assert home.journal.read_bytes() == journal


def test_a_slow_source_is_not_taken_for_stuck_synthesis(home, play, sounds):
    def slowly():
        time.sleep(2.5)
        yield wav(tone(0.3))

    assert home.client.outcome(play(sounds.url(slowly()), announcement=True))["state"] == "finished"


def test_a_failure_has_its_cause_in_the_event_and_the_log(home, play, sounds):
    outcome = home.client.outcome(play(sounds.url(b"ID3 and an MP3 after it")))
    assert (outcome["state"], outcome["reason"]) == ("failed", "media_error")
    home.service.wait_for_log(outcome["error"])
    assert "token" not in home.service.log


def test_only_so_many_sounds_may_wait(home, play, sounds):
    home.occupy("long")
    names = [play(sounds.url(wav(tone(0.1))), announcement=True) for _ in range(MAX_DOWNLOADS + 1)]
    assert home.client.outcome(names[-1])["reason"] == "queue_full"
    assert home.client.states(names[-2]) == ["queued"]


def test_the_board_speaks_an_announcement_itself_and_chimes_for_its_sound(home, remote, sounds):
    def heard_s(**urls):
        began = time.monotonic()
        assert remote.announce("Dinner is ready.", **urls).result().success
        return home.card.audible_s(began)

    plain = heard_s(url=f"{sounds.root}/api/tts_proxy/a.wav")
    assert plain == pytest.approx(sum(home.sentence_seconds("Dinner is ready.")), abs=0.25)
    assert sounds.asked == []
    assert plain + 0.1 < heard_s(chime_url=sounds.url(wav(tone(20)))) < plain + 3


@pytest.mark.parametrize("text", ["", "洗衣机洗好了。", "..."])
def test_its_url_is_played_if_the_board_cannot_say_it(home, remote, sounds, text):
    began = time.monotonic()
    assert remote.announce(text, sounds.url(wav(tone(0.5, 2 * RATE), 2 * RATE))).result().success
    assert home.card.audible_s(began) == pytest.approx(0.5, abs=0.1)


def test_an_announcement_is_answered_however_it_ends(home, remote, sounds):
    assert not remote.announce().result().success
    assert not remote.announce("洗衣机洗好了。").result().success
    assert not remote.announce(url=sounds.url(b"", 500)).result().success
    remote.wait_until(state=MediaPlayerState.IDLE)
    answer = remote.announce(ENDLESS)
    remote.wait_until(state=MediaPlayerState.PLAYING)
    remote.command(command=MediaPlayerCommand.STOP)
    assert not answer.result().success


def test_a_reload_that_turns_it_off_answers_and_ends_what_it_began(home, remote, play, sounds):
    music, listen = play(sounds.radio(2 * RATE)), home.service.settings["esphome.listen"]
    home.client.event(music, "started")
    began, answer = time.monotonic(), remote.announce(ENDLESS)
    speech = wait_for(lambda: ids_since(home, began), "its id")[0]
    assert home.service.reload({"esphome.listen": ""})
    assert not answer.result().success
    home.client.publish("/stop", {"id": speech})
    assert home.client.outcome(music)["reason"] == "media_error"
    assert home.service.reload({"esphome.listen": listen})


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_after_a_restart_each_sound_fails_once(home, play, sounds, how):
    playing = play(sounds.radio(), announcement=True)
    waiting = play(sounds.radio())
    home.client.event(playing, "started")
    home.stop(how)
    assert "Traceback" not in home.service.log
    home.start()
    for name, before in (playing, ["queued", "started"]), (waiting, ["queued"]):
        assert "restarted" in home.client.outcome(name)["error"]
        home.settle()
        assert distinct(home.client.states(name)) == [*before, "failed"]
        assert home.client.states(name).count("failed") == 1

"""Hermes, spoken and read by Rhasspy's own message classes."""

import io
import time

import pytest
import soundfile
from rhasspyhermes.audioserver import AudioPlayBytes, AudioPlayFinished
from rhasspyhermes.tts import GetVoices, TtsError, TtsSay, TtsSayFinished, Voices

from tests.support.broker import wait_for
from tests.support.home import ENDLESS, SHORT, Home


@pytest.fixture(scope="module")
def home(tmp_path_factory, tiny_models):
    with Home(tmp_path_factory.mktemp("hermes"), tiny_models, {"hermes.site_ids": ["den"]}) as home:
        yield home


def send(home, message, **topic_parts):
    home.client.publish(message.topic(**topic_parts), message.payload(), qos=0)


def heard(home, kind, **fields):
    messages = [kind.from_json(each.payload) for each in home.client.on(kind.topic())]
    return [each for each in messages if all(getattr(each, key) == value for key, value in fields.items())]


def finished(home, name):
    return wait_for(lambda: heard(home, TtsSayFinished, id=name), "sayFinished")


def test_say_is_played_here_and_other_sites_are_ignored(home):
    began = time.monotonic()
    send(home, TtsSay(SHORT, site_id="attic", id="theirs"))
    send(home, TtsSay(SHORT, site_id="den", id="ours", session_id="talk", lang="en_US", volume=0.5))
    assert finished(home, "ours") == [TtsSayFinished(site_id="den", id="ours", session_id="talk")]
    assert home.card.audible_s(began) == pytest.approx(sum(home.sentence_seconds(SHORT)), abs=0.04)
    assert not heard(home, TtsSayFinished, id="theirs")
    assert not heard(home, TtsError, context="ours")


def test_a_message_without_site_or_id_is_answered_without_an_id(home):
    home.client.publish(TtsSay.topic(), {"text": SHORT, "sessionId": "bare"})
    answer = wait_for(lambda: heard(home, TtsSayFinished, session_id="bare"), "sayFinished")
    assert answer == [TtsSayFinished(site_id="den", id=None, session_id="bare")]


def test_voices_are_listed_and_chosen_through_lang(home):
    send(home, GetVoices(id="list", site_id="den"))
    (answer,) = wait_for(lambda: heard(home, Voices, id="list", site_id="den"), "voices")
    assert [voice.voice_id for voice in answer.voices] == ["en_US-tiny-low"]
    send(home, TtsSay(SHORT, site_id="den", id="named", lang="en_US-tiny-low"))
    assert home.client.outcome("named")["state"] == "finished"


@pytest.mark.parametrize("bad", [{"lang": "fr"}, {"volume": 7.0}])
def test_an_error_is_followed_by_say_finished(home, bad):
    name = next(iter(bad))
    send(home, TtsSay(SHORT, site_id="den", id=name, session_id="talk", **bad))
    finished(home, name)
    (error,) = heard(home, TtsError, context=name, site_id="den", session_id="talk")
    assert name in error.error


def test_say_finished_comes_when_muted(home):
    home.client.publish("/mute/set", "true")
    home.client.wait_until("/mute", "true")
    send(home, TtsSay(SHORT, site_id="den", id="hushed"))
    finished(home, "hushed")
    assert not heard(home, TtsError, context="hushed")
    home.client.publish("/mute/set", "false")


def test_play_bytes(home):
    def wavs():
        return [each for each in home.client.messages.copy() if AudioPlayBytes.is_topic(each.topic)]

    announcements = len(home.client.on("/status"))
    assert home.service.reload({"hermes.output": "playBytes"})
    wait_for(lambda: len(home.client.on("/status")) > announcements, "the new subscriptions")
    began, text = time.monotonic(), ENDLESS[:1200]
    send(home, TtsSay(text, site_id="den", id="remote"))
    (wav,) = wait_for(wavs, "playBytes")
    assert (AudioPlayBytes.get_site_id(wav.topic), AudioPlayBytes.get_request_id(wav.topic)) == (
        "den",
        "remote",
    )
    samples, rate = soundfile.read(io.BytesIO(wav.payload))
    assert len(samples) / rate > 60  # longer than `finished` waits, so only playFinished can end it
    assert samples.max() > 0.05
    home.settle()
    assert not heard(home, TtsSayFinished, id="remote")
    send(home, AudioPlayFinished(id="remote"), site_id="den")
    finished(home, "remote")

    send(home, TtsSay(SHORT, site_id="den", id="no/#/topic"))  # nobody answers this one
    finished(home, "no/#/topic")
    assert wavs()[-1].topic.count("/") == 4
    send(home, TtsSay(ENDLESS * 2, site_id="den", id="huge"))
    finished(home, "huge")
    assert "in parts" in heard(home, TtsError, context="huge")[0].error
    assert not home.card.blocks(since=began)
    assert home.service.reload({"hermes.output": "local"})


def test_play_bytes_honours_mute_and_quiet_hours_but_not_the_boards_volume(tmp_path, tiny_models):
    settings = {"hermes.site_ids": ["den"], "hermes.output": "playBytes", "speaker.quiet_volume": 0.25}
    with Home(tmp_path, tiny_models, settings) as home:

        def peaks(name):
            send(home, TtsSay(SHORT, site_id="den", id=name))
            finished(home, name)
            wavs = home.client.on(AudioPlayBytes.topic(site_id="den", request_id=name))
            return [soundfile.read(io.BytesIO(wav.payload))[0].max() for wav in wavs]

        def switch(control, value):
            home.client.publish(f"/{control}/set", value)
            home.client.wait_until(f"/{control}", value)

        (full,) = peaks("full")
        switch("volume", "0.1")
        assert peaks("turned down") == [pytest.approx(full, rel=0.02)]
        switch("mute", "true")
        assert peaks("muted") == []
        switch("mute", "false")
        assert home.service.reload({"speaker.quiet_hours": "00:00-12:00, 12:00-24:00"})
        assert peaks("quiet") == [pytest.approx(full / 4, rel=0.02)]
        assert home.service.reload({"speaker.quiet_volume": 0})
        assert peaks("silent") == []
        assert not heard(home, TtsError)


def test_play_bytes_waits_for_a_slow_board_that_keeps_going(tmp_path, tiny_models):
    slow_board = """
import asyncio
from edge_tts.synthesis import limits
from edge_tts.synthesis.job import Job
limits._LOADING_S, limits._SLACK, chunks = 3, 0, Job.__aiter__
async def slowly(self):
    async for chunk in chunks(self):
        await asyncio.sleep(0.1 * chunk.is_pause)
        yield chunk
Job.__aiter__ = slowly
"""
    settings = {"hermes.site_ids": ["den"], "hermes.output": "playBytes"}
    with Home(tmp_path, tiny_models, settings, prelude=slow_board) as home:
        send(home, TtsSay("Hi there. " * 40, site_id="den", id="slow"))
        topic = AudioPlayBytes.topic(site_id="den", request_id="slow")
        wait_for(lambda: home.client.on(topic) or heard(home, TtsError), "an answer")
        assert not heard(home, TtsError)

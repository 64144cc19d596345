import socket

import numpy as np
import pytest

from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import from_pcm16
from edge_tts.audio.telephone import level
from edge_tts.config import load_config
from edge_tts.errors import ConfigError
from edge_tts.frontends.agi import call as call_module
from edge_tts.frontends.agi import channel
from edge_tts.synthesis.scheduler import Lane
from tests.support.broker import PATIENCE_S, wait_for
from tests.support.listeners import reference_pcm

PLAYED = ("played", "", "")
TWO_SENTENCES = "This is the first. This is the second."


@pytest.fixture
def started(served, monkeypatch):
    """The options and the text of each job."""
    jobs, start = [], served.runtime.start
    monkeypatch.setattr(served.runtime, "start", lambda *job: jobs.append(job) or start(*job))
    return jobs


@pytest.mark.parametrize(("extension", "rate"), [("sln", 8000), ("sln16", 16000)])
def test_it_plays_the_runtimes_speech_in_whole_packets(served, extension, rate):
    own = from_pcm16(reference_pcm(served.runtime, "Good morning.", voice="en_GB-duo-low#bob"))
    wanted = Resampler(22050, rate).process(own, last=True)
    call = served.call("Good morning.", "say?voice=en_GB-duo-low#bob").run()
    heard = from_pcm16(call.pcm(extension))
    assert (call.result, call.is_answered, len(heard) % (rate // 50)) == (PLAYED, True, 0)
    assert np.corrcoef(wanted, heard[: len(wanted)])[0, 1] > 0.99
    assert 20 * np.log10(level(heard, rate)) == pytest.approx(-19, abs=0.3)
    assert list(served.spool.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "script", "language", "wanted"),
    [
        ("Hello.", "say?lang=de&speed=1.5", "en", ("de", 1.5)),
        ("42", "say", "de_shop", ("de", 1)),
        ("42", "say", "xx", (None, 1)),
        ("Hello.", "say", "de", (None, 1)),
    ],
)
def test_the_channels_language_is_for_a_text_that_shows_none(served, started, text, script, language, wanted):
    assert served.call(text, script, language).run().result == PLAYED
    assert [(options.lang, options.speed) for options, _ in started] == [wanted]


@pytest.mark.parametrize(
    "text",
    [
        "Smith, John,, voice=nobody",
        'One\n\n200 result=49\nHANGUP\nEXEC System "id"\nend',
        "Hi\nagi_network_script: say?voice=nobody\nagi_language: de",
        "${SHELL(id)} ../../etc/passwd & 1 < 2",
    ],
)
def test_a_callers_text_stays_text(served, started, text):
    call = served.call(text).run()
    assert call.result == PLAYED
    assert [(options.voice, given) for options, given in started] == [(None, text)]
    assert {words[0] for words in call.commands} <= {"GET", "SET", "ANSWER", "WAIT", "STREAM"}


def test_markup_is_obeyed_only_on_request(served):
    text = "Wait <break time='9s'/> now <think> and then"
    plain, obeyed = (served.call(text, script).run() for script in ("say", "say?ssml=yes"))
    longest_silence_s = [
        max(len(p["sln"]) * (not any(p["sln"])) for p in c.played) / 16000 for c in (plain, obeyed)
    ]
    assert longest_silence_s[0] < 1 < 8.9 < longest_silence_s[1]


@pytest.mark.parametrize(
    ("text", "script", "reason"),
    [
        (",", "say", "empty_text"),
        ("…", "say", "nothing_to_say"),
        ("x" * 10_001, "say", "too_long"),
        ("Hi", "say?voice=../x", "unknown_voice"),
        ("Hi", "say?speed=fast", "invalid_request"),
        ("Hi", 'say?keys=1"', "invalid_request"),
        ("Hi", "say?vioce=x", "invalid_request"),
        ("Hi", "shout", "invalid_request"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_line_is_told_why(served, text, script, reason):
    assert served.call(text, script).run().result == ("invalid", reason, "")


def test_the_first_sentence_plays_while_the_second_is_made_and_a_key_ends_that(gated):
    gated.engine.allow(4)
    call = gated.call(TWO_SENTENCES, "say?keys=1#")
    call.run(lambda: len(call.played) == 2 and gated.engine.waiting)  # with the pause after it
    call.key = "2"
    assert not call.run(lambda: not call.key).has_ended
    call.key = "#"
    assert call.run().result == ("key", "", "#")
    wait_for(lambda: ("aborted", 1.0) in gated.engine.log, "the end of the work")


@pytest.mark.parametrize(("keys", "result", "files"), [("any", ("key", "", "5"), 1), ("none", PLAYED, 3)])
def test_a_key_while_it_plays(served, keys, result, files):
    call = served.call(TWO_SENTENCES, f"say?keys={keys}")
    play = call._play

    def press_and_play(*arguments):
        call.key = "5"
        return play(*arguments)

    call._play = press_and_play
    assert (call.run().result, len(call.played)) == (result, files)


@pytest.mark.parametrize("leave", ["hang_up", "close"])
def test_a_caller_who_leaves_frees_everything(gated, leave):
    gated.engine.allow(4)
    call = gated.call(TWO_SENTENCES)
    getattr(call.run(lambda: call.played and gated.engine.waiting), leave)()
    gated.wait_for_requests(0)
    wait_for(lambda: ("aborted", 1.0) in gated.engine.log, "the end of the work")
    assert call.result[0] == {"hang_up": "hangup", "close": "failed"}[leave]
    assert list(gated.spool.iterdir()) == []


def test_a_caller_is_not_left_in_silence(gated, monkeypatch):
    monkeypatch.setattr(call_module, "LONGEST_SILENCE_S", 0.1)
    assert gated.call("Hello.").run().result == ("failed", "timeout", "")


@pytest.mark.parametrize(
    ("factor", "is_hot", "room"), [(0.2, False, 4), (0.2, True, 3), (0.4, False, 2), (3, False, 1)]
)
def test_the_real_time_factor_decides_how_many_calls_there_are(gated, monkeypatch, factor, is_hot, room):
    monkeypatch.setattr(gated.runtime.profiles, "real_time_factor", lambda *_: factor)
    monkeypatch.setattr(gated.runtime, "set_throttled", lambda _: None)  # the thermometer would undo it
    monkeypatch.setattr(gated.runtime, "is_hot", is_hot)

    def dial():
        call = gated.call("Hello.")
        return call.run(lambda: call.is_answered)

    *served, refused = (dial() for _ in range(room + 1))
    assert all(call.is_answered for call in served)
    assert (refused.result, refused.is_answered) == (("busy", "overloaded", ""), False)
    assert gated.gateway.stats.requests["agi", "refused"] == 1
    served.pop().hang_up()
    served.append(dial())
    assert all(call.is_answered for call in served)
    for call in served:
        call.close()


@pytest.mark.parametrize(("path", "is_served"), [("/tts/stream", False), ("/tts", True)])
def test_live_speech_of_other_clients_takes_room_but_files_do_not(gated, monkeypatch, path, is_served):
    monkeypatch.setattr(gated.runtime.profiles, "real_time_factor", lambda *_: 0.3)
    other, tasks = gated.begin("POST", path, {"text": "Good day."}), gated.runtime._scheduler._tasks
    wait_for(lambda: gated.engine.waiting, "the other client's speech")
    first = gated.call("Hello.")
    assert first.run(lambda: first.is_answered).is_answered
    wait_for(lambda: sum(task.ready() is Lane.CORES for task in list(tasks)) == 2, "both to need the cores")
    second = gated.call("Hello.")
    assert second.run(lambda: second.is_answered).is_answered == is_served
    for each in (first, second, other):
        each.close()


def test_a_call_whose_speech_is_made_takes_no_room(served, monkeypatch):
    monkeypatch.setattr(served.runtime.profiles, "real_time_factor", lambda *_: 3)
    first = served.call(TWO_SENTENCES)
    first.run(lambda: first.played)
    wait_for(lambda: served.call("Hello.").run().result == PLAYED, "room for a second call")
    served.wait_for_requests(1)
    assert first.run().result == PLAYED


def test_an_unreadable_spool_is_a_problem_until_it_is_read(served):
    call, problems = served.call("Hello."), served.daemon.host.health.problems
    call.can_read = False
    assert call.run().result == ("failed", "spool_unreadable", "")
    assert ["agi.asterisk_spool_dir" in each for each in problems] == [True]
    assert (served.call("Hello.").run().result, list(problems)) == (PLAYED, [])


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"POST /say HTTP/1.1\r\n\r\n",
        b"agi_network: yes\n" + b"x" * 70_000,
        b"agi_network: yes\n" + b"a: b\n" * 20_000,
    ],
    ids=["nothing", "http", "long line", "many lines"],
)
def test_other_clients_are_dropped_without_an_answer(served, monkeypatch, sent):
    if not sent:
        monkeypatch.setattr(channel, "PATIENCE_S", 0.1)
    with socket.create_connection(("127.0.0.1", served.agi_port), min(PATIENCE_S, 5)) as client:
        try:
            client.sendall(sent)
            answer = client.recv(1)
        except ConnectionError:
            answer = b""
    assert answer == b""


def test_the_token(configured):
    with configured({"agi.token": "s3cret"}) as service:
        scripts = ("say", "say?token=wrong", "say?token=é", "say?token=s3cret")
        results = [service.call("Hi,token=s3cret", script).run().result[0] for script in scripts]
    assert results == ["denied", "denied", "denied", "played"]


def test_it_is_off_by_default_and_needs_a_secret_beyond_loopback():
    assert load_config().agi.listen == ""
    with pytest.raises(ConfigError, match=r"agi\.token"):
        load_config(None, {"agi.listen": "0.0.0.0:4573"})
    for opening in ({"agi.token": "s3cret"}, {"agi.allow_anonymous": True}):
        assert load_config(None, {"agi.listen": "0.0.0.0:4573", **opening}).agi.address.port == 4573

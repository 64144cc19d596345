import asyncio
import gc
import random
import threading

import pytest

from edge_tts.errors import AbortedError, Error
from edge_tts.families.piper.family import Piper
from edge_tts.synthesis.reading import Reader
from edge_tts.synthesis.types import SynthesisOptions, Urgency
from tests.support.runtimes import GatedEngine, joined, runtime_for, speak, wait_until

RATE = 16000


@pytest.fixture
def engine(monkeypatch):
    gated = GatedEngine()
    monkeypatch.setattr(Piper, "load", lambda _, model, profile: gated)
    return gated


@pytest.fixture
def runtime(tiny_models, engine):
    with runtime_for(tiny_models) as runtime:
        yield runtime


def start(runtime, speed, urgency, text="Hello there."):
    return runtime.start(SynthesisOptions(speed=speed, urgency=urgency, cache=False), text)


def test_live_speech_overtakes_a_file_at_the_next_window(runtime, engine):
    file = start(runtime, 1, Urgency.FILE)
    wait_until(lambda: engine.waiting == 1)
    live = start(runtime, 2, Urgency.LIVE)
    wait_until(lambda: runtime._scheduler.rivals(file) == 1)
    engine.allow(8)
    assert len(joined(live)) == len(joined(file)) == 4 * RATE
    assert engine.log == [1, 2, 2, 2, 2, 1, 1, 1]


def test_equal_jobs_take_turns_by_whose_audio_runs_out_first(runtime, engine):
    first = start(runtime, 1, Urgency.LIVE)
    wait_until(lambda: engine.waiting == 1)
    second = start(runtime, 2, Urgency.LIVE)
    wait_until(lambda: runtime._scheduler.rivals(first) == 1)
    engine.allow(8)
    list(first), list(second)
    assert engine.log == [1, 2] * 4


def test_idle_work_is_aborted_mid_piece_and_redone_whole(runtime, engine):
    idle = start(runtime, 1, Urgency.IDLE)
    engine.allow(2)
    wait_until(lambda: engine.log == [1, 1] and engine.waiting == 1)
    live = start(runtime, 2, Urgency.LIVE)
    wait_until(lambda: engine.waiting == 2)
    engine.allow(8)
    assert len(joined(live)) == len(joined(idle)) == 4 * RATE
    assert engine.log == [1, 1, ("aborted", 1), 2, 2, 2, 2, 1, 1, 1, 1]


def test_an_alarm_aborts_inference_that_has_delivered_nothing(runtime, engine):
    live = start(runtime, 1, Urgency.LIVE)
    wait_until(lambda: engine.waiting == 1)
    alarm = start(runtime, 2, Urgency.ALARM)
    wait_until(lambda: engine.waiting == 2)
    engine.allow(8)
    assert len(joined(alarm)) == len(joined(live)) == 4 * RATE
    assert engine.log == [("aborted", 1), 2, 2, 2, 2, 1, 1, 1, 1]


def test_a_cached_phrase_does_not_wait_for_inference(runtime, engine):
    engine.allow(4)
    speak(runtime, "Door open.")
    start(runtime, 2, Urgency.ALARM)
    wait_until(lambda: engine.waiting == 2)
    assert [chunk.cached for chunk in speak(runtime, "Door open.")] == [True]
    assert runtime.stats().step_age_s > 0


def test_live_text_does_not_wait_for_idle_text(runtime, engine, monkeypatch):
    entered, leave, read = threading.Event(), threading.Event(), Reader.read

    def slow_when_idle(reader, sentence):
        if "Idle" in sentence.text:
            entered.set()
            leave.wait()
        return read(reader, sentence)

    monkeypatch.setattr(Reader, "read", slow_when_idle)
    engine.allow(8)
    start(runtime, 1, Urgency.IDLE, "Idle text.")
    entered.wait()
    assert len(joined(start(runtime, 2, Urgency.LIVE))) == 4 * RATE
    leave.set()


def test_cancel_aborts_the_running_window(runtime, engine):
    job = start(runtime, 1, Urgency.LIVE)
    wait_until(lambda: engine.waiting == 1)
    job.cancel()
    assert list(job) == []
    wait_until(lambda: engine.log == [("aborted", 1)] and job.finished)


def test_a_cancelled_job_does_not_keep_the_frames_of_its_inference(runtime, engine):
    job = start(runtime, 1, Urgency.LIVE)
    wait_until(lambda: engine.waiting == 1)
    job.cancel()
    wait_until(lambda: job.finished)
    assert not any(isinstance(each, AbortedError) for each in gc.get_referents(job, vars(job)))


def test_a_job_that_nobody_reads_pauses_and_blocks_nobody(runtime, engine):
    engine.allow(1000)
    stalled = start(runtime, 1, Urgency.ALARM, "Hello there. " * 20)
    wait_until(lambda: stalled.ready() is None)
    assert len(joined(start(runtime, 2, Urgency.FILE))) == 4 * RATE
    assert engine.log.count(1) <= 10
    assert sum(len(chunk.samples) for chunk in stalled if not chunk.is_pause) == 80 * RATE


def test_speech_starts_while_text_is_still_arriving(runtime, engine):
    engine.allow(8)

    async def listen():
        job = runtime.start(SynthesisOptions(cache=False))
        job.feed("Hello th")
        job.feed("ere. How are ")
        heard = []
        async for chunk in job:
            if not heard:
                job.feed("you?")
                job.end()
            heard.append(chunk.sentence.text.strip())
        return list(dict.fromkeys(heard))

    assert asyncio.run(listen()) == ["Hello there.", "How are you?"]


def test_a_bug_in_one_job_leaves_the_scheduler_running(runtime, engine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(engine, "begin", lambda *_: 1 / 0)
        with pytest.raises(Error, match="ZeroDivisionError"):
            speak(runtime, "Hello.")
    engine.allow(4)
    assert len(joined(speak(runtime, "Hello."))) == 4 * RATE


def test_random_urgencies_and_cancels_lose_nothing_of_the_other_jobs(runtime, engine):
    chance = random.Random(7)
    jobs, cancelled = [], set()
    for number in range(80):
        jobs.append(start(runtime, 1, chance.choice(list(Urgency))))
        engine.allow(chance.randint(1, 4))
        if chance.random() < 0.3:
            cancelled.add(victim := chance.randint(0, number))
            jobs[victim].cancel()
        elif chance.random() < 0.3:
            chance.choice(jobs).set_urgency(chance.choice([Urgency.ALARM, Urgency.LIVE]))
    engine.allow(10_000)
    heard = [sum(len(chunk.samples) for chunk in job) for job in jobs]
    assert heard == [0 if number in cancelled else 4 * RATE for number in range(80)]
    wait_until(lambda: all(job.finished for job in jobs))

import itertools

import numpy as np
import pytest

from edge_tts.cli.say.sinks import without_clicks
from edge_tts.config import load_config
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions, Urgency
from tests.support.runtimes import joined, speak

VOICE = "en_US-tiny-low"


@pytest.fixture
def runtime(tiny_models):
    with Runtime(load_config(None, {"models.dir": tiny_models, "profile.threads": 1}), workers=3) as runtime:
        yield runtime


def long_text(runtime, blocks, **speech):
    job = runtime.start(SynthesisOptions(VOICE, urgency=Urgency.FILE, workers=3, keep_going=True, **speech))
    job.feed_from(blocks)
    return job


def test_workers_give_what_one_job_would(runtime):
    text = " ".join(f"Number {n}{', and on' * (n % 5)}." + "\n\n" * (n % 7 == 0) for n in range(25))
    alone = speak(runtime, text, voice=VOICE, cache=False, urgency=Urgency.FILE)
    assert np.array_equal(joined(long_text(runtime, [text], cache=False)), joined(alone))


def test_say_leaves_no_step_at_a_join(runtime):
    chunks = list(without_clicks(iter(long_text(runtime, ["Number one, and on. Two.\n\nThree. Four."]))))
    joins = [(a, b) for a, b in itertools.pairwise(chunks) if a.is_pause or b.is_pause]
    assert max(abs(a.samples[-1]) for a, _ in joins) > 0.01  # the tiny voice does stop in mid-wave
    assert max(abs(a.samples[-1] - b.samples[0]) for a, b in joins) < 1e-6


@pytest.mark.parametrize(("cache", "jobs"), [(True, 2), (False, 20)])
def test_repeated_sentences_are_read_and_rendered_once(runtime, monkeypatch, cache, jobs):
    started, start = [], runtime.start
    monkeypatch.setattr(runtime, "start", lambda *arguments: started.append(1) or start(*arguments))
    chunks = list(long_text(runtime, ["Go on. Stop here. " * 10], cache=cache, timed_words=True))
    assert len(started) == 1 + jobs
    assert [word.text for chunk in chunks for word in chunk.words] == ["Go", "on", "Stop", "here"] * 10


def test_an_endless_text_is_read_only_a_little_ahead(runtime):
    counter = itertools.count()
    chunks = long_text(runtime, (f"Line {number} is here. " for number in counter))
    assert any(chunk.sentence_index == 20 for chunk in chunks)
    assert next(counter) < 20 + 12
    chunks.cancel()


def test_a_failure_is_reported_and_the_rest_is_spoken(runtime):
    text = long_text(runtime, ["你好。One is fine. 再见。Two is fine."])
    assert {chunk.sentence_index for chunk in text} == {1, 3}
    assert [each.number for each in text.unspoken] == [0, 2]

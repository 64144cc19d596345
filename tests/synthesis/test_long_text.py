import io
import itertools

import numpy as np
import pytest
from edge_tts.synthesis.long_text import LongText
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.config import load_config
from edge_tts.errors import InputError
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions, Urgency
from edge_tts.text_stream import text_blocks
from tests.support.runtimes import joined, speak

VOICE = "en_US-tiny-low"


@pytest.fixture
def runtime(tiny_models):
    with Runtime(load_config(None, {"models.dir": tiny_models, "profile.threads": 1}), workers=3) as runtime:
        yield runtime


def long_text(runtime, blocks, **speech):
    return LongText(runtime, SynthesisOptions(VOICE, urgency=Urgency.FILE, **speech), blocks, workers=3)


def test_workers_give_what_one_job_would_with_no_step_at_a_join(runtime):
    text = " ".join(f"Number {n}{', and on' * (n % 5)}." + "\n\n" * (n % 7 == 0) for n in range(25))
    chunks = list(long_text(runtime, [text], cache=False).chunks())
    quieted = np.concatenate([chunk.samples * (not chunk.is_pause) for chunk in chunks])
    assert np.array_equal(
        quieted, joined(speak(runtime, text, voice=VOICE, cache=False, urgency=Urgency.FILE))
    )
    joins = [(a, b) for a, b in itertools.pairwise(chunks) if a.is_pause or b.is_pause]
    assert max(abs(a.samples[-1]) for a, _ in joins) > 0.1  # the tiny voice does stop in mid-wave
    assert max(abs(a.samples[-1] - b.samples[0]) for a, b in joins) < 1e-6


@pytest.mark.parametrize(("cache", "jobs"), [(True, 2), (False, 20)])
def test_repeated_sentences_are_read_and_rendered_once(runtime, monkeypatch, cache, jobs):
    started, start = [], runtime.start
    monkeypatch.setattr(runtime, "start", lambda *arguments: started.append(1) or start(*arguments))
    chunks = list(long_text(runtime, ["Go on. Stop here. " * 10], cache=cache, timed_words=True).chunks())
    assert len(started) == jobs
    assert [word.text for chunk in chunks for word in chunk.words] == ["Go", "on", "Stop", "here"] * 10


def test_an_endless_text_is_read_only_a_little_ahead(runtime):
    counter = itertools.count()
    chunks = long_text(runtime, (f"Line {number} is here. " for number in counter)).chunks()
    assert any(chunk.sentence_index == 20 for chunk in chunks)
    assert next(counter) < 20 + 12
    chunks.close()


def test_a_failure_is_reported_and_the_rest_is_spoken(runtime, caplog):
    text = long_text(runtime, ["你好。One is fine. 再见。Two is fine."])
    assert {chunk.sentence_index for chunk in text.chunks()} == {1, 3}
    assert text.failures == 2
    assert [message[:10] for message in caplog.messages if "not spoken" in message] == [
        "Sentence 1",
        "Sentence 3",
    ]


@given(st.integers(1, 40), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"]))
def test_a_stream_decodes_however_it_is_cut(size, encoding):
    text = "An English opening. " * 3 + "然后是一段比较长的中文。The end."
    source = io.BytesIO(text.encode(encoding))
    size += size == 1 and encoding == "utf-16-le"  # one ASCII byte cannot show that it is half a character
    assert "".join(text_blocks(lambda _: source.read(size), "it")) == text


def test_a_binary_stream_is_refused():
    with pytest.raises(InputError, match="not a text file"):
        list(text_blocks(io.BytesIO(b"RIFF\0\0\0\0\0\0").read, "it"))

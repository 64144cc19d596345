import asyncio
import itertools
import os
import subprocess
import sys
import threading
import wave

import numpy as np
import pytest

import edge_tts
from edge_tts import Synthesizer
from edge_tts.audio.leveller import STANDARD_LUFS
from tests.support.loudness import lufs
from tests.support.runtimes import wait_until


@pytest.fixture(autouse=True)
def _models(tiny_models, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))


def test_streams_and_saves(tmp_path):
    with Synthesizer("en_US-tiny-low", cache=False) as tts:
        chunks = list(tts.stream("Hello. How are you?"))
        audio = tts.synthesize("Hello. How are you?")
        faster = tts.synthesize("Hello. How are you?", speed=2)
    assert all(
        c.samples.dtype == np.float32 and c.samples.ndim == 1 and c.sample_rate == 16000 for c in chunks
    )
    np.testing.assert_array_equal(np.concatenate([chunk.samples for chunk in chunks]), audio.samples)
    assert len(faster.samples) == pytest.approx(len(audio.samples) / 2, rel=0.05)
    assert lufs(audio.samples, 16000) == pytest.approx(STANDARD_LUFS, abs=1.5)
    audio.save(tmp_path / "hello.wav")
    with wave.open(str(tmp_path / "hello.wav")) as saved:
        assert (saved.getframerate(), saved.getnframes()) == (16000, len(audio.samples))


@pytest.mark.parametrize(
    "arguments",
    [
        {"voice": "nobody"},
        {"voice": 3},
        {"exact": True, "precision": "int8"},
        {"precision": "fp16"},
        {"threads": 0},
    ],
)
def test_bad_arguments_raise_the_packages_error(arguments):
    with pytest.raises(edge_tts.Error):
        Synthesizer(**arguments)


@pytest.mark.parametrize(
    "arguments",
    [{"text": ""}, {"text": None}, {"text": "..."}, {"text": "Hi", "speed": 0}, {"text": "Hi", "lang": "?"}],
)
def test_bad_input_raises_the_packages_error(arguments):
    with Synthesizer() as tts, pytest.raises(edge_tts.Error):
        tts.synthesize(**arguments)


def test_closing_ends_its_threads_and_later_use_is_an_error():
    before = set(threading.enumerate())
    with Synthesizer() as tts:
        unfinished = tts.stream("Hello there. " * 200)
        next(unfinished)
    wait_until(lambda: set(threading.enumerate()) <= before)
    for use in (lambda: list(unfinished), lambda: tts.synthesize("Hello.")):
        with pytest.raises(edge_tts.Error, match="closed"):
            use()


def test_use_after_a_fork_is_an_error_not_a_hang(monkeypatch):
    with Synthesizer() as tts, monkeypatch.context() as patch:
        patch.setattr(os, "getpid", lambda: 1)
        with pytest.raises(edge_tts.Error, match="fork"):
            tts.synthesize("Hello.")


def test_english_loads_neither_chinese_nor_onnx_and_exits_cleanly_unclosed():
    program = (
        "import os, sys; from edge_tts import Synthesizer\n"
        "stream = Synthesizer().stream('It is 21 degrees. ' * 99); next(stream)\n"
        "heavy = {'jieba', 'pypinyin', 'onnx', 'aiohttp'} & set(sys.modules)\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], heavy)"
    )
    child = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (child.stdout, child.stderr) == ("1 set()\n", "")


@pytest.fixture
def tiny(tiny_models, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    with Synthesizer(cache=False) as synthesizer:
        yield synthesizer


def test_text_in_parts_is_heard_before_its_end_and_sounds_like_the_whole(tiny):
    heard = threading.Event()

    def tokens():
        yield from ["The", " door", " is", " open", "."]
        assert heard.wait(30)
        yield from [" It", " is", " 21", ".", "5", "."]

    chunks = [heard.set() or chunk.samples for chunk in tiny.stream(tokens())]
    assert np.array_equal(np.concatenate(chunks), tiny.synthesize("The door is open. It is 21.5.").samples)


def test_the_async_form_takes_either_kind_of_text(tiny):
    async def tokens():
        for token in ["Good", " night", "."]:
            await asyncio.sleep(0)
            yield token

    async def samples(text):
        return np.concatenate([chunk.samples async for chunk in tiny.astream(text)])

    whole = tiny.synthesize("Good night.").samples
    for text in (tokens(), iter(["Good ", "night."]), "Good night."):
        assert np.array_equal(asyncio.run(samples(text)), whole)


@pytest.mark.parametrize("whose", ["stream", "synthesizer"])
def test_another_thread_stops_a_stream_that_waits_for_text(tiny, whose):
    never = threading.Event()
    stream = tiny.stream(itertools.chain(["Hello there."], iter(never.wait, True)))
    next(stream)
    threading.Timer(0.1, (stream if whose == "stream" else tiny).stop).start()
    list(stream)
    never.set()
    assert stream.is_stopped
    assert len(tiny.synthesize("Still here.").samples)


def test_what_the_text_raises_reaches_the_caller_after_its_audio(tiny):
    def tokens():
        yield "So far so good."
        raise ConnectionError("the model left")

    stream = tiny.stream(tokens())
    assert len(next(stream).samples)
    with pytest.raises(ConnectionError, match="the model left"):
        list(stream)
    with pytest.raises(ValueError, match="must be a string"):
        list(tiny.stream([b"bytes"]))

import base64

import numpy as np
import openai
import pytest

from edge_tts.audio.samples import from_pcm16
from edge_tts.frontends.http.openai_voices import COUNTERPARTS, local_voice
from edge_tts.frontends.shared.voice_list import Offer
from edge_tts.voices import catalogue
from tests.support.broker import PATIENCE_S, wait_for
from tests.support.decoding import decode
from tests.support.listeners import reference_pcm

TEXT = "The door is open. It is 21.5°C inside."
ORDER = {"model": "tts-1", "voice": "alloy", "input": TEXT}


def client_of(listeners):
    direct = openai.DefaultHttpxClient(trust_env=False, timeout=PATIENCE_S)
    return openai.OpenAI(base_url=f"{listeners.url}/v1", api_key="unused", max_retries=0, http_client=direct)


@pytest.fixture(scope="module")
def client(served):
    with client_of(served) as client:
        yield client


def likeness(reference, other):
    """The best normalised correlation at any delay, since codecs add one."""
    size = len(reference) + len(other)
    correlation = np.fft.irfft(np.fft.rfft(other, size) * np.conj(np.fft.rfft(reference, size)))
    return correlation.max() / np.linalg.norm(reference) / np.linalg.norm(other)


@pytest.mark.parametrize(
    ("format", "media_type"),
    [
        (openai.omit, "audio/mpeg"),
        ("opus", "audio/ogg"),
        ("flac", "audio/flac"),
        ("wav", "audio/wav"),
        ("ulaw", "audio/basic"),
    ],
)
def test_each_format_decodes_to_the_speech(served, client, tmp_path, format, media_type):
    expected = from_pcm16(reference_pcm(served.runtime, TEXT))
    answer = client.audio.speech.create(**ORDER, response_format=format)
    assert answer.response.headers["Content-Type"] == media_type
    answer.write_to_file(path := tmp_path / f"speech.{format or 'mp3'}")
    sound = decode(path, 16000)
    assert len(sound) == pytest.approx(len(expected), abs=0.2 * 16000)
    assert likeness(expected, sound) > 0.9


def test_pcm_is_at_24_khz_whatever_the_voice(served, client):
    expected = reference_pcm(served.runtime, TEXT, voice="en_GB-duo-low", speed=2.0)
    order = ORDER | {"voice": {"id": "en_GB-duo-low"}, "speed": 2, "instructions": "Be cheerful."}
    pcm = client.audio.speech.create(**order, response_format="pcm").read()
    assert len(pcm) / 24000 == pytest.approx(len(expected) / 22050, abs=0.001)


def test_every_format_arrives_while_synthesis_goes_on(gated):
    with client_of(gated) as client:
        for format in ("mp3", "opus", "flac", "wav", "pcm"):
            gated.engine.allow(1)
            speech = client.audio.speech.with_streaming_response
            with speech.create(**ORDER, response_format=format) as answer:
                pieces = answer.iter_bytes(100)
                assert next(pieces)
                assert len(gated.gateway.admission) == 1
            wait_for(lambda: not gated.runtime._scheduler._tasks, "its job to end, and take no more windows")


def test_events_carry_the_same_bytes_and_end_with_usage(served, client):
    reference_pcm(served.runtime, TEXT)
    *deltas, done = served.post("/v1/audio/speech", ORDER | {"stream_format": "sse"}).events
    assert {delta["type"] for delta in deltas} == {"speech.audio.delta"}
    joined = b"".join(base64.b64decode(delta["audio"]) for delta in deltas)
    assert joined == client.audio.speech.create(**ORDER).read()
    assert done["type"] == "speech.audio.done"
    assert set(done["usage"]) == {"input_tokens", "output_tokens", "total_tokens"}


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("input", "", "empty_text"),
        ("input", None, "invalid_request"),
        ("input", "Привет!", "nothing_to_say"),
        pytest.param("input", "a" * 10_001, "too_long", id="long"),
        ("voice", "nobody", "unknown_voice"),
        ("voice", {"id": 3}, "invalid_request"),
        ("speed", 4.5, "invalid_request"),
        ("response_format", "wma", "invalid_request"),
        ("stream_format", "morse", "invalid_request"),
    ],
)
def test_errors_name_their_field(client, field, value, code):
    with pytest.raises(openai.BadRequestError) as caught:
        client.audio.speech.create(**ORDER | {field: value})
    assert (caught.value.param, caught.value.code, caught.value.type) == (
        field,
        code,
        "invalid_request_error",
    )


@pytest.mark.parametrize(
    ("text", "format"), [("👍", "mp3"), ("……！", "opus"), ("---", "flac"), ("\n\n", "wav"), ("ℹ️", "ulaw")]
)
def test_a_piece_of_a_chat_reply_without_words_is_a_moment_of_silence(client, tmp_path, text, format):
    answer = client.audio.speech.create(**ORDER | {"input": text}, response_format=format)
    answer.write_to_file(path := tmp_path / f"speech.{format}")
    sound = decode(path, 16000)
    assert 0.09 <= len(sound) / 16000 <= 0.2
    assert np.abs(sound).max() < 1e-3
    assert client.audio.speech.create(**ORDER | {"input": text}, response_format="pcm").read() == bytes(4800)


def test_lists(served, client):
    assert "tts-1" in [model.id for model in client.models.list()]
    assert client.models.retrieve("tts-1").object == "model"
    with pytest.raises(openai.NotFoundError):
        client.models.retrieve("whisper-1")
    assert {"id": "tts-1"} in served.get("/v1/audio/models").json["models"]
    voices = [voice["id"] for voice in served.get("/v1/audio/voices").json["voices"]]
    assert voices[0] == "en_US-tiny-low"
    assert "alloy" in voices


def test_openais_names_take_kokoros_voices_only_where_kokoro_speaks_anyway():
    voices = tuple(entry.info for entry in catalogue.entries().values())
    fast = Offer(voices, "af_heart", {"en": "af_heart", "zh": "zf_xiaoxiao"})
    slow = Offer(voices, "en_US-ljspeech-medium", {"en": "en_US-ljspeech-medium", "zh": "zf_xiaoxiao"})
    for name, counterparts in COUNTERPARTS.items():
        assert local_voice(name, "Hello.", fast) == counterparts["en"]
        assert local_voice(name, "Hello.", slow) is None
        assert local_voice(name.title(), "你好。", slow) == counterparts["zh"]
    assert local_voice("alloy", "Bonjour.", Offer(voices, "ff_siwis", {})) is None
    assert local_voice("af_sky.5+af_heart.5", "Hello.", slow) == "af_sky.5+af_heart.5"


def test_aac_and_a_voice_with_spaces_around_its_name(served, tmp_path):
    answer = served.post(
        "/v1/audio/speech", {"input": "Hi.", "voice": " en_US-tiny-low ", "response_format": "aac"}
    )
    assert (answer.status, answer.headers["Content-Type"]) == (200, "audio/aac")
    (tmp_path / "hi.aac").write_bytes(answer.body)
    assert decode(tmp_path / "hi.aac", 16000).std() > 0.03


def test_the_log_names_a_misspelt_field(client, caplog):
    client.audio.speech.create(**ORDER, instructions="Be calm.", extra_body={"sped": 2}).read()
    wait_for(lambda: "'sped' is unknown, and was ignored. Did you mean speed?" in caplog.text, "the log")
    assert caplog.text.count("is unknown") == 1

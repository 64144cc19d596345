import base64
import http.client
import io
import socket
import wave

import pytest
from prometheus_client.parser import text_string_to_metric_families

from edge_tts.errors import ModelError
from edge_tts.frontends.http import whole_wav
from edge_tts.request import MAX_PAYLOAD_BYTES, MAX_TEXT_CHARS
from edge_tts.synthesis.job import Job
from tests.support.broker import PATIENCE_S, wait_for
from tests.support.listeners import reference_pcm

TEXT = "The door is open. It is 21.5°C inside."
JSON = {"Content-Type": "application/json"}


def wav_of(answer):
    with wave.open(io.BytesIO(base64.b64decode(answer.json["audio"], validate=True))) as wav:
        assert (wav.getnchannels(), wav.getsampwidth()) == (1, 2)
        pcm = wav.readframes(wav.getnframes())
        assert len(pcm) == 2 * wav.getnframes()
        return wav.getframerate(), pcm


@pytest.mark.parametrize("text", [TEXT, TEXT * 12], ids=["in memory", "on disk"])
def test_tts_gives_a_complete_wav(served, text):
    expected = reference_pcm(served.runtime, text, voice="en_GB-duo-low#bob", speed=0.8)
    answer = served.post("/tts", {"text": text, "voice": "en_GB-duo-low#bob", "speed": 0.8})
    assert wav_of(answer) == (22050, expected)
    assert (len(expected) > 1 << 20) == (text != TEXT)
    assert answer.json["duration_s"] == pytest.approx(len(expected) / 2 / 22050, abs=0.001)
    assert (answer.json["sample_rate"], answer.json["cached"], answer.json["fell_back"]) == (
        22050,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        (TEXT.encode(), "application/x-www-form-urlencoded"),
        (TEXT.encode("gbk"), "text/plain; charset=gbk"),
        (f'{{"text": "{TEXT}"}}'.encode(), "application/x-www-form-urlencoded"),
        (f'{{"text": "{TEXT}"}}'.encode("utf-8-sig"), "application/json"),
        (f'{{"text": "{TEXT}"}}'.encode("utf-16"), "application/json"),
    ],
)
def test_bodies_as_people_send_them(served, body, media_type):
    expected = reference_pcm(served.runtime, TEXT)
    assert wav_of(served.post("/tts", body, {"Content-Type": media_type})) == (16000, expected)


def test_the_stream_gives_the_same_audio_and_a_summary(served):
    expected = reference_pcm(served.runtime, TEXT)
    answer = served.post("/tts/stream", {"text": TEXT})
    *audio, done = answer.events
    assert answer.headers["Content-Type"] == "text/event-stream"
    assert {(event["type"], event["sample_rate"]) for event in audio} == {("audio", 16000)}
    assert b"".join(base64.b64decode(event["audio"]) for event in audio) == expected
    assert (done["type"], done["unpronounced"]) == ("done", [])


def test_a_sample_rate_can_be_asked_for(served):
    native = len(reference_pcm(served.runtime, TEXT))
    rate, pcm = wav_of(served.post("/tts", {"text": TEXT, "sample_rate": 8000}))
    assert (rate, len(pcm)) == (8000, pytest.approx(native / 2, abs=4))
    *audio, _ = served.post("/tts/stream", {"text": TEXT, "sample_rate": 48000}).events
    assert sum(len(base64.b64decode(event["audio"])) for event in audio) == pytest.approx(native * 3, abs=4)


def test_the_stream_begins_with_the_first_window(gated):
    gated.engine.allow(1)
    connection = gated.begin("POST", "/tts/stream", {"text": "Hello."})
    assert connection.getresponse().readline() == b"event: audio\n"
    assert gated.engine.log == [1.0]
    connection.close()


def test_the_stream_tells_a_client_how_to_pace_itself(gated, monkeypatch):
    monkeypatch.setattr(Job, "real_time_factor", 1.4)
    gated.engine.allow(4)
    made, cached = (gated.post("/tts/stream", {"text": "Hello."}).events[:-1] for _ in range(2))
    remaining = [event["clause_remaining_s"] for event in made]
    assert remaining[:4] == pytest.approx([3.5, 3, 2.5, 2], abs=0.01)
    assert remaining[-1] == 0
    assert [event["window_s"] for event in made[:4]] == pytest.approx([0, 1, 0, 1], abs=0.01)
    assert (made[0]["real_time_factor"], cached[0]["real_time_factor"]) == (1.4, 0)


def test_a_failure_in_mid_stream_cannot_pass_for_the_end(gated, monkeypatch):
    window = gated.engine._window

    def fail_second(*arguments):
        if len(gated.engine.log) % 2:
            gated.engine.log.append("failed")
            raise ModelError("The model broke.")
        return window(*arguments)

    monkeypatch.setattr(gated.engine, "_window", fail_second)
    gated.engine.allow(100)
    events = gated.post("/tts/stream", {"text": "Hello."}).events
    assert events[-1] == {"type": "error", "reason": "model_error", "error": "The model broke."}
    assert gated.post("/tts", {"text": "Hello."}).status == 500
    with pytest.raises(http.client.IncompleteRead):
        gated.post("/v1/audio/speech", {"input": "Hello.", "response_format": "wav"})


@pytest.mark.parametrize("path", ["/tts", "/tts/stream", "/say"])
@pytest.mark.parametrize(
    ("body", "headers", "status", "reason"),
    [
        ({"text": " "}, None, 400, "empty_text"),
        ({}, None, 400, "invalid_request"),
        ({"text": ["a"]}, None, 400, "invalid_request"),
        ({"text": "Hi", "speed": 9}, None, 400, "invalid_request"),
        ({"text": "Hi", "voice": "../../etc/passwd"}, None, 400, "unknown_voice"),
        ({"text": "Hi", "voice": "af_heart"}, None, 400, "voice_missing"),
        ({"text": "你好。"}, None, 400, "no_voice"),
        ({"text": "a" * (MAX_TEXT_CHARS + 1)}, None, 413, "too_long"),
        (b"", {"Content-Length": "9000000000"}, 413, "too_long"),
        (b'{"text": "Hi', JSON, 400, "invalid_request"),
        (b'["Hi"]', JSON, 400, "invalid_request"),
        pytest.param(b"[" * 100_000, JSON, 400, "invalid_request", id="deep"),
        (b"\xff\xfe\xfd", None, 400, "invalid_request"),
        (b"Hi", {"Content-Type": "text/plain; charset=nonsense"}, 400, "invalid_request"),
        (b"Hi", {"Content-Type": "text/plain; charset*"}, 400, "invalid_request"),
        (b"text=Hi", {"Content-Type": "application/x-www-form-urlencoded"}, 400, "invalid_request"),
    ],
)
def test_bad_requests(served, path, body, headers, status, reason):
    answer = served.post(path, body, headers)
    assert (answer.status, answer.json["reason"]) == (status, reason)
    assert answer.json["error"].endswith(".")


def test_limits_that_show_only_on_the_way(served, monkeypatch):
    assert served.post("/tts", iter([b"a" * MAX_PAYLOAD_BYTES, b"a"])).status == 413
    assert served.post("/tts/stream", {"text": "..."}).json["reason"] == "nothing_to_say"
    monkeypatch.setattr(whole_wav, "MAX_DURATION_S", 1)
    assert served.post("/tts", {"text": TEXT}).status == 413


def test_wrong_routes_and_protocols(served, caplog):
    assert served.get("/page/../webpage.py").json["reason"] == "not_found"
    answer = served.get("/say")
    assert (answer.status, answer.headers["Allow"]) == (405, "POST")
    with socket.create_connection(("127.0.0.1", served.http_port), PATIENCE_S) as client:
        client.sendall(b'{"type": "describe"}\r\n\r\n')
        assert b" 400 " in client.recv(100)
    assert "Traceback" not in caplog.text


def test_say_queues_for_the_speaker_until_the_queue_is_full(gated):
    gated.daemon.host.announcer._sequencer.queue.size = 1
    answer = gated.post("/say", {"text": "Hello.", "id": "first"})
    assert (answer.status, answer.json) == (202, {"id": "first", "state": "queued"})
    assert gated.post("/say", {"text": "Hello.", "id": "first"}).status == 409
    assert gated.post("/say", b"Plain text waits its turn.").status == 202
    full = gated.post("/say", {"text": "No room.", "id": "third"})
    assert (full.status, full.headers["Retry-After"]) == (429, "1")
    assert (full.json["id"], full.json["state"], full.json["reason"]) == ("third", "rejected", "queue_full")
    assert gated.get("/health").json["queue_len"] == 1
    gated.engine.allow(100)
    wait_for(lambda: not gated.get("/health").json["busy"], "the speaker to finish")
    assert len(gated.engine.log) == 8


def test_voices(served):
    answer = served.get("/voices").json
    assert answer["default"] == answer["voices"][0]["name"] == "en_US-tiny-low"
    assert answer["by_language"] == {"en": "en_US-tiny-low", "de": "de_DE-klein-low"}
    duo = next(voice for voice in answer["voices"] if voice["name"] == "en_GB-duo-low")
    assert (duo["family"], duo["locale"], duo["speakers"]) == ("piper", "en_GB", ["ann", "bob"])


def test_health_is_503_when_the_service_is_stuck(served, monkeypatch):
    assert served.get("/health").status == 200
    monkeypatch.setattr(served.daemon.host.health, "stuck", lambda: "Stuck.")
    answer = served.get("/health")
    assert (answer.status, answer.json["problems"]) == (503, ["Stuck."])


def test_metrics_are_read_by_prometheus_and_count_requests(served):
    def scrape():
        served.wait_for_requests(0)
        families = text_string_to_metric_families(served.get("/metrics").body.decode())
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    before = scrape()
    seconds = served.post("/tts", {"text": TEXT}).json["duration_s"]
    served.post("/tts", {"text": TEXT, "voice": "nobody"})
    grown = {key: value - before.get(key, 0) for key, value in scrape().items()}
    assert grown["edgetts_requests_total", "http", "served"] == 1
    assert grown["edgetts_requests_total", "http", "invalid"] == 1
    assert (
        grown["edgetts_first_audio_seconds_bucket", "+Inf"]
        == grown["edgetts_first_audio_seconds_count",]
        == 1
    )
    assert grown["edgetts_audio_seconds_total",] == pytest.approx(seconds, abs=0.001)
    assert before["edgetts_alive",] == 1
    assert before["process_resident_memory_bytes",] > 10e6


def test_what_was_left_out_or_ignored_is_reported(served):
    answer = served.post("/tts", {"text": "Hi 你好", "sped": 2, "sample_rate": 8000}).json
    assert answer["unpronounced"] == ["你好"]
    assert sorted(each[:12] for each in answer["warnings"]) == ["No installed", "The field 's"]
    alarm = served.post("/say", b'{"priority": "alarm", "text": "A "big" fire"}', JSON)
    assert (alarm.status, len(alarm.json["warnings"])) == (202, 1)

"""What both front ends promise under load: who goes first, who is refused, and what a departure frees."""

import http.client
import socket

import pytest

from edge_tts.config import load_config
from edge_tts.errors import ConfigError
from edge_tts.frontends.shared import admission, listener
from tests.support.broker import PATIENCE_S, wait_for
from tests.support.listeners import Listeners, answer_on

LONG_TEXT = "A sentence that the cache has after the first time. " * 190  # more than socket buffers hold


def begin(listeners, way, text="Hello.", speed=1.0):
    if way == "wyoming":
        client = listeners.wyoming()
        client.send("synthesize", text=text, edgetts={"speed": speed})
        return client
    return listeners.begin("POST", way, {"text": text, "input": text, "speed": speed})


@pytest.mark.parametrize("way", ["wyoming", "/tts", "/tts/stream", "/v1/audio/speech"])
def test_a_client_that_leaves_aborts_its_inference(gated, way):
    client = begin(gated, way, speed=1.5)
    wait_for(lambda: gated.engine.waiting == 1.5, "inference")
    client.close()
    wait_for(lambda: gated.engine.log == [("aborted", 1.5)], "the abort")
    gated.wait_for_requests(0)
    assert [outcome for _, outcome in gated.gateway.stats.requests] == ["abandoned"]


@pytest.mark.parametrize("way", ["wyoming", "/tts/stream"])
def test_live_speech_overtakes_a_file_at_its_next_window(gated, way):
    file = begin(gated, "/tts", speed=0.5)
    wait_for(lambda: gated.engine.waiting == 0.5, "the file's first window")
    live = begin(gated, way, speed=2.0)
    jobs = gated.runtime._scheduler._tasks
    wait_for(lambda: [job.lane.name for job in jobs] == ["CORES", "CORES"], "the live job to want the cores")
    gated.engine.allow(8)
    assert answer_on(file).status == 200
    assert gated.engine.log == [0.5, 2.0, 2.0, 2.0, 2.0, 0.5, 0.5, 0.5]
    live.close()


def test_overload_is_refused_on_both_front_ends_while_questions_are_still_answered(gated):
    files = [begin(gated, "/tts", f"File {number}.") for number in range(3)]
    gated.wait_for_requests(3)
    assert gated.post("/tts", {"text": "One file too many."}).status == 429
    with begin(gated, "wyoming", "Files leave room for live speech.") as live:
        gated.wait_for_requests(4)

        for path in ("/tts/stream", "/v1/audio/speech"):
            refusal = answer_on(begin(gated, path))
            assert (refusal.status, refusal.headers["Retry-After"]) == (429, "1")
        assert refusal.json["error"]["type"] == "rate_limit_error"
        with gated.wyoming() as late:
            assert late.synthesize("Hello.")[0].data["code"] == "overloaded"
        live.send("describe")
        assert live.read().type == "info"
        assert gated.get("/health").json["requests"] == 4

        gated.engine.allow(1000)
        live.until("audio-stop")
    assert [answer_on(file).status for file in files] == [200] * 3
    assert gated.post("/tts", {"text": "Room again."}).status == 200


@pytest.mark.parametrize("way", ["wyoming", "/tts/stream", "text that never ends"])
def test_a_stalled_client_blocks_nobody_and_gives_way_when_its_place_is_needed(served, monkeypatch, way):
    monkeypatch.setattr(admission, "CROWDED_PATIENCE_S", 0.2)
    if way == "text that never ends":
        (stalled := served.wyoming()).send("synthesize-start")
    else:
        stalled = begin(served, way, LONG_TEXT, speed=0.5)
    places = served.gateway.admission._slots
    wait_for(lambda: any(slot.stalled_s > 0.2 for slot in list(places)), "the client to stall")

    assert served.post("/tts/stream", {"text": "Beside it."}).events[-1]["type"] == "done"
    served.wait_for_requests(1)
    monkeypatch.setattr(served.gateway.admission, "limit", 1)
    wait_for(lambda: served.post("/tts/stream", {"text": "In its place."}).status == 200, "its place")
    served.wait_for_requests(0)
    stalled.close()


def test_a_stalled_client_is_dropped_in_the_end(served, monkeypatch):
    monkeypatch.setattr(admission, "CLIENT_PATIENCE_S", 0.1)
    with served.wyoming() as client:
        client.send("synthesize-start")
        assert client.read().data["code"] == "timeout"
    served.wait_for_requests(0)


def test_idle_connections_make_room_and_one_that_is_being_served_stays(gated, monkeypatch):
    monkeypatch.setattr(listener, "MAX_CONNECTIONS", 3)
    working = begin(gated, "/tts")
    gated.wait_for_requests(1)
    idle = [socket.create_connection(("127.0.0.1", gated.http_port), PATIENCE_S) for _ in range(4)]
    assert gated.get("/health").status == 200
    assert [each.recv(1) for each in idle[:3]] == [b""] * 3
    gated.engine.allow(4)
    assert answer_on(working).status == 200
    for each in idle:
        each.close()


def test_a_request_that_is_never_completed_is_closed(served, monkeypatch):
    monkeypatch.setattr(served.daemon._listeners["http"]._listener, "_idle_limit_s", 0.1)
    with socket.create_connection(("127.0.0.1", served.http_port), PATIENCE_S) as client:
        client.sendall(b"POST /tts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\nHalf")
        assert client.recv(1) == b""


def test_a_listener_who_pauses_near_the_end_is_not_taken_for_idle(served, monkeypatch):
    listening = served.daemon._listeners["http"]._listener
    before = set(listening._open)
    connection = http.client.HTTPConnection("127.0.0.1", served.http_port)
    connection.sock = socket.socket()
    connection.sock.settimeout(PATIENCE_S)
    # With small buffers, the end of a short answer is still with the service when its request is over.
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.sock.connect(("127.0.0.1", served.http_port))
    wait_for(lambda: listening._open - before, "the connection")
    (transport,) = listening._open - before
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    monkeypatch.setattr(listening, "_idle_limit_s", 0.05)

    connection.request("POST", "/v1/audio/speech", '{"input": "The door is open.", "response_format": "wav"}')
    wait_for(lambda: transport.get_write_buffer_size() or transport.is_closing(), "unsent audio")
    served.wait_for_requests(0)
    with socket.create_connection(("127.0.0.1", served.http_port), PATIENCE_S) as idle:
        assert idle.recv(1) == b""
    assert len(answer_on(connection).body) > 20_000


def test_a_busy_port_disables_that_listener_alone(tmp_path, tiny_models, caplog):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = {"wyoming.listen": f"127.0.0.1:{taken.getsockname()[1]}"}
        with Listeners(tmp_path, tiny_models, settings) as listeners:
            assert listeners.get("/health").status == 200
    assert "Change wyoming.listen" in caplog.text


@pytest.mark.parametrize(("memory_mb", "places"), [(None, 8), (427, 8), (1024, 16), (8192, 32)])
def test_a_small_board_takes_fewer_requests(memory_mb, places):
    assert admission.slots_for(memory_mb) == places


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"http.listen": "0.0.0.0:8880"}, "Set http.token"),
        ({"http.listen": "[::]:8880"}, "Set http.token"),
        ({"http.listen": "pi.local:8880"}, "Set http.token"),
        ({"http.listen": 8880}, '"127.0.0.1:8880"'),
        ({"wyoming.listen": "0.0.0.0:70000"}, '"0.0.0.0:10200"'),
        ({"http.token": "two words"}, "no spaces"),
        ({"http.origins": ["*"]}, "Write each like"),
    ],
)
def test_an_unusable_listener_config_names_its_cure(settings, cure):
    with pytest.raises(ConfigError, match=cure):
        load_config(None, settings)


def test_usable_listener_configs():
    for key in ({"http.token": "s3cret"}, {"http.allow_anonymous": True}):
        config = load_config(
            None, {"http.listen": "0.0.0.0:80", "wyoming.listen": "tcp://[::1]:10200", **key}
        )
        assert (config.http.address, config.wyoming.address) == (("0.0.0.0", 80), ("::1", 10200))
        assert "s3cret" not in repr(config)

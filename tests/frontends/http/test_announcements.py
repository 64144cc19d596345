import contextlib
import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from edge_tts.announcer import history
from tests.support.broker import wait_for


def next_event(response):
    while not (line := response.readline()).startswith(b"data:"):
        assert line
    return json.loads(line[5:])


def test_any_number_of_listeners_get_every_event(served):
    connections = [served.begin("GET", "/events") for _ in range(2)]
    responses = [connection.getresponse() for connection in connections]
    assert responses[0].headers["Content-Type"] == "text/event-stream"
    assert served.post("/say", {"text": "Hello.", "id": "a/b c"}).status == 202
    for response in responses:
        assert [next_event(response)["state"] for _ in range(3)] == ["queued", "started", "finished"]
        response.close()
    assert served.get("/say/a%2Fb%20c").json["state"] == "finished"
    assert served.get("/say/unheard-of").status == 404


def test_a_text_streams_and_is_stopped(served):
    part = {"text": "One.", "id": "reply", "more": True}
    assert served.post("/say", part).json == {"id": "reply", "state": "queued"}
    wait_for(lambda: served.get("/say/reply").json["state"] == "started", "its first sentence")
    assert served.post("/say", part | {"text": " Two"}).json["state"] == "started"
    assert served.get("/page/queue").json["queue"] == [{"id": "reply", "priority": "normal", "playing": True}]
    assert served.post("/stop", {"id": "reply"}).status == 200
    late = served.post("/say", part)
    assert (late.status, late.json["reason"]) == (409, "ended")
    assert served.get("/say/reply").json["state"] == "stopped"
    assert [served.post("/stop", body).status for body in (b"all", b"speech", b"halt")] == [200, 200, 400]


def test_a_part_waits_for_the_first_while_its_voice_is_looked_for(served, monkeypatch):
    selector, looking = served.runtime.selector, threading.Event()
    select = selector.select
    monkeypatch.setattr(selector, "knows", lambda *_: False)
    monkeypatch.setattr(selector, "select", lambda *both: looking.set() or time.sleep(0.2) or select(*both))
    with ThreadPoolExecutor() as senders:
        first = senders.submit(served.post, "/say", {"text": "One", "id": "hasty", "more": True})
        looking.wait()
        last = served.post("/say", {"text": " two.", "id": "hasty"})
    assert (first.result().status, last.status) == (202, 202)
    wait_for(lambda: served.get("/say/hasty").json["state"] == "finished", "its end")
    assert served.post("/tts", {"text": "One two."}).json["cached"]


def test_a_pending_request_is_known_however_many_came_after_it(served, monkeypatch):
    monkeypatch.setattr(history, "_MAX_EVENTS", 3)
    served.post("/say", {"id": "patient", "more": True})
    for number in range(4):
        served.post("/say", {"id": number, "text": ""})
    assert [served.get(f"/say/{name}").status for name in ("patient", 0, 3)] == [200, 404, 200]
    served.post("/stop", {"id": "patient"})


def test_the_example_speaks_a_chat_models_tokens(served):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            for token in ["It", " is", " sunny", ".", " Enjoy", "!"]:
                self.wfile.write(
                    f"data: {json.dumps({'choices': [{'delta': {'content': token}}]})}\n\n".encode()
                )
            self.wfile.write(b"data: [DONE]\n\n")

    with HTTPServer(("127.0.0.1", 0), Model) as model:
        threading.Thread(target=model.handle_request, daemon=True).start()
        example = Path(__file__).parents[3] / "examples/chat_to_speaker.py"
        urls = ["--model-url", f"http://127.0.0.1:{model.server_port}/v1", "--speaker-url", served.url]
        printed = subprocess.check_output([sys.executable, example, *urls, "Weather?"], text=True)
    assert printed == "It is sunny. Enjoy!\n[finished]\n"
    assert served.post("/tts", {"text": "It is sunny. Enjoy!"}).json["cached"]


@pytest.mark.parametrize(
    ("order", "priority", "outcome"),
    [
        ({"id": "early"}, "normal", "stopped"),
        (b"all", "alarm", "stopped"),
        (b"speech", "normal", "stopped"),
        (b"speech", "alarm", "finished"),
        ({"id": "another"}, "normal", "finished"),
    ],
)
def test_a_stop_reaches_a_request_whose_voice_is_still_looked_for(
    served, monkeypatch, order, priority, outcome
):
    selector, looking, stopped = served.runtime.selector, threading.Event(), threading.Event()
    select, say = selector.select, {"text": "Hello.", "id": "early", "priority": priority}
    monkeypatch.setattr(selector, "knows", lambda *_: False)
    monkeypatch.setattr(selector, "select", lambda *both: (looking.set(), stopped.wait(5), select(*both))[2])

    def states():
        with contextlib.closing(served.begin("GET", "/events").getresponse()) as events:
            yield "listening"
            while (state := next_event(events)["state"]) in ("queued", "started"):
                yield state
            yield state

    next(seen := states())
    with ThreadPoolExecutor() as senders:
        answer = senders.submit(served.post, "/say", say)
        assert looking.wait(5)
        assert served.post("/stop", order).status == 200
        stopped.set()
    assert answer.result().status == 202
    assert list(seen) == (["queued", "stopped"] if outcome == "stopped" else ["queued", "started", outcome])
    next(seen := states())
    served.post("/say", say)  # the stop is not held against a later one
    assert list(seen) == ["queued", "started", "finished"]

"""Header values here are only text sent to the test's own listener."""

import socket

import pytest

from tests.support.listeners import Listeners

TOKEN = {"Authorization": "Bearer s3cret"}
FRIEND = "https://chat.example:3000"


@pytest.fixture(scope="module")
def locked(tmp_path_factory, tiny_models):
    with Listeners(tmp_path_factory.mktemp("locked"), tiny_models, {"http.token": "s3cret"}) as listeners:
        yield listeners


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ({"Origin": "https://foreign.example"}, "foreign_origin"),
        ({"Origin": "null"}, "foreign_origin"),
        ({"Origin": "http://127.0.0.1"}, "foreign_origin"),
        ({"Origin": "http://127.0.0.1:{port}.foreign.example"}, "foreign_origin"),
        ({"Host": "foreign.example:{port}", "Origin": "http://foreign.example:{port}"}, "foreign_host"),
        ({"Host": "localhost.foreign.example"}, "foreign_host"),
        ({"Host": "[broken"}, "foreign_host"),
    ],
)
def test_a_foreign_page_cannot_make_the_speaker_talk(served, monkeypatch, headers, reason):
    said = []
    monkeypatch.setattr(served.daemon.host.announcer, "submit", said.append)
    headers = {name: value.format(port=served.http_port) for name, value in headers.items()}
    for method in ("POST", "OPTIONS"):
        answer = served.request(method, "/say", b"Hello.", {"Content-Type": "text/plain", **headers})
        assert (answer.status, answer.json["reason"]) == (403, reason)
        assert "Access-Control-Allow-Origin" not in answer.headers
    assert not said


@pytest.mark.parametrize(
    "name",
    [
        "localhost",
        "host.docker.internal",
        "[::1]",
        "192.0.2.5",
        f"{socket.gethostname().split('.')[0]}.local",
    ],
)
def test_its_own_page_may_ask_under_any_of_its_names(served, name):
    host = f"{name}:{served.http_port}"
    assert served.post("/tts", b"Hello.", {"Host": host, "Origin": f"http://{host}"}).status == 200


def test_the_page_cannot_be_framed_or_load_from_elsewhere(served):
    policy = served.get("/").headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy
    assert "default-src 'self'" in policy


def test_a_trusted_origin_may_call_and_may_be_a_proxy_in_front(tmp_path, tiny_models):
    with Listeners(tmp_path, tiny_models, {"http.origins": [FRIEND + "/"]}) as listeners:
        preflight = listeners.request("OPTIONS", "/v1/audio/speech", headers={"Origin": FRIEND})
        assert preflight.status == 204
        assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
        answer = listeners.post("/tts/stream", b"Hello.", {"Origin": FRIEND, "Host": "chat.example:3000"})
        assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (200, FRIEND)
        assert listeners.post("/tts", b"Hello.", {"Origin": "https://chat.example"}).status == 403


@pytest.mark.parametrize("given", [None, "Bearer", "Bearer s3cre", "Basic s3cret", "Bearer s3cret\xe9"])
def test_every_route_but_the_pages_files_needs_the_token(locked, given):
    headers = {"Authorization": given} if given else {}
    routes = locked.daemon._listeners["http"]._runner.app.router.routes()
    paths = {(route.method, route.resource.canonical) for route in routes if route.method != "HEAD"}
    unguarded = {path for method, path in paths if locked.request(method, path, None, headers).status != 401}
    assert "/" in unguarded
    assert all(path.endswith((".js", ".css", ".svg")) for path in unguarded - {"/"})


def test_the_token_opens_it_under_any_name_but_not_to_foreign_pages(locked):
    assert locked.post("/tts", b"Hello.", {**TOKEN, "Host": "tts.example"}).status == 200
    assert locked.post("/say", b"Hello.", {**TOKEN, "Origin": "https://foreign.example"}).status == 403
    assert locked.get("/v1/models").json["error"]["type"] == "authentication_error"

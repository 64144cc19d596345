"""`GET /tts`, and the routes of piper and MaryTTS. Headers are only text sent to the test's own listener."""

import http.client
import io
import json
import logging
import socket
import wave
from urllib.parse import urlencode

import pytest
from speak2mary import MaryTTS

from edge_tts.config import load_config
from edge_tts.errors import ConfigError
from tests.support.broker import PATIENCE_S
from tests.support.listeners import Listeners, reference_pcm
from tests.support.tiny_kokoro import write_tiny_kokoro
from tests.support.tiny_piper import write_tiny_piper

TEXT = "Tom & Jerry ate 2 cafés."
DUO = "en_GB-duo-low"
SPEAKING = [
    ("GET", f"/tts?{urlencode({'text': TEXT})}", None),
    ("GET", f"/?{urlencode({'text': TEXT})}", None),
    ("GET", f"/piper/?{urlencode({'text': TEXT})}", None),
    ("POST", "/", TEXT.encode()),
    ("POST", "/", {"text": TEXT}),
    ("POST", "/synthesize", {"text": TEXT, "speaker_id": 3, "noise_scale": 0.5}),
    ("POST", "/piper/synthesize", {"text": TEXT}),
    ("GET", f"/process?{urlencode({'INPUT_TEXT': TEXT})}", None),
    ("POST", "/marytts/process", urlencode({"INPUT_TEXT": TEXT, "AUDIO": "WAVE"})),
]


def pcm_in(wav):
    with wave.open(io.BytesIO(wav)) as file:
        pcm = file.readframes(-1)
        assert 2 * file.getnframes() == len(pcm)
        return pcm


def mary(listeners, **settings):
    return MaryTTS("127.0.0.1", listeners.http_port, **settings)


@pytest.mark.parametrize(("method", "path", "body"), SPEAKING)
def test_each_gives_the_same_wav_but_not_to_another_sites_page(served, method, path, body):
    expected = reference_pcm(served.runtime, TEXT)
    answer = served.request(method, path, body)
    assert (answer.headers["Content-Type"], pcm_in(answer.body)) == ("audio/wav", expected)
    for headers in (
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Referer": "http://127.0.0.1/"},
        {"Referer": "http://foreign.example/page"},
    ):
        assert served.request(method, path, body, headers).json["reason"] == "foreign_origin"


def test_its_own_page_a_typed_address_and_a_trusted_site_may_embed(tmp_path, tiny_models):
    with Listeners(tmp_path, tiny_models, {"http.origins": ["https://chat.example"]}) as listeners:
        for headers in (
            {"Sec-Fetch-Site": "none"},
            {"Sec-Fetch-Site": "same-origin"},
            {"Referer": f"{listeners.url}/"},
            {"Sec-Fetch-Site": "cross-site", "Referer": "https://chat.example/room"},
        ):
            assert listeners.get("/tts?text=Hi", headers).status == 200
        for link in ("/", "/?from=dashboard", "/health"):
            assert listeners.get(link, {"Sec-Fetch-Site": "cross-site"}).status == 200


def test_a_query_takes_the_fields_of_the_post(served):
    expected = reference_pcm(served.runtime, "Hello.", voice=f"{DUO}#bob", speed=2.0)
    assert pcm_in(served.get(f"/tts?text=Hello.&voice={DUO}%23bob&speed=2&lang=").body) == expected
    with wave.open(io.BytesIO(served.get("/tts?text=Hello.&sample_rate=8000").body)) as file:
        assert file.getframerate() == 8000


def test_head_has_the_length_and_no_body(served):
    reference_pcm(served.runtime, "Hello.")
    with socket.create_connection(("127.0.0.1", served.http_port), PATIENCE_S) as client:
        client.sendall(b"HEAD /tts?text=Hello. HTTP/1.0\r\n\r\n")
        head = client.makefile("rb").read()
    assert b"Content-Length: %d\r\n" % len(served.get("/tts?text=Hello.").body) in head
    assert head.endswith(b"\r\n\r\n")


def test_no_word_of_a_query_reaches_the_log(served, caplog):
    caplog.set_level(logging.DEBUG)
    for start in ("/tts?text", "/?text", "/process?INPUT_TEXT"):
        assert served.get(f"{start}=Secret+one&secret=1").status == 200
        assert served.get(f"{start}=Secret+one&secret").status == 400
    for query in (b"secret with spaces", b"secret\xff", b"secret" * 30_000):
        with socket.create_connection(("127.0.0.1", served.http_port), PATIENCE_S) as client:
            client.sendall(b"GET /tts?text=%b HTTP/1.0\r\n\r\n" % query)
            assert client.recv(100).split()[1] in (b"400", b"413")
    assert "write it as %26" in caplog.text
    assert "secret" not in caplog.text.lower()


@pytest.mark.parametrize(
    ("path", "body", "status", "said"),
    [
        ("/tts", None, 400, "no text"),
        ("/tts?text=%FF", None, 400, "UTF-8"),
        ("/tts?text=Hi&sample_rate=0", None, 400, "sample_rate"),
        ("/tts?text=Hi&sample_rate=fast", None, 400, "sample_rate"),
        pytest.param("/tts?text=" + "%E5%A5%BD" * 10_001, None, 413, "10,000", id="too long"),
        ("/?text=", None, 400, "empty"),
        ("/piper?text=Hi&voice=nobody", None, 400, "no voice"),
        ("/piper?text=Hi&length_scale=slow", None, 400, "length_scale"),
        ("/", {"text": "Hi", "voice": "nobody"}, 400, "no voice"),
        ("/", {"text": "Hi", "length_scale": 0}, 400, "length_scale"),
        ("/", {"text": "Hi", "speaker_id": "inf"}, 400, "whole number"),
        ("/", {"text": "Hi", "voice": DUO, "speaker_id": 2}, 400, "no speaker"),
        ("/download", {"voice": DUO}, 404, "voices pull"),
        ("/piper?voice=nobody", "Hi", 400, "no voice"),
        ("/tts?text=Tom+&+Jerry", None, 400, "%26"),
        ("/tts?text=AT&T", None, 400, "%26"),
        ("/?text=AT&T+called", None, 400, "%26"),
        ("/process", "INPUT_TEXT=A&%E4%B9%99", 400, "%26"),
        ("/process", "INPUT_TEXT=Hi&effect_Rate_selected=on&effect_Rate_parameters=durScale:1,5", 400, "1.5"),
        ("/process", "LOCALE=de", 400, "INPUT_TEXT"),
        ("/process", "INPUT_TEXT=Hi&OUTPUT_TYPE=PHONEMES", 400, "AUDIO"),
        ("/process", "INPUT_TEXT=Hi&AUDIO=AU_FILE", 400, "WAVE_FILE"),
        ("/process", "INPUT_TEXT=Hi&effect_Rate_selected=on&effect_Rate_parameters=durScale:0", 400, "dur"),
        ("/process", "INPUT_TEXT=Hi&effect_Rate_selected=on&effect_Rate_parameters=1.5", 400, "durScale:1.5"),
    ],
)
def test_a_wrong_request_is_explained(served, path, body, status, said):
    answer = served.request("GET" if body is None else "POST", path, body)
    assert answer.status == status
    assert said in answer.json["error"]


@pytest.mark.parametrize("speaker", [{"speaker": "bob"}, {"speaker_id": "1", "speaker": "ann"}])
def test_pipers_speaker_length_and_phonemes(served, speaker):
    expected = reference_pcm(served.runtime, "A cat.", voice=f"{DUO}#bob", speed=0.5)
    fields = {"text": "A [[kˈæt]].", "voice": DUO, "length_scale": 2, **speaker}
    assert pcm_in(served.post("/synthesize", fields).body) == expected
    for path in ("/", "/piper"):
        assert pcm_in(served.get(f"{path}?{urlencode({'speaker_id': '', **fields})}").body) == expected


def test_each_list_of_voices_has_its_own_shape(served):
    assert served.get("/voices", {"Accept": "application/json, text/plain"}).json["default"]
    settings = json.loads((served.config.models.dir / f"{DUO}.onnx.json").read_text())
    assert served.get("/piper/voices").json[DUO] == settings
    lines = served.get("/marytts/voices").body
    assert f"{DUO} en_GB unknown other" in lines.decode().splitlines()
    assert served.get("/voices", {"Accept": "text/plain"}).body == lines
    assert sorted(served.get("/locales").body.split()) == [b"de_DE", b"en_GB", b"en_US"]


@pytest.mark.parametrize(
    ("settings", "effects", "speech"),
    [
        ({}, {}, {}),
        ({"locale": "de", "voice": "bits1-hsmm"}, {}, {"voice": "de_DE-klein-low"}),
        ({"voice": "de_DE-klein-low"}, {}, {"voice": "de_DE-klein-low"}),
        ({}, {"Rate": "durScale:2.0;", "Robot": "amount:100.0;"}, {"speed": 0.5}),
    ],
)
def test_home_assistants_marytts_client(served, settings, effects, speech):
    expected = reference_pcm(served.runtime, TEXT, **speech)
    assert pcm_in(mary(served, **settings).speak(TEXT, effects)) == expected


def test_blends_and_mandarin(tmp_path):
    write_tiny_kokoro(tmp_path / "models")
    write_tiny_piper(tmp_path / "models", "zh_CN-tiny-low", phoneme_type="pinyin")
    with Listeners(tmp_path, tmp_path / "models", {"profile.variant": "exact"}) as listeners:
        expected = reference_pcm(listeners.runtime, "Hello.", voice="af_low.75+af_high.25")
        order = {"input": "Hello.", "voice": "af_low(3)+af_high(1)", "response_format": "pcm"}
        assert listeners.post("/v1/audio/speech", order).body == expected
        for path in ("/tts", "/piper"):
            assert pcm_in(listeners.get(f"{path}?text=Hello.&voice=af_low(3)+af_high(1)").body) == expected
        assert listeners.get("/piper/voices").json["af_high"]["language"]["family"] == "en"
        expected = reference_pcm(listeners.runtime, "现在是3点。")
        assert pcm_in(mary(listeners).speak("现在是3点。")) == expected


@pytest.mark.parametrize(("clients", "status"), [([], 401), (["192.0.2.0/24"], 401), (["127.0.0.0/8"], 200)])
def test_only_listed_clients_get_audio_without_the_token_and_nothing_else(tmp_path, clients, status):
    write_tiny_piper(tmp_path / "models")
    settings = {"http.token": "s3cret", "http.audio_clients": clients}
    with Listeners(tmp_path, tmp_path / "models", settings) as listeners:
        for asked in SPEAKING:
            assert listeners.request(*asked).status == status
            assert listeners.request(*asked, {"Host": "foreign.example"}).status == 401
            assert listeners.request(*asked, {"Authorization": "Bearer s3cret"}).status == 200
        assert {listeners.post(path, b"all").status for path in ("/say", "/stop")} == {401}
        assert {listeners.get(path).status for path in ("/events", "/page/queue", "/health")} == {401}


def test_a_client_is_an_address_and_not_a_name():
    with pytest.raises(ConfigError, match=r"http\.audio_clients"):
        load_config(None, {"http.audio_clients": ["homeassistant.local"]})


@pytest.mark.parametrize(
    ("text", "status", "cure"),
    [("你好", 400, "Percent-encode"), ("Hi there", 400, "Percent-encode"), ("a" * 132_000, 413, "in parts")],
    ids=["Chinese", "space", "long"],
)
def test_a_url_that_cannot_be_read_is_explained(served, text, status, cure):
    with socket.create_connection(("127.0.0.1", served.http_port), 5) as client:
        client.sendall(f"GET /tts?text={text} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        with http.client.HTTPResponse(client) as answer:
            answer.begin()
            assert answer.status == status
            assert cure in json.load(answer)["error"]

"""Offload, with a real second instance as the upstream server."""

import contextlib
import signal
import socket
import socketserver
import threading

import numpy as np
import pytest
from wyoming.event import Event, read_event, write_event

from edge_tts.config import load_config
from edge_tts.errors import VoiceError
from edge_tts.families.remote import family as upstream_module
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions
from hwprobe import probe
from tests.support.boards import write_board
from tests.support.broker import PATIENCE_S, free_port
from tests.support.home import Home
from tests.support.listeners import Listeners
from tests.support.runtimes import joined, loaded_models, runtime_for, speak, wait_until
from tests.support.service_process import ServiceProcess
from tests.support.tiny_piper import write_tiny_piper

BIG = "en_US-big-high"  # only the upstream has it
TEXT = "The door is open."

# Speeds above 1 get half of each sentence, and then nothing.
STALLS = """
import time
from edge_tts.families.engine import Utterance
from edge_tts.families.piper.uncut import UncutEngine
begin = UncutEngine.begin
def stalling(self, symbols, voice, speed, abort):
    whole = begin(self, symbols, voice, speed, abort)
    def half():
        yield next(whole.windows)[: whole.length // 2]
        time.sleep(600)
    return Utterance(half(), whole.length) if speed > 1 else whole
UncutEngine.begin = stalling
"""


@pytest.fixture(scope="module")
def big_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("big")
    write_tiny_piper(folder, BIG, sample_rate=24000)
    return folder


@pytest.fixture
def server(tmp_path, big_models):
    address = f"127.0.0.1:{free_port()}"
    with ServiceProcess(
        tmp_path / "upstream", big_models, {"wyoming.listen": address}, prelude=STALLS
    ) as process:
        process.address = address
        yield process


def board(models, *addresses, timeout_s=20, **more):
    return runtime_for(
        models, voice__default=BIG, offload__upstreams=addresses, offload__timeout_s=timeout_s, **more
    )


def test_speaks_with_the_upstreams_voice_and_caches_it(server, tiny_models, big_models):
    with runtime_for(big_models) as direct:
        expected = joined(speak(direct, TEXT, speed=0.8, even_loudness=True))
    with board(tiny_models, f"127.0.0.1:{free_port()}", server.address) as runtime:
        job = runtime.start(SynthesisOptions(speed=0.8), TEXT)
        np.testing.assert_allclose(joined(job), expected, atol=2e-4)
        assert not job.fell_back
        assert all(chunk.clause_remaining_s > 0 for chunk in speak(runtime, "a b c d e f g h", speed=0.5))
        assert BIG in [voice.name for voice in runtime.voices()]
        server.kill()
        assert [chunk.cached for chunk in speak(runtime, TEXT, speed=0.8)] == [True]


def test_a_sentence_that_the_upstream_dies_in_is_said_whole_by_the_local_voice(server, tiny_models):
    with runtime_for(tiny_models) as local:
        expected_s = len(joined(speak(local, f"{TEXT} Close it.", speed=1.1))) / 16000
    with board(tiny_models, server.address) as runtime:
        job = runtime.start(SynthesisOptions(speed=1.1), f"{TEXT} Close it.")
        chunks = iter(job)
        next(chunks)
        server.kill()
        rest = list(chunks)
    restart = next(place for place, chunk in enumerate(rest) if chunk.is_pause) + 1
    assert job.fell_back
    assert {chunk.sample_rate for chunk in rest} == {24000}
    assert len(joined(rest[restart:])) / 24000 == pytest.approx(expected_s, abs=0.02)


def test_a_silent_upstream_is_passed_over_until_it_answers_again(server, tiny_models, monkeypatch):
    monkeypatch.setattr(upstream_module, "_RETRY_DOWN_S", 0.05)

    def falls_back():
        job = runtime.start(SynthesisOptions(cache=False), TEXT)
        assert len(joined(job)) > 10_000
        return job.fell_back

    with board(tiny_models, server.address, timeout_s=0.5) as runtime:
        wait_until(lambda: not falls_back())
        server.process.send_signal(signal.SIGSTOP)
        assert falls_back()
        server.process.send_signal(signal.SIGCONT)
        wait_until(lambda: not falls_back())


def test_a_request_from_an_instance_is_never_forwarded_again(server, tiny_models, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    settings = {"wyoming.listen": address, "offload.upstreams": [server.address], "offload.timeout_s": 20}
    with ServiceProcess(tmp_path / "middle", tiny_models, settings), board(tiny_models, address) as runtime:
        wait_until(runtime.selector.upstreams.all_described)
        (middle,) = runtime.selector.upstreams._servers
        assert list(middle.voices) == ["en_US-tiny-low"]
        middle.voices[BIG] = middle.voices["en_US-tiny-low"]  # as if it had offered what it only borrows
        job = runtime.start(SynthesisOptions(), TEXT)
        assert len(joined(job)) > 10_000
        assert job.fell_back


@pytest.mark.parametrize(("name", "family"), [("pi3", "upstream"), ("n100", "piper")])
def test_only_voices_that_the_board_cannot_keep_up_with_are_sent(server, big_models, tmp_path, name, family):
    config = load_config(None, {"models.dir": big_models, "offload.upstreams": [server.address]})
    with Runtime(config, hardware=probe(write_board(name, tmp_path / name))) as runtime:
        wait_until(runtime.selector.upstreams.all_described)
        assert runtime.selector.named(BIG).model.family.name == family
        with pytest.raises(VoiceError):
            runtime.selector.named("nobody")


@pytest.mark.parametrize(
    "reply", [b"", b"HTTP/1.1 400\r\n", b"[]\n", b'{"type": "info", "data_length": 999999999999}\n']
)
def test_something_that_is_no_wyoming_server_costs_no_announcement(tiny_models, reply):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def answer():
            with listener.accept()[0] as connection:
                connection.sendall(reply)

        threading.Thread(target=answer, daemon=True).start()
        with board(tiny_models, f"127.0.0.1:{listener.getsockname()[1]}") as runtime:
            job = runtime.start(SynthesisOptions(), TEXT)
            assert len(joined(job)) > 10_000
            assert job.fell_back


def test_a_local_voice_of_the_same_language_stands_in(tmp_path):
    write_tiny_piper(tmp_path)
    write_tiny_piper(tmp_path, "de_DE-tiny-low", espeak_voice="de")
    with board(tmp_path, f"127.0.0.1:{free_port()}") as runtime:
        speak(runtime, "Die Tür ist offen.", voice="de_DE-thorsten-high")
        assert loaded_models(runtime._pool) == ("de_DE-tiny-low (exact)",)


def test_the_event_says_that_the_local_voice_spoke(server, tiny_models, tmp_path):
    settings = {"voice.default": BIG, "offload.upstreams": [server.address], "offload.timeout_s": 20}
    with Home(tmp_path, tiny_models, settings) as announcer:
        remote = announcer.speak("Hi.")
        server.kill()
        local = announcer.speak("Bye.")
    assert (remote["state"], remote.get("reason")) == ("finished", None)
    assert (local["state"], local.get("reason")) == ("finished", "local_fallback")


class OtherEngine(socketserver.StreamRequestHandler):
    """Answers a request with its server's `audio` events, and then waits for the client to leave."""

    def handle(self):
        request = read_event(self.rfile)
        if request.type == "describe":
            voices = [
                {"name": BIG, "languages": ["en_US"]},
                {"name": "rolf", "languages": ["de_DE"], "installed": True, "speakers": [{"name": "calm"}]},
                {"name": "absent", "languages": ["en_US"], "installed": False},
            ]
            write_event(Event("info", {"tts": [{"voices": voices}]}), self.wfile)
            return
        self.server.texts.append(request.data["text"])
        with contextlib.suppress(ConnectionError):
            for event in self.server.audio:
                write_event(event, self.wfile)
            self.rfile.read()
        self.server.left.set()


def audio_chunk(payload=b"\0\x10" * 2400, **format):
    return Event("audio-chunk", {"rate": 24000, "width": 2, "channels": 1, **format}, payload)


@pytest.fixture
def other():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), OtherEngine) as server:
        server.daemon_threads = True
        server.address = "{}:{}".format(*server.server_address)
        server.audio, server.texts, server.left = [audio_chunk(), Event("audio-stop")], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("audio", [[], [audio_chunk()]])
def test_a_cancelled_job_leaves_the_upstream_without_waiting_for_its_next_audio(other, tiny_models, audio):
    other.audio = audio
    with board(tiny_models, other.address, timeout_s=120) as runtime:
        job = runtime.start(SynthesisOptions(), TEXT)
        wait_until(lambda: other.texts and len(job._chunks) == len(audio))
        job.cancel()
        assert other.left.wait(min(PATIENCE_S, 10))
        wait_until(lambda: job.finished)
        assert not job.fell_back
        assert runtime.selector.upstreams._servers[0].up


def test_a_sentence_does_not_wait_for_the_servers_name_to_be_looked_up(other, tiny_models, monkeypatch):
    look_up, names = socket.getaddrinfo, []
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest: names.append(host) or look_up("127.0.0.1", *rest)
    )
    with board(tiny_models, f"nas.invalid:{other.server_address[1]}") as runtime:
        speak(runtime, f"{TEXT} Close it.")
    assert other.texts == [TEXT, "Close it."]
    assert names.count("nas.invalid") == 1


def test_a_number_in_a_language_that_only_the_upstream_reads_is_sent(other, tiny_models):
    with board(tiny_models, other.address) as runtime:
        wait_until(runtime.selector.upstreams.all_described)
        speak(runtime, "Wie viele? 42!", voice="rolf")
    assert other.texts == ["Wie viele?", "42!"]


def test_a_voice_that_the_upstream_has_not_installed_is_not_offered(other, tiny_models):
    with board(tiny_models, other.address) as runtime:
        wait_until(runtime.selector.upstreams.all_described)
        assert list(runtime.selector.upstreams.voices()) == [BIG, "rolf"]


@pytest.mark.parametrize("format", [{"rate": float("inf")}, {"channels": 0}, {"width": 3}, {"rate": None}])
def test_audio_in_an_unusable_format_costs_no_announcement(other, tiny_models, format):
    other.audio = [audio_chunk(**format), Event("audio-stop")]
    with board(tiny_models, other.address) as runtime:
        job = runtime.start(SynthesisOptions(), TEXT)
        assert len(joined(job)) > 10_000
        assert job.fell_back


def test_a_speaker_is_refused_only_if_the_upstreams_list_rules_it_out(other, tiny_models):
    with board(tiny_models, other.address) as runtime:
        wait_until(runtime.selector.upstreams.all_described)
        for name in ("rolf#calm", "rolf#0", f"{BIG}#unlisted"):
            assert runtime.selector.named(name).name == name
        for name in ("rolf#loud", "rolf#1"):
            with pytest.raises(VoiceError, match="such as calm"):
                runtime.selector.named(name)
    with board(tiny_models, other.address, f"127.0.0.1:{free_port()}") as runtime:
        wait_until(runtime.selector.upstreams.voices)
        assert runtime.selector.named("rolf#loud").name == "rolf#loud"  # the silent server may have it


def test_a_client_is_told_of_an_unknown_speaker(server, tiny_models, tmp_path):
    with Listeners(tmp_path, tiny_models, {"offload.upstreams": [server.address]}) as served:
        wait_until(served.runtime.selector.upstreams.all_described)
        answer = served.post("/tts", {"text": TEXT, "voice": f"{BIG}#nobody"})
    assert (answer.status, answer.json["reason"]) == (400, "unknown_voice")
    assert "no speaker 'nobody'" in answer.json["error"]


def test_a_configured_speaker_that_the_upstream_lacks_costs_no_announcement(server, tiny_models, tmp_path):
    settings = {"offload.upstreams": [server.address], "voice.default": f"{BIG}#nobody"}
    with Listeners(tmp_path, tiny_models, settings) as served:
        wait_until(served.runtime.selector.upstreams.all_described)
        job = served.runtime.start(SynthesisOptions(), TEXT)
        assert len(joined(job)) > 10_000
        assert job.fell_back


def test_another_instance_keeps_the_lexicons_ipa_and_the_speed(server, tiny_models, big_models, tmp_path):
    (lexicon := tmp_path / "lexicon.txt").write_text("door = /ˈbænənə ˈbænənə/\n")
    with runtime_for(big_models, text__lexicon=lexicon) as direct:
        expected = joined(speak(direct, TEXT, speed=0.8, even_loudness=True))
    with board(tiny_models, server.address, text__lexicon=lexicon) as runtime:
        job = runtime.start(SynthesisOptions(speed=0.8), TEXT)
        np.testing.assert_allclose(joined(job), expected, atol=2e-4)
        assert (job.fell_back, job.warnings) == (False, [])


def test_what_another_engine_cannot_honour_is_reported_even_from_the_cache(other, tiny_models, tmp_path):
    def warnings(text, speed):
        joined(job := runtime.start(SynthesisOptions(speed=speed), text))
        return job.warnings

    (lexicon := tmp_path / "lexicon.txt").write_text("door = /dɔɹ/\n")
    with board(tiny_models, other.address, text__lexicon=lexicon) as runtime:
        assert warnings("Close it.", 1) == []
        for _ in range(2):
            speed, pronunciation = warnings(TEXT, 0.8)
            assert "speed was ignored" in speed
            assert "IPA" in pronunciation
    assert other.texts == ["Close it.", TEXT]

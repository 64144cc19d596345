import asyncio
import json
import socket

import pytest
from wyoming.audio import AudioChunk, AudioStart
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info
from wyoming.tts import (
    Synthesize,
    SynthesizeChunk,
    SynthesizeStart,
    SynthesizeStop,
    SynthesizeStopped,
    SynthesizeVoice,
)

from edge_tts.errors import ModelError
from edge_tts.families.voice import VoiceInfo
from edge_tts.frontends.shared.voice_list import Offer
from edge_tts.frontends.wyoming.info import info
from edge_tts.request import MAX_TEXT_CHARS
from edge_tts.synthesis.rendering import Renderer
from tests.support.broker import wait_for
from tests.support.listeners import pcm_of, reference_pcm
from tests.support.tiny_piper import write_tiny_piper

TEXT = "The door is open. It is 21.5°C inside."


def kinds(events):
    return list(dict.fromkeys(event.type for event in events))


def described(served):
    with served.wyoming() as client:
        client.send("describe")
        return Info.from_event(client.read())


def test_describe_offers_one_streaming_program_with_the_default_voice_first(served):
    answer = described(served)
    (program,) = answer.tts
    assert program.installed
    assert program.name == "edgetts-hall"
    assert program.supports_synthesize_streaming
    assert answer.satellite is None
    voices = {voice.name: voice for voice in program.voices}
    assert next(iter(voices)) == "en_US-tiny-low"
    assert voices["en_US-tiny-low"].languages == ["en_US", "en-US", "en"]
    assert voices["de_DE-klein-low"].languages == ["de_DE", "de-DE", "de"]
    assert [speaker.name for speaker in voices["en_GB-duo-low"].speakers] == ["ann", "bob"]
    english = [voice for voice in program.voices if "en" in voice.languages]
    assert min(english, key=lambda voice: voice.description).name == "en_US-tiny-low"


def test_a_voice_installed_later_is_described(served):
    write_tiny_piper(served.config.models.dir, "en_US-late-low")
    wait_for(lambda: "en_US-late-low" in [v.name for v in described(served).tts[0].voices], "the new voice")


def test_a_default_blend_is_listed_and_borrowed_voices_are_not_lent_on():
    own = VoiceInfo("af_heart", "kokoro", ("en", "zh"), "en_US", "")
    borrowed = VoiceInfo("far", "upstream", ("en",), "en_US", "")
    offer = Offer((own, borrowed), "af_heart.5+af_sky.5", {})

    def names(own_only):
        return [voice["name"] for voice in info(offer, "hall", own_only)["tts"][0]["voices"]]

    assert names(False) == ["af_heart.5+af_sky.5", "af_heart", "far"]
    assert names(True) == ["af_heart.5+af_sky.5", "af_heart"]
    assert (
        info(offer, "hall", True)["tts"][0]["name"] == "edgetts"
    )  # by which another instance knows its kind


def test_home_assistants_streamed_request_is_spoken_once_and_begins_before_the_text_ends(served):
    expected = reference_pcm(served.runtime, TEXT, voice="en_US-tiny-low")
    voice = SynthesizeVoice("en_US-tiny-low")

    async def converse():
        async with AsyncTcpClient("127.0.0.1", served.wyoming_port) as client:
            await client.write_event(SynthesizeStart(voice).event())
            for fragment in ("The do", "or is open", ". It is 21."):
                await client.write_event(SynthesizeChunk(fragment).event())
            events = [await client.read_event(), await client.read_event()]
            await client.write_event(SynthesizeChunk("5°C inside.").event())
            await client.write_event(Synthesize(TEXT, voice).event())
            await client.write_event(SynthesizeStop().event())
            while not SynthesizeStopped.is_type(events[-1].type):
                events.append(await client.read_event())
            await client.write_event(Describe().event())
            return events, await client.read_event()

    events, following = asyncio.run(converse())
    assert kinds(events) == ["audio-start", "audio-chunk", "audio-stop", "synthesize-stopped"]
    start, chunk = AudioStart.from_event(events[0]), AudioChunk.from_event(events[1])
    assert (
        (start.rate, start.width, start.channels)
        == (chunk.rate, chunk.width, chunk.channels)
        == (16000, 2, 1)
    )
    assert pcm_of(events) == expected
    assert following.type == "info"


@pytest.mark.parametrize(
    ("data", "speech"),
    [
        ({}, {}),
        ({"voice": None, "context": {"a": 1}}, {}),
        ({"voice": {"name": "en_GB-duo-low", "speaker": "bob"}}, {"voice": "en_GB-duo-low#bob"}),
        ({"voice": {"language": "de-DE"}}, {"lang": "de"}),
        ({"edgetts": {"forwarded": True, "speed": 2}}, {"speed": 2.0}),
    ],
)
def test_a_plain_request_gives_the_runtimes_audio(served, data, speech):
    expected = reference_pcm(served.runtime, TEXT, **speech)
    with served.wyoming() as client:
        events = client.synthesize(TEXT, **data)
    assert kinds(events) == ["audio-start", "audio-chunk", "audio-stop"]
    assert pcm_of(events) == expected


def test_only_a_forwarded_request_is_kept_from_upstream_servers(served, monkeypatch):
    seen, start = [], served.runtime.start
    monkeypatch.setattr(
        served.runtime, "start", lambda speech, text: seen.append(speech) or start(speech, text)
    )
    with served.wyoming() as client:
        client.synthesize("Hello.")
        client.synthesize("Hello.", edgetts={"forwarded": True})
    assert [speech.offload for speech in seen] == [True, False]


def test_ssml_needs_no_root_element(served):
    expected = reference_pcm(served.runtime, "<speak><s>One</s><s>Two</s></speak>")
    with served.wyoming() as client:
        assert pcm_of(client.synthesize("<s>One</s><s>Two</s>", text_format="ssml")) == expected


@pytest.mark.parametrize("text", ["", " ", "...", "🙂", "\ud800"])
def test_nothing_speakable_is_a_short_silence(served, text):
    with served.wyoming() as client:
        client.socket.sendall(json.dumps({"type": "synthesize", "data": {"text": text}}).encode() + b"\n")
        plain = client.until("audio-stop", "error")
        client.send("synthesize-start")
        client.send("synthesize-stop")
        streamed = client.until("synthesize-stopped")
    assert set(pcm_of(plain)) == set(pcm_of(streamed)) == {0}
    assert "error" not in kinds(plain + streamed)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        ({"text": 7}, "invalid_request"),
        ({"text": "a" * (MAX_TEXT_CHARS + 1)}, "too_long"),
        ({"voice": "a name"}, "invalid_request"),
        ({"voice": {"name": ["a"]}}, "invalid_request"),
        ({"voice": {"name": "../nobody"}}, "unknown_voice"),
        ({"voice": {"name": "en_GB-duo-low", "speaker": "eve"}}, "unknown_voice"),
        ({"voice": {"language": "sv"}}, "no_voice"),
        ({"text": "你好。"}, "no_voice"),
        ({"edgetts": {"speed": 0}}, "invalid_request"),
        ({"edgetts": {"speed": float("nan")}}, "invalid_request"),
    ],
)
def test_a_bad_request_gets_an_error_and_the_connection_lives_on(served, data, code):
    with served.wyoming() as client:
        (event,) = client.synthesize(**{"text": "Hello.", **data})
        assert event.data["code"] == code
        assert client.synthesize("Hello.")[-1].type == "audio-stop"


def test_streamed_text_has_the_same_limit_and_a_failed_stream_still_ends(served):
    with served.wyoming() as client:
        client.send("synthesize-start")
        for _ in range(12):
            client.send("synthesize-chunk", text=" " * (MAX_TEXT_CHARS // 10))
        client.send("synthesize", text="This repeats the stream, and is not a request.")
        client.send("synthesize-stop")
        events = client.until("synthesize-stopped")
    assert kinds(events) == ["error", "synthesize-stopped"]
    assert events[0].data["code"] == "too_long"


def test_a_sentence_without_a_voice_does_not_cost_the_reply(served, caplog):
    expected = reference_pcm(served.runtime, "Goodbye.")
    with served.wyoming() as client:
        client.send("synthesize-start")
        client.send("synthesize-chunk", text="你好。Goodbye.")
        client.send("synthesize-stop")
        events = client.until("synthesize-stopped")
        assert client.synthesize("It is done. 客厅 is on. Good night.")[-1].type == "audio-stop"
        # Another instance is told, since it may have the voice itself.
        assert client.synthesize("客厅 is on.", edgetts={"forwarded": True})[-1].data["code"] == "no_voice"
    assert pcm_of(events) == expected
    assert "error" not in kinds(events)
    assert caplog.text.count("edgetts voices pull zf_xiaoxiao") == 3
    assert "Could not pronounce part of the text" in caplog.text
    assert "客厅" not in caplog.text


def test_a_sentence_that_the_model_fails_on_does_not_cost_the_reply(served, monkeypatch, caplog):
    def render(self, job, part, *more):
        if "z" in part.phonemes.symbols:
            raise ModelError("It broke.")
        return whole(self, job, part, *more)

    whole = Renderer.render
    monkeypatch.setattr(Renderer, "render", render)
    with served.wyoming() as client:
        assert kinds(client.synthesize("A tiger. A zebra. A lion.")) == [
            "audio-start",
            "audio-chunk",
            "audio-stop",
        ]
        assert client.synthesize("A zebra.")[-1].data["code"] == "model_error"
    assert "A sentence is missing from a reply (model_error)" in caplog.text


def test_a_language_is_offered_with_an_accent_only_for_want_of_a_native_voice():
    def offered(*voices):
        return [
            each["languages"][2:] for each in info(Offer(voices, None, {}), "hall", False)["tts"][0]["voices"]
        ]

    american = VoiceInfo("af_heart", "kokoro", ("en", "zh"), "en_US", "")
    chinese = VoiceInfo("zf_xiaoxiao", "kokoro", ("zh", "en"), "zh_CN", "")
    assert offered(american) == [["en", "zh"]]
    assert offered(american, chinese) == [["en"], ["zh"]]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", "invalid_request"),
        (b"[1]\n", "invalid_request"),
        (b"\xff\xfe\x00\n", "invalid_request"),
        (b'{"data": {}}\n', "invalid_request"),
        (b'{"type": "describe", "data_length": -1}\n', "invalid_request"),
        (b'{"type": "describe", "data_length": 2}\n[]', "invalid_request"),
        (b'{"type": "synthesize", "data_length": 9000000000}\n', "too_long"),
        (b'{"type": "audio-chunk", "payload_length": 9000000000}\n', "too_long"),
        pytest.param(b"x" * 1_000_000, "too_long", id="endless line"),
    ],
)
def test_a_broken_event_gets_an_error_and_ends_the_connection(served, sent, code):
    with served.wyoming() as client:
        client.socket.sendall(sent)
        assert client.read().data["code"] == code
        assert client.read() is None


def test_unknown_and_stray_events_are_ignored(served):
    with served.wyoming() as client:
        client.socket.sendall(b'\r\n{"type": "audio-chunk", "payload_length": 2}\n\n\n')
        for kind in ("from-the-future", "synthesize-chunk", "synthesize-stop"):
            client.send(kind)
        client.send("ping", text="there?")
        assert (event := client.read()).type == "pong"
        assert event.data == {"text": "there?"}


def test_requests_sent_at_once_are_answered_in_turn(served):
    expected = [reference_pcm(served.runtime, text) for text in (TEXT, "Yes.")]
    with served.wyoming() as client:
        client.send("synthesize", text=TEXT)
        client.send("synthesize", text="Yes.")
        assert [pcm_of(client.until("audio-stop")) for _ in expected] == expected


def test_a_client_that_has_only_stopped_sending_gets_its_audio(gated):
    with gated.wyoming() as client:
        client.send("synthesize", text="Hello.")
        client.socket.shutdown(socket.SHUT_WR)
        client.until("ping")
        gated.engine.allow(4)
        assert len(pcm_of(client.until("audio-stop"))) == 4 * 16000 * 2

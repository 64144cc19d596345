"""Where a sound may come from, what it may be, and how much of it is held."""

import asyncio
import socket
import ssl
import subprocess

import numpy as np
import pytest

from edge_tts.announcer.announcement import MEDIA_REWIND_S
from edge_tts.errors import Error
from edge_tts.frontends.esphome import fetch
from edge_tts.frontends.esphome.download import Download
from tests.support.esphome import RATE, Sounds, tone, wav

PEER = "127.0.0.1"
CLIP = wav(tone(0.25))


def heard(url, limit_s=60):
    async def play():
        return np.concatenate([samples async for samples, _ in Download(url, PEER, limit_s).play_from(0)])

    return asyncio.run(play())


def failure(url, **options):
    with pytest.raises(Error) as caught:
        heard(url, **options)
    assert caught.value.reason == "media_error"
    assert "token" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "body",
    [
        CLIP,
        CLIP + b"\x01",
        wav(tone(0.25), length=0),
        wav(tone(0.25), channels=2),
        wav(tone(0.25), length=RATE // 2) + b"LIST and tags",
    ],
    ids=["piped", "torn", "length 0", "stereo", "tagged"],
)
def test_wavs_as_they_come(sounds, body):
    assert heard(sounds.url(body)) == pytest.approx(tone(0.25), abs=1e-4)


def test_a_wav_that_ends_early_is_not_taken_for_whole(sounds):
    with pytest.raises(Error, match="ends before the length"):
        heard(sounds.url(wav(tone(0.25), length=RATE)))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((b"",), "sent no sound"),
        ((wav([]),), "is empty"),
        ((CLIP[:30],), "not a 16-bit WAV"),
        ((wav(tone(0.1), bits=24),), "not a 16-bit WAV"),
        ((wav(tone(0.1), rate=0),), "not a 16-bit WAV"),
        ((CLIP[:12] + b"JUNK\xff\xff\xff\x7f",), "not a 16-bit WAV"),
        ((b"", 404), "answered 404"),
        ((CLIP, 200, {"Content-Length": "999999"}), "broke off"),
        ((CLIP, 200, {"Content-Length": "many"}), "does not answer in HTTP"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_played_says_why(sounds, answer, words):
    assert words in failure(sounds.url(*answer))


def test_only_web_urls_are_taken(sounds, tmp_path):
    (file := tmp_path / "a.wav").write_bytes(CLIP)
    for url in (file.as_uri(), str(file), "", sounds.root.replace("http", "ftp"), "http://", "http://[::"):
        assert "no http or https URL" in failure(url)


def test_nothing_is_fetched_from_another_address_or_through_a_proxy(sounds, monkeypatch):
    with Sounds("127.0.0.2") as other:
        monkeypatch.setenv("http_proxy", other.root)
        monkeypatch.delenv("no_proxy", raising=False)
        assert f"at {other.root}, but is fetched only from {PEER}" in failure(other.url(CLIP))
        assert "fetched only from" in failure(sounds.url(b"", 302, {"Location": other.url(CLIP)}))
        assert len(heard(sounds.url(b"", 302, {"Location": sounds.url(CLIP).removeprefix(sounds.root)})))
        assert other.asked == []


def test_redirects_end(sounds):
    url = sounds.url(CLIP)
    for _ in range(4):
        url = sounds.url(b"", 307, {"Location": url})
    assert "redirects more than" in failure(url)


@pytest.fixture
def looked_up(monkeypatch):
    """ha.test has two addresses, of which the second is Home Assistant's. No name server is asked."""
    names = []

    def getaddrinfo(host, port, *_, **__):
        names.append(host)
        if host not in ("ha.test", "alias.test"):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (ip, port)) for ip in ("127.0.0.2", PEER)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


def test_a_name_is_looked_up_once(sounds, looked_up):
    assert len(heard(sounds.url(CLIP).replace(PEER, "ha.test")))
    assert looked_up == ["ha.test"]
    assert "cannot look up" in failure(sounds.url(CLIP).replace(PEER, "other.test"))


def test_https_is_verified_by_the_name_in_the_url(tmp_path, looked_up, monkeypatch):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out crt"
    command = f"openssl req -x509 {key} -subj /CN=ha.test -addext subjectAltName=DNS:ha.test"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "crt", tmp_path / "key")
    with Sounds(tls=tls) as sounds:
        assert "is not trusted" in failure(sounds.url(CLIP).replace(PEER, "ha.test"))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "crt"))
        assert len(heard(sounds.url(CLIP).replace(PEER, "ha.test"))) == RATE / 4
        assert "is not trusted" in failure(sounds.url(CLIP).replace(PEER, "alias.test"))


def test_a_closed_port_is_named():
    with socket.socket() as deaf:
        deaf.bind((PEER, 0))
        assert "Connection refused" in failure(f"http://{PEER}:{deaf.getsockname()[1]}/token")


def test_length_silence_and_time_are_limited(sounds, monkeypatch):
    def stalling():
        yield CLIP
        sounds.ending.wait()

    assert "cut at 0.5 minutes" in failure(sounds.radio(), limit_s=30)
    assert "had not all come" in failure(sounds.url(stalling()), limit_s=0.3)
    monkeypatch.setattr(fetch, "SILENCE_LIMIT_S", 0.5)
    assert "Nothing came" in failure(sounds.url(stalling()))


def test_a_long_sound_is_held_in_part_and_can_be_rewound(sounds):
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, 60 * RATE)

    async def play():
        download, position, most = Download(sounds.url(wav(samples)), PEER, 600), 0, 0
        async for block, _ in download.play_from(0):
            await asyncio.sleep(0.001)
            most = max(most, sum(len(each.pcm) for each in download._blocks))
            if (position := position + len(block)) >= 30 * RATE:
                break
        return most, np.concatenate([block async for block, _ in download.play_from(30 - MEDIA_REWIND_S)])

    most, rest = asyncio.run(play())
    assert most < 20 * RATE
    np.testing.assert_allclose(rest, samples[round((30 - MEDIA_REWIND_S) * RATE) :], atol=1e-4)

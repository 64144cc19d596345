"""Turning it on, being found, and who gets in."""

import asyncio
import base64
import contextlib
import socket
import subprocess
import sys
import time

import pytest
from aioesphomeapi import APIConnectionError, InvalidEncryptionKeyAPIError, RequiresEncryptionAPIError
from zeroconf.asyncio import AsyncZeroconf

from edge_tts.cli.doctor.network import check_listeners
from edge_tts.config import load_config
from edge_tts.config.listeners import Address
from edge_tts.errors import ConfigError
from edge_tts.frontends.esphome import frontend, session
from edge_tts.frontends.shared import advert
from tests.support.broker import PATIENCE_S, wait_for
from tests.support.esphome import KEY, Remote, esphome_settings, port_of
from tests.support.listeners import Listeners
from tests.support.service_process import ServiceProcess

ONLY_ESPHOME = {"http.listen": "", "wyoming.listen": ""}


@pytest.fixture(scope="module")
def port(tmp_path_factory, tiny_models):
    settings = esphome_settings()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frontend, "HANDSHAKE_S", 2)
        with Listeners(tmp_path_factory.mktemp("board"), tiny_models, settings | ONLY_ESPHOME):
            yield port_of(settings)


def answer_to(port, data):
    with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as link, link.makefile("rb") as stream:
        link.sendall(data)
        return stream.read()


@pytest.mark.parametrize("key", ["", "hunter2", KEY[:-1], KEY + "AAAA", "A" * 43 + "="])
def test_it_is_not_on_without_a_key(key):
    with pytest.raises(ConfigError, match=r"head -c 32 /dev/urandom \| base64") as caught:
        load_config(None, esphome_settings() | {"esphome.key": key})
    assert not key or key not in str(caught.value)


def test_the_key_is_not_shown():
    assert KEY not in repr(load_config(None, esphome_settings()))


def test_while_off_nothing_of_it_is_imported(tmp_path, tiny_models):
    names = "{'edge_tts.frontends.esphome', 'noise', 'cryptography', 'google.protobuf'}"
    prelude = f"import atexit, sys; atexit.register(lambda: print('Imported:', {names} & set(sys.modules)))"
    with ServiceProcess(tmp_path, tiny_models, prelude=prelude) as service:
        service.stop()
    assert "Imported: set()" in service.log


def test_it_needs_neither_aiohttp_nor_zeroconf_on_loopback():
    code = (
        "import sys, edge_tts.frontends.esphome.frontend; print({'zeroconf', 'aiohttp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_without_the_key_a_client_is_told_to_ask_for_it(port):
    with pytest.raises(RequiresEncryptionAPIError), Remote(port, None):
        pass
    with (
        pytest.raises(InvalidEncryptionKeyAPIError) as caught,
        Remote(port, base64.b64encode(bytes(32)).decode()),
    ):
        pass
    with Remote(port) as remote:
        device = remote.do(remote.api.device_info)
    assert caught.value.received_name == device.name
    assert caught.value.received_mac == device.mac_address.replace(":", "").lower()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", b"Bad indicator byte"),
        (b"\x01\xff\xff", b"Bad handshake packet len"),
        (b"\x01\0\0\x01\0\0", b"Handshake error"),
        (b"\x01\0\0\x01\0\x04\0abc", b"Handshake error"),
        (b"\x01\0\0\x01\0\x31" + bytes(49), b"Handshake MAC failure"),
    ],
)
def test_a_bad_handshake_is_refused(port, caplog, data, words):
    assert answer_to(port, data).endswith(b"\x01" + words)
    assert "Unexpected" not in caplog.text


def test_a_silent_stranger_is_dropped_and_a_silent_friend_is_pinged(port, monkeypatch):
    monkeypatch.setattr(session, "PING_AFTER_S", 1)
    with Remote(port) as remote:
        assert answer_to(port, b"") == b""
        time.sleep(0.5)
        assert remote.do(remote.api.device_info).name


def test_a_friend_that_hangs_is_dropped(port, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setattr(session, "PING_AFTER_S", 0.5)
    with Remote(port) as remote:
        remote.do(wait_for, lambda: "does not answer a ping" in caplog.text, "the drop")  # it blocks its loop


def test_sessions_are_limited(port):
    with contextlib.ExitStack() as stack:
        first, *_ = [stack.enter_context(Remote(port)) for _ in range(frontend.MAX_SESSIONS)]
        with pytest.raises(APIConnectionError), Remote(port):
            pass
        assert first.do(first.api.device_info).name


def test_beyond_loopback_it_is_advertised(tmp_path, tiny_models, monkeypatch):
    """Both ends stay on the loopback interface, which the front end is made to take for a network."""
    monkeypatch.setattr(Address, "is_loopback", False)
    settings, kind = esphome_settings(), "_esphomelib._tcp.local."

    async def find(name):
        async with AsyncZeroconf(["127.0.0.1"]) as client:
            return await client.async_get_service_info(kind, f"{name}.{kind}", PATIENCE_S * 1000)

    assert advert.reachable_at("127.0.0.1") == ["127.0.0.1"]
    with Listeners(tmp_path, tiny_models, settings | ONLY_ESPHOME), Remote(port_of(settings)) as remote:
        device = remote.do(remote.api.device_info)
        found = asyncio.run(find(device.name))
    assert (found.server, found.port) == (f"{device.name}.local.", port_of(settings))
    assert found.decoded_properties["mac"] == device.mac_address.replace(":", "").lower()
    assert found.decoded_properties["api_encryption"].startswith("Noise_")


def test_a_busy_port_is_a_problem_for_the_doctor_and_in_health(tmp_path, tiny_models):
    settings = esphome_settings()
    board = Listeners(tmp_path, tiny_models, settings | ONLY_ESPHOME)
    assert [each.status for each in check_listeners(board.config)] == ["ok"]
    with socket.create_server(("127.0.0.1", port_of(settings))):
        assert "in use" in next(check_listeners(board.config)).message
        with board:
            assert list(check_listeners(board.config)) == []
            assert "esphome.listen" in board.daemon.host.health.report()["problems"][0]

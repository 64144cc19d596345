"""Zeroconf, with both ends confined to the loopback interface."""

import asyncio
import contextlib
import subprocess
import sys

import ifaddr
from zeroconf import ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from edge_tts.config.listeners import Address
from edge_tts.frontends.shared import advert
from edge_tts.frontends.shared.names import network_name
from tests.support.broker import PATIENCE_S, free_port, wait_for

SERVICE_TYPE = "_wyoming._tcp.local."


def advertise(site, port):
    name = network_name(site, str(port))
    return advert.advertise(advert.Advert("Wyoming", SERVICE_TYPE, name, Address("127.0.0.1", port)))


def test_it_is_found_once_the_network_is_up_and_withdrawn_at_the_end(monkeypatch):
    port = free_port()
    looks = iter([[], []])
    monkeypatch.setattr(advert, "reachable_at", lambda host: next(looks, ["127.0.0.1"]))
    monkeypatch.setattr(advert, "_LOOK_EVERY_S", 0.05)

    async def browse():
        changes = asyncio.Queue()

        def note(name, state_change, **_):
            if f"-{port}." in name and state_change is not ServiceStateChange.Updated:
                changes.put_nowait((name, state_change))

        async with (
            asyncio.timeout(PATIENCE_S),
            AsyncZeroconf(["127.0.0.1"]) as client,
            AsyncServiceBrowser(client.zeroconf, SERVICE_TYPE, [note]),
        ):
            task = asyncio.create_task(advertise("厨房 hall", port))
            name, _ = await changes.get()
            found = await client.async_get_service_info(SERVICE_TYPE, name, PATIENCE_S * 1000)
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task
            return found, await changes.get()

    found, last = asyncio.run(browse())
    assert found.name == f"edgetts-hall-{port}._wyoming._tcp.local."
    assert (found.parsed_addresses(), found.port) == (["127.0.0.1"], port)
    assert last == (found.name, ServiceStateChange.Removed)


def test_an_announcement_that_fails_is_tried_again_and_logged_once(monkeypatch, caplog):
    monkeypatch.setattr(advert, "_LOOK_EVERY_S", 0.01)
    failures = [OSError("Cannot assign requested address")] * 3

    def responder(interfaces):
        if failures:
            raise failures.pop()
        return AsyncZeroconf(interfaces)

    monkeypatch.setattr(advert, "AsyncZeroconf", responder)
    caplog.set_level("INFO")

    async def announce():
        port = free_port()
        task = asyncio.create_task(advertise("hall", port))
        try:
            await asyncio.to_thread(wait_for, lambda: "Announced" in caplog.text, "the announcement")
        finally:
            task.cancel()
            await asyncio.wait([task])

    asyncio.run(announce())
    assert caplog.text.count("Zeroconf failed") == 1


def test_only_addresses_that_others_can_reach_are_announced(monkeypatch):
    ips = {
        "lo": ["127.0.0.1", ("::1", 0, 0)],
        "docker0": ["172.17.0.1"],
        "eth0": ["169.254.3.4"],
        "wlan0": ["192.0.2.5", ("fe80::1", 0, 3), ("2001:db8::5", 0, 0)],
    }
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n) for ip in each]) for n, each in ips.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert advert.reachable_at("0.0.0.0") == ["192.0.2.5"]
    assert advert.reachable_at("::") == ["2001:db8::5"]
    assert advert.reachable_at("192.0.2.9") == ["192.0.2.9"]


def test_the_front_end_alone_loads_neither_zeroconf_nor_aiohttp():
    code = "import sys, edge_tts.frontends.wyoming; print({'zeroconf', 'aiohttp'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

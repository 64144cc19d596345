"""Announces a listener by zeroconf, so that Home Assistant offers to add it."""

import asyncio
import contextlib
import ipaddress
import logging
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field

import ifaddr
import zeroconf
from zeroconf.asyncio import AsyncZeroconf

from edge_tts.config.listeners import Address

log = logging.getLogger(__name__)

_LOOK_EVERY_S = 10.0  # Wi-Fi often comes up after the service, and leases change
_FAILED = "Zeroconf failed (%r), and is tried again. Or add the %s integration by its address."
_CONTAINER_BRIDGES = ("docker", "br-", "veth", "podman", "virbr", "hassio")


@dataclass(frozen=True)
class Advert:
    integration: str  # of Home Assistant
    service_type: str
    name: str
    address: Address
    properties: Mapping[str, str] = field(default_factory=dict)


async def advertise(advert: Advert) -> None:
    """Until cancelled. It follows the board's addresses, and withdraws the announcement at the end."""
    announced: list[str] = []
    failing = False
    async with contextlib.AsyncExitStack() as responders:
        while True:
            if (hosts := await asyncio.to_thread(reachable_at, advert.address.host)) != announced:
                announced = []
                await responders.aclose()
                try:
                    if hosts:
                        await _announce(responders, _service(advert, hosts))
                    announced, failing = hosts, False
                except (OSError, zeroconf.Error) as error:  # such as an address that is not yet usable
                    if not failing:
                        log.warning(_FAILED, error, advert.integration)
                    failing = True
                    await responders.aclose()
            await asyncio.sleep(_LOOK_EVERY_S)


async def _announce(responders: contextlib.AsyncExitStack, service: zeroconf.ServiceInfo) -> None:
    responder = await responders.enter_async_context(AsyncZeroconf(service.parsed_addresses()))
    await responder.async_register_service(service)
    log.info("Announced to Home Assistant as %s", service.name)


def reachable_at(host: str) -> list[str]:
    """The addresses at which other machines find a listener on `host`."""
    try:
        bound = ipaddress.ip_address(host)
    except ValueError:
        try:
            return [socket.gethostbyname(host)]
        except OSError:
            return []
    if not bound.is_unspecified:
        return [host]
    own = (
        ipaddress.ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in ifaddr.get_adapters()
        if not adapter.name.startswith(_CONTAINER_BRIDGES)
        for each in adapter.ips
    )
    return [str(ip) for ip in own if ip.version == bound.version and not (ip.is_loopback or ip.is_link_local)]


def _service(advert: Advert, hosts: list[str]) -> zeroconf.ServiceInfo:
    return zeroconf.ServiceInfo(
        advert.service_type,
        f"{advert.name}.{advert.service_type}",
        advert.address.port,
        properties=dict(advert.properties),
        server=f"{advert.name}.local.",
        parsed_addresses=hosts,
    )

"""Readiness and watchdog messages to systemd. Without systemd they do nothing."""

import contextlib
import os
import socket


def notify(message: str) -> None:
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    if address.startswith("@"):
        address = "\0" + address[1:]
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection:
        connection.sendto(message.encode(), socket.MSG_DONTWAIT, address)

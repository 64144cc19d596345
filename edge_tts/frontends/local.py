"""The service's side of `edgetts say`: a line of JSON for each request or part, and one for each outcome."""

import asyncio
import json

from edge_tts.announcer.announcement import Origin
from edge_tts.announcer.announcer import Announcer
from edge_tts.announcer.events import Event
from edge_tts.request import payload_fields


async def converse(announcer: Announcer, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """A command that leaves takes its requests with it."""
    pending: set[str] = set()
    latest = None

    def report(event: Event) -> None:
        if event.id in pending and event.state not in ("queued", "started"):
            pending.remove(event.id)
            writer.write(json.dumps(event.to_mapping()).encode() + b"\n")

    announcer.events.add(report)
    try:
        writer.write(b"ready\n")
        while line := await reader.readline():
            fields = payload_fields(line)
            if (name := str(fields.get("id"))) != latest:
                pending.add(latest := name)
            await announcer.submit(fields, Origin())
    except asyncio.CancelledError:  # the service is stopping, and keeps them
        pending.clear()
        raise
    finally:
        announcer.events.remove(report)
        for name in pending:
            announcer.stop(name)

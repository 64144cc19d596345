"""Memory growth and disk writes over 10,000 mixed requests.

    script/bench service/soak [--requests N]

It uses the tests' tiny voice and ALSA's unpaced `null` device, or it would talk for a day. So it finds leaks
in the service, the text stages, the scheduler and the cache, but not inside a real model's inference.
"""

import argparse
import collections
import random
import tempfile
import time
from pathlib import Path

from bench.harness import table
from tests.support.broker import Client
from tests.support.home import Home
from tests.support.tiny_piper import write_tiny_piper

_BATCH = 20
_ROOMS = ("kitchen", "hall", "garage", "cellar", "attic")
_ENDINGS = ("finished", "stopped", "expired", "failed", "rejected")


def send(client: Client, name: str, chance: random.Random) -> None:
    room, kind = chance.choice(_ROOMS), chance.random()
    if kind < 0.4:
        client.say(f"The {room} door is open.", id=name)
    elif kind < 0.7:
        text = f"It is {chance.uniform(-20, 40):.1f}°C in the {room}. Reading {chance.randrange(10**6)}."
        client.say(text, id=name, priority=chance.choice(["low", "normal", "high"]), speed=2)
    elif kind < 0.78:
        client.say("Ding dong.", id=name, chime="doorbell", volume=chance.random())
    elif kind < 0.83:
        client.say(f"Smoke in the {room}!", id=name, priority="alarm")
    elif kind < 0.88:
        client.say(f"Never mind {name}.", id=name)
        client.publish("/stop", {"id": name})
    elif kind < 0.93:
        client.say("Too late.", id=name, ttl=0)
    else:
        client.say("Wrong.", id=name, **chance.choice([{"voice": name}, {"speed": "fast"}, {"chime": name}]))


def written_bytes(pid: int) -> tuple[int, int]:
    """What it passed to write(), and what reached the disk in whole pages."""
    counters = dict(line.split(": ") for line in Path(f"/proc/{pid}/io").read_text().splitlines())
    return int(counters["wchar"]), int(counters["write_bytes"])


def soak(home: Home, requests: int) -> None:
    chance, service = random.Random(0), home.service
    outcomes: collections.Counter[str] = collections.Counter()
    readings, began, before = [], time.monotonic(), written_bytes(service.pid)
    for first in range(0, requests, _BATCH):
        names = [f"r{number}" for number in range(first, first + _BATCH)]
        for name in names:
            send(home.client, name, chance)
        outcomes.update(home.client.outcome(name)["state"] for name in names)
        if (first + _BATCH) % (requests // 10) < _BATCH:
            readings.append(service.memory_mb())
    home.settle()
    endings = [sum(state in _ENDINGS for state in home.client.states(f"r{n}")) for n in range(requests)]
    passed, stored = (now - then for now, then in zip(written_bytes(service.pid), before, strict=True))
    rows = [
        ["Requests", f"{requests:,} in {time.monotonic() - began:.0f} s: {dict(outcomes)}"],
        ["Without exactly one outcome", str(sum(count != 1 for count in endings))],
        ["RSS at each tenth, MB", ", ".join(f"{each:.1f}" for each in readings)],
        ["Growth after the first tenth (target: under 5%)", f"{readings[-1] / readings[0] - 1:.1%}"],
        ["Written to files, log included", f"{passed / 1e6:.1f} MB, {passed / requests:.0f} bytes a request"],
        ["Written to disk, in pages", f"{stored / 1e6:.1f} MB, {stored / requests:.0f} bytes a request"],
        ["Journal at the end", f"{home.journal.stat().st_size:,} bytes"],
    ]
    print(table(["Measure", "Result"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--requests", type=int, default=10_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        models = write_tiny_piper(Path(folder, "models")).parent
        with Home(Path(folder), models, {"audio.device": "null"}) as home:
            soak(home, args.requests)


if __name__ == "__main__":
    main()

"""The announcer's delays, memory and idle load, through a real Mosquitto and the real ALSA library.

    script/bench service/announcer [--voice NAME] [--rounds N] [--folder DIR] [--card jack|dmix]

The card is the tests' paced plugin, which notes when each block is written and when it is heard.
"""

import argparse
import itertools
import os
import random
import re
import tempfile
import time
from pathlib import Path

import numpy as np

from bench.harness import cpu_percent, table
from edge_tts.config import load_config
from tests.support.broker import free_port, wait_for
from tests.support.home import ENDLESS, Home
from tests.support.paced_alsa import DMIX, JACK, PacedCard

CACHED = "Door open."
UNCACHED = (
    "The washing machine in the cellar has finished its programme.",
    "Somebody has left the garage door open for a quarter of an hour.",
    "A parcel was delivered to the neighbours while you were out today.",
)
_QUIET_VOLUME = 0.1  # of what an alarm interrupts, so that the level tells the two apart


def start_ms(home: Home) -> float:
    home.stop()
    began = time.monotonic()
    home.start()
    return 1000 * (home.client.on("/status")[-1].timestamp - began)


def cached_ms(home: Home, name: str) -> float:
    began = time.monotonic()
    home.client.say(CACHED, id=name)
    time.sleep(0.1)  # polling would compete with what is being timed
    assert home.client.event(name, "started")["cached"]
    home.client.publish("/stop", "all")
    home.client.outcome(name)
    return 1000 * (home.card.blocks(since=began)[0].written - began)


def sentence_ms(home: Home, name: str, text: str, speed: float, streamed: bool) -> float:
    """From a new sentence's last token, or from the whole request, to the first write."""
    *tokens, last = re.findall(r" ?\w+|.", text) if streamed else [text]
    for token in tokens:
        home.client.say(token, id=name, speed=speed, more=True)
        time.sleep(0.02)
    began = time.monotonic()
    home.client.say(last, id=name, speed=speed, more=streamed)
    time.sleep(0.3)
    assert not home.client.event(name, "started")["cached"]
    home.client.publish("/stop", "all")
    home.client.outcome(name)
    time.sleep(0.15)
    return 1000 * (home.card.blocks(since=began)[0].written - began)


def command_ms(home: Home, text: str, *flags: str) -> float:
    """From the start of its process."""
    began = time.monotonic()
    assert home.service.command("say", text, *flags).returncode == 0
    return 1000 * (home.card.blocks(since=began)[0].written - began)


def interrupt(home: Home, name: str, topic: str, payload: object, **fields: object) -> float:
    """Publishes in the middle of speech, while inference runs, and returns when it did."""
    began = time.monotonic()
    home.client.say(ENDLESS, id=name, volume=_QUIET_VOLUME, speed=random.uniform(0.9, 1.1), **fields)
    home.wait_for_sound(random.uniform(0.1, 0.2), since=began)
    published = time.monotonic()
    home.client.publish(topic, payload)
    time.sleep(0.3)
    return published


def stop_ms(home: Home, name: str, streamed: bool = False) -> float:
    published = interrupt(home, name, "/stop", {"id": name} if streamed else "all", more=streamed)
    last = [block for block in home.card.blocks(since=published - 1) if block.samples.any()][-1]
    return 1000 * (last.heard + len(last.samples) / last.rate - published)


def alarm_ms(home: Home, name: str, text: str) -> tuple[float, float]:
    """Until the alarm's first sample is heard, and until it is louder than the interrupted speech can be."""
    alarm = {"text": text, "id": f"{name}!", "priority": "alarm"}
    published = interrupt(home, name, "/say", alarm)
    home.client.publish("/stop", "all")
    home.client.outcome(name)
    started = home.client.event(f"{name}!", "started")
    assert started.get("cached", False) == (text == CACHED)
    blocks = home.card.blocks(since=published)
    first = next(block for block in blocks if block.written >= published + started["first_audio_ms"] / 1000)
    loud = next(block for block in blocks if np.abs(block.samples).max() > _QUIET_VOLUME)
    return 1000 * (min(first.heard, loud.heard) - published), 1000 * (loud.heard - published)


def measure(home: Home, rounds: int) -> list[list[str]]:
    def row(name: str, target: str, values: list[float]) -> list[str]:
        return [name, target, *(f"{x:.1f}" for x in np.percentile(values, [50, 95])), str(len(values))]

    def each(measurement, count: int, pause_s: float = 0.15) -> list:
        results = []
        for _ in range(count):
            time.sleep(pause_s)
            results.append(measurement(os.urandom(4).hex()))
        return results

    def wait_until_idle() -> None:  # the phrase lists are rendered first
        wait_for(lambda: cpu_percent(home.service.pid, 1) < 5, "the service to go idle", timeout=3600)

    wait_until_idle()
    first_run_mb = home.service.memory_mb("VmHWM")
    rows = [row("Start to `online`, ms", "under 3000", [start_ms(home) for _ in range(5)])]
    wait_until_idle()
    home.speak(CACHED)
    cached = each(lambda name: cached_ms(home, name), 3 * rounds)
    rows.append(row("Cached phrase, publish to first ALSA write, ms", "p95 under 15", cached))
    released = each(lambda name: cached_ms(home, name), rounds // 4, pause_s=2.2)
    rows.append(row("The same after the device was released, ms", "p95 under 15", released))
    rows.append(row("`stop` to silence, ms", "under 100", each(lambda name: stop_ms(home, name), rounds)))
    rows.append(
        row("Barge-in to silence, ms", "under 100", each(lambda name: stop_ms(home, name, True), rounds))
    )
    turns = itertools.count()

    def pair(name: str) -> list[float]:
        turn = next(turns)  # each has a speed of its own, so that none is cached
        return [
            sentence_ms(home, f"{name}{way}", UNCACHED[turn % 3], 1 + (2 * turn + way) / 1000, bool(way))
            for way in (0, 1)
        ]

    whole, streamed = np.transpose(each(pair, rounds))
    rows.append(row("New sentence, publish to first ALSA write, ms", "", whole))
    rows.append(row("The same streamed, from its last token, ms", "within 20 of that", streamed))
    commands = each(lambda name: command_ms(home, f"Parcel {next(turns)} is here."), rounds // 2)
    rows.append(row("`edgetts say`, start to first ALSA write, ms", "under 300", commands))
    commands = each(
        lambda name: command_ms(home, f"Parcel {next(turns)} is here.", "--no-cache"), rounds // 4
    )
    rows.append(row("The same without the service, ms", "", commands))
    alarms = each(lambda name: alarm_ms(home, name, CACHED), rounds)
    rows.append(
        row("Cached alarm, publish to its first sample heard, ms", "under 100", [a for a, _ in alarms])
    )
    rows.append(row("The same, to its first loud sample, ms", "", [loud for _, loud in alarms]))
    alarms = each(lambda name: alarm_ms(home, name, f"Leak at {name}."), rounds // 2)
    rows.append(row("Uncached alarm, publish to its chime heard, ms", "", [loud for _, loud in alarms]))
    for text in UNCACHED:
        home.speak(text, speed=random.uniform(0.9, 1.1))
    time.sleep(2.5)
    idle = cpu_percent(home.service.pid, 30)
    peak_mb = max(first_run_mb, home.service.memory_mb("VmHWM"))
    return [
        *rows,
        ["Idle CPU over 30 s, % of one core", "under 1", f"{idle:.2f}", "", ""],
        ["Peak RSS, MB", "under 250", f"{peak_mb:.0f}", "", ""],
        ["Underruns", "", str(home.client.health()["underruns"]), "", ""],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--folder", type=Path, help="keeps the phrase cache between runs")
    parser.add_argument(
        "--card", choices=["jack", "dmix"], help="with the least period of a Pi's jack, or dmix"
    )
    args = parser.parse_args()
    random.seed(0)
    settings = {
        "voice.default": args.voice,
        "cache.builtin_phrases": True,
        "http.listen": f"127.0.0.1:{free_port()}",
        "wyoming.listen": f"127.0.0.1:{free_port()}",
    }
    with tempfile.TemporaryDirectory() as folder:
        if args.folder:
            settings["cache.dir"] = args.folder.absolute()
        card = PacedCard(Path(folder) / "card", **{"jack": JACK, "dmix": DMIX}.get(args.card, {}))
        with Home(Path(folder), load_config().models.dir, settings, card=card) as home:
            print(
                *(line for line in home.service.log.splitlines() if line.startswith(("Site", "Profile"))),
                sep="\n",
            )
            print(table(["Measure", "Target", "Median", "p95", "n"], measure(home, args.rounds)))


if __name__ == "__main__":
    main()

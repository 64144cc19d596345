"""Measures the memory that the ESPHome media player adds to a real `edgetts serve` process."""

import argparse
import tempfile
import time
from pathlib import Path

from bench.harness import cpu_percent, table
from edge_tts.config import load_config
from edge_tts.frontends.esphome.requests import MAX_DOWNLOADS
from tests.support.broker import free_port
from tests.support.esphome import Remote, Sounds, esphome_settings, port_of
from tests.support.paced_alsa import PacedCard
from tests.support.service_process import ServiceProcess

# Zeroconf runs as on a network, but on the loopback interface.
_ADVERTISED = """
from edge_tts.config import listeners
class Advertised(listeners.Address):
    is_loopback = False
address = listeners.EsphomeConfig.address.fget
listeners.EsphomeConfig.address = property(lambda self: Advertised(*address(self)))
"""


def measure(args: argparse.Namespace, folder: Path, others: dict) -> list[str]:
    def service(name: str, settings: dict) -> ServiceProcess:
        settings = {"voice.default": args.voice, **others, **settings}
        card = PacedCard(folder / name / "card")
        return ServiceProcess(
            folder / name, load_config().models.dir, settings, card=card, prelude=_ADVERTISED
        )

    with service("off", {}) as off:
        time.sleep(3)
        off_mb = off.memory_mb()
    settings = esphome_settings()
    with service("on", settings) as on, Sounds() as sounds, Remote(port_of(settings)) as remote:
        on.wait_for_log("Announced")
        idle_cpu, used_mb = cpu_percent(on.pid, 3), [on.memory_mb()]
        remote.command(media_url=sounds.radio(48_000))
        music_cpu = cpu_percent(on.pid, args.seconds)
        used_mb.append(on.memory_mb())
        for _ in range(MAX_DOWNLOADS - 1):
            remote.command(media_url=sounds.radio(), announcement=True)
        time.sleep(15)
        used_mb.append(on.memory_mb())
        if "failed" in on.log or len(sounds.asked) != MAX_DOWNLOADS:
            raise SystemExit(f"Not every sound was played:\n{on.log}")
    return [f"{off_mb:.0f}", *(f"{mb - off_mb:+.1f}" for mb in used_mb), f"{idle_cpu:.1f}%, {music_cpu:.1f}%"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--seconds", type=float, default=30, help="of music")
    args = parser.parse_args()
    both = {f"{name}.listen": f"127.0.0.1:{free_port()}" for name in ("http", "wyoming")}
    rows = []
    for name, others in ("None", {}), ("HTTP and Wyoming", both):
        with tempfile.TemporaryDirectory() as folder:
            rows.append([name, *measure(args, Path(folder), others)])
    full = f"{MAX_DOWNLOADS} endless sounds"
    print(table(["Other listeners", "Off, MB", "Connected", "Music", full, "CPU: idle, music"], rows))


if __name__ == "__main__":
    main()

"""Whether an alarm behind a burst is heard, on a stock Mosquitto and a share of one core.

    script/bench service/flood [--burst N] [--rounds N] [--share 0.25]

The service is stopped and continued every few milliseconds, while the broker and the sender run freely.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from bench.harness import table
from tests.support.broker import Broker, wait_for
from tests.support.service_process import ServiceProcess
from tests.support.tiny_piper import write_tiny_piper

_CYCLE_S = 0.02


def throttle(pid: int, share: float, done: threading.Event) -> None:
    while not done.wait(share * _CYCLE_S):
        os.kill(pid, signal.SIGSTOP)
        time.sleep((1 - share) * _CYCLE_S)
        os.kill(pid, signal.SIGCONT)


def one_round(broker: Broker, service: ServiceProcess, burst: int, name: str) -> list[float | None]:
    """The seconds from the burst's end until an alarm on `alarm`, and one on `say`, have been played."""

    def publish(topic: str, *messages: dict[str, str]) -> None:
        where = ["-h", "127.0.0.1", "-p", str(broker.port), "-t", f"edgetts/hall/{topic}", "-q", "1"]
        lines = "\n".join(map(json.dumps, messages)).encode()
        subprocess.run(["mosquitto_pub", *where, "-l"], input=lines, check=True)

    def played_after(request: str) -> float | None:
        try:
            service.wait_for_log(f"{request}: finished", timeout=180)
        except AssertionError:
            return None
        return time.monotonic() - sent

    news = [{"text": f"Sensor {number} has changed its state."} for number in range(burst)]
    publish("say", *news, {"text": "Fire.", "priority": "alarm", "id": f"{name}-say"})
    sent = time.monotonic()
    publish("alarm", {"text": "Smoke.", "id": f"{name}-alarm"})
    delays = [played_after(f"{name}-alarm"), played_after(f"{name}-say")]
    publish("stop", {"text": "all"})
    return delays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--burst", type=int, default=3000)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--share", type=float, default=0.25)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, done = Path(name), threading.Event()
        write_tiny_piper(folder / "models")
        with (
            Broker(folder / "broker", "allow_anonymous true\nmax_queued_messages 1000") as broker,
            broker.client("edgetts/hall/status", "answers/#") as client,
            ServiceProcess(folder / "service", folder / "models", broker=broker) as service,
        ):
            client.wait_until("/status", "online")
            throttler = threading.Thread(target=throttle, args=(service.pid, args.share, done))
            throttler.start()
            try:
                rounds = []
                for number in range(args.rounds):
                    rounds.append(one_round(broker, service, args.burst, f"round{number}"))
                    wait_for(lambda: not client.health()["events_waiting"], "the events", 180)
            finally:
                done.set()
                throttler.join()
            lost = client.health()["messages_lost"]
    rows = []
    for topic, delays in zip(("alarm", "say"), zip(*rounds, strict=True), strict=True):
        heard = [delay for delay in delays if delay is not None]
        seconds = [f"{each(heard):.1f}" if heard else "" for each in (statistics.median, max)]
        rows.append([topic, f"{len(heard)} of {len(delays)}", *seconds])
    print(table(["Topic", "Heard", "Median, s", "Worst, s"], rows))
    print(f"Messages that the broker dropped: {lost}")


if __name__ == "__main__":
    main()

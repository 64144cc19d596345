"""Measures the wait for the first sound over FastAGI, with 1, 4 and 8 calls at once.

The client is scripted, and takes as long to play a file as Asterisk would. The cache never hits.
"""

import argparse
import itertools
import os
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.harness import table
from bench.service.frontends import Server
from tests.support.agi import AgiCall
from tests.support.broker import free_port

TEXTS = {
    "en": "Your balance is {} dollars. The next payment is due on March 21. To hear this again, press 1.",
    "zh": "您的余额是{}元。下一次还款日是3月21日。重听请按1。",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", nargs="+", default=["en_US-ljspeech-medium", "af_heart", "zf_xiaoxiao"])
    parser.add_argument("--calls", type=int, nargs="+", default=[1, 4, 8])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--models", type=Path, default=os.environ.get("EDGETTS_MODELS_DIR", ".cache/models"))
    args = parser.parse_args()
    rows = []
    for voice in args.voice:
        with tempfile.TemporaryDirectory() as folder:
            port = free_port()
            settings = {"agi.listen": f"127.0.0.1:{port}", "agi.spool_dir": folder, "voice.default": voice}
            with Server(Path(folder), args.models.absolute(), settings):
                text = TEXTS["zh" if voice.startswith("z") else "en"]
                _at_once(port, voice, text, 1)  # loads the language, and measures the real-time factor
                for count in args.calls:
                    calls = [call for _ in range(args.repeats) for call in _at_once(port, voice, text, count)]
                    rows.append([voice, str(count), *_figures(calls)])
    titles = ["Voice", "Calls", "Served", "Busy", "First sound, median ms", "Worst ms", "Longest stall, ms"]
    print(table(titles, rows))


def _at_once(port: int, voice: str, text: str, count: int) -> list[AgiCall]:
    def call(number: int) -> AgiCall:
        return AgiCall(port, text.format(120 + number), f"say?voice={voice}", paced=True).run()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(call, range(count)))


def _figures(calls: list[AgiCall]) -> list[str]:
    if others := {call.result for call in calls if call.result[0] not in ("played", "busy")}:
        raise SystemExit(f"Some calls were neither served nor busy: {others}")
    served = [call for call in calls if call.result[0] == "played"]
    waits = [call.plays[0][0] - call.dialled_at for call in served]
    stalls = [
        start - (before + seconds)
        for call in served
        for (before, seconds), (start, _) in itertools.pairwise(call.plays)
    ]
    times = statistics.median(waits), max(waits), max(stalls)
    return [str(len(served)), str(len(calls) - len(served)), *(f"{1000 * each:.0f}" for each in times)]


if __name__ == "__main__":
    main()

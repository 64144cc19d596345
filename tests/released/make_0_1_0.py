"""Made the files in 0.1.0/. It runs on that release's code, not on today's; see README.md."""

import runpy
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from tests.support.broker import Broker, wait_for
from tests.support.paced_alsa import PacedCard
from tests.support.service_process import ServiceProcess
from tests.support.tiny_piper import write_tiny_piper

HERE = Path(__file__).resolve().parent
OUT = HERE / "0.1.0"
GIVEN = runpy.run_path(str(HERE / "given.py"))
LEXICON = """@version 1
# One entry of each notation.
Acme = ack me
tomato = /təˈmɑːtoʊ/
长乐 = [zhang3 yue4]
"""


def edgetts(service: ServiceProcess, *arguments: object, prelude: str = "") -> str:
    done = GIVEN["run"](service, *arguments, prelude=prelude)
    print(done.stdout, done.stderr, file=sys.stderr)
    done.check_returncode()
    return done.stdout


def copy_journal(service: ServiceProcess, name: str) -> None:
    shutil.copytree(service.folder / "state/sites", OUT / name / "state/sites")
    for path in (OUT / name).rglob("*"):
        if path.is_file() and path.name != "journal":
            path.unlink()


def journals(work: Path, models: Path) -> None:
    card, settings = PacedCard(work / "card"), {"voice.default": GIVEN["VOICE"]}
    with Broker(work / "broker") as broker, broker.client() as client:
        with ServiceProcess(work / "muted", models, settings, broker=broker, card=card) as service:
            client.wait_until("/status", "online")
            for name, value in GIVEN["CONTROLS"].items():
                client.publish(f"/{name}/set", value)
                client.wait_until(f"/{name}", value)
            service.stop()
        copy_journal(service, "muted")
        client.wait_until("/status", "offline")

        with ServiceProcess(work / "crashed", models, settings, broker=broker, card=card) as service:
            client.wait_until("/status", "online")
            client.say("This one ends while the broker is away.", id="unreported", priority="alarm")
            client.say(GIVEN["ALARM"], id="alarm", priority="alarm", chime=False)
            client.publish("/say", GIVEN["FULL"], ResponseTopic="replies/full", CorrelationData=b"\x00\xff")
            client.event("full", "queued")
            broker.stop()
            journal = next(service.folder.glob("state/sites/*/journal"))
            wait_for(lambda: b'"sentence":1' in journal.read_bytes(), "the alarm's second sentence")
            service.stop(signal.SIGKILL)
        copy_journal(service, "crashed")


def cache_and_levels(work: Path, models: Path) -> None:
    settings = {"voice.default": GIVEN["VOICE"], "profile.variant": "exact"}
    service = ServiceProcess(work / "cached", models, settings)
    (work / "list.txt").write_text(GIVEN["PINNED"])
    edgetts(service, "cache", "warm", work / "list.txt")
    with Broker(work / "other-broker") as broker, broker.client() as client:
        card = PacedCard(work / "other-card")
        with ServiceProcess(service.folder, models, settings, broker=broker, card=card) as service:
            client.wait_until("/status", "online")
            for number, text in enumerate((GIVEN["RECENT"], GIVEN["RECENT"], GIVEN["SEEN"])):
                client.say(text, id=str(number))
                client.outcome(str(number))
            service.stop()
        edgetts(service, "cache", "warm", work / "list.txt")  # the service let go of that pin
    shutil.copytree(service.folder / "cache", OUT / "cached/cache")
    for name, file in (("cached", "seen-phrases"), ("levelled", "levels.json")):
        (OUT / name / "state").mkdir(parents=True)
        shutil.copy(service.folder / "state" / file, OUT / name / "state")


def from_commands(work: Path, models: Path) -> None:
    service = ServiceProcess(work / "commands", models, {"voice.default": GIVEN["VOICE"]})
    edgetts(service, "voices", "bundle", "-o", OUT / "voices.zip")

    (OUT / "prompts.txt").write_text("yes: Yes.\ndigits/2: 2\n")
    edgetts(service, "prompts", OUT / "prompts.txt", "-o", OUT / "prompts", "--format", "wav,ulaw")

    edgetts(service, "tune", "--seconds", 1, prelude=GIVEN["TUNED_BOARD"])
    (OUT / "tuned/state").mkdir(parents=True)
    shutil.copy(service.folder / "state/tuning.json", OUT / "tuned/state")

    (OUT / "lexicon").mkdir()
    for folder in (OUT / "lexicon", service.folder):
        (folder / "lexicon.txt").write_text(LEXICON, encoding="utf-8")
    edgetts(service, "explain", "Acme tomato")


def main() -> None:
    OUT.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name in (GIVEN["VOICE"], GIVEN["OTHER_VOICE"]):
            write_tiny_piper(work / "models", name)
        for make in (from_commands, cache_and_levels, journals):
            make(work, work / "models")


if __name__ == "__main__":
    main()

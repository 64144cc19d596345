"""The whole announcer: a broker, a paced card, the service, and a client that hears everything."""

import contextlib
import signal
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from edge_tts.config import load_config
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions
from tests.support.broker import Broker, wait_for
from tests.support.paced_alsa import PacedCard
from tests.support.service_process import ServiceProcess

SHORT = "Hi."  # 0.3 s in the tiny voice
ENDLESS = "This sentence goes on for a long while so that nothing else gets its turn. " * 40
SPOKEN = ["queued", "started", "finished"]


def distinct(states):
    """Delivery is at least once."""
    return list(dict.fromkeys(states))


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


class Home:
    def __init__(
        self,
        folder: Path,
        models: Path,
        settings: Mapping[str, object] | None = None,
        *,
        prelude: str = "",
        card: PacedCard | None = None,
        started: bool = True,
    ) -> None:
        self.broker = Broker(folder / "broker")
        self.card = card or PacedCard(folder / "card")
        self.service = ServiceProcess(
            folder / "service", models, settings, broker=self.broker, card=self.card, prelude=prelude
        )
        self._started = started
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            stack.enter_context(self.broker)
            self.client = stack.enter_context(self.broker.client())
            stack.callback(self.service.kill)
            if self._started:
                self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._stack.close()
        if failure is not None:
            print(self.service.log[-4000:])
        else:
            assert "Traceback" not in self.service.log, self.service.log

    @property
    def journal(self) -> Path:
        return wait_for(lambda: next(self.service.folder.glob("state/sites/*/journal"), None), "the journal")

    def start(self) -> None:
        began = time.monotonic()
        self.service.start()
        self.client.wait_until("/status", "online", since=began)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        status = self.service.stop(how)
        self.client.wait_until("/status", "offline")
        return status

    def speak(self, text: str = SHORT, **fields: object) -> dict:
        """Says it, and waits for the outcome."""
        name = str(fields.pop("id", time.monotonic_ns()))
        self.client.say(text, id=name, **fields)
        return self.client.outcome(name)

    def occupy(self, name: str = "endless", **fields: object) -> None:
        """Keeps the speaker talking until it is stopped."""
        self.client.say(ENDLESS, id=name, **fields)
        self.client.event(name, "started")

    def settle(self) -> None:
        """Returns when all that was sent so far has been dealt with, and its events have arrived."""
        assert self.speak("")["state"] == "rejected"

    def sentence_seconds(self, text: str, speed: float = 1.0) -> list[float]:
        """How long each sentence sounds, by a runtime of our own."""
        seconds: dict[int, float] = {}
        with Runtime(load_config(self.service.config_file)) as runtime:
            for chunk in runtime.start(SynthesisOptions(cache=False, speed=speed), text):
                length = 0 if chunk.is_pause else len(chunk.samples) / chunk.sample_rate
                seconds[chunk.sentence_index] = seconds.get(chunk.sentence_index, 0) + length
        return list(seconds.values())

    def wait_for_sound(self, seconds: float, since: float = 0.0) -> None:
        wait_for(lambda: self.card.audible_s(since) >= seconds, f"{seconds} s of sound")

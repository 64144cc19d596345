"""The announcer's promises, under random requests, commands, restarts and crashes."""

import asyncio
import collections
import dataclasses
import json
import random
import time

import pytest

from edge_tts.announcer.announcement import Origin
from edge_tts.announcer.announcer import Announcer
from edge_tts.announcer.events import OUTCOMES
from edge_tts.announcer.store.journal import Journal
from edge_tts.audio.playback import device
from edge_tts.audio.playback.outputs import MemoryOutput
from edge_tts.errors import Error
from tests.support.broker import PATIENCE_S
from tests.support.runtimes import runtime_for

TEXTS = ["Secret.", "Secret one. Secret two.", " secret", "", "🙂", "你好。"]
IDS = ["a", "b", "c", 7, "7", None, None]
OPTIONS = {
    "priority": ["low", "high", "alarm"],
    "more": [True],
    "interrupt": [True],
    "replace": [True],
    "repeat": [2, True],
    "ttl": [0, 0.05],
    "chime": [True, False],
    "voice": ["en_US-tiny-low", "nobody"],
}


class HastyOutput(MemoryOutput):
    def write(self, samples):
        time.sleep(0.0005)
        return False


class Household:
    def __init__(self, runtime, folder, seed):
        self.events = []
        self.random = random.Random(seed)
        self._runtime, self._folder = runtime, folder
        self._crashes = collections.Counter()  # that each request has lived through
        speaker = dataclasses.replace(runtime.config.speaker, queue_size=3, quiet_volume=0)
        self._config = dataclasses.replace(runtime.config, speaker=speaker)

    async def start(self):
        self.announcer = Announcer(self._config, self._runtime, self._folder)
        self.announcer.events.add(self.events.append)
        await self.announcer.start()

    async def say(self, backlog=None):
        pick = self.random.choice
        fields = {name: pick(values) for name, values in OPTIONS.items() if self.random.random() < 0.25}
        fields |= {"text": pick(TEXTS), "id": pick(IDS), "repeat_every": 0}
        event = await self.announcer.submit(fields, Origin(backlog=backlog))
        if fields.get("priority") == "alarm" and fields["text"] and "more" not in fields:
            assert event.reason in (None, "duplicate", "queue_full"), fields

    async def say_at_once(self):
        await asyncio.gather(*(self.say() for _ in range(4)))

    async def say_after_an_outage(self):
        backlog = {}
        self.announcer.hold("backlog", 5)
        for _ in range(4):
            await self.say(backlog)
        self.announcer.hold("backlog", 0)

    async def say_while_silenced(self):
        controls = self.announcer.controls
        controls.set_muted(muted := self.random.choice([True, False]))
        controls.set_quiet("auto" if muted else "on")
        await self.say()
        await self.wait()
        controls.set_muted(False)
        controls.set_quiet("off")

    async def stop(self):
        if (name := self.random.choice(IDS)) is not None:
            self.announcer.stop(str(name))
        else:
            self.announcer.stop_all(spare_alarms=self.random.choice([True, False]))

    async def replay(self):
        try:
            await self.announcer.replay(self.random.choice(["last", "missed"]), Origin())
        except Error as error:
            self.announcer.reject(error, Origin())

    async def wait(self):
        await asyncio.sleep(self.random.choice([0, 0.005, 0.05]))
        self.announcer.tick()

    async def reload(self):
        await self.announcer.reconfigure(self._config)

    async def restart(self):
        await self.announcer.close()
        progress = Journal(self._folder / "journal").under("progress/")
        for key, each in progress.items():
            assert each["crashes"] <= self._crashes[key]
        await self.start()

    async def crash(self):
        """The next run gets the journal as it is now, and nobody hears of what this one does later."""
        journal, path = self.announcer.journal, self._folder / "journal"
        while not journal._flusher.done():  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        self._crashes.update(list(journal.under("progress/")))
        saved = path.read_bytes()
        self.announcer.events.remove(self.events.append)
        await self.announcer.close()
        path.write_bytes(saved)
        await self.start()

    async def wind_down(self):
        """All ends by itself, but for what repeats until it is stopped."""
        announcer, give_up_at = self.announcer, time.monotonic() + PATIENCE_S
        announcer.controls.config = dataclasses.replace(announcer.controls.config, text_timeout_s=0)
        while announcer.lineup():
            assert time.monotonic() < give_up_at, announcer.lineup()
            for record in announcer.journal.under("request/").values():
                if record["request"]["repeat"] is True:
                    announcer.stop(record["request"]["id"])
            announcer.tick()
            await asyncio.sleep(0.01)
        await announcer.close()


@pytest.fixture
def runtime(tiny_models, monkeypatch):
    monkeypatch.setattr(device, "open_output", lambda _, rate, __: HastyOutput(rate))
    with runtime_for(tiny_models, mqtt__host="", cache__builtin_phrases=False) as runtime:
        yield runtime


@pytest.mark.parametrize("seed", range(4))
def test_each_queued_request_has_one_outcome_and_leaves_nothing_behind(runtime, tmp_path, caplog, seed):
    home = Household(runtime, tmp_path, seed)
    weights = {home.say: 30, home.wait: 30, home.stop: 6, home.replay: 4, home.say_at_once: 4}
    weights |= {home.say_while_silenced: 3, home.say_after_an_outage: 2}
    weights |= {home.reload: 1, home.restart: 1, home.crash: 1}

    async def live():
        await home.start()
        for step in home.random.choices(list(weights), list(weights.values()), k=150):
            await step()
        await home.wind_down()

    asyncio.run(live())
    lives = collections.defaultdict(str)
    for event in home.events:
        lives[event.id] += {"queued": "(", "started": "-", "rejected": ""}.get(event.state, ")")
        assert (event.heard is not None) == (event.state == "stopped")
        assert event.reason != "internal"
    assert sum(event.state in OUTCOMES for event in home.events) > 10
    assert not any(life.replace("(-)", "").replace("()", "") for life in lives.values()), lives
    assert set(Journal(tmp_path / "journal").under("")) <= {"controls"}
    assert b"ecret" not in (tmp_path / "journal").read_bytes()
    assert not [record for record in caplog.records if record.exc_info]


def test_the_journal_of_a_later_release_is_spoken(runtime, tmp_path):
    home, text = Household(runtime, tmp_path, 0), " " * 10_500 + "Hi."

    async def live():
        await home.start()
        await home.announcer.fall_silent()
        await home.announcer.submit({"id": "kept", "text": "Hi.", "more": True}, Origin())
        journal = home.announcer.journal
        record = json.loads(json.dumps(journal.get("request/1")))
        record["request"] |= {"text": text, "speed": 5, "mood": "calm"}
        journal.write(
            {
                "request/1": record | {"room": "hall"},
                "progress/1": {"pitch": 2},
                "event/1": {"event": {"id": "told", "state": "finished", "applause": 3}, "reply": {}},
                "schedule/1": {"at": "noon"},
            }
        )
        await home.announcer.close()
        await home.start()
        await home.announcer.submit({"id": "kept", "text": "No room. " * 1000}, Origin())
        assert home.announcer.journal.get("text/1/0")["text"] == ""
        await home.wind_down()

    asyncio.run(live())
    assert [(event.state, event.reason) for event in home.events[1:]] == [
        ("started", None),
        ("failed", "too_long"),
    ]
    assert [pending.event.id for pending in home.announcer.outbox] == ["told"]

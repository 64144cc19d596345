"""Lets an event leave once it is saved, and keeps it until the broker has taken it."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from edge_tts.announcer.events import OUTCOMES, Event, ReplyRoute, Subscribers
from edge_tts.announcer.store.journal import Journal

CAPACITY = 5000


class PendingEvent(NamedTuple):
    key: str
    event: Event
    reply: ReplyRoute


class Outbox:
    def __init__(
        self, journal: Journal, subscribers: Subscribers[Event], keeps: bool, capacity: int = CAPACITY
    ) -> None:
        self.keeps = keeps  # False where there is no broker to deliver to
        self._subscribers = subscribers
        self.dropped = 0
        self._journal = journal
        self._capacity = capacity
        self._ready = {
            key: PendingEvent(key, Event.restored(record["event"]), record["reply"])
            for key, record in journal.under("event/").items()
        }
        self._numbers = itertools.count(max((int(key[6:]) for key in self._ready), default=0) + 1)

    def __len__(self) -> int:
        return len(self._ready)

    def __iter__(self) -> Iterator[PendingEvent]:
        return iter(self._ready.values())

    def post(
        self, event: Event, reply: ReplyRoute, changes: Mapping[str, Any], *, sync: bool = False
    ) -> None:
        """Saves the event together with the `changes` that it reports, and only then lets it leave."""
        if self.keeps:
            pending = PendingEvent(f"event/{next(self._numbers)}", event, reply)
            changes = {**changes, pending.key: {"event": event.to_mapping(), "reply": reply}}
            self._journal.then(lambda: self._release(pending))
        self._journal.write(changes, sync=sync)
        self._journal.then(lambda: self._subscribers.tell(event))

    def remove(self, key: str) -> None:
        if self._ready.pop(key, None):
            self._journal.write({key: None})

    def _release(self, pending: PendingEvent) -> None:
        self._ready[pending.key] = pending
        if len(self._ready) > self._capacity:
            # Outcomes are what was promised, so they go last.
            expendable = (each for each in self if each.event.state not in OUTCOMES)
            self.remove(next(expendable, next(iter(self))).key)
            self.dropped += 1

"""Keeps the promise that every queued request gets exactly one outcome, whatever happens to the process.

Each event is saved in one journal line with the change that it reports.
"""

import itertools
import logging
from collections.abc import Sequence
from typing import Any

from edge_tts.errors import Error, InputError
from edge_tts.request import Request
from edge_tts.service.announcement import Announcement
from edge_tts.service.clock import Moment
from edge_tts.service.events import Event, State
from edge_tts.service.journal import Journal
from edge_tts.service.outbox import Outbox, Reply
from edge_tts.synthesis.omissions import log_omissions, loggable

log = logging.getLogger(__name__)

MAX_UNACKNOWLEDGED = 8000  # deliveries that a broker may send ahead, and so may send again
_SETTLED_DELIVERIES = 128  # remembered beyond that, for a broker that restarts from an older state


class Ledger:
    def __init__(self, journal: Journal, outbox: Outbox) -> None:
        self.journal = journal
        self._outbox = outbox
        self.pending: dict[str, Announcement] = {}  # by id
        # The last run died, and what it left unacknowledged may not all have come again yet.
        self.follows_crash = journal.get("running") is not None
        self._deliveries = dict.fromkeys(journal.under("delivery/"))
        for key, record in journal.under("request/").items():
            self._restore(int(key[8:]), record)
        numbers = [int(key[9:]) for key in journal.under("progress/")]
        numbers += [each.number for each in self.pending.values()]
        self._numbers = itertools.count(max(numbers, default=0) + 1)

    def _restore(self, number: int, record: dict[str, Any]) -> None:
        progress = self.journal.get(f"progress/{number}") or {}
        try:
            request = Request.from_mapping(record["request"])
        except InputError as error:  # the limits have changed since it was accepted
            event = Event(record["request"]["id"], "failed", error.reason, str(error))
            self._outbox.post(event, record["reply"], _erasure(number))
            return
        self.pending[request.id] = Announcement(
            request,
            record["ttl"],
            record["reply"],
            Moment(*(progress.get("heard_at") or record["received"])),
            number,
            sentence=progress.get("sentence", 0),
            started=progress.get("heard_at") is not None,
            crashes=progress.get("crashes", 0),
            recovered=True,
            warnings=progress.get("warnings") or record.get("warnings", []),
            unpronounced=progress.get("unpronounced", []),
        )

    def has_delivery(self, delivery: str | None) -> bool:
        return f"delivery/{delivery}" in self._deliveries

    def note_delivery(self, delivery: str | None) -> None:
        """For a message that was dealt with, whether or not it was queued."""
        if changes := self._remember(delivery):
            self.journal.write(changes)

    def _remember(self, delivery: str | None) -> dict[str, Any]:
        if delivery is None or self.has_delivery(delivery):
            return {}
        self._deliveries[f"delivery/{delivery}"] = None
        changes: dict[str, Any] = {f"delivery/{delivery}": True}
        return changes | self._forget_all_but(MAX_UNACKNOWLEDGED)

    def _forget_all_but(self, newest: int) -> dict[str, None]:
        oldest = list(itertools.islice(self._deliveries, max(0, len(self._deliveries) - newest)))
        return {key: self._deliveries.pop(key) for key in oldest}

    def settle_deliveries(self) -> None:
        """For when the broker has caught up with our acknowledgements."""
        if changes := self._forget_all_but(_SETTLED_DELIVERIES):
            self.journal.write(changes)

    def forget_deliveries(self) -> None:
        """For when the broker has lost its session, and numbers its messages from the start again."""
        if self._deliveries:
            self.journal.write(self._deliveries)
            self._deliveries = {}

    def reject(
        self, error: Error, reply: Reply, given_id: object = None, warnings: Sequence[str] = ()
    ) -> Event:
        event = Event.rejection(error, given_id, warnings)
        log.info("%s: rejected %s", event.id, loggable(error))
        self._outbox.post(event, reply, {})
        return event

    def accept(self, announcement: Announcement, delivery: str | None) -> Event:
        announcement.number = next(self._numbers)
        self.pending[announcement.request.id] = announcement
        changes: dict[str, Any] = {
            f"request/{announcement.number}": {
                "request": announcement.request.to_mapping(),
                "ttl": announcement.ttl,
                "reply": announcement.reply,
                "received": announcement.received,
                "warnings": announcement.warnings,
            }
        }
        changes |= self._remember(delivery)
        if announcement.crashes:
            changes |= _progress(announcement, at_work=False)
        event = _event(announcement, "queued")
        self._outbox.post(event, announcement.reply, changes, sync=True)
        return event

    def note_progress(self, announcement: Announcement, *, at_work: bool) -> None:
        """While `at_work`, the saved count of crashes is one ahead: a crash leaves no time to raise it."""
        self.journal.write(_progress(announcement, at_work))

    def start(self, announcement: Announcement, cached: bool | None) -> None:
        announcement.heard = True
        if not announcement.started:
            announcement.started = True
            announcement.first_audio_ms = round(announcement.received.age() * 1000, 1)
            event = _event(announcement, "started", cached=cached)
            self._outbox.post(event, announcement.reply, _progress(announcement, at_work=True))

    def conclude(
        self,
        announcement: Announcement,
        state: State,
        reason: str | None = None,
        error: str | None = None,
        cached: bool | None = None,
    ) -> None:
        name = announcement.request.id
        del self.pending[name]
        level = logging.WARNING if state == "failed" else logging.INFO
        log.log(level, "%s: %s%s", name, state, f" ({reason})" if reason else "")
        log_omissions(f"{name}: ", announcement.unpronounced, announcement.warnings, quote=False)
        event = _event(announcement, state, reason, error, cached)
        self._outbox.post(event, announcement.reply, _erasure(announcement.number), sync=True)


def _event(
    announcement: Announcement,
    state: State,
    reason: str | None = None,
    error: str | None = None,
    cached: bool | None = None,
) -> Event:
    omissions = announcement.unpronounced or None, announcement.warnings or None
    return Event(
        announcement.request.id, state, reason, error, cached, announcement.first_audio_ms, *omissions
    )


def _progress(announcement: Announcement, at_work: bool) -> dict[str, Any]:
    # After a restart, the ttl of a half-spoken request counts from when it was last heard.
    heard_at = Moment.now() if announcement.heard else announcement.received
    return {
        f"progress/{announcement.number}": {
            "sentence": announcement.sentence,
            "heard_at": heard_at if announcement.started else None,
            "crashes": announcement.crashes + at_work,
            "warnings": announcement.warnings,
            "unpronounced": announcement.unpronounced,
        }
    }


def _erasure(number: int) -> dict[str, None]:
    return {f"request/{number}": None, f"progress/{number}": None}

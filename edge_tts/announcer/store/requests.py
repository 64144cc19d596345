"""Keeps the promise that every queued request gets exactly one outcome, whatever happens to the process.

Each event is saved in one journal line with the change that it reports.
"""

import itertools
import logging
import math
import time
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from edge_tts.announcer.announcement import Announcement, Origin
from edge_tts.announcer.crashes import Crashes
from edge_tts.announcer.events import Event, State
from edge_tts.announcer.history import History
from edge_tts.announcer.store.clock import Moment
from edge_tts.announcer.store.journal import Journal
from edge_tts.announcer.store.outbox import Outbox
from edge_tts.errors import Error
from edge_tts.request import Request, logged_id
from edge_tts.synthesis.omissions import log_omissions, loggable

log = logging.getLogger(__name__)

_PURGE_AFTER_S = 60.0  # so that a busy speaker does not wear the card


class RequestStore:
    def __init__(self, journal: Journal, outbox: Outbox, history: History) -> None:
        self._history = history
        self.when_saved = journal.then
        self._journal = journal
        self._outbox = outbox
        self._purge_at = math.inf
        restored = [self._restored(int(key[8:]), record) for key, record in journal.under("request/").items()]
        self.pending = {each.request.id: each for each in restored}
        for each in restored:
            history.note_event(_event(each, "started" if each.started else "queued"))
        numbers = [*(int(key[9:]) for key in journal.under("progress/")), *(each.number for each in restored)]
        self._numbers = itertools.count(max(numbers, default=0) + 1)

    def _restored(self, number: int, record: dict[str, Any]) -> Announcement:
        progress = self._journal.get(f"progress/{number}") or {}
        request, parts = Request.restored(record["request"]), self._journal.under(f"text/{number}/").values()
        rounds = progress.get("rounds", 0)
        return Announcement(
            request,
            record["ttl"],
            record["reply"],
            Moment(*((not rounds and progress.get("heard_at")) or record["received"])),
            number,
            heard=progress.get("heard", 0),
            parts=[part["text"] for part in parts],
            takes_text=request.more and all(part["more"] for part in parts),
            cut_short=next((Error(**part["cut_short"]) for part in parts if "cut_short" in part), None),
            rounds=rounds,
            rested=Moment(*progress["rested"]) if progress.get("rested") else None,
            on_alarm_topic=record.get("on_alarm_topic", False),
            given_id=record.get("given_id"),
            media=_lost_media if record.get("media") else None,
            sentence=progress.get("sentence", 0),
            started=progress.get("heard_at") is not None,
            crashes=Crashes(progress.get("crashes", 0), is_suspect=True),
            warnings=progress.get("warnings") or record.get("warnings", []),
            unpronounced=progress.get("unpronounced", []),
        )

    def reject(
        self, error: Error, origin: Origin, given_id: object = None, warnings: Sequence[str] = ()
    ) -> Event:
        event = Event.rejection(error, given_id, warnings)
        log.info("%s: rejected %s", logged_id(event.id), loggable(error))
        self._outbox.post(event, origin.reply, origin.notes)
        return event

    def accept(self, announcement: Announcement, notes: Mapping[str, Any]) -> Event:
        announcement.number = announcement.number or next(self._numbers)
        self.pending[announcement.request.id] = announcement
        changes = {**_record(announcement), **notes}
        if announcement.crashes.count:
            changes |= _progress(announcement)
        event = _event(announcement, "queued")
        self._outbox.post(event, announcement.reply, changes, sync=True)
        return event

    def add_text(self, announcement: Announcement, text: str, more: bool, notes: Mapping[str, Any]) -> None:
        """Only the last part is synced, which spares the card a sync for each token."""
        key = f"text/{announcement.number}/{len(announcement.parts)}"
        announcement.parts.append(text)
        announcement.takes_text = more
        part: dict[str, Any] = {"text": text, "more": more}
        if (why := announcement.cut_short) is not None:
            part["cut_short"] = {"message": str(why), "reason": why.reason}
        self._journal.write({key: part, **notes}, sync=not more)

    def save_progress(self, announcement: Announcement) -> None:
        self._journal.write(_progress(announcement))

    def start(self, announcement: Announcement, cached: bool | None) -> None:
        announcement.has_sounded = True
        self._history.note_sound(announcement)
        if not announcement.started:
            announcement.started = True
            announcement.first_audio_ms = round(announcement.received.age() * 1000, 1)
            event = _event(announcement, "started", cached=cached)
            self._outbox.post(event, announcement.reply, _progress(announcement))

    def conclude(
        self, announcement: Announcement, state: State, why: Error | str | None, cached: bool | None
    ) -> None:
        """`why` is an error, or only a reason."""
        reason, error = (why.reason, str(why)) if isinstance(why, Error) else (why, None)
        name, number = logged_id(announcement.request.id), announcement.number
        del self.pending[announcement.request.id]
        announcement.takes_text = False
        self._history.note_end(announcement, reason)
        level = logging.WARNING if state == "failed" else logging.INFO
        log.log(level, "%s: %s%s", name, state, f" ({reason})" if reason else "")
        log_omissions(f"{name}: ", announcement.unpronounced, announcement.warnings, quote=False)
        heard = announcement.heard if state == "stopped" else None
        event = _event(announcement, state, reason=reason, error=error, cached=cached, heard=heard)
        erasure = {f"request/{number}": None, f"progress/{number}": None}
        erasure |= {f"text/{number}/{part}": None for part in range(len(announcement.parts))}
        self._outbox.post(event, announcement.reply, erasure, sync=True)
        self._purge_at = min(self._purge_at, time.monotonic() + _PURGE_AFTER_S)

    def purge_when_due(self) -> None:
        """Takes the texts of requests that have ended off the disk."""
        if time.monotonic() >= self._purge_at:
            self._purge_at = math.inf
            self._journal.compact_soon()


def _event(announcement: Announcement, state: State, **fields: Any) -> Event:
    return Event(
        announcement.request.id,
        state,
        first_audio_ms=announcement.first_audio_ms,
        unpronounced=announcement.unpronounced or None,
        warnings=announcement.warnings or None,
        unspoken=len(announcement.unspoken) or None,
        **fields,
    )


def _record(announcement: Announcement) -> dict[str, Any]:
    return {
        f"request/{announcement.number}": {
            "request": announcement.request.to_mapping(),
            "ttl": announcement.ttl,
            "reply": announcement.reply,
            "received": announcement.received,
            "warnings": announcement.warnings,
            "on_alarm_topic": announcement.on_alarm_topic,
            "given_id": announcement.given_id,
            "media": announcement.media is not None,
        }
    }


def _lost_media(start_s: float) -> NoReturn:
    raise Error(
        "The service restarted, and its sound cannot be fetched again. Send it again.", reason="media_error"
    )


def _progress(announcement: Announcement) -> dict[str, Any]:
    # After a restart, the ttl of a half-spoken request counts from when it was last heard.
    heard_at = Moment.now() if announcement.has_sounded else announcement.received
    return {
        f"progress/{announcement.number}": {
            "sentence": announcement.sentence,
            "heard": announcement.heard,
            "rounds": announcement.rounds,
            "rested": announcement.rested,
            "heard_at": heard_at if announcement.started else None,
            "crashes": announcement.crashes.to_save(announcement.stage.is_at_work),
            "warnings": announcement.warnings,
            "unpronounced": announcement.unpronounced,
        }
    }

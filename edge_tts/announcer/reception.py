"""Takes each message in: as a new request, as a later part of a text, or not at all."""

import asyncio
import contextlib
import dataclasses
import logging
import time
import uuid
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from edge_tts.announcer import intake
from edge_tts.announcer.announcement import Announcement, Origin, Stage
from edge_tts.announcer.controls import Controls
from edge_tts.announcer.events import Event
from edge_tts.announcer.history import History, replay_of
from edge_tts.announcer.sequencer import Sequencer
from edge_tts.announcer.store.requests import RequestStore
from edge_tts.announcer.streams import GIVEN_UP_S, Stream, Streams
from edge_tts.errors import Error, InputError
from edge_tts.request import MAX_TEXT_CHARS, logged_id, unknown_fields
from edge_tts.synthesis.runtime import Runtime

log = logging.getLogger(__name__)

_PASSING_REASONS = ("muted", "quiet_hours", "queue_full")

_Stop = Callable[[Announcement], bool]  # whether it is meant


class Reception:
    def __init__(
        self,
        runtime: Runtime,
        store: RequestStore,
        controls: Controls,
        history: History,
        sequencer: Sequencer,
    ) -> None:
        self._runtime = runtime
        self._store = store
        self._controls = controls
        self._history = history
        self._sequencer = sequencer
        self._turns: weakref.WeakValueDictionary[object, asyncio.Lock] = weakref.WeakValueDictionary()
        self._streams = Streams()
        self._stops_since: dict[object, list[_Stop]] = {}  # for each message that is on its way in

    async def submit(self, fields: Mapping[str, Any], origin: Origin) -> Event:
        # Finding a voice may wait for the disk, and a later message under that id must not overtake it.
        with self._noting_stops() as stops:
            async with self._turns.setdefault(intake.id_of(fields) or object(), asyncio.Lock()):
                if (stream := self._streams.continued_by(fields)) is None:
                    return await self._begin(fields, origin, stops)
                try:
                    return self._continue(stream, fields, origin)
                except Error as error:
                    return self._reject(error, fields, origin)

    async def replay(self, which: str, origin: Origin) -> None:
        with self._noting_stops() as stops:
            for earlier in self._history.to_replay(which):
                try:
                    await self._admit(self._announcement_of(replay_of(earlier), origin), origin, stops)
                except Error as error:
                    if error.reason in _PASSING_REASONS:
                        raise  # they are all kept for later
                    self._store.reject(error, origin)
                self._history.note_replayed(earlier)

    def stop(self, is_meant: _Stop) -> None:
        """Also those that have come, but are not queued yet."""
        for stops in self._stops_since.values():
            stops.append(is_meant)
        self._sequencer.stop(is_meant)

    def end_silent_texts(self) -> None:
        timeout_s = self._controls.config.text_timeout_s
        alarm_waits = any(each.is_alarm and not each.started for each in self._sequencer.queue)
        for each in self._store.pending.values():
            seconds, cure = timeout_s, "Send its last part without `more`, or raise speaker.text_timeout_s."
            if alarm_waits and each.is_alarm and each.stage is Stage.PLAYING:
                seconds, cure = min(timeout_s, GIVEN_UP_S), "Another alarm was waiting. Send it whole."
            if each.takes_text and time.monotonic() - each.last_part_at > seconds:
                each.cut_short = Error(f"No more text came for {seconds:g} s. {cure}", reason="timeout")
                self._sequencer.add_text(each, "", False, Origin())
        self._streams.forget_silent(timeout_s)

    def resume_texts(self) -> None:
        """Those from the journal. Their time runs from now, since no part could come before."""
        for each in self._store.pending.values():
            if each.takes_text:
                each.last_part_at = time.monotonic()
                self._streams.begin(each.request.id, each)

    @contextlib.contextmanager
    def _noting_stops(self) -> Iterator[list[_Stop]]:
        try:
            yield self._stops_since.setdefault(key := object(), [])
        finally:
            del self._stops_since[key]

    async def _begin(self, fields: Mapping[str, Any], origin: Origin, stops: list[_Stop]) -> Event:
        announcement, name = None, None
        try:
            announcement = self._announcement_of(fields, origin)
            name = announcement.request.id  # its sender keeps to this, even if an alarm is given another
            event = await self._admit(announcement, origin, stops)
        except Error as error:
            event = self._reject(error, fields, origin)
            if announcement is not None:
                announcement.takes_text = False
                self._history.note_end(announcement, error.reason)
        if intake.is_true(fields, "more"):
            for each in {event.id, name or event.id}:
                self._streams.begin(each, announcement)
        return event

    def _announcement_of(self, fields: Mapping[str, Any], origin: Origin) -> Announcement:
        return intake.announcement_of(fields, origin, self._controls.config.ttl)

    async def _admit(self, announcement: Announcement, origin: Origin, stops: list[_Stop]) -> Event:
        if origin.backlog is None and announcement.time_left()[0] > 0 and not announcement.request.replace:
            self._sequencer.queue.displaced_by(announcement)  # a flood is refused without more ado
        await intake.fit_to_board(announcement, self._runtime, self._controls.chimes)
        announcement.is_called_off = any(is_meant(announcement) for is_meant in stops)
        self._check_id(announcement)
        if (why := self._controls.silenced(announcement.request)) is not None:
            raise why
        self._log_text(announcement, announcement.request.text)
        return self._sequencer.add(announcement, origin)

    def _log_text(self, announcement: Announcement, text: str) -> None:
        if self._controls.config.log_text:
            log.info("%s: %r", logged_id(announcement.request.id), text)

    def _check_id(self, announcement: Announcement) -> None:
        request = announcement.request
        if not request.replace and (namesake := self._store.pending.get(request.id)) is not None:
            is_the_same = namesake.is_alarm and namesake.text == request.text and not request.more
            if is_the_same or not announcement.is_alarm:
                raise InputError(
                    "A request with this id is still pending. Wait for it, or send `replace`.",
                    reason="duplicate",
                )
            announcement.request = dataclasses.replace(request, id=uuid.uuid4().hex)
            announcement.given_id = request.id if announcement.has_more_rounds else None
            announcement.note([f"The id {request.id!r} is still pending, so this alarm was given another."])

    def _continue(self, stream: Stream, fields: Mapping[str, Any], origin: Origin) -> Event:
        text, more = intake.part_of(fields)
        if (announcement := stream.announcement) is not None:
            if announcement.takes_text:
                return self._add_part(announcement, text, more, origin)
            if announcement.cut_short is None:  # so that a replay has all of it
                announcement.parts += filter(None, [text[: announcement.room]])
        ended = Error(
            "The request with this id has ended, so the rest of its text is not spoken.", reason="ended"
        )
        if text.strip() and not (more and stream.is_told):  # once, and not for each token
            stream.is_told = True
            raise ended
        return Event.rejection(ended, fields["id"])

    def _add_part(self, announcement: Announcement, text: str, more: bool, origin: Origin) -> Event:
        announcement.last_part_at = time.monotonic()
        if len(text) > (room := announcement.room):
            why = f"The text was cut at the limit of {MAX_TEXT_CHARS:,} characters. Send it as several."
            announcement.cut_short, more = Error(why, reason="too_long"), False
        if text or not more:  # empty parts, which only keep it open, have no limit
            self._log_text(announcement, text[:room])
            self._sequencer.add_text(announcement, text[:room], more, origin)
        return Event(announcement.request.id, "started" if announcement.started else "queued")

    def _reject(self, error: Error, fields: Mapping[str, Any], origin: Origin) -> Event:
        return self._store.reject(error, origin, fields.get("id"), unknown_fields(fields))

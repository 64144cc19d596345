"""A job: a stream of text going in, and a bounded buffer of audio coming out."""

import collections
import contextlib
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Generator, Iterable, Iterator

from edge_tts.errors import Error
from edge_tts.families.session import Abort
from edge_tts.synthesis.scheduler import Lane, Scheduler, Task
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Unspoken, Urgency

_log = logging.getLogger(__name__)

_BUFFER_S = 10.0
_TURN_S = 3600.0  # longer than any job's audio

# A step makes audio, or names the lane of the next step.
Steps = Generator[Chunk | Lane, None, None]


class Job(Task):
    """Iterate it, blocking or with `async for`. It pauses while nobody takes its audio."""

    def __init__(
        self, scheduler: Scheduler, options: SynthesisOptions, steps: Callable[["Job"], Steps]
    ) -> None:
        self.urgency = options.urgency
        self.deadline = time.monotonic() + options.turn * _TURN_S
        self.unpronounced: list[str] = []
        self.warnings: list[str] = []  # why, where there is a cure; they never quote the text
        self.unspoken: list[Unspoken] = []
        self.fell_back = False  # an upstream server failed, and a local voice spoke instead
        self.waiting_since: float | None = None  # for audio, or for a sign that it is coming
        self.on_progress: Callable[[], object] | None = None  # called on the thread of the step

        # These are the steps' to use.
        self.abort = Abort()
        self.cancelled = False
        self.restartable = False  # nothing of the piece being rendered has been handed over
        self.own_real_time_factor = 0.0

        self._scheduler = scheduler
        self._steps = steps(self)
        self._changed = threading.Condition(scheduler.lock)
        self._wake_consumer: Callable[[], object] | None = None
        self._fragments: collections.deque[str] = collections.deque()
        self._text_ended = False
        self._starved = False
        self._chunks: collections.deque[Chunk] = collections.deque()
        self._buffered_s = 0.0
        self._error: Exception | None = None

    @property
    def real_time_factor(self) -> float:
        """The expected time per second of audio, given who else wants the cores."""
        return self.own_real_time_factor * (1 + self._scheduler.rivals(self))

    @property
    def fault(self) -> Error | None:
        return next((each.error for each in self.unspoken if each.is_fault), None)

    @property
    def awaits_text(self) -> bool:
        """All that it could make of its text so far has been taken."""
        return self._starved and not self._chunks

    def note(self, unpronounced: Iterable[str] = (), warnings: Iterable[str] = ()) -> None:
        self.unpronounced += unpronounced
        self.warnings += [each for each in dict.fromkeys(warnings) if each not in self.warnings]

    def note_progress(self) -> None:
        """For the steps: work was done that has made no audio yet."""
        with self._changed:
            self.waiting_since = self.waiting_since and time.monotonic()
        if self.on_progress is not None:
            with contextlib.suppress(RuntimeError):  # its event loop has closed
                self.on_progress()

    def feed_from(self, fragments: Iterable[str]) -> None:
        """A thread reads them as they are needed. What they raise is raised after the audio."""

        def read() -> None:
            try:
                for fragment in fragments:
                    with self._changed:
                        self._changed.wait_for(lambda: not self._fragments or self.cancelled or self.finished)
                    if self.cancelled or self.finished:
                        return
                    self.feed(fragment)
            except Exception as error:
                self.end(error)
            else:
                self.end()

        threading.Thread(target=read, name="reader", daemon=True).start()

    def feed(self, fragment: str) -> None:
        with self._rescheduling():
            self._fragments += [fragment] if fragment else []
            self._starved = False

    def end(self, error: Exception | None = None) -> None:
        """No more text will come. An `error` is raised after the audio."""
        with self._rescheduling():
            self._error = error or self._error
            self._text_ended = True
            self._starved = False

    def set_urgency(self, urgency: Urgency) -> None:
        with self._rescheduling():
            self.urgency = urgency

    def cancel(self) -> None:
        with self._rescheduling():
            self.cancelled = True
            self.urgency = min(self.urgency, Urgency.FILE)  # even idle work must get its turn to clean up
            self.abort.set()
            self._chunks.clear()
            self._notify()

    def __iter__(self) -> Iterator[Chunk]:
        while True:
            with self._changed:
                self._changed.wait_for(self._has_news)
                chunk = self._take()
            if chunk is None:
                return
            yield chunk

    async def __aiter__(self) -> AsyncIterator[Chunk]:
        import asyncio

        loop, news = asyncio.get_running_loop(), asyncio.Event()
        self._wake_consumer = lambda: loop.call_soon_threadsafe(news.set)
        while True:
            while not self._has_news():
                await news.wait()
                news.clear()
            if (chunk := self._take()) is None:
                return
            yield chunk

    def next_fragment(self) -> str | None:
        """For the steps: more text, "" if there is none yet, None at the end."""
        with self._changed:
            self._changed.notify_all()
            return self._fragments.popleft() if self._fragments else None if self._text_ended else ""

    def wait_for_text(self) -> Lane:
        """For the steps to yield: the job then sleeps until it is fed."""
        with self._changed:
            self._starved = not (self._fragments or self._text_ended)
        return Lane.TEXT

    def ready(self) -> Lane | None:
        if self.cancelled:
            return Lane.TEXT
        if self._starved or self._buffered_s >= _BUFFER_S:
            return None
        # Reading cannot be aborted and may load a language, so idle work keeps off the live text's lane.
        return Lane.WAIT if self.urgency is Urgency.IDLE and self.lane is Lane.TEXT else self.lane

    def give_way(self) -> None:
        if self.restartable:
            self.abort.set()

    def step(self) -> None:
        result = self._advance()
        with self._changed:
            if isinstance(result, Lane):
                self.lane = result
            elif result is None:
                self.finished = True
            elif not self.cancelled:
                seconds = len(result.samples) / result.sample_rate
                self.deadline = max(self.deadline, time.monotonic()) + seconds
                self._buffered_s += seconds
                self._chunks.append(result)
            if not self.cancelled:
                self.abort.clear()
            if not isinstance(result, Lane):
                self._notify()

    def _advance(self) -> Chunk | Lane | None:
        try:
            if self.cancelled:
                self._steps.close()
            return next(self._steps, None)
        except Error as error:
            if not self.cancelled:  # nobody would see it, and its traceback holds the engine's arrays
                self._error = self._error or error
        except Exception as error:  # a bug in one job must not end the thread that serves them all
            _log.exception("Synthesis failed unexpectedly.")
            self._error = Error(
                f"Synthesis failed unexpectedly ({error!r}). Please report it.", reason="internal"
            )
        return None

    def _has_news(self) -> bool:
        with self._changed:
            news = bool(self._chunks) or self.finished or self.cancelled
            self.waiting_since = None if news else self.waiting_since or time.monotonic()
            return news

    def _take(self) -> Chunk | None:
        with self._rescheduling():
            if self._chunks:
                chunk = self._chunks.popleft()
                self._buffered_s -= len(chunk.samples) / chunk.sample_rate
                return chunk
            if self._error is not None and not self.cancelled:
                raise self._error
            return None

    def _notify(self) -> None:
        self._changed.notify_all()
        if self._wake_consumer is not None:
            with contextlib.suppress(RuntimeError):  # its event loop has closed
                self._wake_consumer()

    @contextlib.contextmanager
    def _rescheduling(self) -> Iterator[None]:
        with self._changed:
            yield
            self._scheduler.reconsider()

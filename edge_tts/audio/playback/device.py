"""The sound device as the player sees it: opened on demand, kept awake, and released when idle."""

import contextlib
import logging
import time
from collections.abc import Iterator

import numpy as np

from edge_tts.audio.playback.outputs import PERIOD_S, Output, open_output
from edge_tts.audio.samples import Samples
from edge_tts.config.announcer import AudioConfig
from edge_tts.errors import AudioError

log = logging.getLogger(__name__)

DEVICE_LIMIT_S = 15.0  # one call into the sound driver; the kernel gives up on a card after 10 s
_TRIAL_RATE = 48_000
_RELEASE_AFTER_S = 2.0
_MAX_EXTRA_BUFFER_S = 0.24
_MAX_FADE_DELAY_S = 0.07
_UNDERRUN_MEMORY_S = 600  # the buffer shrinks back after this long without one
_WAKING_LEVEL = 2 / 32767  # inaudible, but not the digital silence that speakers sleep on


class Device:
    """Belongs to the player's thread; others only read its figures and set `config`."""

    def __init__(self, config: AudioConfig, output: Output | None = None) -> None:
        """`output` takes the place of the configured one."""
        self.config = config
        self._given = output
        self.underruns = 0
        self.error: AudioError | None = None
        self._blocked_since: float | None = None  # when the call into the driver that is under way began
        self._output: Output | None = None
        self._opened_with: tuple[object, ...] = ()
        self._dry_at = 0.0  # when what was written will have been played
        self._queued_s = 0.0  # in the card, at the last write
        self._awake_at = 0.0
        self._last_used = 0.0
        self._extra_buffer_s = 0.0
        self._last_underrun = 0.0
        self._noise = np.random.default_rng(0)

    @property
    def rate(self) -> int:
        assert self._output is not None
        return self._output.rate

    @property
    def buffer_s(self) -> float:
        return self._wanted_buffer_s if self._output is None else self._output.buffer_s

    @property
    def _wanted_buffer_s(self) -> float:
        return self.config.buffer_ms / 1000 + self._extra_buffer_s

    @property
    def ahead_s(self) -> float:
        """How long the device can go on without more sound."""
        return self._dry_at - time.monotonic()

    @property
    def sleeps(self) -> bool:
        """The speaker falls asleep when the stream stops, so it is fed for as long as it is open."""
        return self.config.file is None and (self.config.lead_in_ms > 0 or self.config.keep_awake_s > 0)

    @property
    def stuck_for_s(self) -> float:
        since = self._blocked_since
        return 0.0 if since is None else max(0.0, time.monotonic() - since - DEVICE_LIMIT_S)

    @property
    def is_stuck(self) -> bool:
        return self.stuck_for_s > 0

    @property
    def is_waking(self) -> bool:
        return self._dry_at < self._awake_at

    @property
    def release_in_s(self) -> float | None:
        """None while there is nothing to release or to feed."""
        if self._output is None or not (self._output.shared or self.sleeps):
            return None
        return self._last_used + max(self.config.keep_awake_s, _RELEASE_AFTER_S) - time.monotonic()

    def open(self, rate: int) -> None:
        """An open device keeps its rate."""
        if time.monotonic() - self._last_underrun > _UNDERRUN_MEMORY_S:
            self._extra_buffer_s = 0.0
        wanted = (self.config.device, self.config.file)
        # A new buffer size is worth reopening for, unless that erases a recording or lets the speaker sleep.
        movable = self._output is not None and self._output.shared and not self.sleeps
        if wanted != self._opened_with[:2] or (movable and self._opened_with[2] != self._wanted_buffer_s):
            self.close()
        if self._output is None:
            with self._in_driver():
                self._output = self._given or open_output(self.config, rate, self._wanted_buffer_s)
            self._opened_with = (*wanted, self._wanted_buffer_s)
            self._last_used = time.monotonic()
            self._dry_at = self._last_used
            self._awake_at = self._last_used + (self.config.lead_in_ms / 1000 if self.sleeps else 0)
        if self.error is not None:
            log.info("The sound device works again.")
            self.error = None

    def try_config(self, new: AudioConfig) -> None:
        """From any thread. Raises, so that a working output is not given up for one that does not open."""
        if (new.file or new.device) != (self.config.file or self.config.device) and self.error is None:
            try:
                open_output(new, _TRIAL_RATE, new.buffer_ms / 1000).close()
            except AudioError as error:
                if error.reason != "audio_busy":  # it may be the card that we hold, by another name
                    raise

    def play(self, samples: Samples, *, follows_sound: bool) -> None:
        if self._write(samples) and follows_sound:
            # A short buffer makes `stop` quick; a busy board needs a longer one.
            self.underruns += 1
            self._last_underrun = time.monotonic()
            self._extra_buffer_s = min(self._extra_buffer_s + 0.03, _MAX_EXTRA_BUFFER_S)
        self._last_used = time.monotonic()

    def play_silence(self) -> None:
        """One period of it."""
        level = _WAKING_LEVEL if self.sleeps else 0.0
        self._write(self._noise.uniform(-level, level, round(self.rate * PERIOD_S)).astype(np.float32))

    def cut_short(self) -> bool:
        """Empties a card that holds too much to be stopped in time by a fade; False if it does not."""
        if self._output is None or min(self._queued_s, self.ahead_s) < _MAX_FADE_DELAY_S:
            return False
        with self._in_driver():
            self._output.discard()
        self._dry_at, self._queued_s = time.monotonic(), 0.0
        return True

    def finish(self) -> None:
        """Returns when the last sample has left the device."""
        assert self._output is not None
        if self.sleeps:  # push it out, since draining would stop the stream
            for _ in range(round(self.buffer_s / PERIOD_S) + 1):
                self.play_silence()
        else:
            with self._in_driver():
                self._output.drain()
        self._dry_at = min(self._dry_at, time.monotonic() + (self.buffer_s if self.sleeps else 0))

    def failed(self, error: AudioError) -> None:
        if self.error is None or str(error) != str(self.error):
            log.error("%s", error)
        self.error = error
        self.close()

    def close(self) -> None:
        output, self._output = self._output, None
        if output is not None:
            with self._in_driver():
                output.close()

    def _write(self, samples: Samples) -> bool:
        assert self._output is not None
        now = time.monotonic()
        with self._in_driver():
            ran_dry = self._output.write(samples)
            self._queued_s = self._output.queued_s()
        if self._queued_s:  # the card's clock drifts from ours
            self._dry_at = time.monotonic() + self._queued_s
        else:
            self._dry_at = (now if ran_dry else max(self._dry_at, now)) + len(samples) / self.rate
        return ran_dry

    @contextlib.contextmanager
    def _in_driver(self) -> Iterator[None]:
        self._blocked_since = time.monotonic()
        try:
            yield
        finally:
            self._blocked_since = None

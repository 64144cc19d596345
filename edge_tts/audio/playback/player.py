"""The thread that plays buffers, one after another, in blocks short enough to stop at once."""

import logging
import math
import queue
import threading
import time

import numpy as np

from edge_tts.audio.playback.buffer import Ending, PlaybackBuffer, Segment
from edge_tts.audio.playback.device import Device
from edge_tts.audio.playback.outputs import PERIOD_S, MemoryOutput
from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples
from edge_tts.config.announcer import AudioConfig
from edge_tts.errors import AudioError

log = logging.getLogger(__name__)

_LAST_MOMENT_S = 0.025  # with less than this left in the device, a late window has made a gap
_NO_SOUND = np.zeros(0, np.float32)


class Player:
    def __init__(self, device: Device) -> None:
        self.device = device
        self.gave_up = False  # the last buffer ended because the device would not open, however often tried
        self._buffers: queue.SimpleQueue[PlaybackBuffer | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="player", daemon=True)

    def start(self, rate: int) -> AudioError | None:
        """Blocking. Tries the device, so that a missing card is reported before anything is said."""
        try:
            self.device.open(rate)
        except AudioError as error:
            self.device.error = error
        self._thread.start()
        return self.device.error

    def play(self, buffer: PlaybackBuffer) -> None:
        self._buffers.put(buffer)

    def close(self) -> None:
        """Blocking."""
        self._buffers.put(None)
        if self._thread.is_alive():
            self._thread.join(2)

    def _run(self) -> None:
        while (buffer := self._idle()) is not None:
            ending: Ending | AudioError
            try:
                ending = self._play(buffer)
            except AudioError as error:
                self.device.failed(error)
                ending = error
            except Exception:
                log.exception("Unexpected error in the player")
                self.device.close()
                ending = AudioError("The player failed; see the service's log.", reason="internal")
            buffer.on_end(ending)
        self.device.close()

    def _idle(self) -> PlaybackBuffer | None:
        device = self.device
        while True:
            wait = device.release_in_s
            if wait is not None and wait <= 0:
                device.close()
                continue
            if wait is not None and device.sleeps:
                wait = max(0, device.ahead_s - device.buffer_s + PERIOD_S)
            try:
                return self._buffers.get(timeout=wait and min(wait, threading.TIMEOUT_MAX))
            except queue.Empty:
                pass
            try:
                if device.sleeps and device.release_in_s is not None:
                    device.play_silence()
            except AudioError as error:
                device.failed(error)

    def _play(self, buffer: PlaybackBuffer) -> Ending:
        if (ending := self._open(buffer)) is not None:
            return ending
        playback = _Playback(buffer, self.device)
        ending = playback.run()
        # What interrupts a buffer follows its fade without a gap.
        if playback.has_sounded and not (ending is Ending.CUT and not self._buffers.empty()):
            self.device.finish()
        return ending

    def _open(self, buffer: PlaybackBuffer) -> Ending | None:
        self.gave_up = False
        give_up_at, pause = time.monotonic() + self.device.config.retry_s, 0.05
        while not buffer.is_cut:
            if time.monotonic() > buffer.deadline:
                return Ending.LATE
            try:
                self.device.open(buffer.rate)
            except AudioError as error:
                if time.monotonic() >= give_up_at:
                    self.gave_up = True
                    raise
                self.device.failed(error)
                pause = min(2 * pause, 0.5)
                buffer.sleep(pause)
            else:
                return None
        return Ending.CUT


def record(buffer: PlaybackBuffer) -> tuple[Samples, int]:
    """What a device would be given of a buffer that is complete, and its rate."""
    output = MemoryOutput(buffer.rate)
    device = Device(AudioConfig(), output)
    device.open(buffer.rate)
    _Playback(buffer, device).run()
    return np.concatenate([_NO_SOUND, *output.blocks]), output.rate


class _Playback:
    """One buffer through the resampler and the volume."""

    def __init__(self, buffer: PlaybackBuffer, device: Device) -> None:
        self.has_sounded = False
        self._buffer = buffer
        self._device = device
        self._rate = device.rate  # of the last segment
        self._resampler = Resampler(self._rate, device.rate)
        self._block = round(device.rate * PERIOD_S)
        self._volume = buffer.volume
        self._sentence: int | None = None
        self._flowing = False  # the last thing written was sound
        self._last_sample = 0.0

    def run(self) -> Ending:
        device, buffer = self._device, self._buffer
        while device.is_waking and device.sleeps and not buffer.is_cut:
            device.play_silence()
        may_wait = True
        while not isinstance(taken := buffer.take(self._patience()), Ending):
            if not self.has_sounded and time.monotonic() > buffer.deadline:
                return Ending.LATE
            if taken is not None:
                may_wait = taken.ends_clause
                self._sound(self._resampled(taken), taken)
            elif self.has_sounded or device.sleeps:
                if self._flowing:
                    device.underruns += not may_wait
                    self._fall_silent()
                device.play_silence()
        if self.has_sounded and taken is Ending.CUT and device.cut_short():
            return taken
        if self._flowing:
            self._fall_silent()
        return taken

    def _patience(self) -> float:
        """How long to wait for sound before the device needs silence instead."""
        if self._flowing:
            return self._device.ahead_s - _LAST_MOMENT_S
        if self.has_sounded or self._device.sleeps:
            return self._device.ahead_s - self._device.buffer_s + PERIOD_S
        return min(1.0, self._buffer.deadline - time.monotonic())

    def _resampled(self, segment: Segment) -> Samples:
        if segment.rate != self._rate:
            self._sound(self._resampler.process(_NO_SOUND, last=True))
            self._rate, self._resampler = segment.rate, Resampler(segment.rate, self._device.rate)
        return self._resampler.process(segment.samples)

    def _sound(self, samples: Samples, segment: Segment | None = None) -> None:
        for block in np.array_split(samples, math.ceil(len(samples) / self._block)) if len(samples) else ():
            if self._buffer.is_cut and self._device.cut_short():
                self._flowing, self._last_sample = False, 0.0
                return
            volume = 0.0 if self._buffer.is_cut else self._buffer.volume
            if volume == self._volume:
                block = block * np.float32(volume)
            else:  # a step would click
                block = block * np.linspace(self._volume, volume, len(block), dtype=np.float32)
            self._device.play(block, follows_sound=self._flowing)
            self._volume, self._last_sample = volume, float(block[-1])
            self.has_sounded = self._flowing = True
            if segment is not None and segment.is_speech:
                self._buffer.played_s += len(block) / self._device.rate
            if segment is not None and segment.sentence != self._sentence:
                self._sentence = segment.sentence
                self._buffer.on_sentence()
            if self._buffer.is_cut and volume == 0:
                return

    def _fall_silent(self) -> None:
        """Plays what the resampler still holds, and glides to zero from wherever that ends."""
        if self._volume > 0:
            self._sound(self._resampler.process(_NO_SOUND, last=True))
        if abs(self._last_sample) > 1e-3:
            glide = np.linspace(self._last_sample, 0, self._block // 2, dtype=np.float32)
            self._device.play(glide, follows_sound=True)
        self._flowing = False

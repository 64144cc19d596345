"""One sound on its way from Home Assistant, of which only a few seconds are in memory.

Home Assistant forgets a URL once it has been read, or when two newer ones exist. So it is fetched once, as
soon as it is known, and its connection stays open while it waits or is interrupted.
"""

import asyncio
import collections
import logging
from collections.abc import AsyncGenerator
from typing import NamedTuple

from edge_tts.announcer.announcement import MEDIA_REWIND_S
from edge_tts.audio.samples import Samples, from_pcm16
from edge_tts.errors import Error
from edge_tts.frontends.esphome.fetch import fetch, media_error
from edge_tts.frontends.esphome.wav import Pcm, read_wav

log = logging.getLogger(__name__)

_AHEAD_BYTES = 128 * 1024  # the socket's buffers hold several times as much


class _Block(NamedTuple):
    start: int  # in frames
    pcm: Pcm


class Download:
    def __init__(self, url: str, peer: str, limit_s: float) -> None:
        """`limit_s` bounds the length of the sound, and twice that the time for fetching it."""
        self._blocks: collections.deque[_Block] = collections.deque()
        self._rate = 0
        self._received = 0  # frames
        self._given = 0  # the furthest frame that playback has taken
        self._has_news = asyncio.Event()
        self._has_room = asyncio.Event()
        self._error: Error | None = None
        self._task = asyncio.create_task(self._run(url, peer, limit_s))
        self._task.add_done_callback(lambda _: self._has_news.set())

    async def play_from(self, start_s: float) -> AsyncGenerator[tuple[Samples, int], None]:
        """The announcer's `Media`."""
        position = round(start_s * self._rate)
        while True:
            block = next((each for each in self._blocks if each.start + len(each.pcm) > position), None)
            if block is not None:
                pcm, position = block.pcm[max(position - block.start, 0) :], block.start + len(block.pcm)
                self._note_given(position)
                yield from_pcm16(pcm.tobytes()), self._rate
            elif not self._task.done():
                self._has_news.clear()
                await self._has_news.wait()
            elif self._error is not None:
                raise self._error
            else:
                return

    def close(self) -> None:
        """What has arrived can still be played."""
        if self._task.cancel():
            self._error = media_error("The media player was turned off or changed. Send the sound again.")

    def _note_given(self, position: int) -> None:
        self._given = max(self._given, position)
        while self._blocks[0].start + len(self._blocks[0].pcm) < self._given - MEDIA_REWIND_S * self._rate:
            self._blocks.popleft()
        self._has_room.set()

    async def _run(self, url: str, peer: str, limit_s: float) -> None:
        try:
            async with asyncio.timeout(2 * limit_s), fetch(url, peer) as body:
                async for pcm, rate in read_wav(body):
                    self._rate = rate
                    if self._received + len(pcm) > limit_s * self._rate:
                        raise media_error(
                            f"The sound was cut at {limit_s / 60:g} minutes. Send a shorter one."
                        )
                    await self._keep(pcm)
            if not self._received:
                raise media_error("The sound is empty. Check its source.")
        except TimeoutError:
            self._error = media_error(
                f"The sound had not all come after {limit_s / 30:g} minutes. Check its source."
            )
        except Error as error:
            self._error = error
        except Exception:
            log.exception("Unexpected error in fetching a sound")
            self._error = Error("Fetching the sound failed; see the service's log.", reason="internal")

    async def _keep(self, pcm: Pcm) -> None:
        self._blocks.append(_Block(self._received, pcm))
        self._received += len(pcm)
        self._has_news.set()
        while (self._received - self._given) * pcm.itemsize > _AHEAD_BYTES:
            self._has_room.clear()
            await self._has_room.wait()

"""The exact path beside a streamed one: float throughout, and the generator measures its own statistics."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.engine import Utterance
from edge_tts.families.kokoro.prosody import Prosody, ProsodyModel
from edge_tts.families.kokoro.silence import FRAME
from edge_tts.families.kokoro.source import Source, SourceWeights
from edge_tts.families.memory import return_free_memory
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Voice

MAX_FRAMES = 400  # 5 s, which take about 190 MB; a longer text is spoken in parts
_PAUSES = {**dict.fromkeys(".!?…;:,—", 16), " ": 2}  # frames between two parts, by the symbol there


class MeasuredPath:
    def __init__(
        self, prosody: ProsodyModel, source: SourceWeights, session: Callable[[str], Session]
    ) -> None:
        """`session` gives a float graph by its name. It is dropped after one run, with its memory."""
        self._prosody = prosody
        self._source = source
        self._session = session

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        parts = self._parts(symbols, voice, speed, abort)
        edges, length = [], 0
        for prosody, pause in parts:
            edges.append(prosody.symbol_edges[:-1] + length)
            length += (len(prosody.speech) + pause) * FRAME
        last = parts[-1][0]
        edges.append(last.symbol_edges[-1:] + length - len(last.speech) * FRAME)
        windows = (self._render(*part, abort) for part in parts if part[0].speech or part[1])
        return Utterance(windows, length, np.concatenate(edges))

    def _parts(
        self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort
    ) -> list[tuple[Prosody, int]]:
        """Each with the frames of silence that follow it."""
        prosody = self._prosody.run(symbols, voice, speed, abort)
        if prosody.frames <= MAX_FRAMES or len(symbols) < 2:
            return [(prosody, 0)]
        cut = best_cut(symbols)
        *head, (last, _) = self._parts(symbols[:cut], voice, speed, abort)
        pause = round(_PAUSES.get(symbols[cut - 1], 0) / speed)
        return [*head, (last, pause), *self._parts(symbols[cut:], voice, speed, abort)]

    def _render(self, prosody: Prosody, pause: int, abort: Abort) -> NDArray[np.float32]:
        samples = np.zeros((len(prosody.speech) + pause) * FRAME, np.float32)
        if speech := prosody.speech:
            known: dict[str, NDArray[Any]] = {
                **prosody.tensors,
                "source": Source(self._source, prosody.pitch).frames(0, prosody.frames),
                "shares": np.full((1, prosody.frames), 1 / prosody.frames),
            }
            for graph in ("decoder", "measuring"):
                abort.raise_if_set()
                # A copy, since an output would keep the whole of its session's arena alive.
                known |= deepcopy(self._session(graph).run_by_name(known, abort))
                return_free_memory()
            spoken = known["samples"].reshape(-1, FRAME)[speech.start : speech.stop].ravel()
            samples[: len(spoken)] = spoken
        return samples


def best_cut(symbols: Sequence[str]) -> int:
    """After the longest pause in the middle three fifths, and of those the one nearest the middle."""
    count = len(symbols)
    places = range(max(1, count // 5), count - max(1, count // 5) + 1)
    return max(places, key=lambda place: (_PAUSES.get(symbols[place - 1], 0), -abs(2 * place - count)))

"""Gathers speech into what Asterisk plays as one file."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

import numpy as np

from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples, to_pcm16
from edge_tts.audio.telephone import LEVEL, at_level, level
from edge_tts.frontends.shared.gateway import Reply

_RATES = {"sln": 8000, "sln16": 16000}  # Asterisk takes the one that suits the call's codec
_PACKET_S = 0.02
_FAINTEST_SPEECH = LEVEL / 4  # it comes at about the right level, so less is a pause or a breath
_LONGEST_S = 30.0  # an upstream server may never mark a clause's end


@dataclass(frozen=True)
class Clause:
    """Or the pause between two."""

    pcm: dict[str, bytes]  # by extension
    seconds: float


async def clauses(reply: Reply) -> AsyncIterator[Clause]:
    """Asterisk restarts its codec with each file, so one ends only where speech may pause."""
    held: list[Samples] = []
    async for chunk in reply.chunks():
        held.append(chunk.samples)
        if chunk.clause_remaining_s == 0 or sum(map(len, held)) > _LONGEST_S * chunk.sample_rate:
            yield _for_telephone(np.concatenate(held), chunk.sample_rate)
            held = []
    if held:
        yield _for_telephone(np.concatenate(held), reply.sample_rate)


def _for_telephone(samples: Samples, sample_rate: int) -> Clause:
    packets = int(np.ceil(len(samples) / sample_rate / _PACKET_S))
    pcm = {}
    for extension, rate in _RATES.items():
        narrow = Resampler(sample_rate, rate).process(samples, last=True)
        if level(narrow, rate) > _FAINTEST_SPEECH:
            narrow = at_level(narrow, rate)
        size = 2 * packets * round(_PACKET_S * rate)  # a short last packet would upset the line's timing
        pcm[extension] = to_pcm16(narrow)[:size].ljust(size, b"\0")
    return Clause(pcm, packets * _PACKET_S)

"""Finds how far into its text an announcement has been heard."""

import re
from dataclasses import dataclass

from edge_tts.synthesis.types import Chunk
from edge_tts.text.splitting.reasoning import blank_reasoning

_SECONDS_PER_BYTE = 0.065  # of UTF-8: a Latin letter is one and a Han character three, much as their lengths
_HALF_A_WORD = re.compile(r"[0-9A-Za-z\u00c0-\u024f'’]+\Z")


@dataclass
class _Spoken:
    start: int
    end: int
    made_s: float = 0.0
    to_come_s: float = 0.0


class Transcript:
    """Exact between sentences. Inside one it goes by the time played, and ends on a whole word."""

    def __init__(self, offset: int, speed: float) -> None:
        self._offset = self._end = offset
        self._speed = speed
        self._sentences: dict[int, _Spoken] = {}

    def note(self, chunk: Chunk, text: str) -> None:
        if chunk.sentence_index not in self._sentences:
            start, text = None, blank_reasoning(text)  # a model often drafts its answer there
            for word in chunk.sentence.text.split():  # word by word, since markup may lie between them
                if (found := text.find(word, self._end)) >= 0:
                    start, self._end = found if start is None else start, found + len(word)
            self._sentences[chunk.sentence_index] = _Spoken(self._end if start is None else start, self._end)
        if not chunk.is_pause:
            spoken = self._sentences[chunk.sentence_index]
            spoken.made_s += len(chunk.samples) / chunk.sample_rate
            spoken.to_come_s = chunk.clause_remaining_s

    def before(self, sentence: int) -> int:
        return max(
            (each.end for index, each in self._sentences.items() if index < sentence), default=self._offset
        )

    def within(self, sentence: int, played_s: float, text: str, all_is_made: bool) -> int:
        if (spoken := self._sentences.get(sentence)) is None or played_s <= 0:
            return self.before(sentence)
        length_s, written = spoken.made_s + spoken.to_come_s, text[spoken.start : spoken.end]
        if not all_is_made and sentence == max(self._sentences):  # more clauses may follow
            length_s = max(length_s, len(written.encode(errors="replace")) * _SECONDS_PER_BYTE / self._speed)
        count = int(len(written) * min(1.0, played_s / max(length_s, 1e-3) + 1e-6))
        heard = written[:count]
        if _HALF_A_WORD.match(written[count : count + 1]):
            heard = _HALF_A_WORD.sub("", heard)
        return spoken.start + len(heard.rstrip()) if heard.strip() else self.before(sentence)

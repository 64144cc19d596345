"""Chooses among the rules' offers, and divides a text into stretches with nothing left over."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edge_tts.text.normalization.rules import Match, Rule
from edge_tts.text.types import Stretch

log = logging.getLogger(__name__)

AS_WRITTEN = "as written"
_DIGIT = re.compile("[0-9]")


@dataclass(frozen=True)
class _Offer:
    start: int
    end: int
    words: str
    rule: str
    evidence: int


def divide(
    written: str, matched: str, rules: Sequence[Rule], region: str | None, sentence: str = ""
) -> list[Stretch]:
    """The stretches of `written`. The rules see `matched`, which has the same length."""

    def between(start: int, end: int) -> list[Stretch]:
        gap = written[start:end]
        if len(gap) < len(written) and _DIGIT.search(gap):  # part of a number, whose own offer lost
            return divide(gap, matched[start:end], rules, region, sentence)
        return [Stretch(gap, gap, AS_WRITTEN)] if gap else []

    offers = [offer for rule in rules for offer in _offers(rule, matched, region, sentence)]
    stretches, position = [], 0
    for offer in _best_cover(offers, len(written)):
        stretches += between(position, offer.start)
        stretches.append(Stretch(written[offer.start : offer.end], offer.words, offer.rule))
        position = offer.end
    return stretches + between(position, len(written))


def _offers(rule: Rule, text: str, region: str | None, sentence: str) -> Iterator[_Offer]:
    position = 0
    while position < len(text) and (found := rule.pattern.search(text, position)):
        match = Match(found, region, sentence)
        reading = rule.read(match)
        position = match.start + 1
        if reading is None:
            continue
        if not match.is_accounted_for():
            log.debug("The rule %r would lose part of what it matched, and is passed over.", rule.name)
            continue
        words, evidence = (reading, rule.evidence) if isinstance(reading, str) else reading
        name = rule.name + "".join(f", {reason} silent" for reason in match.silent)
        yield _Offer(match.start, match.end, words, name, evidence)
        if text[match.start].isalnum():  # after a sign, which another rule may win, the rest is offered too
            position = max(match.end, position)


def _best_cover(offers: list[_Offer], length: int) -> list[_Offer]:
    """The offers that do not overlap and give the most evidence per character; of equals, the fewest."""
    ending_at: dict[int, list[_Offer]] = {}
    for offer in sorted(offers, key=lambda offer: (offer.start, offer.rule)):
        ending_at.setdefault(offer.end, []).append(offer)
    scores = [0] * (length + 1)
    last: dict[int, _Offer] = {}
    for end in range(1, length + 1):
        scores[end] = scores[end - 1]
        for offer in ending_at.get(end, ()):
            score = scores[offer.start] + offer.evidence * (end - offer.start) * (length + 1) - 1
            if score > scores[end]:
                scores[end], last[end] = score, offer
    chosen, end = [], length
    while end:
        if end in last:
            chosen.append(last[end])
        end = last[end].start if end in last else end - 1
    return chosen[::-1]

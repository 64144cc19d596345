"""Blends of voices, written `zf_xiaobei.3+zm_yunyang.7`."""

import re

from edge_tts.errors import VoiceError

_PART = re.compile(r"\s*([^\s.]+)(\.[0-9]{1,6})?\s*")
_MAX_PARTS = 8


def parse_blend(name: str) -> dict[str, float]:
    """Voices and their weights, which sum to 1. Voices without a weight share what the others leave."""
    matches = [_PART.fullmatch(part) for part in name.split("+")]
    parts = [(match[1], float(match[2]) if match[2] else None) for match in matches if match]
    given = sum(weight for _, weight in parts if weight is not None)
    unweighted = sum(weight is None for _, weight in parts)
    if len(parts) != len(matches) or len(parts) > _MAX_PARTS or (given >= 1 if unweighted else given == 0):
        raise VoiceError(
            f"{name!r} is not a blend. Join up to {_MAX_PARTS} voices with +, each with its share "
            "after a point, as in zf_xiaobei.3+zm_yunyang.7."
        )
    weights: dict[str, float] = {}
    for voice, weight in parts:
        share = (1 - given) / unweighted if weight is None else weight
        weights[voice] = weights.get(voice, 0.0) + share / (1 if unweighted else given)
    return weights

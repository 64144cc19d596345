"""Blends of voices, written with shares, `zf_xiaobei.3+zm_yunyang.7`, or ratios, `af_bella(2)+af_sky(1)`."""

import re

from edge_tts.errors import VoiceError

_WITH_SHARE = re.compile(r"\s*([^\s.]+)(\.[0-9]{1,6})?\s*")
_WITH_RATIO = re.compile(r"\s*([^\s.()]+)\s*(?:\(\s*([0-9]{1,6}\.?|[0-9]{0,6}\.[0-9]{1,20})\s*\))?\s*")
_MAX_PARTS = 8


def parse_blend(name: str) -> dict[str, float]:
    """Voices and their weights, which sum to 1.

    Voices without a share divide what the others leave. A voice without a ratio has 1.
    """
    pattern, usual = (_WITH_RATIO, 1.0) if "(" in name else (_WITH_SHARE, None)
    matches = [pattern.fullmatch(part) for part in name.split("+")]
    parts = [(match[1], float(match[2]) if match[2] else usual) for match in matches if match]
    given = sum(weight for _, weight in parts if weight is not None)
    unweighted = sum(weight is None for _, weight in parts)
    if len(parts) != len(matches) or len(parts) > _MAX_PARTS or (given >= 1 if unweighted else given == 0):
        raise VoiceError(
            f"{name!r} is not a blend. Join up to {_MAX_PARTS} voices with +, each with its share "
            "after a point, as in zf_xiaobei.3+zm_yunyang.7, or with a ratio, as in af_bella(2)+af_sky(1)."
        )
    weights: dict[str, float] = {}
    for voice, weight in parts:
        share = (1 - given) / unweighted if weight is None else weight
        weights[voice] = weights.get(voice, 0.0) + share / (1 if unweighted else given)
    return weights

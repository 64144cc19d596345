"""What belongs to a number on either side of it, and must be read together with it."""

import functools
import re

from edge_tts.text.normalization.currencies import CURRENCY
from edge_tts.text.normalization.units import UNIT

_LONGEST_PREFIX = 5


def prefix_of_number(before: str) -> str:
    """The sign and the currency at the end of `before`."""
    found = _prefix().search(before, max(len(before) - _LONGEST_PREFIX, 0))
    return found[0] if found else ""


def symbol_after_number(after: str) -> str:
    """The unit, currency or ending that starts `after`, with its space. "in" and "a" are taken for words."""
    found = _symbol().match(after)
    return found[0] if found else ""


@functools.cache
def _prefix() -> re.Pattern[str]:
    return re.compile(rf"(?:(?<![\w)%°-])[-+±](?:{CURRENCY})?|{CURRENCY} ?-?)\Z", re.ASCII)


@functools.cache
def _symbol() -> re.Pattern[str]:
    return re.compile(
        rf" *(?!(?i:in|a)\b)(?:{UNIT}|{CURRENCY}|[AaPp][Mm]\b|(?<! )(?:st|nd|rd|th)\b)(?!\d|['-][A-Za-z])",
        re.ASCII,
    )

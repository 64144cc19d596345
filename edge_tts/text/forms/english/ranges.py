"""From one number to another. The dash becomes a word, and later rules read both sides."""

import re

from edge_tts.text.forms.english.cues import counts_something, unit_follows
from edge_tts.text.forms.english.numbers import in_pairs
from edge_tts.text.forms.rules import RANGE_DASH, UNSIGNED, After, Before, Match, replacing, rule
from edge_tts.text.forms.units import UNIT

_heading_precedes = Before(
    r"\b(?:room|sensor|zone|step|day|option|floor|level|channel|unit|line|camera|number)"
)
_maker_precedes = Before(r"\b(?:Boeing|Airbus)")
_kind_precedes = Before(r"\b(?:model|form)")
_place_cue = Before(
    r"\b(?:an?|the|that|at|to|near|behind|outside|inside|past|opposite|local|nearest|closest)"
)
_store_follows = After(r"(?:stores?|is|has|opens|closes|sells|delivers)\b")
_span_precedes = Before(
    r"\b(?:set|change|move|raise|increase|estimate|age|range|score|up\b|down\b)[a-z ]{0,12}"
)
_span_follows = After(r"(?:age|range|shift|slot|window|year|day|week|month|hour|minute)\b")


@rule(r"(?<![\w./:$€£-])(\d{1,3})-(\d{1,3})(?![\w%°]|[.,:/-]\d)")
def named_pair(match: Match) -> str | None:
    """Two numbers that are a name, and have no "to" between them: a 7-11, the Boeing 737-800, open 24-7."""
    is_amount = counts_something(match) or _span_follows(match)
    if match[0] in ("24-7", "50-50", "20-20"):
        is_name = not unit_follows(match)
    elif match[0] == "7-11":
        is_name = _store_follows(match) or (_place_cue(match) and not (is_amount or _span_precedes(match)))
    else:
        is_name = _maker_precedes(match) or (_kind_precedes(match) and not is_amount)
    return f"{in_pairs(match[1])} {in_pairs(match[2])}" if is_name else None


@rule(
    rf"(?<![\w./-])(-?(?:{UNSIGNED})(?:/\d)?(?: ?{UNIT}|st|nd|rd|th|k)?)"
    rf"( ?)({RANGE_DASH})( ?)(?=([-+]?\.?\d[\d,]*))"
    r"(?![-+]?[\d.]+ ?=)(?!(?<=\d-)(?<!/\d-)\d/\d)"  # not 5-3=2, nor 2-1/2 cups
)
def dash(match: Match) -> str | None:
    if match[2] and not match[4] and match[3] in "-~":  # "Sensor 2 -5°C" and "zone 2 ~20%"
        return None
    if match[2] and match[3] != "~" and (_heading_precedes(match) or not _rises(match[1], match[5])):
        return f"{match[1]}, "
    return f"{match[1]} to "


def _rises(first: str, second: str) -> bool:
    values = [re.match(r"[-+]?\d*\.?\d+", each.replace(",", "")) for each in (first, second)]
    return values[0] is not None and values[1] is not None and float(values[0][0]) <= float(values[1][0])


between = replacing(
    rf"(?<=[Bb]etween )(\$?[\d:.]{{1,8}}(?: ?[AaPp][Mm])?) ?{RANGE_DASH}"
    rf" ?(?=\$?\d)(?![^,]{{0,30}} and \$?\d)",
    r"\1 and ",
)

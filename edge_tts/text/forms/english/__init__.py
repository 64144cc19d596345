"""English spoken forms."""

from edge_tts.text.forms import addresses
from edge_tts.text.forms.english import (
    abbreviations,
    codes,
    cues,
    dates,
    fractions,
    measures,
    money,
    names,
    numbers,
    quantities,
    symbols,
    times,
    years,
)
from edge_tts.text.forms.english.grammar import english
from edge_tts.text.forms.reader import Reader

__all__ = [
    "READER",
    "abbreviations",
    "fractions",
    "measures",
    "money",
    "names",
    "quantities",
    "symbols",
    "years",
]

_INITIALS = frozenset(english.words("spelled_in_addresses"))
_WORDS = addresses.AddressWords(english.table("signs"), _INITIALS, "port", numbers.digits, numbers.number)
addresses.add_network_rules(english, _WORDS, cues.version_precedes)
addresses.add_identifier_rules(english, _WORDS)
addresses.add_literal_rules(english, _WORDS)

READER = Reader(
    rules=tuple(english.rules),
    code_cue=cues.code_precedes,
    characters=_WORDS.characters,
    telephone=codes.grouped_digits,
    number=numbers.number,
    ordinal=numbers.ordinal,
    date=dates.date,
    year=numbers.year,
    duration=times.duration,
)

"""Chinese spoken forms. Text in either script is understood; the words that are added are Simplified."""

from edge_tts.text.forms import addresses
from edge_tts.text.forms.chinese import codes, cues, dates, measures, numbers, pairs, symbols, times
from edge_tts.text.forms.chinese.grammar import chinese
from edge_tts.text.forms.reader import Reader

__all__ = ["READER", "measures", "pairs", "symbols"]

_INITIALS = frozenset(chinese.words("spelled_in_addresses"))
_WORDS = addresses.AddressWords(chinese.table("signs"), _INITIALS, "端口", numbers.code, numbers.number)
addresses.add_network_rules(chinese, _WORDS, cues.version_precedes)
addresses.add_identifier_rules(chinese, _WORDS)
addresses.add_literal_rules(chinese, _WORDS)

READER = Reader(
    rules=tuple(chinese.rules),
    code_cue=cues.code_precedes,
    characters=_WORDS.characters,
    telephone=codes.grouped_digits,
    number=lambda written: written if written == "2" else numbers.number(written),  # 两 or 二, by its noun
    ordinal=numbers.ordinal,
    date=dates.date,
    year=dates.year,
    duration=times.duration,
    as_matched=cues.in_simplified,
)

"""English spoken forms."""

from edge_tts.text.languages.en.rules import codes, cues, dates, numbers, times
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.normalization import addresses
from edge_tts.text.normalization.reader import Reader, SayAs

english.import_rules(__name__)
_WORDS = addresses.add_rules(english, "port", numbers.digits, numbers.number, cues.version_precedes)

_SAY_AS = SayAs(
    characters=_WORDS.characters,
    telephone=codes.grouped_digits,
    number=numbers.number,
    ordinal=numbers.ordinal,
    date=dates.date,
    year=numbers.year,
    duration=times.duration,
)
READER = Reader(tuple(english.rules), _SAY_AS, cues.code_precedes)

"""Chinese spoken forms. Text in either script is understood; the words that are added are Simplified."""

from edge_tts.text.languages.zh.rules import codes, cues, dates, numbers, times
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.normalization import addresses
from edge_tts.text.normalization.reader import Reader, SayAs

chinese.import_rules(__name__)
_WORDS = addresses.add_rules(chinese, "端口", numbers.code, numbers.number, cues.version_precedes)

_SAY_AS = SayAs(
    characters=_WORDS.characters,
    telephone=codes.grouped_digits,
    number=lambda written: written if written == "2" else numbers.number(written),  # 两 or 二, by its noun
    ordinal=numbers.ordinal,
    date=dates.date,
    year=dates.year,
    duration=times.duration,
)
READER = Reader(tuple(chinese.rules), _SAY_AS, cues.code_precedes, cues.in_simplified)

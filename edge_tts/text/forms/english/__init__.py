"""English spoken forms."""

from edge_tts.text.forms import spellings
from edge_tts.text.forms.addresses import AddressWords, address_rules
from edge_tts.text.forms.english import (
    abbreviations,
    codes,
    cues,
    dates,
    fractions,
    measures,
    money,
    numbers,
    quantities,
    ranges,
    symbols,
    times,
)
from edge_tts.text.forms.reader import Reader
from edge_tts.text.forms.rules import table

_SIGNS = table("""
    .=dot, /=slash, @=at, -=dash, _=underscore, :=colon, ?=question mark, &=and, +=plus, #=pound, *=star
    %=percent, ~=tilde, \\=backslash, !=exclamation mark, $=dollar
""") | {"=": "equals"}
_WORDS = AddressWords(_SIGNS, "port", numbers.digits, numbers.number)

READER = Reader(
    rules=(
        *address_rules(_WORDS),
        fractions.share_of_storage,
        *spellings.RULES,
        *abbreviations.EARLY_RULES,
        ranges.between,
        *dates.RULES,
        *times.RULES,
        *abbreviations.LATE_RULES,
        *codes.TELEPHONE_RULES,
        *money.RULES,
        ranges.named_pair,
        *codes.RULES,
        measures.feet_and_inches,
        *symbols.ARITHMETIC_RULES,
        dates.lone_year,
        *measures.SPELLING_RULES,
        quantities.scientific,
        ranges.dash,
        quantities.millions,
        fractions.pair_that_is_no_fraction,
        measures.measure,
        fractions.plain_fraction,
        *quantities.RULES,
        codes.model,
        quantities.plain_number,
        measures.unit_without_number,
        *symbols.RULES,
    ),
    code_cue=cues.code_precedes,
    characters=_WORDS.characters,
    telephone=codes.grouped_digits,
    number=numbers.number,
    ordinal=numbers.ordinal,
    date=dates.date,
    year=dates.year,
    duration=times.duration,
)

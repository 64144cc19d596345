"""Currencies and their names in both languages."""

from dataclasses import dataclass

from edge_tts.text.normalization.rules import any_of
from edge_tts.text.normalization.units import one_and_many
from edge_tts.text.package_data import own_rows


@dataclass(frozen=True)
class Currency:
    one: str
    many: str
    cent: str | None
    cents: str | None
    chinese: str


def _build() -> dict[str, Currency]:
    currencies = {}
    for signs, name, hundredth, chinese in own_rows(__file__, "currencies.txt", " | "):
        cent, cents = (None, None) if hundredth == "-" else one_and_many(hundredth)
        currencies.update(dict.fromkeys(signs.split(), Currency(*one_and_many(name), cent, cents, chinese)))
    return currencies


CURRENCIES = _build()
CURRENCY = rf"(?:(?<![A-Za-z])|(?![A-Za-z])){any_of(CURRENCIES)}(?:(?<![A-Za-z])|(?![A-Za-z]))"

"""Units of measurement and their names in both languages: Home Assistant's, and those of kitchens."""

import re
from dataclasses import dataclass

from edge_tts.text.normalization.rules import any_of
from edge_tts.text.package_data import own_rows


@dataclass(frozen=True)
class Unit:
    one: str
    many: str
    chinese: str


_PREFIXES = {
    "p": ("pico", "皮"), "n": ("nano", "纳"), "μ": ("micro", "微"), "m": ("milli", "毫"),
    "c": ("centi", "厘"), "d": ("deci", "分"), "h": ("hecto", "百"), "k": ("kilo", "千"),
    "M": ("mega", "兆"), "G": ("giga", "吉"), "T": ("tera", "太"), "P": ("peta", "拍"),
    "E": ("exa", "艾"), "Z": ("zetta", "泽"), "Y": ("yotta", "尧"),
}  # fmt: skip
_BINARY_PREFIXES = dict(
    zip("KMGTPEZY", ("kibi", "mebi", "gibi", "tebi", "pebi", "exbi", "zebi", "yobi"), strict=True)
)
_SPELLED_IN_CHINESE = ("KB", "kB", "GB", "TB", "PB")  # as people say them; MB is 兆
_LENGTHS = ("mm", "cm", "m", "km", "in", "ft", "yd", "mi")
_EVERYDAY = "mL mm mg MB MHz Mbps kbps Gbps Mb/s mAh kWh MWh hPa MPa"
_IN_EITHER_CASE = "cm min mins mph ppm ppb psi dB dBm dBA cfm mpg m² m³"
_NEVER_UNITS = frozenset(re.findall(r"\w+", "ah AH pa PA MA ma IN AC HA MI MO VAR ATM MS CC BAR NM KN Kn"))


def one_and_many(name: str) -> tuple[str, str]:
    """Of an English name in a table, which gives the plural after a slash unless it adds an s."""
    one, _, many = name.partition("/")
    return one, many or f"{one}s"


def _build() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for symbols, english, chinese, *prefixes in own_rows(__file__, "units.txt", " | "):
        unit = Unit(*one_and_many(english), chinese)
        for symbol in (each.replace("_", " ") for each in symbols.split()):
            if prefixes == ["binary"]:
                for letter, name in _BINARY_PREFIXES.items():
                    units[letter + symbol] = Unit(name + unit.one, name + unit.many, f"{letter} B")
                continue
            units[symbol] = unit
            for letter in "".join(prefixes):
                name, chinese_name = _PREFIXES[letter]
                prefixed = Unit(name + unit.one, name + unit.many, chinese_name + chinese)
                units.setdefault(letter + symbol, prefixed)
    for symbol in _SPELLED_IN_CHINESE:
        units[symbol] = Unit(units[symbol].one, units[symbol].many, " ".join(symbol.upper()))
    for symbol in _LENGTHS:
        unit = units[symbol]
        for endings, name, chinese in (
            (("²", "2", "^2"), "square", "平方"),
            (("³", "3", "^3"), "cubic", "立方"),
        ):
            power = Unit(f"{name} {unit.one}", f"{name} {unit.many}", chinese + unit.chinese)
            units.update({symbol + ending: power for ending in endings})
            units.update(
                {f"{name[:2]}{gap}{symbol}": power for gap in (" ", ". ", ".", "-")}
            )  # sq ft, cu. in
    return units


def _with_common_misspellings(units: dict[str, Unit]) -> dict[str, Unit]:
    """KWH, kwh, Kg and ug. Where case tells milli from mega, the wrong case means the everyday unit."""
    loose = {symbol.replace("μ", "u"): unit for symbol, unit in units.items() if symbol[0] == "μ"}
    for symbol in (
        *_EVERYDAY.split(),
        *(symbol for symbol in units if len(symbol) > 1 and symbol[0] not in "μ°nmcdpEZY'"),
    ):
        for spelling in (symbol.lower(), symbol.upper(), symbol.capitalize(), symbol[0].upper() + symbol[1:]):
            loose.setdefault(spelling, units[symbol])
    for symbol in _IN_EITHER_CASE.split():
        loose.update({symbol.lower(): units[symbol], symbol.upper(): units[symbol]})
    loose.update(
        {"w": units["W"], "KWh": units["kWh"], "kW·h": units["kWh"], "Mb": units["Mbit"], "Gb": units["Gbit"]}
    )
    return {symbol: unit for symbol, unit in loose.items() if symbol not in _NEVER_UNITS} | units


UNITS = _with_common_misspellings(_build())

_SYMBOL = rf"{any_of(UNITS)}(?:(?<![A-Za-z0-9])|(?![A-Za-z²³]))"
# An oven's other setting and a standard's series are no divisors: "220°C/gas 7", "GB/T 19001".
_DIVISOR = (
    r"/(?!gas\b|fan\b|T \d)"
    r"(?:\([A-Za-z·²]{1,12}\)|(?:100 ?)?[A-Za-zμ]{1,10}(?:\^?[23]|[²³])?(?![A-Za-z0-9]))"
)
UNIT = rf"{_SYMBOL}(?:{_DIVISOR}){{0,2}}"


def parse_unit(written: str) -> tuple[Unit, list[Unit]] | None:
    """The unit and those that it is divided by: km/h, kWh/100km, BTU/(h·ft²)."""
    if written in UNITS:
        return UNITS[written], []
    first, *rest = re.split(r"/\(?|·", written.rstrip(")"))
    if first not in UNITS:
        return None
    return UNITS[first], [divisor(each) for each in rest]


def divisor(symbol: str) -> Unit:
    """What follows "per", which may be any word: $5/night."""
    if symbol.startswith("100"):
        unit = divisor(symbol[3:].lstrip())
        return Unit(f"hundred {unit.many}", "", f"百{unit.chinese}")
    symbol = {"day": "d", "hour": "h", "H": "h", "S": "s", "month": "mo", "year": "yr", "y": "yr"}.get(
        symbol, symbol
    )
    return UNITS.get(symbol) or Unit(symbol, symbol, symbol)

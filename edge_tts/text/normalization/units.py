"""Units of measurement and their names in both languages: Home Assistant's, and those of kitchens."""

import re
from dataclasses import dataclass

from edge_tts.text.normalization.rules import any_of


@dataclass(frozen=True)
class Unit:
    one: str
    many: str
    chinese: str


# symbols | English, with the plural after a slash unless it adds an s | Chinese | its SI prefixes
_TABLE = """
% | percent/percent | 百分之
‰ | per mille/per mille | 千分之
°C °c °_C degC deg_C degrees_C 'C C | degree Celsius/degrees Celsius | 摄氏度
°F °f °_F degF deg_F degrees_F 'F F | degree Fahrenheit/degrees Fahrenheit | 华氏度
° deg | degree | 度
K °K | kelvin/kelvin | 开尔文
m | meter | 米 | nμmc
km kms | kilometer | 公里
in | inch/inches | 英寸
ft | foot/feet | 英尺
yd yds | yard | 码
mi | mile | 英里
nmi | nautical mile | 海里
sqm | square meter | 平方米
sqft | square foot/square feet | 平方英尺
ac | acre | 英亩
ha | hectare | 公顷
g | gram | 克 | nμm
mcg | microgram | 微克
kg kgs | kilogram | 公斤
t | ton | 吨
oz | ounce | 盎司
lb lbs | pound | 磅
L l | liter | 升 | μmcd
cc | cubic centimeter | 毫升
gal | gallon | 加仑
qt | quart | 夸脱
bbl | barrel | 桶
kN | kilonewton | 千牛
N | newton | 牛
ft-lb ft-lbs lb-ft | foot pound | 英尺磅
bp | basis point | 个基点
dpi | D P I/D P I | D P I
floz fl_oz fl._oz fl.oz | fluid ounce | 液量盎司
tsp | teaspoon | 茶匙
tbsp tbs | tablespoon | 汤匙
CCF | hundred cubic feet/hundred cubic feet | 百立方英尺
MCF | thousand cubic feet/thousand cubic feet | 千立方英尺
s | second | 秒 | nμm
sec secs | second | 秒
min mins | minute | 分钟
h hr hrs | hour | 小时
d | day | 天
wk wks | week | 周
mo mos | month | 个月
yr yrs | year | 年
mph | mile per hour/miles per hour | 英里每小时
kph kmh kmph | kilometer per hour/kilometers per hour | 公里每小时
kn kt kts | knot | 节
Bft Beaufort | on the Beaufort scale/on the Beaufort scale | 级
m/s² m/s2 | meter per second squared/meters per second squared | 米每二次方秒
mpg | mile per gallon/miles per gallon | 英里每加仑
W | watt | 瓦 | mkMGT
Wh | watt hour | 瓦时 | mkMGT
Wp | watt peak/watts peak | 峰瓦 | k
V v | volt | 伏 | μmkM
VAC | volt A C/volts A C | 伏交流
VDC | volt D C/volts D C | 伏直流
A | amp | 安 | μmk
Ah | amp hour | 安时 | m
VA | volt ampere | 伏安 | mkM
var | volt ampere reactive/volt amperes reactive | 乏 | mk
varh | volt ampere reactive hour | 乏时 | k
μF uF | microfarad | 微法
nF | nanofarad | 纳法
pF | picofarad | 皮法
Ω | ohm | 欧姆 | kM
J | joule | 焦耳 | kMG
cal | calorie | 卡 | kMG
BTU | B T U/B T U | 英热单位
hp | horsepower/horsepower | 马力
Nm N·m | newton meter | 牛米
Hz | hertz/hertz | 赫兹 | mkMG
Pa | pascal | 帕 | mhkM
bar | bar/bar | 巴
mbar | millibar | 毫巴
cbar | centibar | 厘巴
atm | atmosphere | 个大气压
psi | pound per square inch/pounds per square inch | 磅每平方英寸
inHg | inch of mercury/inches of mercury | 英寸汞柱
mmHg | millimeter of mercury/millimeters of mercury | 毫米汞柱
inH2O | inch of water/inches of water | 英寸水柱
S | siemens/siemens | 西门子 | μm
mol | mole | 摩尔 | μm
IU | international unit | 国际单位
Bq | becquerel | 贝克勒尔
Ci | curie | 居里 | p
Sv | sievert | 希沃特 | μm
ppm | part per million/parts per million | P P M
ppb | part per billion/parts per billion | P P B
lx lux | lux/lux | 勒克斯
lm | lumen | 流明
dB | decibel | 分贝
dBA dB(A) | A-weighted decibel | 分贝
dBm | decibel milliwatt | 分贝毫瓦
B | byte | 字节 | kMGTPEZY
KB | kilobyte | 千字节
iB | byte | 字节 | binary
bit | bit | 比特 | kMG
bps b/s | bit per second/bits per second | 比特每秒 | kMG
Bps | byte per second/bytes per second | 字节每秒 | kMG
rpm r/min | R P M/R P M | 转每分钟
bpm | beat per minute/beats per minute | 次每分钟
fps | frame per second/frames per second | 帧每秒
cfm | cubic foot per minute/cubic feet per minute | 立方英尺每分钟
gpm | gallon per minute/gallons per minute | 加仑每分钟
px | pixel | 像素
pcs | piece | 件
pts | point | 分
"""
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


def _build() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for line in _TABLE.strip().splitlines():
        symbols, english, chinese, *prefixes = line.split(" | ")
        one, _, many = english.partition("/")
        unit = Unit(one, many or f"{one}s", chinese)
        for symbol in (each.replace("_", " ") for each in symbols.split()):
            if prefixes == ["binary"]:
                for letter, name in _BINARY_PREFIXES.items():
                    units[letter + symbol] = Unit(name + one, name + unit.many, f"{letter} B")
                continue
            units[symbol] = unit
            for letter in "".join(prefixes):
                name, chinese_name = _PREFIXES[letter]
                units.setdefault(letter + symbol, Unit(name + one, name + unit.many, chinese_name + chinese))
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
            units.update({f"{name[:2]}{gap}{symbol}": power for gap in (" ", ". ", "-")})  # sq ft, cu. in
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

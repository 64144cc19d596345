"""Numbers that count or measure: with units or money, in ranges, as fractions and ordinals, and alone."""

import re

from edge_tts.text.forms.chinese.cues import after, before, either_script, measure_word_follows
from edge_tts.text.forms.chinese.numbers import cardinal, count, number
from edge_tts.text.forms.currencies import CURRENCIES, CURRENCY
from edge_tts.text.forms.rules import NUMBER_START, RANGE_DASH, SIGN, UNSIGNED, Match, replacing, rule
from edge_tts.text.forms.units import UNIT, divisor, parse_unit

_SCALE = either_script("[多余]?[百千]?[万亿]{1,2}|[百千]")
_PER = either_script(
    r"(?:[天日月年周次人个件位张台度斤吨米升秒晚份瓶盒箱]|小时|分钟?|公[里斤]"
    r"|千[克瓦]时?|[平立]方米?|平米|毫升)(?!钟)"
)

_is_ordinal = before(r"第|频道|[\d一二三四五六七八九十]排")
_steps_counted = before("[共有高低了升降加减大小分]")
_step_follows = after("[层档级期]")
_temperature_follows = after("度(?!电)|摄氏|华氏")
_temperature_precedes = before("(?:温|温度|冷冻室|室外)[^，。]{0,4}")
_han_precedes = before("[\u4e00-\u9fff]")
_having_precedes = before("[有共剩]|(?<![按选到成])了")
_series_follows = after("[^\u4e00-\u9fff]|$|[楼号月日路栋幢单班年期档级和或与的之以后]")
_data_precedes = before("(?:流量|宽带|带宽|网速|内存).{0,16}")
_data_follows = after("的?(?:流量|宽带|带宽|光纤)")
_below_zero_precedes = before("零下")
_time_precedes = before("还[有剩需]|剩余|用时|耗时|等待|[计定延]时|每隔?")
_time_follows = after("[后前]")
_watts_precede = before("(?:功率|功耗|耗电|用电|发电|电|灯泡?|负载|输出|充)[^，。]{0,5}")
_label_precedes = before("(?:座位号?|登机口|房间|公寓|型号|出口)[是为：:]?|[排楼栋区]")
_seat_precedes = before("座位号?[是为：:]?|车厢?")
_seat_follows = after("座")
_place_follows = after("[座室区栋口楼]|登机口|[检验]票口|出口|[站柜]台|车厢|景区|级")
_pressure_precedes = before("血压[^，。]{0,5}")
_mercury_follows = after("mmHg|毫米汞柱")
_rate_precedes = before("[元块角毛分米里克斤升次转度瓦时个人步兆卡尔零一二两三四五六七八九十百千万]")


def _unit(match: Match, symbol: str, amount: str) -> str | None:
    """The unit's name, or None where the letters are part of a name: 5G, 4K, 3D, 12A座."""
    if symbol == "m" and _time_precedes(match) and _time_follows(match):
        return "分钟"
    if symbol == "w" and not _watts_precede(match):
        return "万"
    if symbol == "F" and re.fullmatch(r"\d\d?", amount) and not _temperature_precedes(match):
        return None if amount[0] == "0" or _seat_follows(match) or _seat_precedes(match) else "楼"
    is_name = (
        (symbol in ("A", "B", "C", "S", "L") and (_label_precedes(match) or _place_follows(match)))
        or (symbol == "K" and len(amount) < 3)
        or (symbol in ("B", "S") and symbol == match[0][-1] and " " not in match[0])
        or (symbol == "d" and amount in ("2", "3") and not _time_precedes(match))
    )
    return None if is_name else _name_of(symbol)


def _name_of(symbol: str) -> str | None:
    meaning = parse_unit(symbol)
    return meaning and "每".join(each.chinese for each in (meaning[0], *meaning[1]))


def _side(written: str, scale: str, unit: str, *, counted: bool, cold: bool) -> str:
    sign, size = (written[0], written[1:]) if written[0] in "-+±" else ("", written)
    sign_words = {"-": "零下" if cold else "负", "+": "正", "±": "正负", "": ""}[sign]
    if unit.startswith(("百分之", "千分之")):
        return f"{sign_words}{unit[:3]}{number(size)}{unit[3:]}"
    return sign_words + (count(size) if counted or scale else number(size)) + scale + unit


@rule(
    rf"(?P<first>{SIGN}{NUMBER_START}(?<![A-Za-z])(?<![A-Za-z]-)(?:{UNSIGNED}))"
    rf"(?:(?P<first_scale>{_SCALE})?(?: ?(?P<first_unit>{UNIT}))?(?P<to>{RANGE_DASH}| {RANGE_DASH} |到|至|或)"
    rf"(?P<second>[-+]?(?:{UNSIGNED})))?"
    rf"(?P<scale>{_SCALE})?(?: ?(?P<unit>{UNIT})(?!\d)|(?![A-Za-z\d]))"
)
def _measure(match: Match) -> str | None:
    last = match["second"] or match["first"]
    unit = _unit(match, match["unit"], last) if match["unit"] else ""
    if unit is None:
        return None
    in_degrees = unit.endswith("氏度") or unit == "度" or _temperature_follows(match)
    cold = in_degrees or (not unit and _temperature_precedes(match))
    counted = (unit not in ("", "楼", "级") or _is_counted(match)) and not _is_ordinal(match)
    words = _side(last, match["scale"] or "", unit, counted=counted, cold=cold)
    if match["second"]:
        first_unit = match["first_unit"] and _unit(match, match["first_unit"], match["first"])
        first_unit = first_unit or match["first_unit"] or (unit if "分之" in unit else "")
        link = match["to"] if match["to"] in ("至", "或") else "到"
        words = (
            _side(match["first"], match["first_scale"] or "", first_unit, counted=counted, cold=cold)
            + link
            + words
        )
    if not cold and _han_precedes(match):  # 积分+10 is a gain
        words = re.sub("^正(?!负)", "加", words)
    return words.removeprefix("零下") if _below_zero_precedes(match) else words


def _is_counted(match: Match) -> bool:
    if _step_follows(match) and _steps_counted(match):  # 调高两档, but 调到二档
        return True
    return measure_word_follows(match) or (_having_precedes(match) and not _series_follows(match))


@rule(r"(?<=\d)M\b")
def _megabytes(match: Match) -> str | None:
    return "兆" if _data_precedes(match) or _data_follows(match) else None


@rule(
    rf"((?<![\w)])-)?(?P<currency>{CURRENCY}) ?(-?)({UNSIGNED})"
    rf"(?:{RANGE_DASH}(?P=currency)?({UNSIGNED}))?({_SCALE})?"
    r"(?:[元圆圓块塊](?![旦气]))?"
)
def _currency_first(match: Match) -> str:
    """Moves the currency behind the amount, where `_measure` finds a measure word."""
    amount = "到".join(_without_empty_cents(each) for each in (match[4], match[5]) if each)
    return f"{match[1] or match[3]}{amount}{match[6] or ''}{CURRENCIES[match['currency']].chinese}"


@rule(rf"(?<=\d) ?({CURRENCY})(?! ?\d)")
def _currency_last(match: Match) -> str:
    return CURRENCIES[match[1]].chinese


def _without_empty_cents(amount: str) -> str:
    return amount.rstrip("0").rstrip(".") or "0" if "." in amount else amount


@rule(r"(?<![\d.])\d+\.\d?0(?=[元圆圓块塊])")
def _yuan(match: Match) -> str:
    return _without_empty_cents(match[0])


@rule(r"(?<![\w./,])(?:(\d{1,3})(?: +(?=\d⁄)|又))?(\d{1,6}(?:\.\d+)?) ?[/⁄] ?(\d{1,6})(?![\d/]|\.\d)")
def _fraction(match: Match) -> str:
    if _pressure_precedes(match) or _mercury_follows(match):
        return f"{match[2]}比{match[3]}"
    if "." in match[2]:
        return f"{match[2]}，满分{match[3]}"
    return (f"{number(match[1])}又" if match[1] else "") + f"{number(match[3])}分之{number(match[2])}"


@rule(
    either_script(
        r"(?<=第) ?(\d{1,15})(?![\d.,~-])|(?<![\w.,-])(2\d{2,3})(?=[号路楼])"
        r"|(?<=\d[块元毛角米])2(?![\d.角毛分厘])"
    )
)
def _ordinal(match: Match) -> str:
    return cardinal(int(match[0]), liang=False)


@rule(rf"{SIGN}(?:{UNSIGNED})")
def plain_number(match: Match) -> str:
    return number(match[0])


@rule(rf"(?<=[^\x00-\x7f]) ?/ ?(?:({_PER})|((?:k?Wh|kg|km|m[²³23]|L|h|min|s)(?!\w)))")
def per(match: Match) -> str | None:
    if not _rate_precedes(match):
        return None
    return f"每{match[1] or divisor(match[2]).chinese}"


@rule(rf"(?<![\w/])(?=[^ ]{{0,4}}[/°²³μ]|kWh|hPa)({UNIT})(?![\w/])")
def unit_without_number(match: Match) -> str | None:
    return None if re.match(r"[A-Z]/|%", match[1]) else _name_of(match[1])


MONEY_RULES = (_currency_last, _currency_first, _yuan)
RULES = (
    replacing(r"(?<=[^\x00-\x7f])-(?=\d+[号號])", "，"),  # 客厅-2号灯
    replacing(either_script(r"第(\d+)/(\d+)([页步首条个项集次张])"), r"第\1\3，共\2\3"),
    replacing(r"(?<![\d/])24/7(?![\d/])", "每周七天二十四小时"),
    _megabytes,
    replacing(either_script(r"(?<=\d[室厅房])2(?=[厅卫厨])"), "两"),
    replacing(r"\bN[Oo]\. ?(?=\d\d?(?!\d))", "第"),
    replacing(
        either_script(rf"(?<=\d)([度元个天岁米]|小时|分钟|公里) ?{RANGE_DASH} ?(?=-?\d|零下)"), r"\1到"
    ),
    replacing(rf"(?<=\d)((?:°C|度)?){RANGE_DASH}(?=零[上下])", r"\1到"),
    replacing(r"(?<![\w.])(\d+(?:\.\d+)?)k\b(?<!\b[248]k)", r"\1千"),
    replacing(either_script(r"(?<=[元块]) ?/ ?(?=\d)"), "每"),
    replacing(r"(?<![\d.、])2、3(?=[个個天次分小秒])", "两三"),
    _fraction,
    _ordinal,
    _measure,
)

"""Dates and years."""

from edge_tts.text.forms.chinese.cues import after, before, code_precedes, counts_something, either_script
from edge_tts.text.forms.chinese.numbers import cardinal, digits
from edge_tts.text.forms.periods import period_rule
from edge_tts.text.forms.rules import RANGE_DASH, Match, replacing, rule

_NUMERAL = r"[\d零一二两三四五六七八九十]"

version_precedes = before(
    r"(?:版本|固件|韧体|系统|软件|软体|升级|更新|Assistant|Core|ESPHome"
    r"|iOS|Android|Python)号?[到至为是了：:]{0,2}"
)
version_follows = after("版")
_date_precedes = before(
    r"(?:日期|时间|生日|截止|截至|有效期|到期日?|[将定拟]于|今天|明天|今年"
    r"|明年|周[一二三四五六日]|星期.)[是为至到：:]?"
)
_date_follows = after(
    r"[日号]|[（(]?(?:周|星期)|到期|截止|之?前|起|当天|开始|[上下中]午|[早晚]上"
    r"|凌晨|\d\d?[:点]|发货|送达|生效|出发|.{0,3}节(?!课)"
)
_card_expiry_precedes = before("卡[^，。]{0,8}有效期[为是至到：:]?")
_money_precedes = before("[额费价数量计][为是：:]?")
_day_word_follows = after("[日号]")
_month_precedes = before("月")
_pickup_code_precedes = before("(?:码|单号|编号)[是为：:]{0,2}")
_clock_follows = after(r"\d\d?:\d\d")
_span_precedes = before(
    "(?:保修|保固|寿命|长达|历时|历经|距今|已有|超过|将近|持续|使用|用了|活了|有着|拥有)了?"
)
_span_follows = after("年(?:的?历史|之久|多(?!的))")
_short_year_follows = after(r"年(?:\d\d?月|出生|生的|的?[款届]|毕业)")


def year(written: str) -> str:
    return f"{digits(written)}年"


def date(month: int, day: int, written_year: str | None = None) -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return (year(written_year) if written_year else "") + f"{cardinal(month)}月{cardinal(day)}日"


def _is_no_date(match: Match) -> bool:
    if "." in match[0]:
        return version_precedes(match) or version_follows(match)
    return _pickup_code_precedes(match)


@rule(
    r"(?<![\w./])([12]\d{3})([-/.])(\d\d?)\2(\d\d?)(?![\d/]|\.\d|-\d{1,3}\b)"
    r"(?:[T ](?=\d\d?:)|[日号號])?(-(?=\d))?"
)
def _year_first(match: Match) -> str | None:
    words = None if _is_no_date(match) else date(int(match[3]), int(match[4]), match[1])
    return words and words + ("到" if match[5] else "")


@rule(r"(?<![\w./-])(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d)(?![\d/]|[.-]\d)")
def _year_last(match: Match) -> str | None:
    first, second = int(match[1]), int(match[3])
    return None if _is_no_date(match) else date(first, second, match[4]) or date(second, first, match[4])


@rule(
    r"(?<![\w./¥$-])(?:((?:19|20)\d\d)[-/.](0[1-9]|1[0-2])|(0[1-9]|1[0-2])[-/.]((?:19|20)\d\d))"
    r"(?![\d/]|[.-]\d)月?"
)
def _year_and_month(match: Match) -> str | None:
    if _is_no_date(match) or counts_something(match) or ("." in match[0] and _money_precedes(match)):
        return None
    return f"{year(match[1] or match[4])}{cardinal(int(match[2] or match[3]))}月"


def _is_month_and_day(match: Match) -> bool:
    """12/25 and 08-08 may also be a fraction, a range or a decimal."""
    month, mark, day = match.group(1, 2, 3)
    if counts_something(match) and not _date_follows(match):
        return False
    padded = len(month) == len(day) == 2 and (month[0] == "0" or (day[0] == "0" and mark != "."))
    if mark == ".":
        return padded or (_date_precedes(match) and _day_word_follows(match))
    if mark == "-":
        return _clock_follows(match) or (padded and not _day_word_follows(match))
    unlike_a_fraction = padded or bool(match[4]) or (int(month) > 9 and int(day) > 20)
    return unlike_a_fraction or _date_precedes(match) or _date_follows(match)


@rule(rf"(?<![\w./:-])(\d\d?)([-/.])(\d\d?)(?:{RANGE_DASH}(\d\d?)/(\d\d?))?(?![\d/:]|[.-]\d)")
def _month_and_day(match: Match) -> str | None:
    month, day = int(match[1]), int(match[3])
    if _card_expiry_precedes(match) and 1 <= month <= 12 and day >= 20:
        return f"{year(f'20{day}')}{cardinal(month)}月"
    words = date(month, day) if _is_month_and_day(match) else None
    if words and match[4]:
        words += f"到{date(int(match[4]), int(match[5])) or f'{match[4]}/{match[5]}'}"
    return words and (words[:-1] if _day_word_follows(match) else words)


@rule(
    either_script(
        rf"(?<![\d.,])(?:(\d{{4}}) ?(?:{RANGE_DASH}|到|至|/) ?)?(\d{{4}}|\d\d) ?"
        "(?=[学财新跨]?年|春节|元旦|》|赛季|款|届)"
    )
)
def _year(match: Match) -> str | None:
    value = int(match[2])
    if len(match[2]) == 2:
        is_year = match[1] or match[2][0] == "0" or (_short_year_follows(match) and value > 12)
    else:
        is_span = _span_precedes(match) or _span_follows(match)
        is_year = (1900 < value < 2100 and value != 2000) or (1000 < value < 2200 and not is_span)
    if not is_year:
        return None
    return (f"{digits(match[1])}到" if match[1] else "") + digits(match[2])


@rule(either_script(r"(?<![\d.])0(\d)(?= ?(?:[月日点时]|号(?![线楼]))(?!\w*码))"))
def _padded(match: Match) -> str | None:
    return cardinal(int(match[1])) if match.string[match.end()] != "号" or _month_precedes(match) else None


@rule(either_script(r"(?<![\d.])([05-9][05])(?=后(?![的台]?[，。]?[再自就开关]))"))
def _generation(match: Match) -> str:
    return digits(match[1])


@period_rule
def _period(match: Match, kind: str, place: int, written_year: str) -> str | None:
    if code_precedes(match):
        return None
    return year(written_year) + (f"第{cardinal(place)}季度" if kind == "Q" else f"{'上下'[place - 1]}半年")


@rule(r"(?<=\bQ[1-4] )20\d\d(?![\w%°]|[.,]\d)")
def _year_of_a_quarter(match: Match) -> str | None:
    return None if counts_something(match) else digits(match[0])


RULES = (
    replacing(rf"(?<![\d.])(\d{{4}}[./]\d\d) ?{RANGE_DASH} ?(?=\d{{4}}[./]\d\d)", r"\1到"),
    replacing(either_script(r"(?<![\d.])(5|6|10)\.1(?=假期|长假|国庆|劳动节|儿童节)"), r"\1一"),
    replacing(r"\bS0?(\d\d?) ?E0?(\d{1,3})\b", r"第\1季第\2集"),
    replacing(r"(?<![\w./])(1[01]\d)/(0\d|1[0-2])/([0-3]\d)(?![\d/])", r"\1年\2月\3日"),  # Taiwan's era
    replacing(r"(?<![\w.])(\d\d(?:\d\d)?Q[1-4]|[1-4]Q\d\d(?:\d\d)?)季度?", r"\1"),
    _period,
    _year_of_a_quarter,
    _year_first,
    _year_last,
    _year_and_month,
    _month_and_day,
    _year,
    _padded,
    _generation,
    replacing(
        either_script(
            rf"(?:(?<={_NUMERAL}[年月日号点时分])|(?<=点[半整钟])) ?{RANGE_DASH} ?"
            rf"(?={_NUMERAL}|[上下中]午|晚上|次日)(?![\d.]+ ?(?:[°%度]|dB|摄氏))"
        ),
        "到",
    ),
    replacing(
        either_script(
            rf"((?:周|星期|礼拜)[一二三四五六日天1-7]) ?{RANGE_DASH} ?(?=周|星期|礼拜|[一二三四五六日1-7])"
        ),
        r"\1至",
    ),
)

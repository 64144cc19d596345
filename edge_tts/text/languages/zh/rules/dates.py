"""Dates and years."""

import re

from edge_tts.text.languages.zh.rules.cues import (
    amount_precedes,
    code_precedes,
    counts_something,
    version_follows,
    version_precedes,
)
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import cardinal, digits, number
from edge_tts.text.normalization.notation import split_period
from edge_tts.text.normalization.rules import Evidence, Match

chinese.define(SHORT_DATE=r"\d\d?(?P=mark)\d\d?")

_date_precedes = chinese.before(r"(?:{date_words}|{WEEKDAY})[是为至到：:]?[（(]?")
_date_follows = chinese.after(r"(?!起[步价售拍]){after_a_date}|[（(]?{WEEKDAY}|\d\d?[:点]|.{0,3}节(?!课)")
_thing_follows = chinese.after("号(?:{numbered_things}|{places}|{rooms}|{sold_by_number})")
_count_precedes = chinese.before("(?:{amount_words}|{about_progress}|{tallied}){IS}?")
_event_follows = chinese.after("[日号]{after_a_date}")
_span_of_months = chinese.near(
    r"\d{4}[./]\d\d? ?(?:{DASH}|[到至]) ?(?:\d{4}[./]\d\d?(?![\d.]|{MEASURE})|至?今)"
)
_period_precedes = chinese.before("时间|[今明去昨][天年]")
_deadline_precedes = chinese.before("{deadline_words}{IS}?")
_clause_ends = chinese.after(r"[，。；！)）]|\Z")
_run_of_days_precedes = chinese.before("{runs_of_days}(?:时间|日期|期间?){IS}?|日期{IS}?")
_other_date_near = chinese.near(r"\d/\d\d?{after_a_date}")
_sum_precedes = chinese.before("计算[:：]?")
_sum_ends = chinese.after(r"[=，。？?]|等于|\Z")
_festival_follows = chinese.after("{festivals}")
_limit_follows = chinese.after("起|之?前|开始|.{0,3}节|\\d")
_card_expiry_precedes = chinese.before("卡{CLAUSE}{0,8}有效期[为是至到：:]?")
_money_precedes = chinese.before("[额费价数量计]{IS}?")
_day_word_follows = chinese.after("[日号]")
_month_precedes = chinese.before("月")
_pickup_code_precedes = chinese.before("(?:码|单号|编号){IS}{0,2}")
_clock_follows = chinese.after(r"\d\d?:\d\d")
_span_precedes = chinese.before("{spans_of_years}了?")
_span_follows = chinese.after("年(?:的?历史|之久|多(?!的))")
_ago_follows, _era_precedes = chinese.after("年[前后](?!后)"), chinese.before("公元前?|[在到于]")
_short_year_follows = chinese.after(r"年(?:\d\d?月|出生|生的|的?[款届]|毕业|入[学职伍]|属.[，的])")
_founding_precedes = chinese.before("{dated_events}[于自]|年份{IS}?|since")
_birth_follows = chinese.after("年的[，。吧吗]")
_era_named = chinese.before("{about_eras}前?[（(]?")
_name_precedes = chinese.before("{HAN}(?<![页号码间室房围值价数量分段题考拔度])[（(]")
_about_lives = chinese.near("{about_lives}")
_about_business = chinese.near("{about_business}")
_calendar_precedes = chinese.before(r"{NUMERAL}[年月日号点时分]|点[半整钟]|{WEEKDAY}")


def year(written: str) -> str:
    return f"{digits(written)}年"


def date(month: int, day: int, written_year: str | None = None) -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return (year(written_year) if written_year else "") + f"{cardinal(month)}月{cardinal(day)}日"


@chinese.rule(r"(?<![\w.])(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?![\w.])", Evidence.CUE)
def _without_marks(match: Match) -> str | None:
    """生产日期20270309 => 二零二七年三月九日
    not: 播放量20270309
    """
    return date(int(match["month"]), int(match["day"]), match["year"]) if _date_precedes(match) else None


def _is_no_date(match: Match) -> bool:
    if match["mark"] == ".":
        return version_precedes(match) or version_follows(match)
    return _pickup_code_precedes(match)


@chinese.rule(
    r"(?<![\w./])(?P<year>[12]\d{3})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?![\d/]|\.\d|-\d{1,3}\b(?!\.))"
    r"([T ](?=\d\d?:)|[日号])?(?P<to> ?{DASH} ?(?=\d))?",
    Evidence.CERTAIN,
)
def _year_first(match: Match) -> str | None:
    """2026-12-24 => 二零二六年十二月二十四日
    not: 升级到2026.12.3
    """
    words = None if _is_no_date(match) else date(int(match["month"]), int(match["day"]), match["year"])
    return words and words + ("到" if match["to"] else "")


@chinese.rule(
    r"(?<![\w./-])(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)\d\d)(?![\d/]|[.-]\d)",
    Evidence.CUE,
)
def _year_last(match: Match) -> str | None:
    """12/25/2026 => 二零二六年十二月二十五日
    not: 取件码6-1-2008
    """
    first, second = int(match["first"]), int(match["second"])
    if match.region in ("HK", "MO", "SG", "MY"):
        first, second = second, first
    words = date(first, second, match["year"]) or date(second, first, match["year"])
    return None if _is_no_date(match) else words


@chinese.rule(r"(?<![\w./])(?P<year>1[01]\d)/(?P<month>0\d|1[0-2])/(?P<day>[0-3]\d)(?![\d/])", Evidence.CUE)
def _date_of_taiwan(match: Match) -> str | None:
    """115/01/15 => 一百一十五年一月十五日
    not: 115/75/60
    """
    words = date(int(match["month"]), int(match["day"]))
    return words and f"{number(match['year'])}年{words}"


@chinese.rule(
    r"(?<![\w./¥$])(?:(?:19|20)\d\d(?P<mark>[-/.])(?:1[0-2]|0?[1-9])|(?<!-)(?:0[1-9]|1[0-2])[-/.](?:19|20)\d\d)"
    r"(?![\d/]|\.\d|-\d{1,3}\b)月?(?P<to> ?{DASH} ?(?=\d{4}))?",
    Evidence.CUE,
)
def _year_and_month(match: Match) -> str | None:
    """至2027.06 => 二零二七年六月
    工期2024.3-2025.6 => 二零二四年三月到
    not: 金额2027.06
    not: 收于2024.3
    """
    if _is_no_date(match) or counts_something(match) or ("." in match[0] and _money_precedes(match)):
        return None
    month, written_year = sorted(re.findall(r"\d+", match[0]), key=len)
    if len(month) == 1 and not _span_of_months(match):
        return None
    return f"{year(written_year)}{cardinal(int(month))}月{'到' if match['to'] else ''}"


def _are_days(match: Match, pairs: list[tuple[str, str, str]]) -> bool:
    """12/25 and 08-08 may also be a fraction, a range or a decimal."""
    mark = match["mark"]
    if counts_something(match) and not _date_follows(match):
        return False
    if (_sum_precedes(match) and _sum_ends(match)) or match.lead.endswith("第") or _thing_follows(match):
        return False
    padded = any(
        len(month + day) == 4 and (month[0] == "0" or (day[0] == "0" and mark != "."))
        for month, day, _ in pairs
    )
    if mark == ".":
        is_cued = _date_follows(match) and (
            _date_precedes(match) or len(pairs) > 1 or not _limit_follows(match)
        )
        are_no_hours = len(pairs) == 2 and any(int(day) % 5 for _, day, _ in pairs)
        is_a_run = are_no_hours and _run_of_days_precedes(match)
        if (is_a_run or _deadline_precedes(match)) and _clause_ends(match):
            return True
        is_a_half = (
            len(pairs) == 1 and pairs[0][1] == "5" and not (_date_precedes(match) or _event_follows(match))
        )
        is_cued = (is_cued and not is_a_half and not version_precedes(match)) or _festival_follows(match)
        return padded or (is_cued and (_date_precedes(match) or not amount_precedes(match)))
    if mark == "-":
        is_cued = _deadline_precedes(match) and _clause_ends(match)
        return is_cued or _clock_follows(match) or (padded and not _day_word_follows(match))
    is_list = re.search("[、和]", match[0])
    is_span = len(pairs) > 1 and any(int(day) > 8 for _, day, _ in pairs) and not is_list
    is_late = any(int(month) > 9 and int(day) > 20 for month, day, _ in pairs)
    is_alike = int(pairs[0][1]) > 10 and int(pairs[0][1]) % 10 and _other_date_near(match)
    is_a_share = len(pairs) == 1 and int(pairs[0][0]) < int(pairs[0][1]) <= 5 and _period_precedes(match)
    is_cued = _date_precedes(match) and (_clause_ends(match) or not is_a_share)
    is_likely = bool(is_late or is_alike) and not _count_precedes(match)
    return padded or is_span or is_likely or is_cued or _date_follows(match)


@chinese.rule(
    r"(?<![\w./:-])\d\d?(?P<mark>[-/.])\d\d?(?:(?:{DASH}|[、和到至]){SHORT_DATE}){0,8}(?![\d/:%]|[.-]\d)",
    Evidence.CUE,
)
def _month_and_day(match: Match) -> str | None:
    """下周三（1/6） => 一月六日
    1/6、1/8上午 => 一月六日、一月八日
    请于12.25前提交 => 十二月二十五日
    计算3/10-3/15的电费 => 三月十日到三月十五日
    活动截至11.11。 => 十一月十一日
    股权登记日为6/18 => 六月十八日
    活动时间3.15-3.28，八折 => 三月十五日到三月二十八日
    6/14出发，6/16到家 => 六月十六日
    not: 活动时间9.30-11.30
    not: 得到9/12和2/12
    not: 还剩1/6
    not: 今天1/3的人请假
    not: 时间2/3用来睡觉
    not: 计算7/10-3/10
    not: 低于12.25前买入
    """
    pairs = re.findall(r"(\d+)\D(\d+)(\D*)", match[0])
    first, second = map(int, pairs[0][:2])
    if _card_expiry_precedes(match) and len(pairs) == 1 and 1 <= first <= 12 and second >= 20:
        return f"{year(f'20{second}')}{cardinal(first)}月"
    days = [date(int(month), int(day)) for month, day, _ in pairs]
    if not all(days) or not _are_days(match, pairs):
        return None
    words = "".join(
        f"{day}{re.sub('[-–—~]+', '到', link)}" for day, (*_, link) in zip(days, pairs, strict=True)
    )
    return words[:-1] if _day_word_follows(match) else words


@chinese.rule(
    r"(?<![\d.,])(?:(?P<first>\d{4}) ?({DASH}|到|至|/) ?)?(?P<year>\d{4}|\d\d)"
    r" ?(?=[学财新跨]?年|春节|元旦|》|赛季|款|届|级新)",
    Evidence.CUE,
)
def _year(match: Match) -> str | None:
    """2019年买 => 二零一九
    not: 1400年历史
    not: 1200年前的古城
    """
    value = int(match["year"])
    if len(match["year"]) == 2:
        is_year = match["first"] or match["year"][0] == "0" or (_short_year_follows(match) and value > 12)
        is_year = is_year or (70 < value < 99 and _birth_follows(match))  # 70年的 is a lease
    else:
        is_span = _span_precedes(match) or _span_follows(match)
        is_span = is_span or (value % 100 == 0 and _ago_follows(match) and not _era_precedes(match))
        is_year = (1900 < value < 2100 and value != 2000) or (1000 < value < 2200 and not is_span)
    return "到".join(digits(each) for each in (match["first"], match["year"]) if each) if is_year else None


@chinese.rule(
    r"(?:(?<=公元)|(?<=公元前))\d{3}(?=年)|(?<=[（(])1?\d{3}年?{DASH}\d{3,4}(?=年?[）)])", Evidence.CUE
)
def _early_year(match: Match) -> str | None:
    """公元前221年 => 二二一
    唐朝（618—907年） => 六一八到九零七
    李白（701—762）是诗人 => 七零一到七六二
    苏轼（1037—1101） => 一零三七到一一零一
    not: 房间（1201-1236）
    not: 套餐（1200-1280）
    not: 寿命（100-200年）
    not: 享国289年
    """
    years = re.findall(r"\d+", match[0])
    born, died = int(years[0]), int(years[-1])
    is_a_life = born > 300 and 25 <= died - born <= 105 and (born % 5 or died % 5) and _name_precedes(match)
    if not (is_a_life or _era_named(match) or _about_lives(match)):
        return None
    return digits(re.sub("[-–—~]+", "到", match[0]))


@chinese.rule(
    r"(?<![\w.¥$-])(?:1[89]|20)\d\d(?:(?:{DASH}|[到至])(?:19|20)\d\d)?(?![\w%°]|[-.,:/]\d)", Evidence.SHAPE
)
def _year_without_its_word(match: Match) -> str | None:
    """《流浪地球》（2019） => 二零一九
    2026世界杯 => 二零二六
    not: 余额2019
    not: 低于2002
    """
    in_brackets = match.lead.endswith(("（", "(")) and match.text[match.end :][:1] in "）)"
    is_recent = 2010 <= int(match[0][:4]) <= 2040 and not amount_precedes(match)
    is_a_year = in_brackets or ((is_recent or _founding_precedes(match)) and not counts_something(match))
    return digits(re.sub("[-–—~]+", "到", match[0])) if is_a_year else None


@chinese.rule(r"(?<![\d.:])(0)(?P<value>\d)(?= ?(?:[月日点时车]|号(?![线楼]))(?!\w*码))", Evidence.CUE)
def _padded_number(match: Match) -> str | None:
    """3月05日 => 五
    not: 请05号
    """
    return cardinal(int(match["value"])) if match.text[match.end] != "号" or _month_precedes(match) else None


@chinese.rule(r"(?<![\d.:])[05-9][05](?=后(?![面边]|[的台]?[，。]?[再自就开关]))", Evidence.CUE)
def _generation(match: Match) -> str:
    """90后 => 九零
    not: 到90后再说
    not: 60后面是70
    """
    return digits(match[0])


@chinese.rule(r"(?P<period>{PERIOD})(季度?)?", Evidence.CUE)
def _quarter_or_half(match: Match) -> str | None:
    """1H24营收 => 二零二四年上半年
    not: 订单3Q22
    """
    kind, place, written_year = split_period(match["period"])
    if code_precedes(match) or (kind == "H" and len(match["period"]) == 4 and not _about_business(match)):
        return None
    return year(written_year) + (f"第{cardinal(place)}季度" if kind == "Q" else f"{'上下'[place - 1]}半年")


@chinese.rule(r"(?<![\d.])(?P<month>5|6|10)\.(1)(?=假期|长假|国庆|劳动节|儿童节)", Evidence.CERTAIN)
def _holiday(match: Match) -> str:
    """5.1假期 => 五一
    not: 5.1声道
    """
    return f"{number(match['month'])}一"


@chinese.rule(r"\b(S0?)(?P<season>\d\d?) ?(E0?)(?P<episode>\d{1,3})\b", Evidence.CUE)
def _episode(match: Match) -> str:
    """S02E05 => 第二季第五集
    not: S25
    """
    return f"第{number(match['season'])}季第{number(match['episode'])}集"


@chinese.rule(
    r"(?<={HAN}|\d) ?{DASH} ?(?={NUMERAL}|{parts_of_day}|次日|周|星期|礼拜|日)(?![\d.]+ ?(?:[°%度]|dB|摄氏))",
    Evidence.CUE,
)
def _between_dates(match: Match) -> str | None:
    """5日-7日 => 到
    周一-周五 => 至
    not: 25日-8℃
    """
    if not _calendar_precedes(match):
        return None
    return "到" if match.text[match.start - 1] in "年月日号点时分半整钟" else "至"

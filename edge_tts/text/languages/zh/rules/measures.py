"""Numbers that count or measure: with units, in ranges, as ordinals, and alone."""

import re

from edge_tts.text.languages.zh.rules.cues import (
    counts_something,
    label_precedes,
    measure_word_follows,
    place_follows,
)
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import SIGNS, cardinal, count, digits, number, scaled, unit_name
from edge_tts.text.languages.zh.rules.unit_meanings import unit_meaning
from edge_tts.text.normalization.notation import could_be_a_list, split_number, value_of
from edge_tts.text.normalization.rules import Evidence, Match

chinese.define(
    MEASURED=r"{START}(?:(?<![A-Za-z])|(?<=[\dm]x))(?<!(?<![\d°])[A-Z]-)",
    ANY_UNIT=r"{UNIT}|[kM](?![A-Za-z])",
)

_is_ordinal = chinese.before(r"第(?:\d+[、和或与+])*|频道|{NUMERAL}排")
_steps_counted = chinese.before("[共有高低了升降加减大小分]")
_step_follows = chinese.after("[层档级期]")
_temperature_follows = chinese.after(r"(?:/-?\d+)?(?:度(?!电)|摄氏|华氏|°)")
_temperature_precedes = chinese.before("(?:温|温度|冷冻室|室外){CLAUSE}{0,4}")
_angle_precedes = chinese.before("{angles}(?:范围)?{IS}?")
_han_precedes = chinese.before(r"{HAN}|[\d%]")
_comparison_precedes = chinese.before("{compared_with}[：:]?")
_signed_rate_precedes = chinese.before("{signed_rates}{IS}?")
_having_precedes = chinese.before("[有共剩]|(?<![按选到成])了")
_series_follows = chinese.after("(?!{HAN})|[楼号月日路栋幢单班年期档级和或与的之以后]")
_below_zero_precedes = chinese.before("零下")
_numbered_precedes = chinese.before("(?<![代发外手仪电水方模比病]){numbered_in_parts}{IS}?[(（]?")
_no_noun_follows = chinese.after(r"[，。；！？了吧]|那天|当天|\Z")
_about_spans = chinese.near("{about_spans}")
_value_precedes = chinese.before("[为是]|[变转]成")
_discount_precedes = chinese.before(r"[满领]\d+元?")
_amount_precedes = chinese.before(r"\d(?:{MEASURE}钟?|°C)")
_result_follows = chinese.after(
    r"[\d.]+(?:%|元{HAN}{0,4})?(?: ?[-+×÷*/x] ?[\d.]+[%元]?)* ?(?:=|等于|是多少|是几|的结果)"
)
_term_precedes = chinese.before(r"[\w%元]")
_sum_ends = chinese.after("=|等于|是多少|的结果")
_sizes_follow = chinese.after(r"[两三几][种款个]|[和或]\d|可选")


def _side(written: str, scale: str, unit: str, *, counted: bool, cold: bool) -> str:
    sign, size = split_number(written)[0], written.lstrip("-–+±/ ")
    sign_words = "零下" if cold and sign == "-" else SIGNS[sign]
    if unit.startswith(("百分之", "千分之")):
        return f"{sign_words}{unit[:3]}{number(size)}{scale}{unit[3:]}"
    if unit == "百万":
        return sign_words + scaled(size, 6) + scale
    if unit == "千" and 1 < value_of(size) < 10_000 and len(split_number(size)[2]) < 4:  # 15k is 一万五千
        return sign_words + cardinal(round(value_of(size) * 1000)) + scale
    return sign_words + (count(size) if counted or scale else number(size)) + scale + unit


def _is_counted(match: Match, unit: str) -> bool:
    if _is_ordinal(match) or unit in ("楼", "级"):
        return False
    if unit or (_step_follows(match) and _steps_counted(match)):  # 调高两档, but 调到二档
        return True
    return measure_word_follows(match) or (_having_precedes(match) and not _series_follows(match))


def _in_context(match: Match, unit: str, sides: list[tuple[str, str, str]], link: str = "") -> str:
    in_degrees = (unit == "度" or _temperature_follows(match)) and not _angle_precedes(match)
    cold = unit.endswith("氏度") or in_degrees or (not unit and _temperature_precedes(match))
    if cold and len(sides) == 2 and value_of(sides[0][0]) < 0 < value_of(sides[1][0]):
        # Or 零下 is heard as covering both.
        if unit or sides[0][2]:
            sides = [(*sides[0][:2], sides[0][2] or unit), sides[1]]
        else:
            sides, link = [sides[0], (sides[1][0].lstrip("+"), *sides[1][1:])], f"{link}零上"
    words = link.join(_side(*side, counted=_is_counted(match, unit), cold=cold) for side in sides)
    if _comparison_precedes(match) and len(sides) == 1:
        words = re.sub("^负", "下降", re.sub("^正(?!负)", "增长", words)) if not cold else words
    elif not cold and _han_precedes(match) and not (_signed_rate_precedes(match) or _value_precedes(match)):
        # 积分+10 is a gain
        words = re.sub("^正(?!负)", "加", words)
    return words.removeprefix("零下") if _below_zero_precedes(match) else words


@chinese.rule(r"(?P<amount>{SIGN}?(?<!\d){NUMBER})(?P<scale>{SCALE})?", Evidence.PLAIN)
def _number(match: Match) -> str:
    """有2个 => 两
    订2桌 => 两
    到了2楼 => 二
    第1和2名 => 二
    第45+2分钟 => 二
    not: 2kg
    """
    written = match["amount"]
    if "." in written and match.text.startswith(("元", "块", "圆"), match.end):
        written = written.rstrip("0").rstrip(".").rjust(1, "0") if written.strip("-+.0") else "0"
    return _in_context(match, "", [(written, match["scale"], "")])


@chinese.rule(
    r"(?P<amount>{SIGN}?{MEASURED}{NUMBER})(?P<scale>{SCALE})? ?(?P<unit>{ANY_UNIT})(?!\d)", Evidence.SHAPE
)
def _measure(match: Match) -> str | None:
    """-2℃ => 零下两摄氏度
    落地18W左右 => 十八万
    同比+5.2% => 增长百分之五点二
    环比-3% => 下降百分之三
    收益率+2% => 正百分之二
    暴击率+5% => 加百分之五
    点赞3.2k => 三千二百
    支持1M tokens => 一百万
    DAU达到1.2M => 一百二十万
    每个用户100M带宽 => 一百兆
    色温2700K => 两千七百开尔文
    not: 上下文128K
    not: 支持5g网络
    not: 流量还剩5g
    硬盘重45g => 四十五克
    not: 3A游戏很耗电
    not: 每5000公里换5W-30机油
    not: 买了3 HP电脑
    not: 12A检票口
    请到3F换乘 => 三楼
    not: 选项是3F
    """
    unit = unit_meaning(match, match["unit"], match["amount"])
    return unit and _in_context(match, unit, [(match["amount"], match["scale"], unit)])


def _is_a_label(match: Match, first: str, second: str) -> bool:
    """That two numbers rise does not make them a range: 图3-5 is a name, and 1-2 may be a score or a date."""
    if counts_something(match) or place_follows(match):
        return False
    is_small = re.fullmatch(r"[012]?\d-[0-3]?\d", f"{first}-{second}")
    return _numbered_precedes(match) or bool(is_small and _no_noun_follows(match) and not _about_spans(match))


@chinese.rule(
    r"(?P<first>{SIGN}?{MEASURED}{NUMBER})(?P<first_scale>{SCALE})?(?: ?(?P<first_unit>{ANY_UNIT}))?"
    r"(?P<link>{DASH}| {DASH} |[到至或])(?P<second>[-+]?{NUMBER})(?![:/]\d)(?P<scale>{SCALE})?"
    r"(?: ?(?P<unit>{ANY_UNIT})(?!\d)|(?![A-Za-z\d]))",
    Evidence.SHAPE,
)
def _range(match: Match) -> str | None:
    """30-50% => 百分之三十到百分之五十
    2-3天 => 两到三
    明天-3~5℃ => 零下三摄氏度到五摄氏度
    明天-5~3度 => 零下五到零上三
    俯仰角-30~30度 => 负三十到三十
    月薪25-35K => 二十五到三十五K
    not: 12÷4-5的结果
    not: 5W-30机油
    not: 满300-50
    """
    first, second, link = match["first"], match["second"], match["link"]
    unit = unit_meaning(match, match["unit"], second)
    if unit is None and match["unit"] in ("K", "M"):  # a range all the same, with its letter as written
        unit = match["unit"]
    first_unit = (
        unit if match["first_unit"] == match["unit"] else unit_meaning(match, match["first_unit"], first)
    )
    if unit is None or first_unit is None or (first_unit and not unit and match["first_unit"].isalpha()):
        return None
    rises = value_of(first) < value_of(second) or match["first_scale"] != match["scale"]
    if link.strip() == "-" and not (unit and rises) and _sum_ends(match):
        return None
    if link.strip() == "-" and not (rises or unit or counts_something(match) or first[0] == "-"):
        return None
    if link == "-" and not (unit or match["scale"]) and _is_a_label(match, first, second):
        return None
    first_unit = first_unit or (unit if "分之" in unit or unit in ("千", "万", "百万") else "")
    sides = [(first, match["first_scale"], first_unit), (second, match["scale"], unit)]
    return _in_context(match, unit, sides, link if link in "至或" else "到")


@chinese.rule(r"(?<=[\w%]|{HAN}) ?(?P<dash>{DASH}) ?(?=[-¥$]?\d|零[上下])", Evidence.PLAIN)
def _dash_before_a_number(match: Match) -> tuple[str, Evidence] | None:
    """满300-50 => 减
    3度-5度 => 到
    编号9-2 => 杠
    not: 积分-200
    """
    is_after_a_digit = match.text[match.start - 1].isdigit()
    if match["dash"] == "-" and (
        _discount_precedes(match) or (_result_follows(match) and _term_precedes(match))
    ):
        return "减", Evidence.CERTAIN
    if _amount_precedes(match) or (
        is_after_a_digit and (match["dash"] != "-" or match.text[match.end] == "零")
    ):
        return "到", Evidence.SHAPE
    if re.match(r"\d+号", match.text[match.end : match.end + 8]) and not is_after_a_digit:  # 客厅-2号灯
        return "，", Evidence.SHAPE
    return ("，" if " " in match[0] else "杠", Evidence.PLAIN) if is_after_a_digit else None


@chinese.rule("{TWO_SIZES}", Evidence.CUE)
def _two_sizes(match: Match) -> str | None:
    """有8,10L两种 => 八、十升
    包裹12,15kg => 十二逗号十五公斤
    not: 1,75L
    """
    unit = unit_name(match["unit"])
    if not could_be_a_list(match["first"], match["second"]):
        return None
    link = "、" if _sizes_follow(match) else "逗号"
    return f"{number(match['first'])}{link}{number(match['second'])}{unit}"


@chinese.rule(
    r"(?<=第) ?\d{1,15}(?![\d~-]|[.,]\d)|(?<![\w.,-])2\d{2,3}(?=[号路楼])"
    r"|(?<=\d[块元毛角米])2(?![\d.角毛分厘])",
    Evidence.CUE,
)
def _ordinal(match: Match) -> str:
    """第200名 => 二百
    not: 200名
    """
    return cardinal(int(match[0]), liang=False)


@chinese.rule(r"(?<![A-Za-z/])(?=[^ ]{0,4}[/°²³μ]|kWh|hPa|mmHg){UNIT}(?![\w/])", Evidence.PLAIN)
def _unit_without_number(match: Match) -> str | None:
    """单位是kWh => 千瓦时
    not: A/B
    """
    return None if re.match(r"[A-Za-z](?:/[A-Z]|$)|%", match[0]) else unit_name(match[0])


@chinese.rule(
    r"(?<=\d秒)\d\d(?![\d.%]|{MEASURE})|(?:(?<=[1一]米)[4-9]|(?<=[2两]米)[0-4])[1-9](?![\d.]|{MEASURE})",
    Evidence.CUE,
)
def _hundredths(match: Match) -> str:
    """10秒25 => 二五
    身高1米72 => 七二
    身高2米26 => 二六
    not: 10秒25次
    """
    return digits(match[0])


@chinese.rule(r"{ALONE}(?P<number>{NUMBER})([eE])(?P<power>[-+]\d\d?)\b(?!-)", Evidence.CUE)
def _scientific(match: Match) -> str | None:
    """学习率3e-4 => 三乘十的负四次方
    not: 座位3E-4
    """
    power = number(str(int(match["power"])))
    return None if label_precedes(match) else f"{number(match['number'])}乘十的{power}次方"


@chinese.rule(
    r"(?<![\w./~*×-])(?<!每.)(?P<first>{NUMBER})(?:{DASH}(?P<last>{NUMBER}))? ?(?P<unit>{doses}|m?g|m[lL])"
    r"/(?P<period>[次日天周])(?![/\w])",
    Evidence.CUE,
)
def _dose(match: Match) -> str:
    """1片/次，2次/日 => 每日两次
    5-10ml/次 => 每次五到十毫升
    not: 1/2片/次
    """
    amounts = "到".join(count(each) for each in (match["first"], match["last"]) if each)
    return f"每{match['period']}{amounts}{unit_name(match['unit'])}"

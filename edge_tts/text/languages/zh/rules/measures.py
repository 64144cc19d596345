"""Numbers that count or measure: with units or money, in ranges, as ordinals, and alone."""

import re

from edge_tts.text.languages.zh.rules.cues import (
    counts_something,
    in_algebra,
    in_simplified,
    measure_word_follows,
)
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import SIGNS, cardinal, count, digits, number, scaled, unit_name
from edge_tts.text.normalization.currencies import CURRENCIES
from edge_tts.text.normalization.notation import could_be_a_list, plain_sign, split_number, value_of
from edge_tts.text.normalization.rules import Evidence, Match

chinese.define(
    SCALE=r"[多余]?[百千]?[万亿]{1,2}|[百千](?![克瓦米卡分焦])",
    MEASURED=r"{START}(?:(?<![A-Za-z])|(?<=[\dm]x))(?<!(?<![\d°])[A-Z]-)",
    ANY_UNIT=r"{UNIT}|[kM](?![A-Za-z])",
)

_ACRONYMS, _DOUBTFUL = chinese.words("acronyms"), chinese.words("doubtful_currencies")
_DOLLAR_REGIONS = chinese.words("dollar_regions")
_LONGEST_SENTENCE = 120  # keeps the cost linear in text that was not split
_ZEROS = {"k": 3, "m": 6, "b": 9, "t": 12}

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
_time_precedes = chinese.before("还[有剩需]|剩余|用时|耗时|等待|[计定延]时|每隔?")
_time_follows = chinese.after("[后前]")
_label_precedes = chinese.before(r"(?:座位号?|登机口|房间|公寓|型号|出口|尺码){IS}?|[排楼栋区车]|车厢|\d/")
_numbered_precedes = chinese.before("(?<![代发外手仪电水方模比病]){numbered_in_parts}{IS}?[(（]?")
_no_noun_follows = chinese.after(r"[，。；！？了吧]|那天|当天|\Z")
_about_spans = chinese.near("{about_spans}")
_place_follows = chinese.after("{places}")
_grade_follows = chinese.after(r"-\d")
_viscosity_follows = chinese.after(r"-[2-6]0(?![\d.Ww万瓦])")
_product_precedes = chinese.before(r"(?-i:[A-Z])[a-z]+")
_about_power, _about_current = (
    chinese.near("(?!{not_power}){about_power}"),
    chinese.near(r"{about_current}|\dV"),
)
_power_precedes = chinese.before("(?!{not_power}){about_power}(?:(?!{about_money}){CLAUSE}){0,5}")
_powered_follows = chinese.after("的?(?:快充|功率|灯|充电|LED)")
_kind_follows = chinese.after("的(?:[，。？！吗吧]|\\Z|{HAN}?[就够太也])")
_is_a_readout = chinese.before(r"\A|[：:=]| -|(?:当前|目前|现在|读数|数值)[是为]?")
_about_appliances = chinese.near("{appliances}")
_counted_follows = chinese.after(r"\+(?!\d)|[人元块台次件名条字步份]|公里|km\b|{crowds}")
_money_precedes = chinese.before("{about_money}{CLAUSE}{0,5}")
_about_money, _about_heat = chinese.near("{about_money}"), chinese.near("{about_heat}")
_about_floors, _going_precedes = chinese.near("{about_floors}"), chinese.before("[在到去上]")
_change_precedes = chinese.before("[变转][为成]")
_about_data = chinese.near("{about_data}")
_gigabytes_precede = chinese.before("{in_gigabytes}[还只仅剩余有是为已用共约：:]{0,3}")
_gigabytes_follow = chinese.after("的?{in_gigabytes}")
_discount_precedes = chinese.before(r"[满领]\d+元?")
_amount_precedes = chinese.before(r"\d(?:{MEASURE}钟?|°C)")
_result_follows = chinese.after(
    r"[\d.]+(?:%|元{HAN}{0,4})?(?: ?[-+×÷*/x] ?[\d.]+[%元]?)* ?(?:=|等于|是多少|是几|的结果)"
)
_term_precedes = chinese.before(r"[\w%元]")
_sum_ends = chinese.after("=|等于|是多少|的结果")
_SUITS = {letter: chinese.near(f"{{suits_{letter.lower()}}}") for letter in "Llgtv"}
_RIVAL_PRECEDES = {
    letter: chinese.before(f"{{rivals_of_{letter.lower()}}}(?:(?!{{sizes_by_name}}){{CLAUSE}}){{0,4}}")
    for letter in "mstkC"
}
_RIVAL_FOLLOWS = {letter: chinese.after(f"的?(?:{{rivals_after_{letter}}})") for letter in "msk"}
_rival_of_litres_near = chinese.near(r"{rivals_of_l}|[在到去上] ?\d\d?L(?!左右|以[上下内])|L的?[说讲楼]")
_material_follows = chinese.after("的?{sold_by_length}")
_operator_near = chinese.near(r"[-+=] ?\d+[gh]\b|\d[gh] ?[-+=]")
_remainder_precedes = chinese.before("还有|剩[下余]?|用了")
_about_light = chinese.near("{about_light}")
_crowd_precedes = chinese.before("{crowds}[量数]?(?:[是为有达到了约超过破：:]){0,3}")
_crowd_follows = chinese.after("[个的次]?{crowds}")
_data_follows = chinese.after("的?{about_data}")
_name_follows = chinese.after("{named_by_a_letter}")
_title_follows = chinese.after("{titles_with_a}")
_sizes_follow = chinese.after(r"[两三几][种款个]|[和或]\d|可选")
_about_america = chinese.near("{about_america}")
_dollar_precedes, _dollar_follows = chinese.before("{other_dollars}"), chinese.after("{other_dollars}")
_han_follows = chinese.after("(?![的和或]){HAN}")


def _watts_or_myriads(match: Match, letter: str) -> str | None:
    """Chat writes 万 as w."""
    if _viscosity_follows(match):
        return None
    if (_power_precedes(match) and not _counted_follows(match)) or _powered_follows(match):
        return "瓦"
    if _money_precedes(match) or _counted_follows(match):
        return "万"
    if _about_power(match):
        return None if _grade_follows(match) else "瓦"
    if letter == "w" or _about_money(match):
        return "万"
    return "瓦" if _is_a_readout(match) or _about_appliances(match) or _kind_follows(match) else None


def _has_another_meaning(match: Match, letter: str, amount: str) -> bool:
    """2t may be a term, 20m a file's size, and 2L a floor."""
    is_small = amount.isdigit() and len(amount) < 3
    if letter.islower() and is_small and in_algebra(match) and (letter not in "gh" or _operator_near(match)):
        return True
    if letter == "m" and _material_follows(match):
        return False
    if any(cues[letter](match) for cues in (_RIVAL_PRECEDES, _RIVAL_FOLLOWS) if letter in cues):
        return True
    is_rivalled = _remainder_precedes(match) if letter == "g" else _rival_of_litres_near(match)
    is_like_a_name = letter in "tv" or (is_small and is_rivalled and match[0][-2:-1] != " ")
    is_a_readout = letter in "tv" and _is_a_readout(match)
    return letter in _SUITS and is_like_a_name and not (_SUITS[letter](match) or is_a_readout)


def _letter(match: Match, letter: str, amount: str) -> str | None:
    """A lone letter's name as a unit, or None where it is part of a name: 5G, 4K, 3D, 12A座."""
    is_whole = amount.isdigit()
    if letter in "Ww":
        return _watts_or_myriads(match, letter)
    if letter == "m" and _time_precedes(match) and _time_follows(match):
        return "分钟"
    if _has_another_meaning(match, letter, amount):
        return None
    if letter.isupper() and is_whole and (_label_precedes(match) or _place_follows(match)):
        return None
    is_data = letter == "g" and (_gigabytes_precede(match) or _gigabytes_follow(match))
    if is_data or (letter in "gsC" and len(amount) == 1 and _name_follows(match)):
        return None
    if letter == "M" and (_crowd_follows(match) or (_crowd_precedes(match) and not _data_follows(match))):
        return "百万"
    if letter == "F" and re.fullmatch(r"[1-9]\d?", amount) and not _about_heat(match):
        return "楼" if _about_floors(match) or _going_precedes(match) else None
    if letter in "kM":
        is_scale = (
            _about_data(match) if letter == "M" else amount not in ("2", "4", "8") or _about_money(match)
        )
        return {"k": "千", "M": "兆"}[letter] if is_scale else None
    is_unit = {
        "A": not is_whole or (_about_current(match) and not _title_follows(match)),
        "C": not is_whole or _about_heat(match),
        "K": len(amount) > 2 and _about_light(match) and not _about_money(match),
        "d": amount not in ("2", "3") or _time_precedes(match),
        "s": not (len(amount) == 1 and _product_precedes(match)),
        **dict.fromkeys("BSNJ", match.text[match.end - 2] == " " or (letter in "NJ" and "力" in match.text)),
    }
    return unit_name(letter) if is_unit.get(letter, True) else None


def _unit(match: Match, symbol: str, amount: str) -> str | None:
    if len(symbol) == 1 and symbol.isascii() and symbol.isalpha():
        return _letter(match, symbol, amount)
    if symbol in _ACRONYMS and f" {symbol}" in match[0] and not _time_precedes(match):
        return None
    return unit_name(symbol)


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
    elif not cold and _han_precedes(match) and not (_signed_rate_precedes(match) or _change_precedes(match)):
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
    unit = _unit(match, match["unit"], match["amount"])
    return unit and _in_context(match, unit, [(match["amount"], match["scale"], unit)])


def _is_a_label(match: Match, first: str, second: str) -> bool:
    """That two numbers rise does not make them a range: 图3-5 is a name, and 1-2 may be a score or a date."""
    if counts_something(match) or _place_follows(match):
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
    unit = _unit(match, match["unit"], second)
    if unit is None and match["unit"] in ("K", "M"):  # a range all the same, with its letter as written
        unit = match["unit"]
    first_unit = unit if match["first_unit"] == match["unit"] else _unit(match, match["first_unit"], first)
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


@chinese.rule(r"(?<![\w.-])(?P<large>[1-9]\d?)(?P<letter>[wWkK])(?P<small>[1-9])(?![\w.-])", Evidence.CUE)
def _amount_in_chat(match: Match) -> str | None:
    """落地1w5 => 一万五
    房租3k5 => 三千五
    not: 电阻4k7
    not: 型号2W3
    """
    if not (match["letter"] == "w" or _about_money(match)) or _about_power(match):
        return None
    return count(match["large"]) + ("万" if match["letter"] in "wW" else "千") + number(match["small"])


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


def _without_empty_cents(amount: str) -> str:
    _, whole, decimals = split_number(amount)
    return f"{whole or 0}.{decimals.rstrip('0')}".rstrip(".")


def _currency_name(match: Match) -> str:
    """Hong Kong and Taiwan write $ for their own money, and 元 is right for any dollar."""
    if match["currency"] == "$":
        if _dollar_follows(match):
            return ""
        opening = match.sentence[:_LONGEST_SENTENCE]
        is_local = match.region in _DOLLAR_REGIONS or in_simplified(opening) != opening
        if _dollar_precedes(match) or (is_local and not _about_america(match)):
            return "元"
    return CURRENCIES[match["currency"]].chinese


@chinese.rule(
    r"(?P<sign>{SIGN})?(?P<currency>{CURRENCY}) ?(?P<inner_sign>-?)(?P<first>{NUMBER})"
    r"(?:({DASH}(?P=currency)?)(?P<second>{NUMBER}))?"
    r"(?P<scale>{SCALE}|(?:[kKwWmMBT]| ?(?:[bmt]n|(?:[bm]|tr)illion))\b)?"
    r"([元圆块](?![旦气])|(?<=\d)美元)?",
    Evidence.CUE,
)
def _currency_first(match: Match) -> str:
    """¥1,299.50 => 一千二百九十九点五元
    $2万 => 两万美元
    营收$2.4B => 二十四亿美元
    融资$30M => 三千万美元
    营收RMB 4.5bn => 四十五亿元
    估值$2 billion => 二十亿美元
    市值$3.4T => 三万四千亿美元
    車費$12 => 十二元
    在美國賣$999 => 九百九十九美元
    售价$80港元 => 八十
    not: ¥符号
    """
    zeros = _ZEROS.get(match["scale"].strip().lower()[:1])
    amounts = "到".join(
        scaled(each, zeros) if zeros else count(_without_empty_cents(each))
        for each in (match["first"], match["second"])
        if each
    )
    scale = "" if zeros else "万" if match["scale"] in ("w", "W") else match["scale"]
    sign = SIGNS[plain_sign(match["sign"] or match["inner_sign"])]
    return f"{sign}{amounts}{scale}{_currency_name(match)}"


@chinese.rule(
    r"(?<![\w.,])(?P<amount>{NUMBER})(?P<scale>{SCALE})? ?(?P<currency>{CURRENCY})(?! ?\d)", Evidence.SHAPE
)
def _currency_last(match: Match) -> str | None:
    """2 USD => 两美元
    not: 2 $5
    not: 有2 CAD图纸
    """
    if match["currency"] in _DOUBTFUL and _han_follows(match) and not _about_money(match):
        return None
    return (
        count(_without_empty_cents(match["amount"])) + match["scale"] + CURRENCIES[match["currency"]].chinese
    )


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
    return None if _label_precedes(match) else f"{number(match['number'])}乘十的{power}次方"


@chinese.rule(r"(?<![\w.])[1-9]{2}(?= ?折(?![叠合算扇页]))", Evidence.CUE)
def _discount(match: Match) -> str:
    """会员88折 => 八八
    not: 12折叠椅
    """
    return digits(match[0])

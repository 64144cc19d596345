"""Digits that name something instead of counting it: telephones, codes, rooms, versions and models."""

import re

from edge_tts.text.languages.zh.rules.cues import (
    amount_precedes,
    code_precedes,
    counts_something,
    version_follows,
    version_precedes,
)
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import cardinal, code, digits, number
from edge_tts.text.normalization.notation import roman_value
from edge_tts.text.normalization.rules import Evidence, Match, joined, repeats_a_version, spelled

chinese.define(
    NOT_AN_AMOUNT=r"(?<![\w.¥$])(?<!\d,)",
    MOBILE=r"1[3-9]\d(?:[ -]?\d{4}){2}",
    INTERNATIONAL=r"\+\d{1,3}(?:[ -]?\d){7,12}",
    TOLL_FREE=r"[48]00[ -]?\d{3,4}[ -]?\d{3,4}",
    LANDLINE=r"(?:[(（]0\d{1,3}[)）] ?|0\d{1,3}[ -])\d{3,4}[ -]?\d{3,4}(?:-\d{1,5})?",
    IN_FOURS=r"\d{4}(?: \d{4}){2,7}(?: \d{1,3})?",
    DIGIT_GROUPS=r"(?:\d{3,}|\d\d(?=[ -]\d{3}|(?: \d\d){2}))(?:[ -]\d{2,})*+",
    WHOLE=r"(?![A-Za-z\d%°]|[.:/]\d|,\d{3})",
)

_code_follows = chinese.after(r"{named_by_a_code}|号?{rooms}(?![内外温])|[是为]您的.{0,6}码")
_another_code = chinese.before(
    r"(?:打|拨|电话|分机|房号|房间号?|尾号|编号){IS}?(?:\d{3,8}(?:或者?|还是|和|、|转))+"
)
_money_follows = chinese.after("[元块万亿]|美元|人民币")
_name_follows = chinese.after("[的是和与、，。]|$|{HAN}")
_reaching_precedes = chinese.before("考[上进]了?|[打拨叫等]了?|属于|不是|一所|所|拒绝|今年|去年|每年")
_destination_precedes = chinese.before("(?<![达涨增升降])[到至了]")
_school_follows = chinese.after("大学|高校|院校|工程|学校|名校|毕业|本科|硕士")
_store_precedes = chinese.before("去|在|到|家|附近的?|楼下的?|对面的?|旁边的?|路过|全家[、和或]")
_store_follows = chinese.after(
    "便利|超商|门[市店口]|店|取[货件]|买|的(?:店|门|便当|咖啡|饭团|[a-z]{3})|旁|对面|附近"
)
_span_follows = chinese.after("[月日号点时楼]|之间|范围|区间")
_setting_precedes = chinese.before("(?:[调升降达设定制持值度]|范围)[在到]")
_keypad_precedes = chinese.before("[按拨入]打?")
_factor_precedes = chinese.before(r"(?:\d ?(?:(?-i:{UNIT})|[kw])?|(?![按拨打入]){HAN}) ?\*")
_plate_precedes = chinese.before(r"{HAN}(?-i:[A-Z])[· ]?")
_bracket_precedes, _bracket_follows = chinese.before("{HAN}[(（]"), chinese.after(r"[)）]|\.S[HZ]")
_famous_neighbour = chinese.near("985[、/和或]211|211[、/和或]985")
_thing_follows = chinese.after("{numbered_things}")
_ride_precedes = chinese.before("[乘坐搭]|公交车?")
_loose_cue_precedes = chinese.before(r"(?<![拨请\d]){loose_code_words}")
_stock_precedes = chinese.before("股票|基金|个股")
_about_sales_days = chinese.near("双(?:11|十一|12|十二)")
_about_fuel = chinese.near("油")


def grouped_digits(written: str) -> str:
    """A comma between groups gives the listener time to write them down."""
    groups = []
    for run in re.findall(r"\d+", written):
        if len(run) == 11 or (len(run) == 13 and run.startswith("861")):
            groups += [run[:-11], run[-11:-8], run[-8:-4], run[-4:]]
        elif len(run) == 10 and run[:3] in ("400", "800"):
            groups += [run[:3], run[3:6], run[6:]]
        else:
            groups += re.findall(r"\d{5}$|\d{1,4}", run) if len(run) > 9 else [run]
    return ("加" if written.startswith("+") else "") + "，".join(code(group) for group in groups if group)


@chinese.rule(
    r"{NOT_AN_AMOUNT}(?:{INTERNATIONAL}|{MOBILE}|{TOLL_FREE}|{LANDLINE}|{IN_FOURS})(?!\d|\.\d)", Evidence.CUE
)
def _telephone(match: Match) -> str | None:
    """是13812345678张先生 => 幺三八，幺二三四，五六七八
    not: 营收13812345678元
    """
    is_round = match[0].endswith("0000") and counts_something(match) and not code_precedes(match)
    return None if match[0].isdigit() and (_money_follows(match) or is_round) else grouped_digits(match[0])


@chinese.rule(
    r"(?<![\w.-])(?P<letters>[A-Za-z]{0,4})(?P<rest>\d*+(?:-\d++){2,}|\d{3,}(?: \d{4}){2,})(?!\.\d)",
    Evidence.SHAPE,
)
def _code_in_groups(match: Match) -> str:
    """取件码A-12-3456 => A，幺二，三四五六
    not: 2027-03-09
    """
    first, *rest = re.split("[ -]", match["letters"] + match["rest"])
    return "，".join(filter(None, [_model(first) if match["letters"] else code(first), *map(code, rest)]))


@chinese.rule(r"{NOT_AN_AMOUNT}(?<![\dA-Za-z]-){DIGIT_GROUPS}{WHOLE}", Evidence.CUE)
def _code(match: Match) -> str | None:
    """分机是6035吗 => 六零三五
    1206室 => 幺二零六
    沪B·52017 => 五二零幺七
    招商银行(600036) => 六零零零三六
    Office 365家庭版 => 三六五
    not: Microsoft 300名员工
    换乘302路 => 三零二
    not: 请打110个电话
    股票600519 => 六零零五幺九
    拨62345678转800 => 八零零
    not: 转500给他
    not: 按100计算
    """
    if _code_follows(match) and (_destination_precedes(match) or not amount_precedes(match)):
        return grouped_digits(match[0])
    is_a_plate = len(match[0]) == 5 and _plate_precedes(match) and not counts_something(match)
    is_a_stock = len(match[0]) == 6 and (
        (_bracket_precedes(match) and _bracket_follows(match))
        or (_stock_precedes(match) and not counts_something(match) and not match[0].endswith("000"))
    )
    is_a_bus = _ride_precedes(match) and match.text.startswith("路", match.end)
    if is_a_plate or is_a_stock or is_a_bus:
        return grouped_digits(match[0])
    if re.fullmatch(r"[1-9]\d?00", match[0]) and _loose_cue_precedes(match):
        return None
    if match[0][0] == "0" or ((code_precedes(match) or _another_code(match)) and not counts_something(match)):
        return grouped_digits(match[0])
    return None


@chinese.rule(
    r"{NOT_AN_AMOUNT}(?<![\d第]-)(?<!第)(?:\d{9,}|95\d{3}|{famous_numbers}){WHOLE}(?!{DASH}\d)",
    Evidence.SHAPE,
)
def _digits_as_a_name(match: Match) -> str | None:
    """120马上就到 => 幺二零
    考上了211大学 => 二幺幺
    双11比618便宜 => 六幺八
    not: 心率120
    not: 有110位
    """
    if counts_something(match) or match[0].endswith("000"):
        return None
    is_a_sale = match[0] == "618" and _about_sales_days(match) and not amount_precedes(match)
    if is_a_sale or _reaching_precedes(match) or _school_follows(match) or _famous_neighbour(match):
        return grouped_digits(match[0])
    opens_a_clause = not match.text[max(match.start - 1, 0) : match.start].strip("，。！？、；“ ")
    is_name = len(match[0]) > 3 or (opens_a_clause and _name_follows(match))
    is_name = is_name and (_destination_precedes(match) or not amount_precedes(match))
    return grouped_digits(match[0]) if is_name else None


@chinese.rule(r"(?<![\d.])(?P<v>(?<![A-Za-z])[vV])?(?P<parts>\d++(?:\.\d++)++)", Evidence.SHAPE)
def _version(match: Match) -> str | None:
    """升级到2026.12.3 => 二零二六点十二点三
    Python 3.11比3.10快 => 三点十
    not: 更新了1.25万条
    """
    parts = match["parts"].split(".")
    is_named = version_precedes(match) or repeats_a_version(match, parts[0], version_precedes)
    is_cued = (match["v"] or is_named or version_follows(match)) and not counts_something(match)
    if len(parts) == 2 and not is_cued:
        return None
    return match["v"].upper() + "点".join(digits(part) if len(part) > 2 else number(part) for part in parts)


@chinese.rule(
    r"(?<![\d#*A-Za-z])(?:(#)(?P<after>\d+)(?![\d#])|(?P<before>\d+)(#)(?!\d))(号?)",
    Evidence.SHAPE,
)
def _numbered(match: Match) -> str | None:
    """3#楼 => 三号
    not: 请按#3
    """
    if _keypad_precedes(match) or (match["before"] and not (_thing_follows(match) or _about_fuel(match))):
        return None
    written = match["after"] or match["before"]
    return code(written) if len(written) > 3 else f"{number(written)}号"


@chinese.rule(r"(?<=[*#])\d+(?![\d.])|(?<![\d.])\d+(?=#)", Evidence.SHAPE)
def _keys(match: Match) -> str | None:
    """拨打*100# => 幺零零
    not: 3*100
    """
    return None if _factor_precedes(match) else code(match[0])


@chinese.rule(
    r"\b(?P<body>{standards}) ?(?P<number>\d{3,5})(?:[-:](?P<year>\d{4}))?(?![\d.])", Evidence.CERTAIN
)
def _standard(match: Match) -> str | None:
    """GB/T 7714-2015 => G B T七七幺四杠二零一五
    not: 16GB 512个
    """
    words = spelled(match["body"].replace("/", "")) + code(match["number"])
    return (
        None if counts_something(match) else words + (f"杠{digits(match['year'])}" if match["year"] else "")
    )


@chinese.rule(r"(?<![\w.])([Pp]\.?)(?P<first>\d{1,3}){DASH}([Pp]?)(?P<last>\d{1,3})(?![\w.-])", Evidence.CUE)
def _pages(match: Match) -> str | None:
    """见P12-15 => P十二到十五
    not: 车位P2-1
    """
    first, last = match["first"], match["last"]
    return f"P{number(first)}到{number(last)}" if 0 < int(last) - int(first) < 30 and len(first) > 1 else None


@chinese.rule(r"{MODEL}", Evidence.PLAIN)
def _letters_and_digits(match: Match) -> str:
    """G1234次 => G幺二三四
    5W-30机油 => 五W三十
    H1N1疫苗 => H一N一
    not: 5kg
    """
    return _model(match[0])


def _model(written: str) -> str:
    pieces = re.findall(r"[A-Za-z]+|\d+(?:\.\d+)?|(?<=\d)-(?=\d)", written)
    is_serial = len(pieces) > 3 and not re.search(r"[.-]|^H\d+N\d+$", written)  # nor a strain of flu
    words = [_piece_of_model(piece, is_serial=is_serial) for piece in pieces]
    if len(pieces) == 2 and pieces[0].isdigit() and len(pieces[0]) < 5 and pieces[1] not in "Pp":
        words[0] = number(pieces[0])  # it may be an amount: 512G
    return joined(words)


def _piece_of_model(piece: str, *, is_serial: bool) -> str:
    if piece == "-":
        return "杠"
    if piece[0].isalpha():
        return spelled(piece) if len(piece) < 3 and (is_serial or not piece.istitle()) else piece
    if "." in piece or (not is_serial and (len(piece) < 3 or re.fullmatch("[1-9]0{2,3}", piece))):
        return number(piece).replace("两", "二")
    return code(piece)


@chinese.rule(r"(?<![\w.-])(?P<building>[1-9]\d?)-(?P<flat>[1-9]\d?0[1-9])(?![\w.%°-])", Evidence.CUE)
def _building_and_flat(match: Match) -> str | None:
    """住在3-102 => 三杠幺零二
    not: 3-102个
    """
    is_range = counts_something(match) and not _code_follows(match)
    return None if is_range else f"{number(match['building'])}杠{code(match['flat'])}"


@chinese.rule(r"(?<![\w.:/-])(7-11)(?![\w%°]|[.:/-]\d)", Evidence.CUE)
def _store(match: Match) -> str | None:
    """去7-11取件 => 七幺幺
    not: 保持在7-11
    """
    is_range = counts_something(match) or _span_follows(match) or _setting_precedes(match)
    return code("711") if _store_follows(match) or (_store_precedes(match) and not is_range) else None


@chinese.rule(
    r"(?<![\w.-])(?![LXV]\b|{sizes}){ROMAN}(?= ?{ranked})|(?<=第){ROMAN}\b|(?<={HAN})I{2,3}\b", Evidence.CUE
)
def _roman_numeral(match: Match) -> str:
    """启动II级响应 => 二
    not: V型
    not: XL号
    """
    return cardinal(roman_value(match[0]))

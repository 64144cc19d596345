"""Two numbers with a mark between them: scores, ratios, fractions and tallies. A list gets one reading."""

import math
import re

from edge_tts.text.languages.zh.rules.cues import about_playback, counts_something, lasting_precedes
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import SIGNS, cardinal, count, number, unit_name
from edge_tts.text.languages.zh.rules.times import is_used_as_a_time, may_be_a_verse
from edge_tts.text.normalization.notation import is_a_list, plain_sign, value_of
from edge_tts.text.normalization.rules import Evidence, Match
from edge_tts.text.normalization.units import UNITS, divisor

chinese.define(SCORE=r"\d{1,3}[-:–]\d{1,3}(?![\d.:/%°-])(?:[(（]\d\d?[)）])?")
_TALLIED = re.compile("[题道项个门科关票人次球](?!小时|[月目])")

_tally_precedes = chinese.before("(?:{tallied}|完成)了?")
_score_precedes = chinese.before(
    "(?!{not_score_words})(?<![运传]){score_words}{CLAUSE}{0,5}|第{NUMERAL}[局盘]{IS}?"
)
_ratio_precedes = chinese.before("{ratio_words}{CLAUSE}{0,5}")
_named_ratio_precedes = chinese.before("(?<![对相])比{IS}?")
_comparative_follows = chinese.after("[还要更]?(?:[早晚迟快慢]|提前|推迟|那|的)")
_ratio_follows = chinese.after("的?{ratio_words}")
_about_homes = chinese.near("{about_homes}")
_score_follows = chinese.after(
    "(?:的|战|获|险|大|完|小|惨|轻取)?(?!{not_score_words}){score_words}|负|轻取|战胜|大败"
)
_about_matches = chinese.near("{about_matches}")
_span_follows = chinese.after("[月日号点时楼级档局盘节]|之间|范围|区间")
_pressure_precedes = chinese.before("血压{CLAUSE}{0,5}")
_mercury_follows = chinese.after("mmHg|毫米汞柱")
_rating_precedes = chinese.before("{about_ratings}{CLAUSE}{0,4}")
_progress_precedes = chinese.before("{about_progress}{CLAUSE}{0,4}")
_share_precedes = chinese.before("{about_shares}{CLAUSE}{0,4}")
_share_follows = chinese.after("[-+×÷=]|等于|化|约|决赛|拍|英?寸|是.{0,4}分数|的(?:人|概率|可能)")
_name_follows = chinese.after("[号路班]|年级|单元|人间|岁")
_whole_precedes = chinese.before("的|(?<!到)了")
_whole_follows = chinese.after("[的杯勺处]|是(?![周星礼我他她])|[茶汤大小]匙|以[上下]|左右|{said_of_a_share}")
_about_fractions = chinese.near("{about_fractions}")
_floor_follows = chinese.after("层(?![高厚])|楼(?!梯)")
_storey_precedes = chinese.before("位于|楼层{IS}?")
_shots_precede = chinese.before("{shots}{IS}?")
_about_usage = chinese.near(r"{about_usage}|\.\d+ ?[KMGT]i?B ?/")
_signed_price_precedes = chinese.before(r"[¥$€£][\d.,]+")
_count_follows = chinese.after(r"\d+(?:[kKM]\b|[百千万]|{MEASURE})(?<![元块])")
_dose_precedes = chinese.before(r"\d ?(?:mg|μg|IU|mmol|毫克|微克)")
_volume_follows = chinese.after(r"[\d.]+ ?(?:[md]?l\b|毫升)")
_label_precedes = chinese.before(r"(?-i:[A-Z])(?! )")
_rate_precedes = chinese.before(
    r"""\d ?(?:{HAN}{1,4}|[a-z%"]{1,12})?|[一二两三四五六七八九十百千万][元块次个]"""
)
_storage_precedes = chinese.before(r"\d ?(?-i:[KMGT]i?B?)")
_storage_follows = chinese.after(r"[\d.]+ ?(?-i:[KMGT]i?B?)\b")
_price_precedes = chinese.before(r"\d[元块]")
_list_precedes = chinese.before("{listed_things}号?[是为有：:]?")
_labels_follow = chinese.after("[号室]|房间|教室")
_point_precedes = chinese.before(r"(?:{points}{IS}?|(?<!\d)点|\b[a-z]|\d[)）][、，,和到]) ?[(（]|\[")
_bracket_follows = chinese.after(r"[)）\]]")
_price_follows = chinese.after(r"[\d.]+[元块]")


@chinese.rule(r"(?<![\w.:/-]){SCORE}(?:(?:[、，,和] ?| ){SCORE}){0,8}", Evidence.CUE)
def _score(match: Match) -> str | None:
    """各局11-9、8-11 => 十一比九、八比十一
    第一局19-21 => 十九比二十一
    2-0领先 => 二比零
    not: 比赛3-5天
    not: 决赛19:30开始
    粉水比1:15 => 一比十五
    not: 输入范围1-100
    not: 胜率50-60
    not: 他比1:30早到
    not: 比7:30晚了
    not: 比例在3-5
    """
    pairs = re.findall(r"(\d+)[-:–](\d+)", match[0])
    is_named_after = _score_follows(match) or (":" in match[0] and _ratio_follows(match))
    is_a_ratio = _ratio_precedes(match) or (
        match[0].startswith("1:") and _named_ratio_precedes(match) and not _comparative_follows(match)
    )
    is_cued = is_named_after or _score_precedes(match) or (":" in match[0] and is_a_ratio)
    if any(each[0] == "0" and len(each) > 1 for pair in pairs for each in pair):
        return None
    if not is_named_after and (counts_something(match) or _span_follows(match)):
        return None
    if ":" in match[0]:
        could_be_times = all(
            int(hour) < 25 and len(minute) == 2 and int(minute) < 60 for hour, minute in pairs
        )
        is_score = is_cued and not (could_be_times and is_used_as_a_time(match) and not is_named_after)
        is_score = is_score or (len(pairs) > 1 and not could_be_times)
    else:
        falls = any(int(first) >= int(second) for first, second in pairs)
        is_score = (
            is_cued or (falls and len(pairs) > 1) or (_about_matches(match) and (falls or len(pairs) > 1))
        )
    words = re.sub(r"(?<=\d)[-:–]", "比", match[0]).replace(" ", "，")
    return re.sub(r"\d+", lambda each: cardinal(int(each[0]), liang=False), words) if is_score else None


@chinese.rule(r"(?<![\d.:]){NUMBER}(?:(?::| : ){NUMBER})++(?![%°度])", Evidence.PLAIN)
def _numbers_with_colons(match: Match) -> str | None:
    """按1:1.2兑水 => 一比一点二
    那是3:28:15 => 三，二十八，十五
    显示26:00 => 二十六，零零
    约翰福音3:16说 => 三，十六
    请读John 3:16 => 三，十六
    not: 和John 3:30去吃饭
    not: Mark 3:16到家
    从23:10看起 => 二十三，十
    not: PM2.5:35
    """
    parts = [part.strip() for part in match[0].split(":")]
    is_doubtful = about_playback(match) or lasting_precedes(match)
    is_like_a_time = (len(parts) > 2 or parts[1][0] == "0" or is_doubtful) and all(
        re.fullmatch(r"[0-5]\d", part) for part in parts[1:]
    )
    link = "，" if is_like_a_time or may_be_a_verse(match) else "比"
    return None if _label_precedes(match) else link.join(map(number, parts))


@chinese.rule("{COMMAS}", Evidence.CUE)
def _list_without_spaces(match: Match) -> str | None:
    """成绩是85,92,100 => 八十五、九十二、一百
    房间101,102都空着 => 一百零一、一百零二
    坐标(120,350) => 一百二十、三百五十
    not: 人口(120,350)
    not: 共101,102,103元
    """
    is_labelled = _list_precedes(match) or _labels_follow(match)
    is_a_point = _point_precedes(match) and _bracket_follows(match)
    if counts_something(match) and len(match[0].split(",")[1]) == 3:
        return None
    is_several = is_a_list(match[0], is_labelled=is_labelled, is_a_point=is_a_point)
    return "、".join(map(number, match[0].split(","))) if is_several else None


def _is_a_share(match: Match) -> bool:
    """Whether the words before a/b suggest a fraction, or it is one that people commonly write.

    A unit or a measure word is not enough: 5/10mg is a choice, and 7/10题 a tally.
    """
    top, bottom = (int(value_of(match[side][:12])) for side in ("top", "bottom"))
    is_measured = counts_something(match) or match.has("unit")
    is_small_part = top == 1 and (bottom > 31 or is_measured)
    is_part = bottom <= 10 and (match.has("unit") or _whole_follows(match) or _whole_precedes(match))
    is_usual = top < bottom and math.gcd(top, bottom) == 1
    is_usual = is_usual and (bottom in (2, 3, 4, 16) or is_small_part or is_part)
    is_cued = _share_precedes(match) or _share_follows(match) or _about_fractions(match)
    return is_cued or (is_usual and not _name_follows(match))


@chinese.rule(
    r"(?P<sign>{SIGN})?(?<![\w./,])(?:(?P<whole>\d{1,3})( +(?=\d⁄)|又))?"
    r"(?P<top>{NUMBER})(?P<mark> ?[/⁄] ?)(?P<bottom>{NUMBER})"
    r"(?![/°度])(?: ?(?P<unit>{UNIT}))?(?![A-Za-z])",
    Evidence.SHAPE,
)
def _pair_with_a_slash(match: Match) -> str | None:
    """结果是-1/2 => 负二分之一
    血压120/80 => 一百二十比八十
    评分4.5/5 => 四点五，满分五
    3/8+1/4=5/8 => 四分之一
    三分球4/7 => 七投四中
    下次产检在3/12 => 三斜杠十二
    概率是5/36 => 三十六分之五
    先通分，得到9/12 => 十二分之九
    3/2是假分数 => 二分之三
    位于12/26层 => 十二层，共二十六
    3室2厅，在12/18层 => 十二层，共十八
    答对了18/20题 => 二十题中的十八
    完成了3/4个 => 四分之三
    not: 位于2/3层
    not: 10/5=2
    not: 尺码175/92
    not: 成功率50/50
    not: 第1/2段
    not: 视力4.8/5.0
    not: 在12/18层
    """
    top, bottom = number(match["top"]), number(match["bottom"])
    unit = unit_name(match["unit"])
    lead = SIGNS[plain_sign(match["sign"])] + (f"{number(match['whole'])}又" if match["whole"] else "")
    both = match["top"] + match["bottom"]
    is_less = value_of(match["top"]) <= value_of(match["bottom"])
    if _pressure_precedes(match) or match["unit"] == "mmHg" or _mercury_follows(match):
        return f"{lead}{top}比{bottom}{unit}"
    is_a_mark = "." in match["top"] and match["bottom"] in ("5", "10", "100")
    if is_less and (_rating_precedes(match) or is_a_mark) and not unit:
        return f"{lead}{top}，满分{bottom}"
    if is_less and _progress_precedes(match) and (unit or value_of(match["bottom"]) > 10):
        return f"{lead}{top}{unit}，共{bottom}{unit}"
    if is_less and _shots_precede(match) and both.isdigit() and not (lead or unit):
        return f"{count(match['bottom'])}投{count(match['top'])}中"
    is_a_tally = is_less and value_of(match["bottom"]) > 4 and _tally_precedes(match)
    if is_a_tally and (thing := _TALLIED.match(match.text, match.end)):
        return f"{lead}{count(match['bottom'])}{thing[0]}中的{count(match['top'])}"
    if _floor_follows(match):
        is_of_all = value_of(match["top"]) + 1 < value_of(match["bottom"]) and (
            _storey_precedes(match) or _about_homes(match)
        )
        return f"{lead}{top}{unit}层，共{bottom}" if is_of_all else None
    is_a_division = match.text[match.end : match.end + 3].lstrip().startswith(("=", "等于"))
    is_fraction = (is_less or (len(both) < 4 and not is_a_division)) and "." not in both
    is_fraction = is_fraction and both != "5050" and not match.lead.endswith("第")
    if "⁄" in match["mark"] or (is_fraction and (lead or _is_a_share(match))):
        return f"{lead}{bottom}分之{top}{unit}"
    return f"{top}斜杠{bottom}{unit}" if is_fraction else None  # or a date, a tally or a choice


@chinese.rule(
    r"(?<=第)(?P<place>\d{1,6})/(?P<total>\d{1,6})(?P<thing>[页步首条个项集次张题章轮名位天周期节课关局层批])",
    Evidence.CUE,
)
def _one_of_several(match: Match) -> str | None:
    """第2/5页 => 二页，共五页
    第12/356层 => 十二层，共三百五十六层
    not: 剩2/5页
    not: 第2/3层
    """
    if match["thing"] == "层" and int(match["total"]) <= int(match["place"]) + 1:  # two floors
        return None
    place, thing = cardinal(int(match["place"]), liang=False), match["thing"]
    return f"{place}{thing}，共{count(match['total'])}{thing}"


@chinese.rule(
    r" ?/ ?(?:(?={MEASURE}|{per_words})|(?P<unit>(?:100 ?)?[A-Za-z]{1,4}[²³23]?)(?![\w/]))", Evidence.SHAPE
)
def _per(match: Match) -> str | None:
    """78美元/桶 => 每
    3万/㎡ => 每平方米
    35 tokens/s => 每秒
    not: 黑色/米色
    """
    if not _rate_precedes(match) or (
        match["unit"] and match["unit"].removeprefix("100").strip() not in UNITS
    ):
        return None
    return "每" + (divisor(match["unit"]).chinese if match["unit"] else "")


@chinese.rule(r"(?<=[^\s/]) ?/ ?(?=[-¥$]?\d|{HAN})", Evidence.PLAIN)
def _slash(match: Match) -> str:
    """已用12GB/30GB => ，共
    5元/12小时 => 每
    250mg/5mL => 每
    $10/1M tokens => 每
    2.4G/5G双频 => ，
    男/女 => 、
    not: 1/2
    """
    if _storage_precedes(match) and _storage_follows(match) and _about_usage(match):
        return "，共"
    if (_dose_precedes(match) and _volume_follows(match)) or (
        _signed_price_precedes(match) and _count_follows(match)
    ):
        return "每"
    is_before_a_number = match.text[match.end] in "-¥$0123456789"
    if is_before_a_number and _price_precedes(match) and not _price_follows(match):
        return "每"
    return "，" if is_before_a_number else "、"

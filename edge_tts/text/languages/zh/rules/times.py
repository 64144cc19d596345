"""Times of day, and durations written with colons, marks or letters."""

import re

from edge_tts.text.languages.zh.rules.cues import about_playback, lasting_precedes
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import cardinal, count, number
from edge_tts.text.normalization.durations import LETTERED, Parts, lettered_parts, spoken_parts
from edge_tts.text.normalization.rules import Evidence, Match

_PARTS = {"w": "周", "d": "天", "h": "小时", "m": "分钟", "s": "秒"}

chinese.define(NO_MORE=r"(?![\d%°度]|:\d)")

_duration_precedes = chinese.before(r"{duration_words}(?:时间)?[为是了约：:]{0,2}")
_about_races = chinese.near("{about_races}")
_about_recordings = chinese.near("{about_recordings}")
_about_proportions = chinese.near("{about_proportions}")
_verb_follows = chinese.after("{HAN}")
_day_near = chinese.near("{parts_of_day}|[今明昨每]天|{WEEKDAY}|闹钟|提醒")
_length_precedes = chinese.before("{about_recordings}总?长度?{IS}?")
_position_follows = chinese.after("处(?![理于在置罚分长方])")
_position_precedes = chinese.before("(?:播放|快进|跳转?|看|听)[到至]了?|(?:暂停|停)在")
_distance_follows = chinese.after("[/每](?:km|公里|千米)")
_appliance_precedes = chinese.before("{about_appliances}[^。]{0,12}")
_clock_precedes = chinese.before(r"(?:{parts_of_day}|时间|现在|[于在天日号]|{WEEKDAY}){IS}?|\d")
_label_precedes = chinese.before(r"(?-i:\b(?!T)[A-Z]+)(?! )")
_name_precedes = chinese.before(r"\b{makers}(?: \w+)?|(?-i:[A-Z]{2})(?<![AP]M)-")
_time_use_follows = chinese.after("(?!到期){after_a_time}")
_part_of_day_precedes = chinese.before("{parts_of_day}")
_time_precedes = chinese.before(r"\d:\d\d|\d ?{MERIDIEM}\.?")
_measurement_follows = chinese.after(r"[\d.,]+ ?(?!h\b|hrs?\b|[ap]\.?m\b)(?-i:{UNIT})")
_quote_precedes = chinese.before(r"(?:(?<!\d)'|‘)[^']*")
_about_minutes = chinese.near("{about_matches}|{duration_words}|[第球钟时]|破门|换人|[黄红]牌")
_degrees_precede = chinese.before(r"\d[°度]")
_book_precedes = chinese.before("{books_of_the_bible}》?")
_english_book_precedes = chinese.before(r"(?-i:\b{scriptures})")  # John is also a person
_height_precedes = chinese.before("身高{IS}?")


def duration(parts: Parts) -> str:
    words = "".join(count(amount) + _PARTS[unit] for amount, unit in spoken_parts(parts))
    return re.sub("分钟(?=.)", "分", words)


def is_used_as_a_time(match: Match) -> bool:
    return _clock_precedes(match) or _time_use_follows(match)


def may_be_a_verse(match: Match) -> bool:
    is_a_time = match.text.endswith(("15", "30", "45"), 0, match.end) or is_used_as_a_time(match)
    return _book_precedes(match) or (_english_book_precedes(match) and not is_a_time)


def _may_be_no_time(match: Match) -> bool:
    """A time of day needs evidence where a position, a length or a scale is as likely."""
    if match["minute"] == "00" or _day_near(match):
        return False
    is_a_scale = match["hour"] == "1" and _about_proportions(match)
    is_a_length = lasting_precedes(match) and not _verb_follows(match)
    return about_playback(match) or ((is_a_scale or is_a_length) and not is_used_as_a_time(match))


def _part_of_day(match: Match, hour: int, meridiem: str) -> str:
    if not meridiem or _part_of_day_precedes(match):
        return ""
    if meridiem[0] in "Aa":
        return "凌晨" if hour % 12 < 5 else "上午"
    return "中午" if hour == 12 else "下午" if hour % 12 < 7 else "晚上"


def _sixtieths(value: int, name: str) -> str:
    return ("零" if 0 < value < 10 else "") + cardinal(value) + name


@chinese.rule(
    r"{COLONS}(?(second)(?P<silent_fraction>\.\d+)?)(?:(?P<utc>Z\b|\+00:?00)"
    r"|(?P<silent_offset>(?:(?<=:\d\d:\d\d)|(?<=T\d\d:\d\d)){OFFSET}))?{NO_MORE}(?!\.\d)"
    r"(?: ?(?P<meridiem>{MERIDIEM})|(点(?![击火])|分(?![钟别])))?",
    Evidence.SHAPE,
)
def _clock(match: Match) -> tuple[str, Evidence] | None:
    """2:20 PM => 下午两点二十分
    2027-03-09T08:30+08:00 => 八点三十分
    not: 比分21:15
    每天14:20开始快进 => 十四点二十分
    not: 从14:20开始，1.25倍速
    not: 那是3:28:15
    """
    hour, minute, second = int(match["hour"]), int(match["minute"]), int(match["second"] or 0)
    is_certain = bool(
        match["meridiem"] or match["utc"] or match.has("silent_offset") or _part_of_day_precedes(match)
    )
    if hour > 24 or (_label_precedes(match) and not is_certain):
        return None
    if len(match["hour"]) == 1 and match["second"] and not (is_certain or is_used_as_a_time(match)):
        return None
    if not is_certain and (_may_be_no_time(match) or may_be_a_verse(match)):
        return None
    words = "世界时" if match["utc"] else ""
    words += f"{_part_of_day(match, hour, match['meridiem'])}{count(str(hour))}点"
    if minute or second:
        words += _sixtieths(minute, "分")
    if second:
        words += _sixtieths(second, "秒")
    return words, Evidence.CERTAIN if is_certain else Evidence.SHAPE


@chinese.rule(r"{COLONS}(?P<fraction>\.\d{1,3})?{NO_MORE}", Evidence.CUE)
def _duration(match: Match) -> str | None:
    """全马成绩是3:28:15 => 三小时二十八分十五秒
    洗衣机还剩1:20 => 一小时二十分钟
    视频12:30处 => 十二分三十秒
    视频长12:48 => 十二分四十八秒
    视频播放到1:02:45 => 一小时两分四十五秒
    跑到5:30/km => 五分三十秒
    not: 马拉松7:30:00开始
    not: 视频12:30处理完
    not: 电影25:00开播
    """
    hour, second = int(match["hour"]), match["second"]
    is_timed = len(match["fraction"]) == 4 and not second  # thousandths of a second
    is_a_result = _about_races(match) and not is_used_as_a_time(match) and bool(second or match["fraction"])
    is_a_position = _about_recordings(match) and (
        _position_follows(match) or (hour < 10 and second and _position_precedes(match))
    )
    is_a_pace = _distance_follows(match)
    is_cued = is_timed or _duration_precedes(match) or _length_precedes(match)
    if not (is_cued or is_a_pace or is_a_result or is_a_position or (hour > 24 and second)):
        return None
    lasts_hours = _appliance_precedes(match) or re.search("[全半]马|马拉松", match.text)
    in_hours = (
        lasts_hours and hour < 10 and not (is_a_pace or match["fraction"] or match.lead.endswith("配速"))
    )
    units = "hms" if second else "hm" if in_hours else "ms"
    *amounts, last = filter(None, (match["hour"], match["minute"], second))
    return duration(list(zip([*amounts, last + match["fraction"]], units, strict=True)))


@chinese.rule(
    r"""(?<![\w.'])(?P<large>\d{1,3})'(?:(?P<small>\d\d?(?:\.\d+)?)("|''|”)?)?(?![\w'])""", Evidence.CUE
)
def _minutes_and_seconds(match: Match) -> str | None:
    """配速6'30" => 六分三十秒
    身高5'9" => 五英尺九英寸
    北纬27°06' => 六分
    not: 叫作'房间6'
    """
    if not match["small"] and _degrees_precede(match):
        return f"{cardinal(int(match['large']))}分"
    if not match["small"]:
        mark = "分钟" if _about_minutes(match) else "撇"  # or feet, or the end of a strand
        return None if _quote_precedes(match) else number(match["large"]) + mark
    large, small = ("英尺", "英寸") if _height_precedes(match) else ("分", "秒")
    return f"{count(match['large'])}{large}{count(match['small'])}{small}"


@chinese.rule(r"(?<![\d:.])(?P<hour>1[0-2]|0?[1-9])(?P<gap> ?)(?P<meridiem>{MERIDIEM})", Evidence.CUE)
def _hour_with_meridiem(match: Match) -> str | None:
    """Zoom 3PM开会 => 下午三点
    直播8PM-10PM => 晚上十点
    not: Shelly Plus 2PM已离线
    """
    is_like_a_model = not match["gap"] and match["meridiem"].isupper()
    if is_like_a_model and _name_precedes(match) and not _time_use_follows(match):
        return None
    return f"{_part_of_day(match, int(match['hour']), match['meridiem'])}{count(match['hour'].lstrip('0'))}点"


@chinese.rule("{ALONE}" + LETTERED, Evidence.CUE)
def _duration_with_letters(match: Match) -> str | None:
    """1h20min => 一小时二十分钟
    not: 20m 1h
    """
    parts = lettered_parts(match[0])
    return duration(parts) if parts else None


@chinese.rule(r"(?<=[点时])(?<!小时)(?P<minute>00|0?[1-9])(分)(?!钟)", Evidence.CUE)
def _minutes_after_the_hour(match: Match) -> str:
    """8点5分 => 零五分
    not: 晚点5分钟
    """
    return _sixtieths(int(match["minute"]), "分") if int(match["minute"]) else "整"


@chinese.rule(r"(?<=[\w.]) ?{DASH} ?(?=\d|{parts_of_day}|次日)", Evidence.CUE)
def _until(match: Match) -> str | None:
    """9:00-18:00 => 到
    not: 9-18
    """
    if not _time_precedes(match):
        return None
    return "，" if _measurement_follows(match) else "到"


@chinese.rule(r"(?<=孕|龄) ?(?P<weeks>[1-4]?\d)(\+)(?P<days>[1-6])([周wW])", Evidence.CERTAIN)
def _weeks_of_pregnancy(match: Match) -> str:
    """孕39+2周 => 三十九周加两天
    not: 假期1+2周
    """
    return f"{cardinal(int(match['weeks']))}周加{count(match['days'])}天"

"""Times of day, durations written with colons or letters, and scores."""

import re

from edge_tts.text.forms.chinese.cues import after, before
from edge_tts.text.forms.chinese.numbers import cardinal, count, number
from edge_tts.text.forms.durations import Parts, lettered_parts, spoken_parts
from edge_tts.text.forms.rules import RANGE_DASH, Match, replacing, rule
from edge_tts.text.forms.units import measurement_follows

_MERIDIEM = r"(?:[AaPp]\.[Mm]\b\.?|[AaPp][Mm]\b)(?! ?(?:2\.5|10))"
_PARTS = {"d": "天", "h": "小时", "m": "分钟", "s": "秒"}
_PART = r"(\d{1,4}(?:\.\d{1,3})?) ?(d|h|hrs?|m|mins?|s|secs?)(?![A-Za-z])"

_duration_precedes = before(
    "(?:剩余|还剩|剩下|还有|还需|用时|耗时|时长|计时器?|已运行|运行了|已播放|持续|片长)"
    "(?:时间)?[为是了约：:]{0,2}"
)
_appliance_precedes = before("(?:洗衣|烘干|干衣|洗碗|充电|电饭)[^。]{0,12}")
_score_precedes = before(
    "(?:比分|比例|比率|配比|大比分|总分|战成|打成|爆冷|领先|落后|赢|胜|负于|输)[^，。]{0,5}"
)
_score_follows = after(
    "的?(?:比例|比分)|战胜|击败|获胜|领先|落后|战平|不敌|[胜负赢输]|[险大完][胜败]|稀释|兑|混合"
)
_name_precedes = before(
    r"\b(?!(?:[a-z]{3,6}day|mon|tue|wed|thu|fri|sat|sun|today|tomorrow|tonight|at|by|from|to|until|before|after"
    r"|due|deadline|ddl|eta|utc|gmt|[a-z]{1,2}[sd]t)\b)(?=\w*(?-i:[A-Z]))[a-z][a-z\d]*-?|[a-z]{3}(?! )"
)
_time_use_follows = after(
    r"到(?!期)|至|[之以]?[前后]|左右|准时|整|起|开[始会播门]|结束|截止|出发|见|举行|下班|关门|有|要|会|来|的(?:会|课|航班)"
)
_part_of_day_precedes = before("[上下中]午|[早晚]上|凌晨|傍晚|[今明昨][早晚]|夜[里间]")


def duration(parts: Parts) -> str:
    words = "".join(count(amount) + _PARTS[unit] for amount, unit in spoken_parts(parts))
    return re.sub("分钟(?=.)", "分", words)


def _part_of_day(match: Match, hour: int, meridiem: str | None) -> str:
    if not meridiem or _part_of_day_precedes(match):
        return ""
    if meridiem[0] in "Aa":
        return "凌晨" if hour % 12 < 5 else "上午"
    return "中午" if hour == 12 else "下午" if hour % 12 < 7 else "晚上"


def _sixtieths(value: int, name: str) -> str:
    return ("零" if 0 < value < 10 else "") + cardinal(value) + name


@rule(
    r"(?<![\d:.])(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?"
    r"((?:Z\b|[+-](?:0\d|1[0-4]):?[03]0(?![:\d]))?)|(Z\b))?"
    rf"(?![\d%]|:\d)(?: ?({_MERIDIEM})|[点點](?![击擊])|分(?![钟鐘别別]))?"
)
def _with_colons(match: Match) -> str | None:
    hour, minute, second = int(match[1]), int(match[2]), int(match[3] or 0)
    if not match[3] and (_score_precedes(match) or _score_follows(match)):
        return None
    if _duration_precedes(match) or (hour > 24 and match[3]):
        units = "hms" if match[3] else "hm" if hour < 10 and _appliance_precedes(match) else "ms"
        return duration(list(zip(filter(None, match.group(1, 2, 3)), units, strict=True)))
    if hour > 24:
        return None
    zone = "世界时" if (match[4] or match[5]) in ("Z", "+00:00", "+0000") else ""
    words = f"{zone}{_part_of_day(match, hour, match[6])}{count(str(hour))}点"
    if minute or second:
        words += _sixtieths(minute, "分")
    return words + (_sixtieths(second, "秒") if second else "")


@rule(rf"(?<![\d:.])(1[0-2]|0?[1-9]) ?({_MERIDIEM})")
def _with_meridiem(match: Match) -> str | None:
    is_joined_capitals = match[0] == match[1] + match[2] and match[2] in ("AM", "PM")
    if is_joined_capitals and _name_precedes(match) and not _time_use_follows(match):  # Shelly Plus 2PM
        return None
    return f"{_part_of_day(match, int(match[1]), match[2])}{count(match[1].lstrip('0'))}点"


@rule(rf"(?<![\w.]){_PART}(?: ?{_PART}){{1,3}}")
def _with_letters(match: Match) -> str | None:
    parts = lettered_parts(_PART, match[0])
    return duration(parts) if parts else None


@rule(r"(?<=[点點时時])(00|0?[1-9])分(?![钟鐘])")
def _minutes_after_the_hour(match: Match) -> str:
    return _sixtieths(int(match[1]), "分") if int(match[1]) else "整"


@rule(r"(?<![\w.:/-])\d+(?:\.\d+)?(?:(?: ?: ?\d+(?:\.\d+)?)+|-\d+(?![\d.-]))")
def _score(match: Match) -> str | None:
    if "-" in match[0] and not (_score_precedes(match) or _score_follows(match)):
        return None
    if ": " in match[0] and " :" not in match[0]:  # a label and its value
        return None
    return "比".join(number(part.strip()) for part in re.split("[:-]", match[0]))


@rule(
    rf"(?<![:\d])(\d\d?:\d\d|\d\d?(?::\d\d)? ?{_MERIDIEM}) ?{RANGE_DASH}"
    r" ?(?=\d|[上下中]午|晚上|次日|凌晨)"
)
def _until(match: Match) -> str:
    return match[1] + ("，" if measurement_follows(match) else "到")


RULES = (
    _until,
    replacing(rf"(?<=:\d\d:\d\d){RANGE_DASH}(?=\d\d?:\d\d:\d\d)", "到"),
    _with_colons,
    _with_meridiem,
    _with_letters,
    _minutes_after_the_hour,
    _score,
)

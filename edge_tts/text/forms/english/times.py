"""Times of day, and durations written with colons or letters."""

from edge_tts.text.forms.durations import Parts, lettered_parts, spoken_parts
from edge_tts.text.forms.english.cues import is_attributive
from edge_tts.text.forms.english.numbers import cardinal, number, two_digits
from edge_tts.text.forms.rules import RANGE_DASH, After, Before, Match, replacing, rule, spelled
from edge_tts.text.forms.units import UNIT, measurement_follows

_MERIDIEM = r"(?:[AaPp]\.[Mm]\b(?:\.(?!\Z))?|[AaPp][Mm]\b)"
_PARTS = {"w": "week", "d": "day", "h": "hour", "m": "minute", "s": "second"}
_PART = r"(\d{1,4}(?:\.\d{1,3})?) ?(d|days?|h|hrs?|m|mins?|s|secs?)(?![A-Za-z])"

_duration_before = Before(
    r"\b(?:timer|remaining|left|elapsed|duration|uptime|runtime|countdown|took|takes|lasted|lasts|length)\b"
    r"(?:[ :]+(?:is|was|of|for|has|at|shows|set|time|to))*:?"
    r"|\b(?:in|(?:ran|run|running|open|on|off) for)|days?,"
)
_clock_before = Before(r"\b(?:at|until|till|by|from|to|since|time is|it's|it is)")
_duration_after = After(r"(?:remaining|left|elapsed|to go|long|timer)\b")
_ratio_before = Before(r"\b(?:ratio|score|odds|scale|won|lost|mix|diluted?)\b[^.,]{0,16}")
_ratio_after = After(r"(?:ratio|aspect|scale|mix)\b")
_pm_hour_before = Before(r"(?:1[3-9]|2[0-3]):00 (?:to|and|until)")
_pm_hour_after = After(r"(?:to|and|until) (?:1[3-9]|2[0-3]):00")
_event_before = Before(
    r"\b(?:alarm|appointment|meet(?:ing)?|book(?:ed|ing)|table|dinner|lunch|breakfast|pick|wake|bus|train"
    r"|(?:start|begin|open|leave|arrive|depart|end)s?)"
    r"(?: (?:is|was|set|booked|me|us|you|up|kids|today|tomorrow))* (?:at|for|until)"
)
_day_after = After(r"(?:tonight|tomorrow|(?:this|in the) (?:morning|afternoon|evening)|on [a-z]{3,6}day)\b")
_amount_after = After(rf"(?:(?-i:{UNIT})(?! the)|[a-z]+s\b|per\b)")
_part_of_day_follows = After(r"(?:o'clock|noon|midnight|in the (?:morning|afternoon|evening)|at night)")


def clock(hour: int, minute: int, meridiem: str = "") -> str:
    if not meridiem and (hour in (0, 24) or (hour > 12 and minute == 0)):
        # "Eighteen o'clock" and "zero fifteen" are nobody's English.
        if hour % 24 == 0 and minute == 0:
            return "midnight"
        meridiem = "am" if hour % 24 == 0 else "pm"
    if meridiem:
        words = (cardinal(hour % 12 or 12), two_digits(minute) if minute else "", spelled(f"{meridiem[0]}m"))
        return " ".join(filter(None, words))
    return f"{cardinal(hour)} " + (two_digits(minute) if minute else "o'clock")


def duration(parts: Parts, *, singular: bool = False) -> str:
    said = [(amount, _PARTS[unit]) for amount, unit in spoken_parts(parts)]
    words = [f"{number(amount)} {unit}{'' if singular or amount == '1' else 's'}" for amount, unit in said]
    return " and ".join(filter(None, (" ".join(words[:-1]), words[-1])))


@rule(
    rf"(?<![\d:.])(\d{{1,3}}):([0-5]\d)"
    r"(?::([0-5]\d)(?:\.\d+)?((?:Z\b| ?[+-](?:0\d|1[0-4]):?[03]0(?![:\d]))?)|(Z\b))?"
    rf"(?![\d%]|:\d)(?: ?({_MERIDIEM})| ?(?:h|hrs)\b)?"
)
def _with_colons(match: Match) -> str | None:
    hour, minute, second, meridiem = int(match[1]), int(match[2]), match[3], match[6] or ""
    zone = (match[4] or match[5] or "").strip()
    if not meridiem and not zone:
        if not second and (_ratio_before(match) or _ratio_after(match) or minute == hour > 24):
            return None
        cued = _duration_before(match) or _duration_after(match)
        if second and (cued or hour > 23 or match[1] == "0"):
            return duration([(match[1], "h"), (match[2], "m"), (second, "s")])
        if hour > 24 or (match[1] == "0" and minute and not _clock_before(match)):
            return duration([(match[1], "m"), (match[2], "s")])
        if cued or _part_of_day_follows(match):  # hours or minutes? Said as written, it is right for both.
            return f"{cardinal(hour)} {two_digits(minute)}" if minute else cardinal(hour)
    if not meridiem and 12 < hour < 24 and (_pm_hour_before(match) or _pm_hour_after(match)):
        meridiem = "pm"  # both ends of a range on the same clock
    words = clock(hour, minute, meridiem)
    if second and int(second):
        words += f" and {duration([(second, 's')])}"
    # A timestamp's own offset is its listener's local time, unless it is UTC.
    return words + (" U T C" if zone in ("Z", "+00:00", "+0000") else "")


@rule(rf"(?<![\d:.,$])(1[0-2]|0?[1-9])(?:\.?([0-5]\d))? ?({_MERIDIEM})(?! ?(?:2\.5|10\b))")
def _with_meridiem(match: Match) -> str:
    return clock(int(match[1]), int(match[2] or 0), match[3])


@rule(rf"(?<![\w.]){_PART}(?:,? ?{_PART}){{1,3}}|(?<![\w.])(\d\d?)h([0-5]\d)\b")
def _with_letters(match: Match) -> str | None:
    if match[5]:
        return duration([(match[5], "h"), (match[6], "m")])
    parts = lettered_parts(_PART, match[0])
    return duration(parts, singular=is_attributive(match)) if parts else None


@rule(r"\bP(?=\d+D|T\d)(?:(\d{1,4})D)?(?:T(?:(\d{1,4})H)?(?:(\d{1,4})M)?(?:(\d{1,6})S)?)?\b")
def _iso_duration(match: Match) -> str | None:
    return duration(list(zip(match.groups(""), "dhms", strict=True))) if any(match.groups()) else None


@rule(r"(?<=\bat |\bby )([01]\d|2[0-3])([0-5]\d)(?: ?(?:hours|hrs)\b|(?<=0\d{3})(?![ -]?\d))")
def _military(match: Match) -> str:
    return clock(int(match[1]), int(match[2]))


@rule(r"(?<![\w.,$€£-])([01]?\d|2[0-3])\.([0-5][05])(?![\w%°]|\.\d)")
def _with_a_dot(match: Match) -> str | None:
    """British usage, which only the words around it tell from a decimal."""
    is_time = (_clock_before(match) and _day_after(match)) or (
        _event_before(match) and (_day_after(match) or not _amount_after(match))
    )
    return clock(int(match[1]), int(match[2])) if is_time else None


@rule(rf"(?<![:\d])(\d\d?:\d\d|\d\d?(?:[:.]\d\d)? ?{_MERIDIEM}|noon) ?{RANGE_DASH} ?(?=\d|noon|midnight)")
def _until(match: Match) -> str:
    """Before a measurement the dash only parts it from its label: "Shelly 1PM - 45 W"."""
    return match[1] + (", " if measurement_follows(match) else " to ")


RULES = (
    _until,
    replacing(rf"(?<![\w:.-])(\d\d?) ?{RANGE_DASH} ?(?=\d\d?(?::\d\d| ?{_MERIDIEM}))(?<!:\d\d-)", r"\1 to "),
    _with_colons,
    _with_meridiem,
    _military,
    _with_a_dot,
    _with_letters,
    _iso_duration,
)

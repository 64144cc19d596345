"""Times of day, and durations written with colons or letters."""

import re

from edge_tts.text.languages.en.rules.cues import (
    code_precedes,
    counts_something,
    is_attributive,
    the_precedes,
)
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import cardinal, digits, number, two_digits
from edge_tts.text.normalization.durations import LETTERED, Parts, lettered_parts, spoken_parts
from edge_tts.text.normalization.rules import Evidence, Match, spelled

_PARTS = {"w": "week", "d": "day", "h": "hour", "m": "minute", "s": "second"}

english.define(NO_MORE=r"(?![\d%°]|:\d|,000\b)", UNTIL=r" ?(?:to|and|until|{DASH}) ?")
english.define(HHMM=r"(?:[01]\d|2[0-3])[0-5][05]")
_SPAN = re.compile(english.expand(r"(?<![\d:])(\d\d?):(\d\d){UNTIL}(\d\d?):(\d\d)(?![\d:])"))

_duration_precedes = english.before(
    r"\b{duration_words}\b(?:[ :]+(?:is|was|of|for|has|at|shows|set|time|to))*:?"
    r"|\b(?:in|(?:ran|run|running|open|on|off) for)|days?,"
    r"|\b{timed_efforts} time(?: is| was| of|:)?"
)
_elapsed_precedes = english.before(r"\b(?:took|takes|lasted|elapsed|duration|runtime|uptime|finished in):?")
_duration_follows = english.after(r"(?:remaining|left|elapsed|to go|long|timer|pace)\b|/|per (?:mile|k)")
_about_races = english.near(r"\b{about_races}\b")
_about_the_hour = english.near(r"\b(?:the|each|every) hour\b")
_about_appliances = english.near(r"\b{about_appliances}")
_about_playing = english.near(r"\b{about_playing}")
_about_recordings = english.near(r"\b{about_recordings}\b")
_position_precedes = english.before(
    r"\b(?:{about_recordings}|movie|film|episode|audiobook|playback)"
    r"(?: (?:is|was|now|paused|resumes))* (?:at|to|from)"
    r"|\b(?:skip|seek|rewind|fast.forward)(?: ahead| back)? to|\bat \d:\d\d:\d\d of"
)
_recording_follows = english.after(
    r"of \d:\d\d:\d\d|"
    r"(?:in|into|of) (?:the|this|your) (?:{about_recordings}|movie|film|episode)\b"
)
_meridiem_follows = english.after("{MERIDIEM}")
_clock_precedes = english.before(r"\b(?:at|until|till|by|from|to|since|time is|it's|it is)")
_hours_precede = english.before(r"\b(?:until|till|(?:starts?|airs?|ends?) at)")
_ratio_precedes = english.before(r"\b{ratio_words}\b[^.,]{0,16}")
_ratio_follows = english.after(r"{ratio_words}\b")
_stamp_precedes = english.before(r"\d{4}-\d\d-\d\dT")
_label_precedes = english.before(r"(?-i:\b(?!T)[A-Z]+(?<!UTC)(?<!GMT))(?! )")
_end_time_follows = english.after(r"(?:to|until|{DASH}) ?\d\d?(?:\.[0-5]\d)? ?{MERIDIEM}")
_event_precedes = english.before(
    r"\b{events}(?: (?:is|was|set|booked|me|us|you|up|kids|today|tomorrow))* (?:at|for|until)"
)
_day_follows = english.after(
    r"(?:tonight|tomorrow|(?:this|in the) (?:morning|afternoon|evening)|on [a-z]{3,6}day)\b"
)
_part_of_day_follows = english.after(r"o'clock|noon|midnight|in the (?:morning|afternoon|evening)|at night")
_measurement_follows = english.after(r"[\d.,]+ ?(?!h\b|hrs?\b|in\b|[ap]\.?m?\b)(?-i:{UNIT})")
_early_span_near = english.near(r"\b(?:0\d[0-5][05]{DASH}{HHMM}|{HHMM}{DASH}0\d[0-5][05])\b")
_weekday_precedes = english.before(r"\b(?:{weekdays}|{short_weekdays}),?")
_weekday_follows = english.after(r"(?:on )?(?:{weekdays}|{short_weekdays}|tomorrow)\b")
_between_precedes = english.before(r"\bbetween [\d:.]+ ?{MERIDIEM}")
_time_precedes = english.before(r"\d:\d\d[ap]?|\d ?{MERIDIEM}\.?|noon")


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


def _is_in_a_twelve_hour_span(match: Match) -> bool:
    """Both ends are said on one clock, and the twenty-four hour one has no good words for a full hour."""
    return not _about_recordings(match) and any(
        span.start() <= match.start < span.end()
        and 12 < max(int(span[1]), int(span[3])) <= 24
        and "00" in (span[2], span[4])
        for span in _SPAN.finditer(match.text, max(match.start - 12, 0), match.end + 13)
    )


def duration(parts: Parts, *, singular: bool = False) -> str:
    said = [(amount, _PARTS[unit]) for amount, unit in spoken_parts(parts)]
    words = [f"{number(amount)} {unit}{'' if singular or amount == '1' else 's'}" for amount, unit in said]
    return " and ".join(filter(None, (" ".join(words[:-1]), words[-1])))


@english.rule(
    r"{COLONS}(?(second)(?P<silent_fraction>\.\d+)?)(?:(?P<utc>Z\b|\+00:?00)"
    r"|(?P<silent_offset>(?:(?<=:\d\d:\d\d)|(?<=T\d\d:\d\d)) ?{OFFSET}))?{NO_MORE}"
    r"(?:(?P<meridiem> ?{MERIDIEM}|[ap]\b)|( ?(?:h|hrs)\b))?",
    Evidence.SHAPE,
)
def _clock(match: Match) -> tuple[str, Evidence] | None:
    """at 6:05 a.m. sharp => six oh five A M
    2027-03-09T08:30-05:00 => eight thirty
    09:00–16:30 => nine A M
    09:00–16:30 => four thirty P M
    09:15–16:30 => sixteen thirty
    not: a 1:20 ratio
    not: It was 3:28:15
    not: He clocked 24:30
    """
    hour, meridiem = int(match["hour"]), match["meridiem"].strip()
    is_certain = bool(meridiem or match["utc"] or match.has("silent_offset") or _stamp_precedes(match))
    is_past_the_day = hour > 24 or (hour == 24 and match["minute"] != "00" and not is_certain)
    if is_past_the_day or (not is_certain and (_label_precedes(match) or _part_of_day_follows(match))):
        return None
    is_short = len(match["hour"]) == 1 and (match["second"] or not hour)
    if is_short and not is_certain and not _clock_precedes(match):
        return None
    if not meridiem and 0 < hour < 24 and _is_in_a_twelve_hour_span(match):
        meridiem = "pm" if hour > 11 else "am"
    words = clock(hour, int(match["minute"]), meridiem)
    if int(match["second"] or 0):
        words += f" and {duration([(match['second'], 's')])}"
    # A timestamp's own offset is its listener's local time, unless it is UTC.
    return words + (" U T C" if match["utc"] else ""), Evidence.CERTAIN if is_certain else Evidence.SHAPE


def _is_a_position(match: Match) -> bool:
    return (_position_precedes(match) or _recording_follows(match)) and not _meridiem_follows(match)


@english.rule(r"{COLONS}(?P<fraction>\.\d{1,3})?{NO_MORE}", Evidence.CUE)
def _duration(match: Match) -> str | None:
    """0:45:10 remaining => forty five minutes and ten seconds
    a marathon of 3:28:15 => three hours twenty eight minutes and fifteen seconds
    The washer has 0:42 left => forty two minutes
    Skip the video to 26:00 => twenty six minutes
    He set a 1:29.179 lap => one twenty nine point one seven nine
    Her 5K time was 23:00 => twenty three
    The video is at 1:02:45 => one hour two minutes and forty five seconds
    Look at 1:02:45 in the recording => one hour two minutes and forty five seconds
    It is at 1:02:45 of 2:10:00 => two hours and ten minutes
    not: The video was saved at 1:02:45
    not: The video is at 1:02:45 pm
    not: at 3:28:15
    not: The video airs at 26:00
    not: The game ended 28:14
    """
    hour, minute, second = match["hour"], match["minute"], match["second"]
    is_cued = _duration_precedes(match) or _duration_follows(match)
    if int(hour) > 24 and _about_recordings(match) and not _hours_precede(match):
        is_cued = True
    is_a_position = second and int(hour) < 10 and _is_a_position(match)
    if _clock_precedes(match) and int(hour) <= 24 and not (is_a_position or _duration_follows(match)):
        return None
    if second:
        parts = [(hour, "h"), (minute, "m"), (second + match["fraction"], "s")]
        is_duration = is_a_position or is_cued or _about_races(match) or hour == "0" or int(hour) > 23
        return duration(parts) if is_duration else None
    if match["fraction"] and int(hour) and the_precedes(match):
        return f"{cardinal(int(hour))} {two_digits(int(minute))} point {digits(match['fraction'][1:])}"
    if (hour == "0" and int(minute) and not is_cued) or (match["fraction"] and not _clock_precedes(match)):
        return duration([(hour, "m"), (minute + match["fraction"], "s")])
    if is_cued and not match["fraction"]:  # hours or minutes? Said as written, it is right for both.
        if _about_appliances(match) and int(hour) < 10:
            return duration([(hour, "h"), (minute, "m")])
        if int(hour) > 24 or (hour == "0" and _about_playing(match)):
            return duration([(hour, "m"), (minute, "s")])
        return f"{cardinal(int(hour))} {two_digits(int(minute))}" if int(minute) else cardinal(int(hour))
    return None


@english.rule(r"(?<![\d:.]){NUMBER}(?::{NUMBER})++(?![%°])", Evidence.PLAIN)
def _numbers_with_colons(match: Match) -> tuple[str, Evidence] | None:
    """a 1:20 ratio => one to twenty
    It was 3:28:15 => three, twenty eight, fifteen
    It showed 26:00 => twenty six oh oh
    not: at 1:20
    """
    parts = match[0].split(":")
    if (_ratio_precedes(match) or _ratio_follows(match)) and not _clock_precedes(match):
        return " to ".join(map(number, parts)), Evidence.CUE
    if _label_precedes(match):
        return None
    if not all(re.fullmatch(r"[0-5]\d(?:\.\d+)?", part) for part in parts[1:]) or parts[0] == parts[1]:
        return " to ".join(map(number, parts)), Evidence.PLAIN
    if len(parts) == 2 and _part_of_day_follows(match):
        parts = parts[: 1 + (parts[1] != "00")]
    said = (
        "oh oh" if part == "00" else re.sub("^zero (?!zero|point)", "oh ", number(part)) for part in parts[1:]
    )
    link = ", " if len(parts) > 2 else " "
    return link.join([number(parts[0].lstrip("0") or "0"), *said]), Evidence.PLAIN


@english.rule(
    r"(?<![\d:.,$])(?P<hour>1[0-2]|0?[1-9])(?:\.?(?P<minute>[0-5]\d))? ?(?P<meridiem>{MERIDIEM}"
    r"|a(?=[-–](?:[\d:]{1,5}p|noon)\b)|(?:(?<=\da[-–]\d)|(?<=\da[-–]\d\d))p\b)",
    Evidence.CUE,
)
def _hour_with_meridiem(match: Match) -> str:
    """by 7.30pm => seven thirty P M
    open 7a–9p => nine P M
    not: zone 2 PM2.5
    """
    return clock(int(match["hour"]), int(match["minute"] or 0), match["meridiem"])


@english.rule(r"{ALONE}(?:(?P<hours>\d\d?)(h)(?P<minutes>[0-5]\d)\b|" + LETTERED + ")", Evidence.CUE)
def _duration_with_letters(match: Match) -> str | None:
    """1h 20min => one hour and twenty minutes
    It took 120m 30s => one hundred twenty minutes and thirty seconds
    not: 20m 1h
    not: 8.5m, 6s
    not: 400m 52s
    """
    if match["hours"]:
        parts: Parts | None = [(match["hours"], "h"), (match["minutes"], "m")]
    else:
        parts = lettered_parts(match[0], is_timed=_elapsed_precedes(match))
    return duration(parts, singular=is_attributive(match)) if parts else None


@english.rule(r"\bP(?=\d+D|T\d)(?:\d{1,4}D)?(?:T(?:\d{1,4}H)?(?:\d{1,4}M)?(?:\d{1,6}S)?)?\b", Evidence.CUE)
def _iso_duration(match: Match) -> str | None:
    """PT90S => ninety seconds
    not: PT90
    """
    parts = re.findall(r"(\d+)([dhms])", match[0].lower())
    return duration(parts) if parts else None


@english.rule(
    r"(?:(?<=\bat |\bby )|(?<=\bfrom )(?=0\d{3} to \d{4} ?h)|(?<=\b0\d[0-5]\d and )|(?<=\b0\d[0-5]\d to ))"
    r"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d)(?:( ?(?:hours|hrs)\b)"
    r"|(?<=0\d{3})(?![ -]?\d))",
    Evidence.CUE,
)
def _military_time(match: Match) -> str:
    """at 0630 => six thirty
    at 0800 and 2000 hrs => eight P M
    from 0930 to 1700 hours => nine thirty
    not: at 1630 rpm
    not: lasts 1000 to 2000 hrs
    """
    return clock(int(match["hour"]), int(match["minute"]))


@english.rule(r"(?<![\w-])(?P<first>{HHMM}){DASH}(?P<last>{HHMM}){END}(?!-)", Evidence.CERTAIN)
def _military_span(match: Match) -> str | None:
    """open 0830-1715 => eight thirty to seventeen fifteen
    not: code 0830-1715
    """
    if not _early_span_near(match) or (match[0][0] != "0" and counts_something(match)):
        return None
    ends = (clock(int(each[:2]), int(each[2:])) for each in (match["first"], match["last"]))
    return None if code_precedes(match) else " to ".join(ends)


@english.rule(
    r"(?<![\w.-])(?<!\d )(?=0|\d{4} [A-Z][a-z]+ to 0\d{3})(?P<time>{HHMM})( ?hrs\b)?{END}(?![ -]\d)",
    Evidence.SHAPE,
)
def _four_digits_by_a_day(match: Match) -> str | None:
    """from 2100 Thu to 0600 Fri => six o'clock
    not: ref 0600 Fri
    """
    time = match["time"]
    is_time = _weekday_precedes(match) or _weekday_follows(match) or match[0] != time
    return clock(int(time[:2]), int(time[2:])) if is_time and not code_precedes(match) else None


@english.rule(r"(?<![\w.,$€£-])(?P<hour>[01]?\d|2[0-3])\.(?P<minute>[0-5][05]){END}", Evidence.CUE)
def _clock_with_a_dot(match: Match) -> str | None:
    """Dinner at 7.30 => seven thirty
    open 3.30-6pm => three thirty
    not: The bus leaves at 1.50 m/s
    """
    is_time = (
        (_clock_precedes(match) and _day_follows(match))
        or _end_time_follows(match)
        or (_event_precedes(match) and (_day_follows(match) or not counts_something(match)))
    )
    return clock(int(match["hour"]), int(match["minute"])) if is_time else None


@english.rule(r"(?<=[a-z,] ):(?P<minute>[0-5]\d){END}", Evidence.SHAPE)
def _minute_of_any_hour(match: Match) -> str | None:
    """at :15 past the hour => fifteen
    not: Total :15
    """
    return number(match["minute"]) if _about_the_hour(match) else None


@english.rule(r"(?<=[\w.]) ?{DASH} ?(?=\d|noon|midnight)", Evidence.CUE)
def _until(match: Match) -> str | None:
    """9AM - 5PM => to
    Shelly 1PM - 45 W => ,
    not: Zone 2 - 45%
    """
    if not _time_precedes(match):
        return None
    return ", " if _measurement_follows(match) else " and " if _between_precedes(match) else " to "

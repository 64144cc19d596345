"""What the characters around a number say about it."""

import re

from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.traditional import simplified
from edge_tts.text.normalization.rules import Match

chinese.define(
    MEASURE=r"(?!{not_measure_words}|起[，。]?[算至])(?:{measure_words}|单(?!元)|室.厅)",
    LINK=r"(?:[是为：:（(“ ]|已?[改变更设]+[为成]|请?[拨按转]打?|后[四六]位){0,3}",
)

measure_word_follows = chinese.after("{MEASURE}")
code_precedes = chinese.before(
    r"(?:(?<![\d信])号|{code_words}|{numbered_brands}|\b(?-i:{courses}|{airlines}|{home_airlines})"
    r"|[后末][四六46]位|发送{CLAUSE}{0,8}[到至]|[\dA-Z]号?[楼座栋幢]){LINK}"
)
amount_precedes = chinese.before(r"{amount_words}{IS}?|[¥$]")
version_precedes = chinese.before(r"{versioned}号?[到至为是了：:]{0,2}")
version_follows = chinese.after("版")
_WHOLE_MEASURE_WORD = re.compile(chinese.expand(" *(?:[百千万亿]|[平立]方|[摄华]氏|公)*{MEASURE}钟?"))
_amount_follows = chinese.after(r"[多余几来层户]|左右|以[上下内]|(?-i:{UNIT})")
# Where letters are variables, none is a unit and a hyphen is a minus.
in_algebra = chinese.near(
    r"{about_algebra}|(?:^|，)设(?![置定备为成计施有在了个]){CLAUSE}{1,8}[为有是]"
    r"|(?<![A-Za-z_])(?-i:[xy] ?[=<>] ?-?\d*[a-z]\b|[abnxy][²³]|f\(x|abs\("
    r"|[abcnxyz] ?[-+][\w²³+() -]{1,12}=|[a-z] ?[-+] ?\d*[abcnxyz] ?=)"
)
_label_follows = chinese.after("{after_a_code}")
label_precedes = chinese.before(r"(?:座位号?|登机口|房间|公寓|型号|出口|尺码){IS}?|[排楼栋区车]|车厢|\d/")
place_follows = chinese.after("{places}")
about_power = chinese.near("(?!{not_power}){about_power}")
about_money = chinese.near("{about_money}")
lasting_precedes = chinese.before("{about_lengths}[是有]?")
about_playback = chinese.near("{about_playback}")


def in_simplified(text: str) -> str:
    return text if text.isascii() else simplified(text)[0]


def measure_word(text: str) -> str:
    """The one that `text` starts with, if any."""
    found = _WHOLE_MEASURE_WORD.match(in_simplified(text))
    return text[: found.end()] if found else ""


def counts_something(match: Match) -> bool:
    return (measure_word_follows(match) or _amount_follows(match)) and not _label_follows(match)

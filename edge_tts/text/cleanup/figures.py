"""Pictures and signs that are part of a figure. Each is respelled, so that no later step drops it."""

import re

from edge_tts.text.cleanup.steps import Step
from edge_tts.text.scripts import HAN

_RISES, _FALLS = "▲▴🔺🔼⬆", "▼▾🔻🔽⬇"
# A triangle also opens a caption or an item, so it needs what looks like a change: not ▲3名工人.
_CHANGE = (
    r" ?[-+]?(?:[$¥€£]\d|\d[\d,.]{0,16}+ ?"
    rf"(?:%(?! off)|[元°]|[万亿]元|[点万亿块](?![{HAN}])|个百分点"
    r"|(?:p(?:oin)?ts?|bps?|from|since|vs)\b|[，。;；)）|]|$))"
)
_RATING_IS_DUE = re.compile(r"(?i)(?:[:：|]|rat(?:ed|ing)|[分度级数价]) ?\Z")
_TERM = r"(?:\d{0,3}[a-z]|\d{1,4}(?:\.\d{1,4})?)"
_REACH = 200


def _stars(row: re.Match[str]) -> str:
    """Stars that frame a heading, or stand before an item, are decoration."""
    full, total, goes_on = len(row[1]), len(row[0]), bool(row[2])
    before = row.string[max(row.start() - _REACH, 0) : row.start()].rstrip()
    is_alone = not re.search("[★⭐☆]", before + row.string[row.end() : row.end() + _REACH])
    is_a_row = is_alone and (4 if goes_on else 3) <= full <= 5
    is_a_value = _RATING_IS_DUE.search(before) and (full > 2 or not goes_on)
    if not (full < total > 2 or is_a_row or is_a_value):
        return row[0]
    return ", " * before[-1:].isdigit() + f" {full}★" + f"/{total}" * (full < total) + ", " * goes_on


def _absolute_value(bars: re.Match[str]) -> str:
    line = bars.string.strip()
    is_a_row = line[0] == line[-1] == "|" and line != bars[0] and not re.search("[=<>≤≥]", line[:_REACH])
    is_a_term = re.search("[a-z]", bars[1]) or re.match(r" ?(?:[=<>≤≥+]|等于|的值|is |\?)", bars[2])
    term = re.sub(r"(?<=\w)-", " - ", bars[1])
    return f" abs({term})" if is_a_term and not is_a_row else bars[0]


STEPS = (
    Step(
        "trend",
        rf"[{_RISES}{_FALLS}](?:(?={_CHANGE})|(?<=[\d%].)(?! ?\w)|(?<=[\d%] .)(?! ?\w))",
        lambda mark: " ↑" if mark[0] in _RISES else " ↓",
    ),
    Step("rating", r"(?<=\d) ?[★⭐](?![★⭐☆])|(?<=(?<!\d)[0-5]\.\d) ?[★⭐☆]{2,5}+", "★"),
    Step("rating", r"(?<![★⭐☆])(?!(?<=\d)★(?![★☆]))([★⭐]{1,10}+)☆{0,9}+(?![★⭐☆])(?= ?(\w?))", _stars),
    Step(  # a bold stretch is passed over whole: **方案1**200元
        "power",
        r"(?<![\dA-Za-z])\*\*[^*]{1,200}+\*\*|(?<![\dA-Za-z_*])(\d++|[nxyz])\*\*(?=-?\d++(?![A-Za-z_*]))",
        lambda power: f"{power[1]}^" if power[1] else power[0],
    ),
    Step(
        "absolute value",
        rf"(?<![\dA-Za-z|])\|(-?{_TERM}(?: ?[-+] ?{_TERM}){{0,2}})\|(?![\dA-Za-z|])(?=(.{{0,4}}))",
        _absolute_value,
    ),
)

"""Emoji are silent, except for a tick or a cross that carries the answer."""

import re

from edge_tts.text.cleanup.steps import Step
from edge_tts.text.scripts import HAN

ANSWERS = "✓✗"  # what is left of such marks, for the rules to read

_TICKS, _CROSSES = "✅✔☑✓", "❌❎✖✘✗☒"
_PICTURES = "\U0001f000-\U0001faff\u2600-\u2712\u2714-\u2716\u2718-\u27bf"
_SHAPES = "\u2b00-\u2bff\u2300-\u23ff\u2500-\u25ff\u2194-\u21ff\u2934\u2935\u303d•‣⁃※"
_KEYS = {"⌘": "Command", "⌥": "Option", "⌃": "Control", "⇧": "Shift"}
_SPOKEN = r"[♭♯]|(?<=\d)★(?!★)|△[A-Z]{3}"
# "<3" is "less than three", but for where no amount could stand.
_LOVER = r"(?:(?<=\bI )|(?<=\b[Ww]e ))"  # after whom a heart is a verb, which the rules read
_HEART = rf"(?:^|(?<=[.!?] ))<3(?= (?:you|u|it|this|my|[A-Z]))|(?<=you )<3|(?!{_LOVER})<3(?=!|$)"
_SMILEY = rf"(?<!\S)(?:(?:[:;]-?[)(DP]|\^_?\^)(?=\s[^\d]|$)|{_HEART})"
_BETWEEN_CLAUSES = re.compile(f"[{HAN}] ?[{HAN}]|[a-z0-9%] ?[A-Z]|[0-9%CF] ?[0-9]")
_VALUE_IS_DUE = re.compile(r"(?:[:：=?？,]|\s[-–—]|\b(?:is|are)|[是为]) *\Z")
_SAYS_NO = re.compile(
    r"(?i)\b(?:no|not|never|cannot|fail\w*|error|wrong|incorrect|denied|invalid|unable|\w+n't)\b|[不未没无否错勿别]|失败"
)
_SAYS_YES = re.compile(r"(?i)\b(?:passed|succeeded|done|completed?)\b|通过|成功|完成")
_CROSS = re.compile(f"[{_CROSSES}]")
_REACH = 60


def _gap(emoji: re.Match[str]) -> str:
    """An emoji often stands where a comma would, so between clauses it leaves one."""
    text = emoji.string
    around = text[max(emoji.start() - 2, 0) : emoji.start()] + text[emoji.end() : emoji.end() + 1]
    return ", " if _BETWEEN_CLAUSES.search(around[-3:]) and emoji.end() < len(text) else " "


def _status(mark: re.Match[str]) -> str:
    """Words that agree with a mark make it decoration. A cross beside other words may reverse them."""
    before = mark.string[max(mark.start() - _REACH, 0) : mark.start()]
    after = mark.string[mark.end() : mark.end() + _REACH]
    is_cross = mark[1] in _CROSSES
    clause = re.split("[,，;；]", before)[-1] + " " + re.split("[,，;；]", after)[0]
    stands_alone = not any(each.isalnum() for each in before + after)
    is_value = _VALUE_IS_DUE.search(before) and not re.match(r"\w[^:：]*\Z", after)
    is_contrasted = _CROSS.search(before + after) and not _SAYS_YES.search(clause)
    if not (stands_alone or is_value or (not _SAYS_NO.search(clause) and (is_cross or is_contrasted))):
        return _gap(mark)
    return (
        ("" if is_value or not before.strip() else ", ")
        + ANSWERS[is_cross]
        + (", " if after[:1].isalnum() else " ")
    )


STEPS = (
    Step("key", "[⌘⌥⌃]|⇧(?=[⌘⌥⌃A-Z]| ?\\+ ?[⌘⌥⌃A-Z])", lambda key: f" {_KEYS[key[0]]} "),
    Step("arrow", "[➔➜➡⇒⇨]", "→"),
    Step("heart", rf"{_LOVER}[❤♥](?= ?[A-Za-z])", "<3 "),
    Step("multiplication sign", r"(?<=\d) ?✖ ?(?=\d)", "×"),
    Step("status mark", rf"([{_TICKS}{_CROSSES}])\1*+ *+", _status),
    Step("emoji", rf"(?!{_SPOKEN})[{_PICTURES}{_SHAPES}][\s{_PICTURES}]*+|{_SMILEY}", _gap),
)

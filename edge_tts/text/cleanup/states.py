"""Markup that says whether its text holds: a task's box, and striking out. Each leaves a mark to be read."""

import re

from edge_tts.text.cleanup.steps import Step

_DONE, _NOT_DONE, _STRUCK_OUT = STATES = ("☑", "☐", "⌫")

_PARTICLES = tuple("的了啦哦喔呀啊吧呢哈嘛哟")


def _box(box: re.Match[str]) -> str:
    return f"{box[1]}{_NOT_DONE if box[2] == ' ' else _DONE}, "


def _struck_out(struck: re.Match[str]) -> str:
    """Chat also draws out the end of a phrase with tildes: 好的~~马上来~~."""
    before = struck.string[struck.start() - 1 : struck.start()]
    after = struck.string[struck.end() : struck.end() + 3].strip()
    goes_on = any(each.isalnum() for each in after) and after[0] not in ",.;，。；"
    is_drawn_out = before.isalpha() and (
        before in _PARTICLES or struck[1].endswith(_PARTICLES) or not goes_on
    )
    if is_drawn_out and not re.search("[0-9]", struck[1]):
        return f", {struck[1]}{', ' * goes_on}"
    return f"{struck[1]}{_STRUCK_OUT}{', ' * goes_on}"


STEPS = (
    Step("task box", r"^( *+(?:\d{1,2}, )?)\[([ xX])\] +(?=[^\s=])", _box),
    Step("struck out", r"(?<!~)~~([^\s~](?:[^~]|~(?!~)){0,400}+)(?<! )~~(?!~)", _struck_out),
    Step("range", r"(?<=\d)~~(?=\d)", "~"),
    Step("emphasis", "~~"),
)

"""A small script of prompts, and views of what was read from one."""

import csv
import io

TABLE = [
    ["name", "text", "voice", "language", "speed"],
    ["welcome", 'Hello, and "welcome"; it is 9:30.', "af_heart", "en", "1.1"],
    ["digits/1", "请按一，查询余额", "", "zh-CN", ""],
]
PROMPTS = [
    ("welcome", 'Hello, and "welcome"; it is 9:30.', "af_heart", "en", 1.1),
    ("digits/1", "请按一，查询余额", None, "zh-CN", None),
]


def fields(script):
    return [(p.name, p.text, p.voice, p.lang, p.speed) for p in script.prompts]


def texts(script):
    return {prompt.name: prompt.text for prompt in script.prompts}


def found(script):
    return [(finding.level, finding.place) for finding in script.findings]


def delimited(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()

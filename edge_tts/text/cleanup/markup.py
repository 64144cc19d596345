"""Markdown, LaTeX and tags. Each step needs one sentence only, so it works on a stream."""

import re

from edge_tts.text.cleanup.steps import Step

_URL_IN_BRACKETS = r"\((?:[^\s()]|\([^\s()]{0,100}\)){1,400}+(?:\s\"[^\"]{0,100}\")?\)"
_BLOCK_TAGS = "br|p|div|li|ul|ol|h[1-6]|tr|td|th|table|hr|blockquote"
_INLINE_TAGS = "b|i|u|s|a|em|strong|span|code|pre|font|small|sub|sup|mark|img|del|html|body"
_ATTRIBUTE = r"""\s+[\w:-]+=(?:"[^"]{0,400}"|'[^']{0,400}'|[^\s>]{1,100})"""
_ATTRIBUTES = rf"(?:{_ATTRIBUTE}){{0,10}}\s*/?>"
_NAME = r"[A-Za-z][\w:-]{0,40}+"
_LATEX_SIGNS = {
    "times": "×", "cdot": "×", "div": "÷", "approx": "≈", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥",
    "geq": "≥", "neq": "≠", "pi": "π", "sqrt": "√", "infty": "∞", "alpha": "α", "beta": "β", "theta": "θ",
    "Delta": "Δ", "mu": "μ", "rightarrow": "→", "to": "→", "quad": " ",
}  # fmt: skip
_NOT_A_KEY = r"(?![键鍵号號])"
_NOT_A_FACTOR = r"(?!(?<=\d[\u4e00-\u9fff])\*\d)"  # 3层*120抽*18包
# "# 3 pump is off" says something of one thing, while the heading "# 3 ways to save" counts several.
_SAID_OF_ONE = (
    r"(?i:, | (?!(?:second|minute|hour|day|week|month|year|step)\b)(?:[a-z]{1,20}+(?<![a-rtv-z]s) ){0,3}?"
    r"(?:(?:is|was|has|does)(?:n't)?|needs|will|won't|can't|cannot"
    r"|(?-i:[a-z]{3,20}ed|on|off|open|ready|down|[a-z]{2,3}line|running|empty|full|low)(?! ?[a-z]))\b)"
)
_REFERENCES = r"(?:\[\d{1,2}(?:(?:, ?|[-–])\d{1,2}){0,5}\]){1,8}+"
# x[1] is an index, and "press [2]" a key.
_NO_INDEX = r"(?<!\b[A-Za-z])(?<!\barray)(?<!\blist)(?<!\bargv)(?<!\bis)(?<!\b[Pp]ress)(?<![按是为=:：])"
_VALUES_ARE_DUE = re.compile(
    r"(?:区间|范围|[域在∈]|属于|数组|列表|向量|坐标|\b(?:interval|range|domain|vector|in|on|over|to|of|returns))\Z"
)
_ITEM = r"(?<![\dA-Za-z.,/(（-])(?<!\d:)(\d{1,2})(?:[)）] ?(?=[^\W\d])|[.、](?=[\u4e00-\u9fff]))"


def _citation(marks: re.Match[str]) -> str:
    """References count from one, and [1,5] after "interval" is none."""
    is_due = _VALUES_ARE_DUE.search(marks.string, max(marks.start() - 10, 0), marks.start())
    return marks[0] if "[0" in marks[0] or (is_due and "," in marks[0]) else ""


def _item_in_a_line(item: re.Match[str]) -> str:
    """A number marks an item if the one before or after it does, and it closes no bracket: (图2)所示."""
    start = max(item.start() - 200, 0)
    numbers = {int(each) for each in re.findall(_ITEM, item.string[start : item.end() + 200])}
    before, number = item.string[start : item.start()], int(item[1])
    is_in_words = re.search(r"[(（][^()（）]*\Z", before) or (item[0][-1] == "、" and before[-1:].isalpha())
    return f", {number}, " if numbers & {number - 1, number + 1} and not is_in_words else item[0]


# Markup nests, so unlike the rules these run in order, from the outside in.
STEPS = (
    Step("escaped line break", r"(?<!\\)(?<![A-Za-z]:)\\n(?=[A-Z\\\s-]|[^\x00-\x7f]|$)", ", "),
    Step("LaTeX", r"\$\$|\\[()\[\]](?=.*\\[a-z)\]])|\\[)\]]|\\(?:left|right)(?=[()\[\]])"),
    Step(
        "LaTeX",
        r"(?<![\w$])\$(?!\d[\d.,]* [a-z]{2})(?=[^$]{0,100}[\\=^])([^\s$][^$]{0,100}+)(?<! )\$(?![\w.]?\d)",
        r"\1",
    ),
    Step("LaTeX", r"\\d?frac\{([\d.]{1,20})\}\{([\d.]{1,20})\}", r"\1/\2"),
    Step("LaTeX", r"\\d?frac\{([^{}]{1,40})\}\{([^{}]{1,40})\}", r"(\1) ÷ (\2)"),
    Step("LaTeX", r"\\(?:text|mathrm|mathbf|boxed)\{([^{}]{0,100})\}", r"\1"),
    Step("LaTeX", r"\^\{?\\circ\}? ?", "°"),
    Step("LaTeX", r"\^\{(-?\w{1,10})\}", r"^\1"),
    Step("LaTeX", rf"(?<!:)\\({'|'.join(_LATEX_SIGNS)})(?![A-Za-z\\])", lambda sign: _LATEX_SIGNS[sign[1]]),
    Step("emoji", r"(?<!\S):[a-z][a-z_]{2,30}:(?!\S)"),
    Step("escape", r"\\([*_#`\[\]()>|~.!$%-])", r"\1"),
    Step("code fence", r"^ *(?:```|~~~)[\w+#-]* *$"),
    Step("ruled line", r"^[ |:]*+(?:[-=_*][ |:]*+){3,}+$"),
    Step("quotation", r"^ *(?:> +)++(?![\d.])"),
    Step("number sign", rf"^ *# (?=\d{{1,3}}{_SAID_OF_ONE})", "#"),
    Step("heading", r"^ *(?:#{2,6}(?!#) *|# +(?!key|to |for |of |[键鍵号號]))(?=\S)| #{2,6} *$"),
    Step("bullet", r"^ *(?:[-+–·] +|\* +(?!key|to |for |[键鍵号號])|-(?=[^\W\d]))(?=\S)"),
    Step("task box", r"^ *☐ *(?=\S)", "[ ] "),
    # Not <s>, which is also a sentence in SSML and in a chat model's output.
    Step("struck out", r"(?i)<(del|strike)> ?([^<>]{1,400}?) ?</\1>", r"~~\2~~"),
    Step("power", r"(?<=\w)<sup>(-?\d{1,2})</sup>", r"^\1"),
    Step("tag", rf"(?i)</?(?:{_BLOCK_TAGS}){_ATTRIBUTES}", ", "),
    Step("tag", rf"(?i)</?(?:{_INLINE_TAGS}){_ATTRIBUTES}"),
    Step(
        "link",
        rf"!?\[([^\[\]]{{0,300}}+)\]{_URL_IN_BRACKETS}",
        lambda link: "" if link[1].isdigit() else link[1],
    ),
    Step("link", r"<((?:https?://|mailto:)[^\s<>]{1,400}+|[\w.+-]{1,64}+@[\w.-]{1,200}+)>", r"\1"),
    # "Press <Enter>" is text. A tag is closed, has attributes or a compound name, or opens the sentence.
    Step("tag", rf"<({_NAME})>(?=.{{0,400}}</\1>)|^ *<[a-z]{{3,20}}>|<[a-z]+[_:-][\w:-]{{1,40}}+>", " "),
    Step(
        "tag",
        rf"</{_NAME}>|<{_NAME}(?:(?:{_ATTRIBUTE}){{1,10}}\s*/?| ?/)>|<\|\w{{1,40}}\|>|<!--.{{0,400}}?-->",
        " ",
    ),
    Step(
        "citation",
        r"\[\^\w{1,10}\]|【\d{1,3}(?:[:†][^】]{0,40})?】"
        r"|\[(?i:cit(?:e|ation)|source|doc|ref)[: _]{0,2}(?:[\d, ]{1,20}|needed)\]",
    ),
    Step("citation", rf"(?<=\S){_NO_INDEX}(?:{_REFERENCES}| {_REFERENCES}(?=[.,;。，]|$))", _citation),
    Step("mask", r"(?:\(\*{3}\) ?|\*{3}-)\*{2,3}-(?=\d{4})", "xxxx"),
    Step("mask", r"(?<![*•])(?:[*•]{4,12}+[ -]?){1,4}(?=\d{2,4}(?![\d*]))", "xxxx"),
    Step("emphasis", r"\*\*\*(?=[键鍵号號]| key)", "*"),
    Step("emphasis", r"\*{2,}+|`|(?<!\w)__|__(?!\w)"),
    Step(
        "emphasis",
        rf"(?<![0-9A-Za-z*按拨撥]){_NOT_A_FACTOR}\*{_NOT_A_KEY}"
        rf"([^\s*,.](?:[^*]{{0,200}}[^\s*])?)\*(?![0-9A-Za-z#]){_NOT_A_KEY}",
        r"\1",
    ),
    Step("emphasis", r"(?<![0-9A-Za-z])_([^\s_][^_]{0,200}+)_(?![0-9A-Za-z])", r"\1"),
    Step("list number", _ITEM, _item_in_a_line),
    Step("list number", r"^ *(\d{1,2})(?:[.)] +|[.)）](?=[^\x00-\x7f]))(?=\S)", r"\1, "),
    Step("table", r"^ *\||\| *$"),
    Step("table", r" ?\|+ ?", ", "),
)

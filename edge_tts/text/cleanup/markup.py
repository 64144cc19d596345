"""Markdown and the HTML of notifications. Each rule needs one sentence only, so it works on a stream."""

import re

_URL_IN_BRACKETS = r"\((?:[^\s()]|\([^\s()]{0,100}\)){1,400}+(?:\s\"[^\"]{0,100}\")?\)"
_BLOCK_TAGS = "br|p|div|li|ul|ol|h[1-6]|tr|td|th|table|hr|blockquote"
_INLINE_TAGS = "b|i|u|s|a|em|strong|span|code|pre|font|small|sub|sup|mark|img|del|html|body"
_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"]{0,400}"|'[^']{0,400}'|[^\s>]{1,100})){0,10}\s*/?>"""
_LATEX_SIGNS = {"times": "×", "cdot": "×", "div": "÷", "approx": "≈", "pm": "±", "leq?": "≤", "geq?": "≥"}
_NOT_A_KEY = r"(?![键鍵号號])"
# "# 3 pump is off" says something of one thing, while the heading "# 3 ways to save" counts several.
_SAID_OF_ONE = (
    r"(?i:, | (?!(?:second|minute|hour|day|week|month|year|step)\b)(?:[a-z]{1,20}+(?<![a-rtv-z]s) ){0,3}?"
    r"(?:(?:is|was|has|does)(?:n't)?|needs|will|won't|can't|cannot"
    r"|(?-i:[a-z]{3,20}ed|on|off|open|ready|down|[a-z]{2,3}line|running|empty|full|low)(?! ?[a-z]))\b)"
)

_STEPS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        # A template's line break, escaped twice.
        (r"(?<!\\)(?<![A-Za-z]:)\\n(?=[A-Z\\\s-]|[^\x00-\x7f]|$)", ", "),
        (r"\$\$|\\[()\[\]](?=.*\\[a-z)\]])|\\[)\]]|\\(?:left|right)(?=[()\[\]])", ""),  # a chat model's LaTeX
        (r"(?<![\w$])\$(?=[^$]{0,100}[\\=^])([^\s$][^$]{0,100}+)(?<! )\$(?![\w.]?\d)", r"\1"),
        (r"\\frac\{([^{}]{1,40})\}\{([^{}]{1,40})\}", r"\1/\2"),
        (r"\\(?:text|mathrm|mathbf|boxed)\{([^{}]{0,100})\}", r"\1"),
        (r"\^\{?\\circ\}? ?", "°"),
        *((rf"\\{name}(?![A-Za-z\\])", sign) for name, sign in _LATEX_SIGNS.items()),
        (r"(?<!\S):[a-z][a-z_]{2,30}:(?!\S)", ""),  # an emoji's short code
        (r"\\([*_#`\[\]()>|~.!$%-])", r"\1"),
        (r"^ *(?:```|~~~)[\w+#-]* *$", ""),
        (r"^[ |:]*+(?:[-=_*][ |:]*+){3,}+$", ""),  # a rule, or the line under a table's head
        (r"^ *(?:> +)++(?![\d.])", ""),
        (rf"^ *# (?=\d{{1,3}}{_SAID_OF_ONE})", "#"),
        (r"^ *(?:#{2,6}(?!#) *|# +(?!key|to |for |of |[键鍵号號]))(?=\S)", ""),
        (r" #{2,6} *$", ""),
        (r"^ *(?:[-+–·] +|\* +(?!key|to |for |[键鍵号號])|-(?=[^\W\d]))(?=\S)(?:\[[ xX]\] )?", ""),
        (rf"(?i)</?(?:{_BLOCK_TAGS}){_ATTRIBUTES}", ", "),
        (rf"(?i)</?(?:{_INLINE_TAGS}){_ATTRIBUTES}", ""),
        (rf"!?\[([^\[\]]{{0,300}}+)\]{_URL_IN_BRACKETS}", r"\1"),
        (r"<((?:https?://|mailto:)[^\s<>]{1,400}+|[\w.+-]{1,64}+@[\w.-]{1,200}+)>", r"\1"),
        # Citations.
        (r"\[\^\w{1,10}\]|【\d{1,3}(?:[:†][^】]{0,40})?】|(?<=[^\s\d])\[\d{1,2}\](?=[\s.,。，]|$)", ""),
        (r"(?:\(\*{3}\) ?|\*{3}-)\*{2,3}-(?=\d{4})", "xxxx"),
        (r"(?<![*•])(?:[*•]{4,12}+[ -]?){1,4}(?=\d{2,4}(?![\d*]))", "xxxx"),  # a masked number: 138****5678
        (r"\*\*\*(?=[键鍵号號]| key)", "*"),
        (r"\*{2,}+|~~|`|(?<!\w)__|__(?!\w)", ""),
        (
            rf"(?<![0-9A-Za-z*按拨撥])\*{_NOT_A_KEY}([^\s*,.](?:[^*]{{0,200}}[^\s*])?)\*"
            rf"(?![0-9A-Za-z#]){_NOT_A_KEY}",
            r"\1",
        ),
        (r"(?<![0-9A-Za-z])_([^\s_][^_]{0,200}+)_(?![0-9A-Za-z])", r"\1"),
        (r"^ *(\d{1,2})(?:[.)] +|[.)）](?=[^\x00-\x7f]))(?=\S)", r"\1, "),
        (r"^ *\||\| *$", ""),
        (r" ?\|+ ?", ", "),
    )
]


def strip_markup(text: str) -> str:
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    return text

"""Quarters and half years in financial shorthand, which both languages write alike."""

import re
from collections.abc import Callable

from edge_tts.text.forms.rules import Match, Rule, rule

_YEAR = r"(?:19|20)\d\d|[0-39]\d"
_PART = r"Q[1-4]|H[12]"
_SHORTHAND = (
    rf"(?<![\w.-])(?:([1-4]Q|[12]H)'?({_YEAR})|({_PART})(?: ?'|[/-](?=\d{{4}}))({_YEAR})"
    rf"|({_YEAR})-?({_PART}))(?![\w%°]|[.,:-]\d)"
)
_BUSINESS = re.compile(
    r"(?i)revenue|earnings|profit|sales|results|growth|margin|guidance|forecast|[营營]收|收入|利[润潤]|[业業][绩績]"
    r"|[财財][报報]|[销銷][量售]|同比|[环環]比"
)
_REACH = 48


def period_rule(words: Callable[[Match, str, int, str], str | None]) -> Rule:
    """For 3Q22, Q3'22, 2022Q3 and 1H22. `words` gets the match, "Q" or "H", its number, and the year."""

    def read(match: Match) -> str | None:
        part, year = match[1] or match[3] or match[6], match[2] or match[4] or match[5]
        kind = "Q" if "Q" in part else "H"
        around = match.string[max(match.start() - _REACH, 0) : match.end() + _REACH]
        # 1H30 is also a duration, and 22H2 a release of Windows.
        if kind == "H" and len(match[0]) == 4 and not _BUSINESS.search(around):
            return None
        century = "" if len(year) == 4 else "19" if year[0] == "9" else "20"
        return words(match, kind, int(part.strip(kind)), century + year)

    return rule(_SHORTHAND)(read)

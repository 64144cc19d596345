"""Digits that name something instead of counting it: telephones, codes, rooms, versions and models."""

import re

from edge_tts.text.forms.chinese.cues import after, before, code_precedes, counts_something
from edge_tts.text.forms.chinese.dates import version_follows, version_precedes
from edge_tts.text.forms.chinese.numbers import code, digits, number
from edge_tts.text.forms.rules import Match, joined, rule, spelled
from edge_tts.text.forms.spellings import MODEL

_code_follows = after(
    r"(?:号(?:客服|坐席|话务员)|号?(?:房间?|(?:会议|办公|教|诊)?室|包[厢间]|病房|宿舍)(?![内外温])|分机|热线|客服|电话"
    r"|次(?:列车|航班)|尾号|结尾|打[个来]?电话|来电|报警|急救|[是为]您的.{0,6}码|错误|路(?:公交|车|汽车|电车)|号为您|大促|晚会|购物节)"
)
_another_code = before(
    r"(?:[幺零二三四五六七八九]{3}|(?:打|拨|电话|分机)[是为：:]?\d{3,8})(?:或者?|还是|和|、|转)"
)
_amount_precedes = before(r"(?:额|费|价|数|量|计|共|分|率|值|达|约|剩|有)[为是：:]?")
_SERVICE_NUMBER = re.compile(r"100(?:86|10)(?:11)?|123(?:06|15|45|33|66)|95\d{3}|96110")
_store_precedes = before("去|在|到|家|附近的?|楼下的?|对面的?|旁边的?|路过|全家[、和或]")
_store_follows = after("便利|超商|门[市店口]|店|取[货件]|买|的(?:店|门|便当|咖啡|饭团)|旁|对面|附近")
_span_follows = after("[月日号点时楼]|之间|范围|区间")
_setting_precedes = before("(?:[调升降达设定制持值度]|范围)[在到]")
_keypad_precedes = before("[按拨入]打?")


def grouped_digits(written: str) -> str:
    """A comma between groups gives the listener time to write them down."""
    groups = []
    for run in re.findall(r"\d+", written):
        if len(run) == 11 or (len(run) == 13 and run.startswith("861")):
            groups += [run[:-11], run[-11:-8], run[-8:-4], run[-4:]]
        elif len(run) == 10 and run[:3] in ("400", "800"):
            groups += [run[:3], run[3:6], run[6:]]
        else:
            groups += re.findall(r"\d{1,4}", run) if len(run) > 9 else [run]
    return ("加" if written.startswith("+") else "") + "，".join(code(group) for group in groups if group)


@rule(
    r"(?<![\w.,¥$])(?:\+\d{1,3}(?:[ -]?\d){7,12}|1[3-9]\d(?:[ -]?\d{4}){2}|[48]00[ -]?\d{3,4}[ -]?\d{3,4}"
    r"|(?:[(（]0\d{1,3}[)）] ?|0\d{1,3}[ -])\d{3,4}[ -]?\d{3,4}(?:-\d{1,5})?"
    r"|\d{4}(?: \d{4}){2,4}(?: \d{1,3})?|\d+(?:-\d+){2,})"
    r"(?!\d|\.\d)"
)
def _telephone(match: Match) -> str | None:
    return None if match[0].isdigit() and counts_something(match) else grouped_digits(match[0])


@rule(
    r"(?<![\w.¥$])(?<!\d,)(?<!\d-)(?<![A-Za-z]-)(?:\d{3,}|\d\d(?=[ -]\d{3}|(?: \d\d){2}))"
    r"(?:[ -]\d{2,})*+(?![A-Za-z%°]|[.:/]\d|,\d{3})"
)
def _code(match: Match) -> str | None:
    written = match[0]
    if _code_follows(match) and not _amount_precedes(match):
        return grouped_digits(written)
    if counts_something(match) and written[0] != "0":
        return None
    if code_precedes(match) or _another_code(match) or written[0] == "0":
        return grouped_digits(written)
    if not written.isdigit() or _amount_precedes(match):
        return None
    is_long = len(written) > 8 and not written.endswith("000")
    return grouped_digits(written) if is_long or _SERVICE_NUMBER.fullmatch(written) else None


@rule(r"(?<![\d.])(?:(?<![A-Za-z])([vV]))?(\d++(?:\.\d++)++)")
def _version(match: Match) -> str | None:
    parts = match[2].split(".")
    if not (match[1] or len(parts) > 2 or version_precedes(match) or version_follows(match)):
        return None
    if len(parts) == 2 and counts_something(match):
        return None
    return ("V" if match[1] else "") + "点".join(
        digits(part) if len(part) > 2 else number(part) for part in parts
    )


@rule(r"(?<![\d#*])(?:#(\d+)(?![\d#])|(\d+)#(?=[楼樓栋棟门門机機柜櫃车車电電汽柴泵]))[号號]?")
def _numbered(match: Match) -> str | None:
    if _keypad_precedes(match):
        return None
    written = match[1] or match[2]
    return code(written) if len(written) > 3 else f"{number(written)}号"


@rule(r"(?<=[*#])\d+|(?<![\d.])\d+(?=#)")
def _keys(match: Match) -> str | None:
    return (
        None
        if re.search(r"\d ?\*\Z", match.string[max(match.start() - 3, 0) : match.start()])
        else code(match[0])
    )


@rule(MODEL)
def model(match: Match) -> str:
    """Letters and digits together, which no other rule has read: X-7, 5G, G1234, PM2.5, 京A12345."""
    pieces = re.findall(r"[A-Za-z]+|\d+(?:\.\d+)?|(?<=\d)-(?=\d)", match[0])
    is_serial = len(pieces) > 3 and not re.search("[.-]", match[0])
    return joined(_piece_of_model(piece, is_serial=is_serial) for piece in pieces)


def _piece_of_model(piece: str, *, is_serial: bool) -> str:
    if piece == "-":
        return "杠"
    if piece[0].isalpha():
        return spelled(piece) if len(piece) < 3 and (is_serial or not piece.istitle()) else piece
    if "." in piece or (not is_serial and (len(piece) < 3 or re.fullmatch("[1-9]0{2,3}", piece))):
        return number(piece).replace("两", "二")
    return code(piece)


@rule(r"(?<![\w-])[A-Za-z]{1,4}(?:\d*(?:-\d+){2,}|\d{3,}(?: \d{4}){2,})")
def _lettered_code(match: Match) -> str:
    first, *rest = re.split("[ -]", match[0])
    return "，".join([model.apply(first), *map(code, rest)])


@rule(r"(?<![\w.-])([1-9]\d?)-([1-9]\d?0[1-9])(?![\w.%°-])")
def _building_and_flat(match: Match) -> str | None:
    return None if counts_something(match) else f"{number(match[1])}杠{code(match[2])}"


@rule(r"(?<![\w.:/-])7-11(?![\w%°]|[.:/-]\d)")
def _store(match: Match) -> str | None:
    is_range = counts_something(match) or _span_follows(match) or _setting_precedes(match)
    return code("711") if _store_follows(match) or (_store_precedes(match) and not is_range) else None


TELEPHONE_RULES = (_lettered_code, _telephone, _building_and_flat, _store)
RULES = (_numbered, _keys, _version, _code)

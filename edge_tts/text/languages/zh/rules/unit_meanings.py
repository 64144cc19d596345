"""What a symbol after a number means. A lone letter is a unit only where the sentence supports it."""

import re

from edge_tts.text.languages.zh.rules.cues import (
    about_money,
    about_power,
    in_algebra,
    label_precedes,
    place_follows,
)
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import unit_name
from edge_tts.text.normalization.rules import Match

_ACRONYMS = chinese.words("acronyms")

_about_heat, _about_current = chinese.near("{about_heat}"), chinese.near(r"{about_current}|\dV")
_time_precedes = chinese.before("还[有剩需]|剩余|用时|耗时|等待|[计定延]时|每隔?")
_time_follows = chinese.after("[后前]")
_grade_follows = chinese.after(r"-\d")
_viscosity_follows = chinese.after(r"-[2-6]0(?![\d.Ww万瓦])")
_product_precedes = chinese.before(r"(?-i:[A-Z])[a-z]+")
_power_precedes = chinese.before("(?!{not_power}){about_power}(?:(?!{about_money}){CLAUSE}){0,5}")
_powered_follows = chinese.after("的?(?:快充|功率|灯|充电|LED)")
_kind_follows = chinese.after("的(?:[，。？！吗吧]|\\Z|{HAN}?[就够太也])")
_is_a_readout = chinese.before(r"\A|[：:=]| -|(?:当前|目前|现在|读数|数值)[是为]?")
_about_appliances = chinese.near("{appliances}")
_counted_follows = chinese.after(r"\+(?!\d)|[人元块台次件名条字步份]|公里|km\b|{crowds}")
_money_precedes = chinese.before("{about_money}{CLAUSE}{0,5}")
_about_floors, _going_precedes = chinese.near("{about_floors}"), chinese.before("[在到去上]")
_about_data = chinese.near("{about_data}")
_gigabytes_precede = chinese.before("{in_gigabytes}[还只仅剩余有是为已用共约：:]{0,3}")
_gigabytes_follow = chinese.after("的?{in_gigabytes}")
_SUITS = {letter: chinese.near(f"{{suits_{letter.lower()}}}") for letter in "Llgtv"}
_RIVAL_PRECEDES = {
    letter: chinese.before(f"{{rivals_of_{letter.lower()}}}(?:(?!{{sizes_by_name}}){{CLAUSE}}){{0,4}}")
    for letter in "mstkC"
}
_RIVAL_FOLLOWS = {letter: chinese.after(f"的?(?:{{rivals_after_{letter}}})") for letter in "msk"}
_rival_of_litres_near = chinese.near(r"{rivals_of_l}|[在到去上] ?\d\d?L(?!左右|以[上下内])|L的?[说讲楼]")
_material_follows = chinese.after("的?{sold_by_length}")
_operator_near = chinese.near(r"[-+=] ?\d+[gh]\b|\d[gh] ?[-+=]")
_remainder_precedes = chinese.before("还有|剩[下余]?|用了")
_about_light = chinese.near("{about_light}")
_crowd_precedes = chinese.before("{crowds}[量数]?(?:[是为有达到了约超过破：:]){0,3}")
_crowd_follows = chinese.after("[个的次]?{crowds}")
_data_follows = chinese.after("的?{about_data}")
_name_follows = chinese.after("{named_by_a_letter}")
_title_follows = chinese.after("{titles_with_a}")


def _watts_or_myriads(match: Match, letter: str) -> str | None:
    """Chat writes 万 as w."""
    if _viscosity_follows(match):
        return None
    if (_power_precedes(match) and not _counted_follows(match)) or _powered_follows(match):
        return "瓦"
    if _money_precedes(match) or _counted_follows(match):
        return "万"
    if about_power(match):
        return None if _grade_follows(match) else "瓦"
    if letter == "w" or about_money(match):
        return "万"
    return "瓦" if _is_a_readout(match) or _about_appliances(match) or _kind_follows(match) else None


def _has_another_meaning(match: Match, letter: str, amount: str) -> bool:
    """2t may be a term, 20m a file's size, and 2L a floor."""
    is_small = amount.isdigit() and len(amount) < 3
    if letter.islower() and is_small and in_algebra(match) and (letter not in "gh" or _operator_near(match)):
        return True
    if letter == "m" and _material_follows(match):
        return False
    if any(cues[letter](match) for cues in (_RIVAL_PRECEDES, _RIVAL_FOLLOWS) if letter in cues):
        return True
    is_rivalled = _remainder_precedes(match) if letter == "g" else _rival_of_litres_near(match)
    is_like_a_name = letter in "tv" or (is_small and is_rivalled and match[0][-2:-1] != " ")
    is_a_readout = letter in "tv" and _is_a_readout(match)
    return letter in _SUITS and is_like_a_name and not (_SUITS[letter](match) or is_a_readout)


def _letter(match: Match, letter: str, amount: str) -> str | None:
    """A lone letter's name as a unit, or None where it is part of a name: 5G, 4K, 3D, 12A座."""
    is_whole = amount.isdigit()
    if letter in "Ww":
        return _watts_or_myriads(match, letter)
    if letter == "m" and _time_precedes(match) and _time_follows(match):
        return "分钟"
    if _has_another_meaning(match, letter, amount):
        return None
    if letter.isupper() and is_whole and (label_precedes(match) or place_follows(match)):
        return None
    is_data = letter == "g" and (_gigabytes_precede(match) or _gigabytes_follow(match))
    if is_data or (letter in "gsC" and len(amount) == 1 and _name_follows(match)):
        return None
    if letter == "M" and (_crowd_follows(match) or (_crowd_precedes(match) and not _data_follows(match))):
        return "百万"
    if letter == "F" and re.fullmatch(r"[1-9]\d?", amount) and not _about_heat(match):
        return "楼" if _about_floors(match) or _going_precedes(match) else None
    if letter in "kM":
        is_scale = (
            _about_data(match) if letter == "M" else amount not in ("2", "4", "8") or about_money(match)
        )
        return {"k": "千", "M": "兆"}[letter] if is_scale else None
    is_unit = {
        "A": not is_whole or (_about_current(match) and not _title_follows(match)),
        "C": not is_whole or _about_heat(match),
        "K": len(amount) > 2 and _about_light(match) and not about_money(match),
        "d": amount not in ("2", "3") or _time_precedes(match),
        "s": not (len(amount) == 1 and _product_precedes(match)),
        **dict.fromkeys("BSNJ", match.text[match.end - 2] == " " or (letter in "NJ" and "力" in match.text)),
    }
    return unit_name(letter) if is_unit.get(letter, True) else None


def unit_meaning(match: Match, symbol: str, amount: str) -> str | None:
    if len(symbol) == 1 and symbol.isascii() and symbol.isalpha():
        return _letter(match, symbol, amount)
    if symbol in _ACRONYMS and f" {symbol}" in match[0] and not _time_precedes(match):
        return None
    return unit_name(symbol)

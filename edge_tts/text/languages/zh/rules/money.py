"""Amounts of money, and discounts."""

from edge_tts.text.languages.zh.rules.cues import about_money, about_power, in_simplified
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import SIGNS, count, digits, number, scaled
from edge_tts.text.normalization.currencies import CURRENCIES
from edge_tts.text.normalization.notation import plain_sign, split_number
from edge_tts.text.normalization.rules import Evidence, Match

_DOUBTFUL = chinese.words("doubtful_currencies")
_DOLLAR_REGIONS = chinese.words("dollar_regions")
_LONGEST_SENTENCE = 120  # keeps the cost linear in text that was not split
_ZEROS = {"k": 3, "m": 6, "b": 9, "t": 12}

_about_america = chinese.near("{about_america}")
_dollar_precedes, _dollar_follows = chinese.before("{other_dollars}"), chinese.after("{other_dollars}")
_han_follows = chinese.after("(?![的和或]){HAN}")


@chinese.rule(r"(?<![\w.-])(?P<large>[1-9]\d?)(?P<letter>[wWkK])(?P<small>[1-9])(?![\w.-])", Evidence.CUE)
def _amount_in_chat(match: Match) -> str | None:
    """落地1w5 => 一万五
    房租3k5 => 三千五
    not: 电阻4k7
    not: 型号2W3
    """
    if not (match["letter"] == "w" or about_money(match)) or about_power(match):
        return None
    return count(match["large"]) + ("万" if match["letter"] in "wW" else "千") + number(match["small"])


def _without_empty_cents(amount: str) -> str:
    _, whole, decimals = split_number(amount)
    return f"{whole or 0}.{decimals.rstrip('0')}".rstrip(".")


def _currency_name(match: Match) -> str:
    """Hong Kong and Taiwan write $ for their own money, and 元 is right for any dollar."""
    if match["currency"] == "$":
        if _dollar_follows(match):
            return ""
        opening = match.sentence[:_LONGEST_SENTENCE]
        is_local = match.region in _DOLLAR_REGIONS or in_simplified(opening) != opening
        if _dollar_precedes(match) or (is_local and not _about_america(match)):
            return "元"
    return CURRENCIES[match["currency"]].chinese


@chinese.rule(
    r"(?P<sign>{SIGN})?(?P<currency>{CURRENCY}) ?(?P<inner_sign>-?)(?P<first>{NUMBER})"
    r"(?:({DASH}(?P=currency)?)(?P<second>{NUMBER}))?"
    r"(?P<scale>{SCALE}|(?:[kKwWmMBT]| ?(?:[bmt]n|(?:[bm]|tr)illion))\b)?"
    r"([元圆块](?![旦气])|(?<=\d)美元)?",
    Evidence.CUE,
)
def _currency_first(match: Match) -> str:
    """¥1,299.50 => 一千二百九十九点五元
    $2万 => 两万美元
    营收$2.4B => 二十四亿美元
    融资$30M => 三千万美元
    营收RMB 4.5bn => 四十五亿元
    估值$2 billion => 二十亿美元
    市值$3.4T => 三万四千亿美元
    車費$12 => 十二元
    在美國賣$999 => 九百九十九美元
    售价$80港元 => 八十
    not: ¥符号
    """
    zeros = _ZEROS.get(match["scale"].strip().lower()[:1])
    amounts = "到".join(
        scaled(each, zeros) if zeros else count(_without_empty_cents(each))
        for each in (match["first"], match["second"])
        if each
    )
    scale = "" if zeros else "万" if match["scale"] in ("w", "W") else match["scale"]
    sign = SIGNS[plain_sign(match["sign"] or match["inner_sign"])]
    return f"{sign}{amounts}{scale}{_currency_name(match)}"


@chinese.rule(
    r"(?<![\w.,])(?P<amount>{NUMBER})(?P<scale>{SCALE})? ?(?P<currency>{CURRENCY})(?! ?\d)", Evidence.SHAPE
)
def _currency_last(match: Match) -> str | None:
    """2 USD => 两美元
    not: 2 $5
    not: 有2 CAD图纸
    """
    if match["currency"] in _DOUBTFUL and _han_follows(match) and not about_money(match):
        return None
    return (
        count(_without_empty_cents(match["amount"])) + match["scale"] + CURRENCIES[match["currency"]].chinese
    )


@chinese.rule(r"(?<![\w.])[1-9]{2}(?= ?折(?![叠合算扇页]))", Evidence.CUE)
def _discount(match: Match) -> str:
    """会员88折 => 八八
    not: 12折叠椅
    """
    return digits(match[0])

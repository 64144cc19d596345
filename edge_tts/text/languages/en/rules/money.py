"""Amounts of money."""

import re

from edge_tts.text.languages.en.rules.cues import is_attributive, plural_follows
from edge_tts.text.languages.en.rules.grammar import english
from edge_tts.text.languages.en.rules.numbers import SIGNS, cardinal, number
from edge_tts.text.normalization.currencies import CURRENCIES, Currency
from edge_tts.text.normalization.notation import plain_sign, split_number
from edge_tts.text.normalization.rules import Evidence, Match, any_of

_SCALES = english.table("scales")
_DOUBTFUL = english.words("doubtful_currencies")
_LONGEST_SENTENCE = 400  # keeps the cost linear in text that was not split
_CHINA = re.compile(english.expand(r"\b{about_china}\b|[\u4e00-\u9fff]"), re.IGNORECASE)
_JAPAN = re.compile(english.expand(r"\b{about_japan}"), re.IGNORECASE)

english.define(
    SCALE=r"(?:(?: hundred| lakh)?[ -](?i:{scale_words})|{scales}"
    r"| (?:[bm]l?n|mil|trn|m(?![\w'/-])|(?!{lettered_goods})[MBK](?![\w.-])))\b",
    ISO_CODE=any_of(code for code in CURRENCIES if len(code) == 3 and code.isalpha()) + r"\b",
)

_about_gems = english.near(r"\b(?:diamond|ring|stone|gem|gold|carat|pack|box|count)")
_price_precedes = english.before(r"\b{about_prices}[^,;]{0,20}")
_pair_precedes = english.before(r"(?<!\d )\b(?-i:{ISO_CODE})/")
_rate_follows = english.after(r"/|per\b|each\b")
_about_money = english.near(r"\b{about_money}|[$€£]|\b(?-i:USD|EUR|GBP)")
_about_accounts = english.near(r"\b{about_accounts}\b")
_hour_precedes = english.before(r"\b(?:at|until|till|dinner|lunch|\d\d?[ap] (?:to|and))|\d[ap][-–]")
_hour_follows = english.after(r"tonight|tomorrow|today|sharp")


def amount(written: str, currency: Currency, *, singular: bool = False) -> str:
    _, whole, decimals = split_number(written)
    whole, decimals = whole.lstrip("0"), decimals.rstrip("0")
    if decimals and (len(decimals) > 2 or currency.cent is None):
        return f"{number(written)} {currency.one if singular else currency.many}"
    main = f"{number(whole or '0')} {currency.one if singular or whole == '1' else currency.many}"
    if not decimals:
        return main
    cents = int(decimals.ljust(2, "0"))
    is_one = cents == 1 or (singular and currency.cent != "penny")  # a fifty cent fee, a fifty pence fee
    small = f"{cardinal(cents)} {currency.cent if is_one else currency.cents}"
    if not whole and currency.cent == "cent" and currency.one != "dollar":  # whose cents?
        return small.replace("cent", f"{currency.one.removesuffix(' dollar')} cent")
    return small if not whole else f"{main} {small}" if singular else f"{main} and {small}"


def _scaled(written: str, scale: str) -> str:
    scale = scale.strip(" -")
    return f"{number(written)} {_SCALES.get(scale, scale.lower().removesuffix('s'))}".rstrip()


def _is_a_word(match: Match) -> bool:
    """The CAD of "2 CAD designers" and "CAD 2024"."""
    if _pair_precedes(match) and match[0][0].isalpha():  # EUR/USD 1.08 is a rate
        return True
    if match["currency"] not in _DOUBTFUL or not match["first"].isdigit() or _about_money(match):
        return False
    return plural_follows(match) or re.fullmatch(r"\d|20[0-3][1-9]", match["first"]) is not None


def _is_in_china(match: Match) -> bool:
    sentence = match.sentence[:_LONGEST_SENTENCE]
    return bool((match.region == "CN" or _CHINA.search(sentence)) and not _JAPAN.search(sentence))


def _read(match: Match, symbol: str, sign: str) -> str:
    first, second = match["first"], match["second"]
    if symbol == "¥" and "." not in first and not _is_in_china(match):
        symbol = "JPY"  # which has no hundredths
    currency, singular = CURRENCIES[symbol], is_attributive(match)
    if match["scale"]:
        words = f"{_scaled(second or first, match['scale'])} {currency.one if singular else currency.many}"
    else:
        words = amount(second or first, currency, singular=singular)
    if second:
        has_cents = "." in first and not match["scale"] and not match["first_scale"]
        words = f"{amount(first, currency) if has_cents else _scaled(first, match['first_scale'])} to {words}"
    return SIGNS[plain_sign(sign)] + words


@english.rule(
    r"(?P<sign>{SIGN})?(?P<country>US (?=\$))?(?P<currency>{CURRENCY}) ?(?P<inner_sign>-)?(?P<first>{NUMBER})"
    r"(?:(?P<first_scale>{SCALE})?({DASH}(?P=currency)?| {DASH} (?P=currency))"
    r"(?P<second>{NUMBER})(?![%/]\d|%))?"
    r"(?P<scale>{SCALE})?(?: (?P<code>{ISO_CODE})|(?P<name> dollars\b)|(/-)(?![\w$€£]))?",
    Evidence.CUE,
)
def _currency_first(match: Match) -> str | None:
    """$12 thousand => twelve thousand dollars
    a $40 LED bulb => forty dollar
    $2 hundred thousand => two hundred thousand dollars
    €8.1 bln => eight point one billion euros
    $5-10k => five to ten thousand dollars
    ₹2 lakh crore => two lakh crore rupees
    Rs.500/- only => five hundred rupees
    CHF 1'250 => one thousand two hundred fifty Swiss francs
    not: Oak ct 5
    not: drawn in CAD 2024
    It costs CAD 5 => five Canadian dollars
    """
    if _is_a_word(match):
        return None
    symbol = match["code"] or ("USD" if match["country"] else "") or match["currency"]
    if match["currency"] == "ct" or (match["name"] and "$" not in symbol and symbol != "USD"):
        return None
    return _read(match, symbol, match["sign"] or match["inner_sign"])


@english.rule(
    r"(?P<sign>{SIGN})?{START}(?<![A-Za-z])(?P<first>{NUMBER})(?:(?P<first_scale>{SCALE})?{DASH}(?P<second>{NUMBER}))?"
    r"(?P<scale>{SCALE})?(?: ?(?P<currency>{CURRENCY})(?! ?\d)"
    r"|(?<=\.\d\d)( dollars\b)|(?P<cent>c)(?=/[A-Za-z]))",
    Evidence.SHAPE,
)
def _currency_last(match: Match) -> str | None:
    """1.200,50 € => one thousand two hundred euros and fifty cents
    It costs 24 ct => twenty four cents
    not: a 2 ct diamond
    not: AA batteries, 24 ct
    not: We hired 12 CAD designers
    """
    if _is_a_word(match):
        return None
    if match["currency"] == "ct" and (
        _about_gems(match) or not (_price_precedes(match) or _rate_follows(match))
    ):
        return None
    return _read(match, match["currency"] or ("¢" if match["cent"] else "$"), match["sign"])


@english.rule(r"(?<![\w.:])(?P<amount>\d\d?(?:\.\d+)?)(p)\b(?!\.m)", Evidence.SHAPE)
def _pence(match: Match) -> str | None:
    """34.5p/kWh => thirty four point five pence
    sold at 7p each => seven pence
    not: at 2:15p
    not: See you at 7p
    """
    could_be_an_hour = match["amount"].isdigit() and int(match["amount"]) <= 12
    is_a_price = _price_precedes(match) or _rate_follows(match)
    if could_be_an_hour and not is_a_price and (_hour_precedes(match) or _hour_follows(match)):
        return None
    return f"{number(match['amount'])} {'penny' if match['amount'] == '1' else 'pence'}"


@english.rule(
    r"(₹|\bRs\.?|\bINR) ?(?P<first>{NUMBER})(?:{DASH}(?P<last>{NUMBER}))? ?(?P<scale>(?:lakh )?[Cc]r|L)\b",
    Evidence.CUE,
)
def _lakhs_and_crores(match: Match) -> str | None:
    """₹8.5L => eight point five lakh rupees
    Rs 1.2 Cr => one point two crore rupees
    not: Bal: INR 560.75 Cr
    """
    if match["scale"] != "L" and _about_accounts(match):
        return None
    scale = "lakh" if match["scale"] == "L" else match["scale"][:-2] + "crore"
    amounts = " to ".join(number(each) for each in (match["first"], match["last"]) if each)
    return f"{amounts} {scale} {'rupee' if is_attributive(match) else 'rupees'}"

"""Values are written in many ways, read aloud, and recovered from the words by a separate parser."""

import random
import re
from decimal import Decimal

import pytest

from edge_tts.text import normalize

ROUNDS = 120
SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: value for value, word in enumerate(f"{SMALL} seventeen eighteen nineteen".split())}
VALUES |= {word: 20 + 10 * place for place, word in enumerate(TENS.split())} | {"oh": 0}
VALUES |= {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
SCALES |= {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
MONTHS = "January February March April May June July August September October November December"
CARDINALS = {"first": "one", "second": "two", "third": "three", "fifth": "five", "eighth": "eight"}
CARDINALS |= {"ninth": "nine", "twelfth": "twelve", "twentieth": "twenty", "thirtieth": "thirty"}
FRAMES = {
    "en": [
        "It is {} now.",
        "Total: {}",
        "We noted {}, then left.",
        "The log ({}) is here.",
        "**{}** was shown.",
    ],
    "zh": ["现在是{}。", "记录：{}", "显示 {} ，请确认。", "结果（{}）已保存。", "**{}**已记录。"],
}
UNITS = {
    "kWh": ("kilowatt hour", "千瓦时"),
    "km": ("kilometer", "公里"),
    "kg": ("kilogram", "公斤"),
    "ml": ("milliliter", "毫升"),
    "mW": ("milliwatt", "毫瓦"),
    "MW": ("megawatt", "兆瓦"),
    "°C": ("degree Celsius", "摄氏度"),
    "℉": ("degree Fahrenheit", "华氏度"),
    "km/h": ("kilometer per hour", "公里每小时"),
    "m²": ("square meter", "平方米"),
    "hPa": ("hectopascal", "百帕"),
}
CURRENCIES = {"$": ("dollar", "美元"), "€": ("euro", "欧元"), "£": ("pound", "英镑")}


def value_of(words):
    tokens = words.split() if words.isascii() else list(words.replace("零下", "负"))
    if tokens[0] in ("minus", "负"):
        return -value_of((" " if words.isascii() else "").join(tokens[1:]))
    largest = max(tokens, key=lambda token: SCALES.get(token, 0))
    if SCALES.get(largest, 0) >= 1000 and tokens[-1] == largest and {"point", "点"} & {*tokens}:
        return parsed(tokens[:-1]) * SCALES[largest]
    return parsed(tokens)


def parsed(tokens):
    for point in {"point", "点"} & {*tokens}:
        at = tokens.index(point)
        return parsed(tokens[:at]) + Decimal("0." + "".join(str(VALUES[each]) for each in tokens[at + 1 :]))
    if not (scales := [token for token in tokens if token in SCALES]):
        return Decimal(sum(VALUES[token] for token in tokens))
    at = tokens.index(largest := max(scales, key=SCALES.get))
    return (parsed(tokens[:at]) or 1) * SCALES[largest] + parsed(tokens[at + 1 :])


def heard(chance, written, lang, region=""):
    """The words for `written` in one of the frames, which must itself come through whole."""
    frame = chance.choice(FRAMES[lang])
    before, after = (re.escape(re.sub(r"[* ]", "", side)) for side in frame.split("{}"))
    spoken = normalize(frame.format(written), lang + region)
    loosely = [re.sub(r"(\\.|.)", r" ?\1", side) for side in (before, after)]
    found = re.fullmatch(f"{loosely[0]} ?(.+?){loosely[1]}", spoken)
    assert found, (frame.format(written), spoken)
    return found[1]


def an_amount(chance):
    return Decimal(chance.randrange(1, 10 ** chance.randint(1, 8))) / 10 ** chance.randint(0, 2)


def spelling(chance, value):
    plain = chance.choice([f"{value:f}", f"{value:,f}"])
    return chance.choice([plain, plain, plain.translate(str.maketrans("0123456789", "０１２３４５６７８９"))])


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_measures_and_their_ranges(lang):
    chance = random.Random(1)
    for _ in range(ROUNDS):
        symbol, value = chance.choice(list(UNITS)), an_amount(chance)
        values = chance.choice([[value], [-value], [value, value * 2], [-value, value]])
        unit = chance.choice(["", " "]) + symbol
        written = (
            chance.choice(["-", "–", "~", f"{unit}-"]).join(spelling(chance, each) for each in values) + unit
        )
        words = re.sub(r"(?<!Celsiu)(?<!minu)s\b", "", heard(chance, written, lang))
        name = UNITS[symbol][lang == "zh"]
        assert words.endswith(name), (written, words)
        assert [value_of(side.removesuffix(name).strip()) for side in re.split(" to |到", words)] == values, (
            written
        )


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_money(lang):
    chance = random.Random(2)
    scales = {
        "en": {" thousand": 1000, "k": 1000, " million": 10**6, "M": 10**6, "bn": 10**9},
        "zh": {"万": 10**4},
    }
    for _ in range(ROUNDS):
        sign, symbol = chance.choice([1, 1, -1]), chance.choice(list(CURRENCIES))
        scale, factor = chance.choice([("", 1)] * 3 + list(scales[lang].items()))
        value = an_amount(chance) % 900 + 1 if scale else an_amount(chance) + 1
        layout = chance.choice(["{0}{1}{2}{3}", "{0}{1} {2}{3}", "{0}{2}{3} {1}"])
        written = layout.format("-" * (sign < 0), symbol, spelling(chance, value), scale)
        words = heard(chance, written, lang)
        found = re.fullmatch(
            rf"(.+?) ?{CURRENCIES[symbol][lang == 'zh']}s?(?: and (.+) (?:cents?|penny|pence))?", words
        )
        assert found, (written, words)
        cents = value_of(found[2]) / 100 if found[2] else 0
        assert value_of(found[1]) + sign * cents == sign * value * factor, (written, words)


def test_english_dates_in_each_region():
    chance = random.Random(3)
    for _ in range(ROUNDS):
        year, month, day = chance.randint(2010, 2099), chance.randint(1, 12), chance.randint(1, 28)
        name = MONTHS.split()[month - 1]
        region, written = chance.choice(
            [
                ("", f"{year}-{month:02}-{day:02}"),
                ("-GB", f"{year}/{month}/{day}"),
                ("-US", f"{month}/{day}/{year}"),
                ("-GB", f"{day:02}/{month:02}/{year}"),
                ("_AU", f"{day}-{month}-{year}"),
                ("", f"{day:02}.{month:02}.{year}"),
                ("", f"{name[:3]} {day}, {year}"),
                ("", f"{day} {name} {year}"),
            ]
        )
        words = heard(chance, written, "en", region)
        found = re.fullmatch(rf"(?:{name} (.+),|the (.+) of {name}) twenty (.+)", words)
        assert found, (written, words)
        ordinal = [CARDINALS.get(word, word.removesuffix("th")) for word in (found[1] or found[2]).split()]
        assert (parsed(ordinal), value_of(found[3])) == (day, year - 2000), written


def test_chinese_dates_and_times():
    chance = random.Random(4)
    for _ in range(ROUNDS):
        values = [chance.randint(*limits) for limits in ((1, 12), (1, 28), (0, 23), (1, 59))]
        year = chance.randint(1950, 2099)
        layouts = [
            "{}-{:02}-{:02}T{:02}:{:02}+08:00",
            "{}/{}/{} {}:{:02}",
            "{}.{}.{} {}：{:02}",
            "{}年{}月{}日{}点{}分",
        ]
        written = chance.choice(layouts).format(year, *values)
        found = re.fullmatch("(.{4})年(.+)月(.+)日(.+)点(.+)分", heard(chance, written, "zh"))
        assert found, written
        assert [VALUES[digit] for digit in found[1]] == [int(digit) for digit in str(year)]
        assert [value_of(part) for part in found.groups()[1:]] == values, written


def test_english_times():
    chance = random.Random(5)
    for _ in range(ROUNDS):
        hour, minute = chance.randint(1, 23), chance.choice([0, 5, 30, chance.randint(0, 59)])
        half = chance.choice(["am", " AM", " a.m."] if hour < 12 else ["pm", " PM", " p.m."])
        twelve = f"{hour % 12 or 12}{chance.choice(':.')}{minute:02}{half}"
        written = chance.choice([f"{hour:02}:{minute:02}", f"{hour:02}:{minute:02}:00", twelve])
        words = heard(chance, written, "en").replace(" o'clock", "").rstrip(".").split()
        suffix = words[-2] if words[-1] == "M" else ""
        words = words[:-2] if suffix else words
        said = [(parsed(words[:at]), parsed(words[at:])) for at in (1, 2)]
        assert (hour % 12 or 12 if suffix else hour, minute) in said, written
        assert suffix in ("", "AP"[hour >= 12]), written

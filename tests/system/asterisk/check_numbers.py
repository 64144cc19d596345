"""The ready set, as Asterisk's own applications play it."""

import calendar
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.system.asterisk import manual
from tests.system.asterisk.phone import Phone

pytestmark = pytest.mark.timeout(3600)

DUE = calendar.timegm((2027, 3, 21, 14, 5, 9))
WORDS = {
    "en": {
        "SayNumber(-1200345)": "minus one million two hundred thousand three hundred forty five",
        "SayDigits(09*#)": "zero nine star pound",
        "SayOrdinal(42)": "forty second",
        "SayMoney(1.01)": "one dollar and one cent",
        "SayAlpha(b-2)": "B dash two",
        f"SayUnixTime({DUE},UTC)": "Sunday March twenty first two thousand twenty seven at two oh five P M.",
    },
    "zh": {
        "SayNumber(-320045678)": "负 三 亿 二 千 零 四 万 五 千 六 百 七十 八",
        "SayNumber(10050)": "一 万 零 五十",
        "SayDigits(09*#)": "零 九 星号 井号",
        "SayOrdinal(12)": "第十二",
        "SayMoney(12.50)": "十二 元 又 五十 分",
        f"SayUnixTime({DUE},UTC,BdApIMS)": "三月 二十 一 日 星期日 下午 二 点 零 五 分 零 九 秒",
        # The faults that the manual lists.
        "SayMoney(105)": "一 百 五 元",
        "SayOrdinal(21)": "二十 第一",
        "SayNumber(110)": "一 百 十",
        f"SayUnixTime({DUE},UTC,Y)": "二 千 二 七 年",
    },
}


def _copy_set(source, target):
    if (source / "manifest.json").exists():
        for name in ("en_shop", "zh_shop", ".review"):
            shutil.copytree(source / name, target / name, dirs_exist_ok=True)
        shutil.copy(source / "manifest.json", target)


@pytest.fixture(scope="module")
def hear(switch, tmp_path_factory):
    """The words of a call, after a check that all of its sound was those files of the set."""
    # The set takes minutes to make. The command renews a kept one wherever the sheet or a voice has changed.
    kept = switch.root.parents[1] / "numbers"
    _copy_set(kept, switch.sounds)
    command = manual.block("ivr.md", "prompts --numbers")
    printed = manual.run(command, tmp_path_factory.mktemp("numbers"), switch)
    _copy_set(switch.sounds, kept)
    assert "0 failed, 0 warnings" in printed, printed
    entries = json.loads((switch.sounds / "manifest.json").read_text())["prompts"]

    def words(phone, language):
        names = [f"{language}_shop/{name}" for name in switch.played(phone)]
        assert [each for each in switch.complaints(phone) if "not currently supported" not in each] == []
        assert phone.payload == b"".join((switch.sounds / f"{name}.ulaw").read_bytes() for name in names)
        return [entries[name]["reading"] for name in names]

    words.names = set(entries)
    return words


def calls(switch, language, lines):
    numbers = [
        switch.number_of("Answer()", f"Set(CHANNEL(language)={language}_shop)", *each) for each in lines
    ]
    with ThreadPoolExecutor(len(numbers)) as pool:
        return list(pool.map(lambda number: Phone(number).listen(), numbers))


@pytest.mark.parametrize("language", WORDS)
def test_the_right_files_play_in_the_right_order(switch, hear, language):
    phones = calls(switch, language, [[line] for line in WORDS[language]])
    assert [" ".join(hear(phone, language)) for phone in phones] == list(WORDS[language].values())


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "one hundred five dollars and fifty cents Sunday March twenty first"),
        ("zh", "一 百 零 五 点 五 零 元 三月 二十 一 日 星期日"),
    ],
)
def test_the_printed_dialplan(switch, hear, language, words):
    switch.load(manual.block("ivr.md", "[account]"))
    phone = switch.call("Answer()", "Set(BALANCE=105.50)", f"Set(DUE={DUE})", f"Goto(account,{language},1)")
    assert " ".join(hear(phone.listen(), language)) == words


@pytest.mark.parametrize(
    ("language", "more", "unasked"),
    [
        (
            "en",
            [f"SayOrdinal({10**n})" for n in (2, 3, 6, 9)] + ["SayUnixTime($[${EPOCH} + 86400],UTC,Q)"],
            {"digits/point", "digits/tomorrow"},  # Asterisk 16 does not look ahead
        ),
        (
            "zh",
            [f"SayMoney({n})" for n in (*range(11, 20), 2_000_000)],
            {"digits/point", "digits/tomorrow", "digits/billion"},
        ),
    ],
)
def test_no_file_is_missing_and_none_is_idle(switch, hear, language, more, unasked):
    small = [*range(20), *range(20, 100, 10)]
    lines = [
        *(
            f"SayNumber({n})"
            for n in (*small, -100, 1000, 10_000, 10**6, 10**8, *[10**9] * (language == "en"))
        ),
        *(f"SayOrdinal({n})" for n in small[1:]),
        *(f"SayMoney({n})" for n in ("0", "1", "1.01", "2.02")),
        *(f"SayUnixTime({DUE + month * 31 * 86400},UTC,AB)" for month in range(12)),
        *(f"SayUnixTime({DUE - 5 * 60 - 12 * 3600 * n},UTC{form})" for n in (0, 1) for form in ("", ",pHMS")),
        *(f"SayUnixTime($[${{EPOCH}} - {n * 86400}],UTC,Q)" for n in (0, 1)),
        *(f"SayAlpha({each})" for each in ("abcdefghijklm", "nopqrstuvwxyz", "*#!@$-.=+/a b")),
        *more,
    ]
    if "Asterisk 16." in switch.cli("core show version"):  # it runs two names together: uppercaseletters/a
        unasked = unasked | {"uppercase", "lowercase"}
    else:
        lines.append("SayAlphaCase(a,Aa)")
    phones = calls(switch, language, [lines[start::12] for start in range(12)])
    assert all(hear(phone, language) for phone in phones)
    played = {name for phone in phones for name in switch.played(phone)}
    made = {name.partition("/")[2] for name in hear.names if name.startswith(language)}
    assert made - played <= unasked

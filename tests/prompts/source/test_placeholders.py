import pytest

from tests.support.scripts import found, texts


def test_ranges_make_prompts_and_placeholders_are_refused(read):
    refused = ["a: Pay {amount}.", "b: Number {1..3}", "c{1..2}: {1..3}", "d: Hi {{name}}", "e: Hi %s."]
    refused += ["f{1..999999999}: {1..999999999}", "g: ????? press 1", "h: ?????1?"]
    script = read("\n".join([*refused, "pos-{01..02}-{a|b}: Number {1..2} {on|off}.", "ok: Really?? 5% off"]))
    assert found(script) == [("error", f"line {number}") for number in range(1, 9)]
    assert "{amount} is a placeholder" in script.findings[0].message
    assert texts(script) == {
        "pos-01-a": "Number 1 on.",
        "pos-01-b": "Number 1 off.",
        "pos-02-a": "Number 2 on.",
        "pos-02-b": "Number 2 off.",
        "ok": "Really?? 5% off",
    }


@pytest.mark.parametrize(
    "placeholder",
    [
        "%amount%",
        "%first name%",
        "%金额%",
        "<name>",
        "<first name>",
        "<姓名>",
        "[customer name]",
        "[客户姓名]",
        "$amount",
        "${amount}",
        "#name#",
        "%1$s",
        "%.2f",
    ],
)
@pytest.mark.parametrize("text", ["Pay {} now.", "您好{}，欢迎。", "<speak>Pay {} now.</speak>"])
def test_a_placeholder_in_any_notation_is_refused(read, placeholder, text):
    script = read(f"a: {text.format(placeholder)}")
    assert (script.prompts, found(script)) == ([], [("error", "line 1")])
    assert f"{placeholder} is a placeholder" in script.findings[0].message


@pytest.mark.parametrize(
    "text",
    [
        "From 50% to 60%, or 5 % to 6 %.",
        "50%到60%，五十%到六十%",
        "It is US$5, $20 or 5$ each. Press # or #1.",
        '<speak><s>One <emphasis>two</emphasis><break><prosody rate="80%">three</prosody></s></speak>',
        "One <b>two</b>",
        "at [@]",
        "Speak now [ascending tones] <beep> [pause 2 s] [note: slowly] [sound of rain]",
        "请留言[提示音]",
    ],
)
def test_what_only_looks_like_a_placeholder_is_kept(read, text):
    assert list(texts(read(f"a: {text}"))) == ["a"]


@pytest.mark.parametrize(("name", "mark"), [("a.txt", ": "), ("a.txt", "\t"), ("a.csv", ","), ("a.csv", ";")])
def test_the_bar_of_a_choice_is_no_separator(read, name, mark):
    script = read(f"fan-{{on|off}}{mark}It is {{on|off}}.\n", name)
    assert (texts(script), script.findings) == ({"fan-on": "It is on.", "fan-off": "It is off."}, [])


def test_a_range_may_count_down(read):
    assert texts(read("step-{1..2}: {2..1} left.")) == {"step-1": "2 left.", "step-2": "1 left."}

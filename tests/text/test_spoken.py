import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tts.errors import InputError
from edge_tts.text import normalize
from edge_tts.text.languages import detect_language
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Sentence, Span


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("## Check\n- **2** lights\n- [x] _one_ `door`", "Check. two lights. done, one door"),
        ("1. [X] Milk\n2. [ ] Eggs", "one, done, Milk. two, not done, Eggs"),
        ("☐ Eggs", "not done, Eggs"),
        ("- [x] 锁门\n- [ ] 喂猫", "已完成，锁门。未完成，喂猫"),
        ("Take a[x] now", "Take a x now"),
        ("~~$50~~ **$35**", "fifty dollars crossed out, thirty five dollars"),
        ("On <del>Monday</del> Tuesday", "On Monday crossed out, Tuesday"),
        ("- ~~Buy milk~~", "Buy milk crossed out"),
        ("改在~~周一~~周二", "改在周一已划掉，周二"),
        ("3~~5天", "三到五天"),
        ("<s>Hello</s>", "Hello"),
        ("好的~~马上来~~", "好的，马上来"),
        ("| Room | Temp |\n|:--|--:|\n| Den | 9°C |", "Room, Temp. Den, nine degrees Celsius"),
        ("# 3 pump is off", "number three pump is off"),
        ("# 12 belt stopped.", "number twelve belt stopped."),
        ("# 42, come in", "number forty two, come in"),
        ("# 3 reasons sleep is good", "three reasons sleep is good"),
        ("# 2 Getting Started", "two Getting Started"),
        ("# 2024 was warm", "twenty twenty four was warm"),
        ("```yaml\nmode: eco\n```", "mode: eco"),
        ("See [the manual](https://example.com/a_(b)).", "See the manual."),
        ("Tom &amp; Ann&#39;s <b>door</b><br>is open, cut&copy", "Tom and Ann's door, is open, cut and copy"),
        ("🚨 Smoke 👨‍👩‍👧 here ✅ Leave now 🇺🇸", "Smoke here, Leave now"),
        ("do\u200bor\x00 \x1b[31mop\xaden\ud83d", "door open"),
        ("ＡＢＣ　１２％", "ABC twelve percent"),
        ("Press * to stop, or * to go", "Press star to stop, or star to go"),
        ("按*键或*号键", "按星号键或星号键"),
        (r"So \(2 \times \frac{1}{2}\) is $x = 1$ :tada:", "So two times one half is x equals one"),
        ("It is $5, or 2 = $10", "It is five dollars, or two equals ten dollars"),
        (r"Open C:\temp\left", "Open C colon backslash temp backslash left"),
        ("-5°C", "minus five degrees Celsius"),
    ],
)
def test_clean_up(written, spoken):
    assert normalize(written) == spoken


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("The door is open", "en"),
        ("打开 Living Room Main Light", "zh"),
        ("Your parcel from 顺丰 is here", "en"),
        ("iPhone 15 Pro 已连接", "zh"),
        ('<speak><say-as interpret-as="digits" format="is on">12</say-as>号</speak>', "zh"),
        ("21.5 °C", None),
        ("AQI: 45", None),
        ("12 kWh", None),
        ("22:00，21°C。", "zh"),
        ("", None),
    ],
)
def test_detect_language(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("iPhone 15还剩8%", "iPhone 十五还剩百分之八"),
        ("他说：I will be home in 10 minutes，还有2站", "他说：I will be home in ten minutes，还有两站"),
        ("播放Let it be 2次", "播放Let it be 两次"),
        ("Go to 3号楼 at 5 pm", "Go to 三号楼 at five P M"),
        ("It is cold in 哈尔滨: -22°C", "It is cold in 哈尔滨: minus twenty two degrees Celsius"),
        ("客厅：\n- 21°C\nIt is 5 now.\n- 3%", "客厅：二十一摄氏度。It is five now. three percent"),
    ],
)
def test_numbers_take_the_language_around_them(written, spoken):
    assert normalize(written) == spoken


@pytest.mark.parametrize(
    ("written", "ending"),
    [
        ('Your code is <prosody rate="slow">4821</prosody>.', "four eight two one."),
        ('Your code is <break time="1s"/> 4821, thanks', "four eight two one, thanks"),
        ("Your code is:\n\n**4821**", "four eight two one"),
        ("验证码：\n1200", "幺二零零"),
        ("Your total is:\n1200", "one thousand two hundred"),
        ("Enter your code.\n1200", "one thousand two hundred"),
        ("Your order:\n1200 screws", "one thousand two hundred screws"),
        ('共<say-as interpret-as="cardinal">2</say-as>个', "两个"),
    ],
)
def test_markup_does_not_part_a_number_from_its_cue(written, ending):
    assert normalize(written).endswith(ending)


def test_spans_part_the_scripts():
    assert spoken_form(Sentence("“Hello”，打开TV。"), None).spans == (
        Span("“Hello”，", "en"),
        Span("打开", "zh"),
        Span("TV。", "en"),
    )


def test_another_language_is_only_cleaned_up():
    spoken = spoken_form(Sentence("**Es sind** -3,5 °C, Dr. Müller &amp; Иван 😀"), "de")
    assert spoken.spans == (Span("Es sind -3,5 °C, Dr. Müller & Иван", "de"),)


def test_what_cannot_be_pronounced_is_reported():
    spoken = spoken_form(Sentence("Call Иван 😀 about ∮ and こんにちは."), "en")
    assert (spoken.text, spoken.unpronounced) == ("Call about and.", ("Иван", "∮", "こんにちは"))


def test_the_ligature_of_a_phrase_is_not_expanded():
    assert spoken_form(Sentence("Hi ﷺﷺ"), "en").unpronounced == ("ﷺﷺ",)


def test_a_sentence_without_words_has_no_spans():
    assert spoken_form(Sentence("🎉 !!"), None).spans == ()


@pytest.mark.parametrize(("text", "lang"), [(b"hi", "en"), ("hi", "not a language")])
def test_bad_arguments_are_refused(text, lang):
    with pytest.raises(InputError):
        normalize(text, lang)


TOKENS = [
    *"0123456789.,:/-~+ %$¥°#*_()'\"x^½²第点年月元个号=<",
    *(
        "00",
        "12",
        "2027",
        "1,000",
        "99999999999999999",
        "km",
        " in",
        "h",
        "m",
        "s",
        "am",
        "st",
        "May ",
        "Mon",
        "T",
        "Z",
    ),
    *("code ", "room ", "v", "PT", "a.com", "@", "码", "剩余", "比分", " II", "Part", "XX", "e-", "K"),
]


@settings(max_examples=1200)
@given(st.lists(st.sampled_from(TOKENS), max_size=14).map("".join) | st.text(st.characters(), max_size=30))
def test_any_text_is_read_and_no_digit_or_markup_survives(text):
    for lang in ("en", "zh"):
        spoken = normalize(text, lang)
        assert not any(character.isdigit() or character in "*#_" for character in spoken)
        assert spoken.replace(" ", "").isprintable()


def test_english_loads_nothing_for_chinese():
    code = (
        "import sys; from edge_tts.text import normalize; normalize('It is 5.');"
        "print([name for name in sys.modules if name == 'numpy' or '.zh.r' in name])"  # rules, readings
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"

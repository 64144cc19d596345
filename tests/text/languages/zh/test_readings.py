import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from g2pM import G2pM
from hypothesis import given
from hypothesis import strategies as st

from bench.text.mandarin import HOUSEHOLD_SETS, household_cases, ours
from edge_tts.errors import InputError
from edge_tts.text.languages.zh import readings
from edge_tts.text.languages.zh.readings import pinyin
from edge_tts.text.languages.zh.readings.context_model import context_model
from edge_tts.text.languages.zh.readings.rules import rules_for
from edge_tts.text.languages.zh.syllables import SYLLABLES, parse_pinyin
from edge_tts.text.package_data import own_rows

KNOWN_MISSES = {"您的号码已被调至优先队列。"}  # only the meaning tells "moved to" from "adjusted to"


def test_one_item_for_each_character():
    assert pinyin("你好!") == ["ni2", "hao3", None]
    assert pinyin("绿A一个", sandhi=False) == ["lv4", None, "yi1", "ge4"]
    assert pinyin("") == []


@pytest.mark.parametrize(
    ("text", "index", "reading"),
    [
        ("把面和好以后醒二十分钟。", 2, "huo2"),
        ("先把馅儿和好。", 4, "huo4"),
        ("他们见面和好了。", 4, "he2"),
        ("里面和好多地方一样。", 2, "he2"),
        ("把地毯卷好放一边。", 3, "juan3"),
        ("这份试卷好难。", 3, "juan4"),
        ("我来教教他。", 2, "jiao1"),
        ("主队三比一战胜客队。", 4, "yi1"),
    ],
)
def test_a_verb_before_its_result_and_a_score(text, index, reading):
    assert pinyin(text, sandhi=text[index] == "一")[index] == reading


@pytest.mark.parametrize("path", HOUSEHOLD_SETS, ids=lambda path: path.stem)
def test_household_sentences(path):
    cases = list(household_cases(path))
    assert len(cases) > 200
    assert {case.text for case in cases if ours(case) != case.reading} <= KNOWN_MISSES


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("展览馆", "223"),
        ("小老虎", "323"),
        ("有小雨", "323"),
        ("九点五", "223"),
        ("哪里", "23"),
        ("姐姐", "35"),
        ("衣服", "15"),
        ("桌子", "15"),
        ("电子", "43"),
        ("看一看", "454"),
        ("一步一步", "2424"),
        ("一千一百", "4143"),
        ("十一万", "214"),
        ("一点一", "131"),
        ("下午一点", "4313"),
        ("晚上一点", "3513"),
        ("地下一层", "4412"),
        ("调高一档", "2124"),
        ("八点一刻", "1324"),
        ("周三一起", "1143"),
        ("一点一点", "4343"),
        ("不一样", "424"),
        ("是不是", "454"),
        ("打不开", "351"),
        ("一会儿", "245"),
    ],
)
def test_tones_as_spoken(text, tones):
    assert "".join(syllable[-1] for syllable in pinyin(text)) == tones


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("頭髮", "tou2 fa4"),
        ("兩隻", "liang3 zhi1"),
        ("睡著了", "shui4 zhao2 le5"),
        ("顯著", "xian3 zhu4"),
        ("已更改为", "yi3 geng1 gai3 wei2"),
        ("开户行为", "kai1 hu4 hang2 wei2"),
        ("仿佛", "fang3 fu2"),
        ("一行代码", "yi1 hang2 dai4 ma3"),
    ],
)
def test_dictionary_readings(text, expected):
    assert pinyin(text, sandhi=False) == expected.split()


@pytest.mark.parametrize(
    ("reading", "texts"),
    [
        ("tiao2", "音量调至 温度调至二十度 通话音调至最大 由低调至高 歌曲调到百分之十 座椅调至后部"),
        ("diao4", "强调至少三次 色调至关重要 他被调至北京分公司 她调到总部工作"),
    ],
)
def test_what_follows_tells_adjusting_from_moving_and_from_a_noun(reading, texts):
    assert {text: pinyin(text)[text.index("调")] for text in texts.split()} == dict.fromkeys(
        texts.split(), reading
    )


@given(
    st.text(
        st.characters()
        | st.characters(min_codepoint=0x4E00, max_codepoint=0x9FA5)
        | st.sampled_from("一不儿点")
    )
)
def test_any_text_gives_real_syllables(text):
    readings = pinyin(text)
    assert len(readings) == len(text)
    assert all(each[:-1] in SYLLABLES and each[-1] in "12345" for each in readings if each)


def test_threads_agree():
    texts = ["请长按重置键", "您本期应还三百元", "歡迎致電銀行"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pinyin, texts * 20)) == [*map(pinyin, texts)] * 20


def test_our_data_files_are_sound():
    for character, reading, *words in own_rows(readings.__file__, "words.txt"):
        assert parse_pinyin(reading) == [reading]
        assert all(character in word for word in words), words
    for character in {row[0] for row in own_rows(readings.__file__, "rules.txt") if row[1] != "="}:
        for rule in rules_for(character):
            assert parse_pinyin(rule.reading) == [rule.reading]
            assert rule.scope in ("always", "open", "alone")


def test_the_context_model_agrees_with_its_authors_code():
    text = "他长大以后在银行工作，还了贷款。"
    expected = G2pM()(text, char_split=True)
    states = context_model().states(text)
    for position in (1, 7, 11):
        odds = context_model().probabilities(text[position], states[position])
        assert max(odds, key=odds.get) == expected[position]


def test_chinese_loads_only_when_needed_and_leaves_no_trace(tmp_path):
    script = (
        "import sys; from edge_tts.text.languages.zh.readings import pinyin\n"
        "pinyin('hello'); assert not {'jieba', 'opencc', 'g2pM'} & set(sys.modules)\n"
        "print(pinyin('重连')[0])"
    )
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("chong2\n", "", [])


@pytest.mark.parametrize("written", ["chóng lǜ", "Chónglǜ", "chong2lv4", "chong2 lu:4", "chong2-lü4"])
def test_pinyin_as_people_write_it(written):
    assert parse_pinyin(written) == ["chong2", "lv4"]


@pytest.mark.parametrize("written", ["", "hello", "ma7", "3", "r5"])
def test_what_is_not_pinyin_is_refused(written):
    with pytest.raises(InputError):
        parse_pinyin(written)

"""Tones as they are spoken: 一, 不, neutral tones, and one third tone before another."""

import re
from collections.abc import Sequence
from itertools import accumulate

from edge_tts.text.languages.zh.readings.dictionary import dictionary
from edge_tts.text.languages.zh.readings.segmenter import segmenter
from edge_tts.text.languages.zh.syllables import ERHUA, with_tone

_DIGITS = "零〇幺一二三四五六七八九"
# 一 keeps its first tone where it is a digit or names a place in an order, rather than counting.
_NAMING_BEFORE = re.compile(f"(?:[第十{_DIGITS}]|[{_DIGITS}十百两][点比]|分之|星期|礼拜|尾号[是为]?)$")
_NAMING_AFTER = re.compile(
    f"[{_DIGITS}十月号楼档挡区栋幢室级期线]|点[{_DIGITS}十半整钟到至]|单元|年级|频道|等[奖座]|季度"
    f"|[到至比加减乘除或和][{_DIGITS}两十]|层(?:[的客大卧厨走楼卫车]|$)"
)
# These match the text around 一, in which an underscore takes its place.
_NAMING_AROUND = re.compile(
    "(?:[上下中]午|凌晨|早上|晚上|夜里|半夜)_点|月_日|[周期]_(?![次共起定直般样])"
    "|(?:[按拨]|选择?|输入|回复)_(?![下次个键遍会声按些种项条首张份位直起])"
    "|(?:[在到至去负]|地下)_层|[百千万]_[度元块]|[室区房灯关道式景]_(?:[的已和开关]|$)"
)
_ADVERB_AROUND = re.compile("(?<![第十])_(?:[起定直共般样切刻早旦]|点一点)|一点_点")
_COUNTING_BEFORE = "同这那哪每另上下前后某高低升降加减快慢早晚"  # 下一级, 调高一档
_ENDING_WORDS = re.compile("统一|唯一|惟一|万一|单一|之一|专一|合一|归一|逐一|划一|不一$|[高大]一$")
_COMPLEMENTS = "了开上下到动起住见清着完出来去掉进通懂"
_LEANING_RIGHT = "已请把给也很有可与往"  # these open a phrase, so a pause may come before them


def spoken_tones(words: Sequence[str], syllables: Sequence[str]) -> list[str]:
    """For one unbroken run of words, with a syllable for each character."""
    run = "".join(words)
    spoken = list(syllables)
    ends = list(accumulate(map(len, words)))
    owners = [(word, end - len(word)) for word, end in zip(words, ends, strict=True) for _ in word]
    for index, character in enumerate(run):
        if character == "一" and syllables[index] == "yi1":
            spoken[index] = with_tone("yi1", _tone_of_yi(run, syllables, index, *owners[index]))
        elif character == "不" and syllables[index] == "bu4":
            spoken[index] = with_tone("bu4", _tone_of_bu(run, syllables, index, *owners[index]))
        elif _ends_neutral_word(owners[index][0], index - owners[index][1]):
            spoken[index] = with_tone(syllables[index], 5)
    _raise_third_tones(words, ends, spoken)
    for word, end in zip(words, ends, strict=True):
        if len(word) == 2 and word[0] == word[1] and word[0] in "看听想试说问等找查走坐歇尝洗擦聊瞧猜":
            spoken[end - 1] = with_tone(spoken[end - 1], 5)
    return spoken


def _ends_neutral_word(word: str, index: int) -> bool:
    """Also inside a compound such as 洗衣服, but not where the character starts another word: 东西方."""
    if not index or word[index - 1 : index + 1] not in dictionary().neutral_words:
        return False
    return index == len(word) - 1 or not segmenter().count(word[index : index + 2])


def _tone_of_yi(run: str, syllables: Sequence[str], index: int, word: str, word_start: int) -> int:
    before, after = run[max(index - 4, 0) : index], run[index + 1 : index + 5]
    if not after:
        return 1
    if before[-1:] == after[0] and after[0] not in _DIGITS + "十百千万点" and before[-2:-1] != "一":
        return 5  # 看一看, but not 一步一步
    inside = index - word_start
    ends_word = inside > 0 and _ENDING_WORDS.match(word, inside - 1)
    large = after[0] in "百千万亿" and not before.endswith(("十", "第", "点", "零"))
    if not large and (ends_word or _names_a_number(before, after)):
        return 1
    return 2 if syllables[index + 1][-1] == "4" or after[0] == "个" else 4


def _names_a_number(before: str, after: str) -> bool:
    around = f"{before}_{after}"
    if _ADVERB_AROUND.search(around):
        return False
    if _NAMING_BEFORE.search(before) or _NAMING_AROUND.search(around):
        return True
    counting = before and before[-1] in _COUNTING_BEFORE and after[0] in "级档挡层期季线点"
    return bool(_NAMING_AFTER.match(after)) and not (counting and not re.match(f"点[{_DIGITS}]", after))


def _tone_of_bu(run: str, syllables: Sequence[str], index: int, word: str, word_start: int) -> int:
    before, after = run[max(index - 2, 0) : index], run[index + 1 : index + 2]
    if not after:
        return 4
    if before[-1:] == after and before[:-1] != "不":
        return 5  # 是不是
    potential = len(word) == 3 and index == word_start + 1 and word[0] not in "并绝决从毫也都还就"
    if potential and (after in _COMPLEMENTS or word in ("差不多", "来不及", "舍不得", "怪不得")):
        return 5  # 打不开
    return 2 if syllables[index + 1][-1] == "4" else 4


def _raise_third_tones(words: Sequence[str], ends: list[int], spoken: list[str]) -> None:
    """Within words first, then between them: 有小雨 is you3 xiao2 yu3."""
    for word, end in zip(words, ends, strict=True):
        _raise_within(word, end - len(word), spoken)
    for number, end in enumerate(ends[:-1]):
        left, right = words[number], words[number + 1]
        apart = len(left) > 1 and right in _LEANING_RIGHT and number + 2 < len(words)
        if not apart and (min(len(left), len(right)) == 1 or len(left) + len(right) <= 5):
            _raise_at(end, spoken)


def _raise_within(word: str, start: int, spoken: list[str]) -> None:
    if len(word) > 1:
        cut = _inner_boundary(word)
        _raise_within(word[:cut], start, spoken)
        _raise_within(word[cut:], start + cut, spoken)
        _raise_at(start + cut, spoken)


def _inner_boundary(word: str) -> int:
    """展览|馆 or 小|老虎, by which part is the commoner word."""
    if len(word) == 3:
        numeral = word[0] in _DIGITS + "两"
        return 1 if not numeral and segmenter().count(word[1:]) > segmenter().count(word[:2]) else 2
    return 2 if len(word) > 3 else 1


def _raise_at(boundary: int, spoken: list[str]) -> None:
    left = boundary - 2 if spoken[boundary - 1] == ERHUA and boundary > 1 else boundary - 1
    if spoken[left][-1] == spoken[boundary][-1] == "3":
        spoken[left] = with_tone(spoken[left], 2)

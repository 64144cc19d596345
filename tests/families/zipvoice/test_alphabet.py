import pytest
from pypinyin.contrib.tone_convert import to_finals_tone3, to_initials

from edge_tts.families.zipvoice.alphabet import Emilia, read_vocabulary, token_ids
from edge_tts.families.zipvoice.prompt import read_transcript
from edge_tts.text.languages.zh.syllables import SYLLABLES
from tests.support.tiny_zipvoice import VOCABULARY

ALPHABET = Emilia(frozenset(VOCABULARY))


def test_syllables_are_split_as_by_the_library_that_its_makers_use():
    for syllable in (each + tone for each in SYLLABLES if set(each) & set("aeiouv") for tone in "12345"):
        initial = to_initials(syllable, strict=False)
        final = to_finals_tone3(syllable, strict=False, neutral_tone_with_five=True)
        assert ALPHABET.write_pinyin([syllable]) == [f"{initial}0"] * bool(initial) + [final]


def test_a_tone_that_the_vocabulary_lacks_gives_way_to_another():
    assert Emilia(frozenset(["n0", "v2", "v3"])).write_pinyin(["nv5"]) == ["n0", "v2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("你好，世界", "n0|i2|h0|ao3|,|sh0|i4|j0|ie4|."),
        ("Hi, Sue!", "h|ˈ|a|ɪ|,| |s|ˈ|u|ː|!"),
        ("叫 Sue 来。", "j0|iao4|s|ˈ|u|ː|l0|ai2|."),
    ],
)
def test_only_english_has_spaces_and_every_text_ends_in_a_mark(text, expected):
    vocabulary = {token: (at,) for at, token in enumerate(VOCABULARY)}
    ids = token_ids(read_transcript(text, ALPHABET).symbols, vocabulary)
    assert "|".join(VOCABULARY[each] for each in ids) == expected


@pytest.mark.parametrize("line", ["{}\t{}\n", "{} {}\r\n"])
def test_the_vocabulary_has_the_space(tmp_path, line):
    (path := tmp_path / "tokens.txt").write_text("".join(map(line.format, VOCABULARY, range(999))), "utf-8")
    assert list(read_vocabulary(path)) == VOCABULARY

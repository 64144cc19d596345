import pytest

from edge_tts.config.synthesis import CacheConfig
from edge_tts.errors import InputError
from edge_tts.synthesis.cache.lists import configured_phrases, read_phrases


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le"])
def test_expands_ranges_and_choices_however_the_file_was_saved(tmp_path, encoding):
    path = tmp_path / "list.txt"
    path.write_bytes("# note\r\n\r\n{kitchen | hall} {-1..0}\r\n已｛开｜关｝灯。\r\n".encode(encoding))
    assert read_phrases(path) == ["kitchen -1", "kitchen 0", "hall -1", "hall 0", "已开灯。", "已关灯。"]


@pytest.mark.parametrize("line", ["{1..999999999} {1..999999999}", "open {door", "{name}", "x" * 2000])
def test_a_bad_line_is_named(tmp_path, line):
    path = tmp_path / "list.txt"
    path.write_text(f"Fine.\n{line}\n")
    with pytest.raises(InputError, match="line 2"):
        read_phrases(path)


def test_built_in_lists_follow_the_languages(tmp_path):
    english = configured_phrases(CacheConfig(tmp_path), ["en", "de"])[0]
    assert "The back door is open." in english
    assert all(phrase.isascii() for phrase in english)
    assert "检测到烟雾。" in configured_phrases(CacheConfig(tmp_path), ["zh"])[0]


def test_a_broken_list_costs_only_itself(tmp_path):
    phrases, (problem,) = configured_phrases(CacheConfig(tmp_path, phrases=(tmp_path / "gone.txt",)), ["en"])
    assert "Smoke detected." in phrases
    assert "gone.txt" in problem

"""A language is one folder and one line in the table."""

import subprocess
import sys

import pytest

from edge_tts.text import normalize
from edge_tts.text.languages import LANGUAGES, Language, Phrases, detect_language, is_detectable, phrases_for
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Sentence, Span

PACKAGE = """
from edge_tts.text.languages import Phrases

PHRASES = Phrases(sound_check="Das ist ein Test.")
"""
RULES = r"""
from pathlib import Path

from edge_tts.text.normalization.grammar import Grammar
from edge_tts.text.normalization.reader import Reader
from edge_tts.text.normalization.rules import Evidence

german = Grammar(Path(__file__).parent)


@german.rule(r"\b(Jan\.)", Evidence.SHAPE)
def _january(match):
    return "Jänner" if match.region == "AT" else "Januar"


READER = Reader(tuple(german.rules))
"""


@pytest.fixture
def german(tmp_path, monkeypatch):
    folder = tmp_path / "toy_german"
    folder.mkdir()
    (folder / "__init__.py").write_text(PACKAGE, encoding="utf-8")
    (folder / "rules.py").write_text(RULES, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(LANGUAGES, "de", Language("toy_german", has_rules=True))


def test_a_language_that_is_not_listed_is_only_cleaned_up():
    assert normalize("Im **Jan.** sind es 5 Grad.", "de") == "Im Jan. sind es 5 Grad."
    assert phrases_for("de") == Phrases()


def test_a_new_language_is_read_by_its_own_rules_alone(german):
    spoken = spoken_form(Sentence("Im Jan. sind es 5 Grad."), "de")
    assert spoken.spans == (Span("Im Januar sind es 5 Grad.", "de"),)
    assert phrases_for("de").sound_check == "Das ist ein Test."


def test_its_rules_see_the_region(german):
    assert normalize("im Jan. oder später", "de-AT") == "im Jänner oder später"


def test_rules_do_not_make_a_language_detectable(german):
    assert not is_detectable("de")
    assert detect_language("It opens on Jan. 5.") == "en"
    assert normalize("It opens on Jan. 5.") == "It opens on January fifth."


@pytest.mark.parametrize("code", list(filter(is_detectable, LANGUAGES)))
def test_the_phrases_are_in_their_language(code):
    own = phrases_for(code)
    phrases = (*own.short, own.live, own.file, own.health_check, own.sound_check)
    assert set(map(detect_language, phrases)) == {code}


def test_detection_and_phrases_load_no_rules():
    code = (
        "import sys; from edge_tts.text.languages import detect_language, phrases_for;"
        "phrases_for(detect_language('你好'));"
        "print([name for name in sys.modules if {'rules', 'readings', 'numpy'} & set(name.split('.'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"

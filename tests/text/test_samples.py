import pytest

from bench.text import spoken_forms
from edge_tts.text import normalize

SAMPLES = list(spoken_forms.written_cases(spoken_forms.SETS_DIR / "kinds.txt"))


@pytest.mark.parametrize("case", SAMPLES, ids=range(len(SAMPLES)))
def test_a_kind_of_text_that_is_easily_misread(case):
    spoken = normalize(case.text, case.lang)
    assert case.is_right(spoken), spoken

"""A family is one folder and one line, and nothing else names one."""

import io
import json
import re
import tokenize
from pathlib import Path

import numpy as np
import onnx
import pytest
import soundfile

import edge_tts
from edge_tts import Synthesizer
from edge_tts.cli.main import main
from edge_tts.families import FAMILIES
from tests.families.toy.family import RATE, Toy

# These imitate the piper program, and two tables list them.
IMITATIONS = ("cli/piper/", "frontends/http/piper.py")
MENTIONS = {"cli/main.py": 1, "frontends/http/frontend.py": 3}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    models = tmp_path / "models"
    (models / "toy").mkdir(parents=True)
    graphs = {"phase": "c = Constant<value_float=6.2831853>() y = Mul(x, c)", "wave": "y = Sin(x)"}
    for part, nodes in graphs.items():
        text = f'<ir_version: 8, opset_import: ["": 17]> g (float[N] x) => (float[N] y) {{ {nodes} }}'
        onnx.save(onnx.parser.parse_model(text), models / f"toy/{part}.onnx")
    (models / "toy/low.pitch").write_text("200")
    (models / "toy/high.pitch").write_text("500")
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(models))
    FAMILIES.append(Toy())  # the one line
    yield models
    FAMILIES.pop()


def pitch_of(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def test_a_new_family_speaks_with_each_voice_s_own_data(toy, tmp_path):
    with Synthesizer("low") as synthesizer:
        assert pitch_of(synthesizer.synthesize("Hello there.").samples) == pytest.approx(200, abs=3)
    assert main(["say", "Hello there.", "-o", str(tmp_path / "default.wav")]) == 0
    assert pitch_of(soundfile.read(tmp_path / "default.wav")[0]) == pytest.approx(500, abs=3)


def test_it_is_listed_tuned_bundled_and_checked(toy, tmp_path, monkeypatch, capsys):
    assert main(["voices", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert {each["name"]: each["family"] for each in listed if each["installed"]} == {
        "high": "toy",
        "low": "toy",
    }
    assert main(["tune", "--seconds", "1"]) == 0
    assert main(["voices", "bundle", "low", "-o", str(tmp_path / "toy.zip")]) == 0
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path / "board"))
    assert main(["voices", "import", str(tmp_path / "toy.zip")]) == 0
    say = ["say", "Hello.", "--voice", "low", "-o", str(tmp_path / "low.wav")]
    assert main(say) == 0
    (tmp_path / "board/toy/wave.onnx").write_bytes(b"rot")
    assert main(say) == 1
    assert "wave.onnx is damaged" in capsys.readouterr().err


def test_no_code_outside_the_families_names_one():
    package, names = Path(edge_tts.__file__).parent, "|".join(family.name for family in FAMILIES)
    for path in package.rglob("*.py"):
        place = path.relative_to(package).as_posix()
        if not place.startswith(("families/", *IMITATIONS)):
            tokens = tokenize.generate_tokens(io.StringIO(path.read_text()).readline)
            code = [
                each.string for each in tokens if each.type != tokenize.COMMENT and '"""' not in each.string
            ]
            assert len(re.findall(names, " ".join(code), re.IGNORECASE)) == MENTIONS.get(place, 0), path

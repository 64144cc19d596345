"""What can be said of the add-on without building it; script/test-container builds it."""

import runpy
import subprocess
from pathlib import Path

import pytest
import yaml

from edge_tts import __version__
from edge_tts.config import load_config
from edge_tts.text.lexicon import Lexicon

ROOT = Path(__file__).parents[2]
ADDON = ROOT / "addon/edgetts"
MANIFEST = yaml.safe_load((ADDON / "config.yaml").read_text())
SETTINGS = runpy.run_path(str(ADDON / "start/settings.py"))


def configured(folder, broker, **options):
    text = SETTINGS["config_text"](MANIFEST["options"] | options, broker)
    (folder / "config.toml").write_text(text, encoding="utf-8")
    return load_config(folder / "config.toml")


def test_it_has_the_version_of_the_package():
    assert MANIFEST["version"] == __version__


@pytest.mark.parametrize("language", ["en", "zh-Hans"])
def test_each_option_and_port_is_explained(language):
    translation = yaml.safe_load((ADDON / f"translations/{language}.yaml").read_text())
    assert translation["configuration"].keys() == MANIFEST["schema"].keys()
    assert translation["network"].keys() == MANIFEST["ports"].keys()


def test_by_default_nothing_reaches_a_speaker(tmp_path):
    config = configured(tmp_path, {})
    assert (config.http.listen, config.mqtt.host, config.audio.device) == ("", "", "no_speaker")


@pytest.mark.parametrize(
    "text",
    ['"\nhttp.allow_anonymous = true\n#', "$(id) `id` \\u0041 '''\\", "客厅 🔔\t\x7f\x1b\u2028", "007"],
)
def test_options_and_the_login_stay_text(tmp_path, text):
    broker = {"host": "core-mosquitto", "port": 1883, "username": text, "password": text}
    config = configured(tmp_path, broker, default_voice=text)
    assert config.voice.default == config.mqtt.username == config.mqtt.password == text
    assert not config.http.allow_anonymous


def test_its_lexicon_is_understood(tmp_path):
    (file := tmp_path / "lexicon.txt").write_text(
        SETTINGS["lexicon_text"]({"lexicon": ["Aqara = ah kah rah"]})
    )
    assert "Aqara" in file.read_text()
    assert Lexicon(file).problems == []


def test_its_folder_holds_the_source_and_is_never_overwritten(tmp_path):
    subprocess.run([ROOT / "addon/build", tmp_path], check=True)
    for name in ("pyproject.toml", "edge_tts/__init__.py", "script/install-steps.sh", "container/setup"):
        assert (tmp_path / "edgetts/source" / name).is_file()
    # The Supervisor takes each such file for an add-on.
    manifests = [each for each in tmp_path.rglob("config.*") if each.suffix in (".yaml", ".yml", ".json")]
    assert manifests == [tmp_path / "edgetts/config.yaml"]
    assert subprocess.run([ROOT / "addon/build", tmp_path]).returncode == 2

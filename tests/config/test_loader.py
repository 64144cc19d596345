import re
from datetime import UTC, datetime

import pytest

from edge_tts.config import load_config
from edge_tts.config.announcer import SpeakerConfig
from edge_tts.config.loader import config_keys
from edge_tts.errors import ConfigError
from edge_tts.files import shipped


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **overrides):
        (tmp_path / "config.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "config.toml", overrides)

    return load


def test_the_environment_overrides_the_file_and_flags_override_both(load, monkeypatch):
    text = '[mqtt]\nhost = "file"\nport = 1\n[profile]\nthreads = 1'
    monkeypatch.setenv("EDGETTS_MQTT_PORT", "2")
    monkeypatch.setenv("EDGETTS_PROFILE_THREADS", "2")
    monkeypatch.setenv("EDGETTS_VOICE_BY_LANGUAGE", "zh-CN=a, en=b")
    monkeypatch.setenv("EDGETTS_HTTP_LISTEN", "")
    config = load(text, **{"profile.threads": 3})
    assert (config.mqtt.host, config.mqtt.port, config.profile.threads) == ("file", 2, 3)
    assert (config.voice.by_language, config.http.listen) == ({"zh": "a", "en": "b"}, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-be"])
def test_reads_files_as_people_save_them(load, encoding, tmp_path):
    config = load('site = "客厅"\r\n\r\n[models]\r\ndir = "voices"\r\n', encoding)
    assert (config.site, config.models.dir) == ("客厅", tmp_path / "voices")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[mqtt]\nhots = "x"', "Did you mean mqtt.host"),
        ('[mqqt]\nhost = "x"', "Did you mean mqtt.host"),
        ('[mqtt]\nsite = "x"', "Did you mean site"),
        ('voice = "af_heart"', "Did you mean voice.default"),
        ('[mqtt]\nport = "high"', "mqtt.port must be a whole number"),
        ("[mqtt]\nport = true", "mqtt.port must be a whole number"),
        ("[mqtt]\nport = 70000", "from 1 to 65535"),
        ("[offload]\ntimeout_s = nan", "from 0.05"),
        ('[profile]\nprecision = "fp16"', "auto, fp32, int8"),
        ('[offload]\nupstreams = ["http://x"]', "tcp://host:10200"),
        ("site = hall", "line 1"),
        ('site = "all"', "site cannot be"),
        ('site = "a/#"', "site cannot be"),
        ('site = "up"\ngroups = ["up"]', "also the name of a group"),
    ],
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(ConfigError, match=message):
        load(text)


def test_odd_spaces_around_keys_are_named(load):
    with pytest.raises(ConfigError, match=r"line 1.*no-break or wide spaces"):
        load('\u3000site\xa0=\xa0"a b"')


def test_another_programs_systemd_folders_are_not_ours(monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/assistant")
    assert "assistant" not in str(load_config().models.dir)
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/edgetts")
    assert str(load_config().models.dir) == "/var/lib/edgetts/models"


def test_a_misspelt_variable_is_named(monkeypatch):
    monkeypatch.setenv("EDGETTS_MQTT_HOTS", "x")
    with pytest.raises(ConfigError, match="EDGETTS_MQTT_HOST"):
        load_config()


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(ConfigError, match="Cannot read"):
        load_config(tmp_path / "absent.toml")


@pytest.mark.parametrize("path", sorted(shipped("").glob("*.example.toml")), ids=lambda path: path.name)
def test_every_commented_key_of_an_example_exists(path):
    section, named = "", []
    for line in path.read_text().splitlines():
        if header := re.match(r"\[(\w+)\]", line):
            section = f"{header[1]}."
        elif key := re.match(r"#? ?(\w+) = ", line):
            named.append(section + key[1])
    assert named
    assert set(named) <= set(config_keys())
    assert load_config(path).source == path


def test_the_reference_lists_every_key():
    listed = set()
    for section in (shipped("").parent / "docs/config.md").read_text().split("\n## "):
        heading = re.match(r"`\[(\w+)\]`\n", section)
        for cell in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE):
            listed |= {f"{heading[1]}.{key}" if heading else key for key in re.findall("`(.*?)`", cell)}
    assert listed == set(config_keys())


def test_quiet_hours_may_name_their_time_zone():
    config = SpeakerConfig(quiet_hours=("22:00-07:00 Asia/Shanghai",))
    assert [config.is_quiet_at(datetime(2027, 1, 1, hour, tzinfo=UTC)) for hour in (13, 14, 23)] == [
        False,
        True,
        False,
    ]
    with pytest.raises(ConfigError, match="Asia/Shanghai"):
        SpeakerConfig(quiet_hours=("22:00-07:00 Asia/Nowhere",))


@pytest.mark.parametrize(
    "hours",
    ["12:00-14:00, 22:00-07:00 UTC", ["12:00-14:00 UTC", "22:00-07:00 UTC"], "12:00-14:00；22:00-07:00 UTC"],
)
def test_quiet_hours_may_be_several_ranges(hours):
    speaker = load_config(None, {"speaker.quiet_hours": hours}).speaker
    quiet = [hour for hour in range(24) if speaker.is_quiet_at(datetime(2027, 1, 1, hour, tzinfo=UTC))]
    assert quiet == [0, 1, 2, 3, 4, 5, 6, 12, 13, 22, 23]

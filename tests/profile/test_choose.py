import dataclasses
from types import SimpleNamespace

import pytest

from edge_tts.config import load_config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.errors import ConfigError, Error
from edge_tts.families import family_named
from edge_tts.profile import board
from edge_tts.profile.choose import choose_profile
from edge_tts.profile.data import FamilyData
from edge_tts.profile.measurements import Measurement, Measurements
from edge_tts.profile.types import Variant
from edge_tts.profile.voices import Contender, choose_voice, voices_for_board
from edge_tts.synthesis.profiles import Profiles
from hwprobe import probe
from tests.support.boards import write_board

PIPER = SimpleNamespace(profile_data=family_named("piper").profile_data, size=None, lacks=frozenset())
KOKORO = SimpleNamespace(profile_data=family_named("kokoro").profile_data, size=None, lacks=frozenset())
AUTO = ProfileConfig()


@pytest.fixture
def hardware(tmp_path):
    return lambda name, **options: probe(write_board(name, tmp_path / name, **options))


@pytest.fixture
def three_variants(monkeypatch):
    rows = [
        Variant("exact", "fp32", 0, 900, 1.0, 1.0),
        Variant("stream", "fp32", 0.6, 500, 0.5, 0.15),
        Variant("int8", "int8", 1.2, 300, 0.3, 0.1),
    ]
    data = FamilyData({row.name: row for row in rows}, 250, 64, 8, 128, 9.65)
    monkeypatch.setattr(KOKORO, "profile_data", data)


def measured(**factors):
    first_audio_s = {"exact": 2.0, "stream": 0.3, "int8": 0.2}
    return [Measurement(name, 4, 32, first_audio_s[name], factor) for name, factor in factors.items()]


@pytest.mark.parametrize(
    ("name", "threads", "cpus", "flavour"),
    [
        ("pi-zero2w", 4, (), "u8s8"),
        ("pi5", 4, (), "u8s8"),
        ("rk3588", 4, (4, 5, 6, 7), "u8s8"),
        ("rk3399", 2, (4, 5), "u8s8"),
        ("j4125", 4, (), "u8s7"),
    ],
)
def test_threads_keep_to_big_cores_and_int8_does_not_saturate(hardware, name, threads, cpus, flavour):
    profile = choose_profile(hardware(name), PIPER, AUTO)
    assert (profile.threads, profile.cpus, profile.int8_flavour) == (threads, cpus, flavour)


def test_threads_never_exceed_the_cgroup_or_the_cores(hardware):
    pi5 = hardware("pi5")
    assert choose_profile(dataclasses.replace(pi5, cpu_quota=2.5), PIPER, AUTO).threads == 2
    assert choose_profile(pi5, PIPER, ProfileConfig(threads=64)).threads == 4


def test_a_32_bit_system_is_told_what_to_install(hardware):
    with pytest.raises(Error, match=r"32-bit.*Raspberry Pi OS Lite \(64-bit\)"):
        choose_profile(hardware("pi4-32bit"), PIPER, AUTO)


@pytest.mark.usefixtures("three_variants")
@pytest.mark.parametrize(
    ("rows", "options", "variant"),
    [
        (measured(exact=0.6, stream=0.4, int8=0.2), {}, "stream"),
        (measured(exact=2.0, stream=0.9, int8=0.8), {}, "int8"),
        (measured(exact=2.0, stream=0.9, int8=1.5), {}, "stream"),
        (measured(exact=1.2, stream=0.6, int8=0.4), {"throttled": True}, "int8"),
        (measured(exact=0.6, stream=0.4, int8=0.2), {"budget_mb": 400}, "int8"),
    ],
)
def test_earliest_faithful_variant_that_keeps_up_else_the_fastest(hardware, rows, options, variant):
    assert choose_profile(hardware("pi5"), KOKORO, AUTO, rows, **options).variant.name == variant


@pytest.mark.usefixtures("three_variants")
def test_windows_follow_the_caches_and_slow_boards_get_short_pieces(hardware):
    pi3, pi4, pi5 = (choose_profile(hardware(name), KOKORO, AUTO) for name in ("pi3", "pi4", "pi5"))
    assert [each.window_frames for each in (pi3, pi4, pi5)] == [512 // 64, 1024 // 64, 4096 // 64]
    prompt = choose_profile(hardware("pi5"), KOKORO, AUTO, measured(stream=0.4))
    assert pi3.first_chunk_symbols < 120 <= prompt.first_chunk_symbols
    assert pi4.first_chunk_symbols <= pi4.chunk_symbols < pi5.chunk_symbols


@pytest.mark.usefixtures("three_variants")
def test_each_choice_can_be_overridden_and_says_so(hardware):
    overrides = ProfileConfig("int8", "int8", "u8s7", threads=1, chunk_symbols=99, window_frames=20)
    profile = choose_profile(hardware("pi5"), KOKORO, overrides, measured(stream=0.1))
    chosen = (
        profile.variant.name,
        profile.int8_flavour,
        profile.threads,
        profile.chunk_symbols,
        profile.window_frames,
    )
    assert chosen == ("int8", "u8s7", 1, 99, 20)
    assert sum("set in the config" in why for why in profile.reasons.values()) == 5
    with pytest.raises(ConfigError, match=r"no variant turbo\. Choose from exact"):
        Profiles(load_config(None, {"profile.variant": "turbo"}), hardware("pi4"))


@pytest.mark.parametrize("family", ["piper", "kokoro"])
def test_every_family_has_one_exact_variant_and_an_int8_one(family):
    variants = family_named(family).profile_data.variants.values()
    assert [(each.name, each.precision) for each in variants if each.distance_db == 0] == [("exact", "fp32")]
    assert "int8" in {each.precision for each in variants}


@pytest.mark.parametrize(
    ("name", "ram_mb", "variant"),
    [("pi-zero2w", 416, "light"), ("pi3", 906, "light"), ("pi4", 3800, "light"), ("pi5", 3900, "int8")],
)
def test_every_pi_gets_a_bilingual_voice_that_keeps_up(hardware, name, ram_mb, variant):
    found = hardware(name, ram_mb=ram_mb)
    families = {"af_heart": "kokoro", "zf_xiaoxiao": "kokoro", "en_US-ljspeech-medium": "piper"}
    suited, offered = voices_for_board(
        found,
        board.memory_budget_mb(found),
        {name: family_named(each).profile_data for name, each in families.items()},
    )
    assert {"af_heart", "zf_xiaoxiao"} <= set(suited)
    assert not offered
    profile = choose_profile(found, KOKORO, AUTO)
    assert (profile.variant.name, profile.real_time_factor < 0.75) == (variant, True)
    assert (profile.first_chunk_symbols <= 40) == (variant == "light")


@pytest.mark.parametrize(
    ("overrides", "lacks", "chosen"),
    [
        (ProfileConfig(variant="light"), (), ("light", "int8")),
        (ProfileConfig("fp32", "light"), (), ("light", "fp32")),
        (ProfileConfig("fp32"), (), ("light", "fp32")),
        (ProfileConfig("int8", "light"), ("light",), ("int8", "int8")),
        (ProfileConfig(variant="int8"), ("light", "int8", "transform"), ("exact", "fp32")),
    ],
)
def test_light_takes_a_precision_and_leaves_voices_that_it_has_not_learnt(hardware, overrides, lacks, chosen):
    model = SimpleNamespace(
        profile_data=family_named("kokoro").profile_data, size=None, lacks=frozenset(lacks)
    )
    variant = choose_profile(hardware("pi4", ram_mb=3800), model, overrides).variant
    assert (variant.name, variant.precision) == chosen


@pytest.mark.parametrize(("factor", "variant"), [(1.4, "light"), (0.6, "int8")])
def test_a_board_that_was_tuned_without_light_still_falls_back_on_it(hardware, factor, variant):
    profile = choose_profile(hardware("pi4", ram_mb=3800), KOKORO, AUTO, measured(exact=4.0, int8=factor))
    assert profile.variant.name == variant
    assert ("estimated" in profile.reasons["real_time_factor"]) == (variant == "light")


@pytest.mark.parametrize("piper_factor", [0.3, 0.9])
def test_light_does_not_take_a_language_from_the_voice_that_speaks_it(piper_factor):
    light = Contender("af_heart", True, 0.25, True, last_resort=True)
    piper = Contender("en_US-ljspeech-medium", True, piper_factor, True)
    assert (choose_voice("en", [light, piper])[0], choose_voice("en", [light])[0]) == (piper.name, light.name)


@pytest.mark.parametrize(
    ("factor", "fits", "winner"),
    [(0.5, True, "af_heart"), (1.5, True, "en_US-ljspeech-medium"), (0.5, False, "en_US-ljspeech-medium")],
)
def test_the_default_voice_is_the_best_that_keeps_up_and_fits(factor, fits, winner):
    contenders = [
        Contender("en_GB-alba-medium", True, 0.2, True),
        Contender("en_US-ljspeech-medium", True, 0.3, True),
        Contender("af_heart", True, factor, fits),
    ]
    assert choose_voice("en", contenders)[0] == winner


def test_measurements_hold_only_for_their_hardware_model_and_runtime(hardware, tmp_path):
    pi5, rows = hardware("pi5"), measured(stream=0.5)
    Measurements(tmp_path, pi5, "1.30").save("model", rows)
    assert Measurements(tmp_path, pi5, "1.30").of("model") == rows
    assert Measurements(tmp_path, pi5, "1.30").of("other") == []
    assert Measurements(tmp_path, pi5, "1.31").of("model") == []
    assert Measurements(tmp_path, hardware("pi4"), "1.30").of("model") == []
    (tmp_path / "tuning.json").write_text("[1")
    assert Measurements(tmp_path, pi5, "1.30").of("model") == []

"""`edgetts doctor` on invented boards, with a real broker and the real ALSA library."""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys

import pytest

from edge_tts.audio.playback import outputs
from edge_tts.cli.doctor import examine, network
from edge_tts.cli.main import main
from edge_tts.errors import AudioError
from edge_tts.voices.store import VoiceStore
from tests.support.boards import write_board, write_files
from tests.support.broker import Broker, free_port
from tests.voices.rot import flip_a_bit

JACK_AND_USB = {
    "proc/asound/cards": " 0 [Headphones     ]: bcm2835_headpho - bcm2835 Headphones\n    bcm2835\n"
    " 1 [UACDemoV10     ]: USB-Audio - Desk Speaker\n    Desk Speaker at usb-1.3, full speed",
    "proc/asound/pcm": "00-00: bcm2835 Headphones : bcm2835 Headphones : playback 8\n"
    "01-00: USB Audio : USB Audio : playback 1 : capture 1\n01-01: USB Audio : Microphone : capture 1",
}


@pytest.fixture(autouse=True)
def _a_working_site(tiny_models, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    for key in ("MQTT_HOST", "HTTP_LISTEN", "WYOMING_LISTEN"):
        monkeypatch.setenv(f"EDGETTS_{key}", "")
    monkeypatch.setenv("EDGETTS_AUDIO_DEVICE", "null")


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """Returns the report on a board; config keys are written `section_key`."""

    def run(board="pi4", files=(), ram_mb=None, play=None, **keys):
        for key, value in keys.items():
            monkeypatch.setenv(f"EDGETTS_{key.upper()}", str(value))
        root = write_files(write_board(board, tmp_path / "root", ram_mb=ram_mb), dict(files))
        return examine(argparse.Namespace(config=None, play=play), root)

    return run


def troubles(report, status="problem"):
    return {each.check: each.message for each in report.findings if each.status == status}


def test_it_prints_each_choice_with_its_reason(capsys, monkeypatch):
    monkeypatch.setenv("EDGETTS_PROFILE_WINDOW_FRAMES", "40")
    assert main(["doctor", "--json"]) == 0
    choices = json.loads(capsys.readouterr().out)["choices"]
    assert choices["voices"]["en"]["value"] == "en_US-tiny-low"
    profile = choices["en_US-tiny-low"]
    assert {"precision", "int8_flavour", "threads", "chunk_symbols"} < profile.keys()
    assert profile["window_frames"] == {"value": 40, "reason": "set in the config or by a flag"}
    assert main(["doctor"]) == 0
    text = capsys.readouterr().out
    assert all(choice["reason"] in text for each in choices.values() for choice in each.values())


def test_it_works_without_onnxruntime_and_beside_pypis_edge_tts(tmp_path):
    write_files(
        tmp_path,
        {
            "onnxruntime.py": "import os, signal; os.kill(os.getpid(), signal.SIGILL)",
            "edge_tts-7.0.0.dist-info/METADATA": "Name: edge-tts\nVersion: 7.0.0",
        },
    )
    command = [sys.executable, "-m", "edge_tts", "doctor", "--play", "--json"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True)
    findings = {each["check"]: each["message"] for each in json.loads(done.stdout)["findings"]}
    assert done.returncode == 1
    assert "Illegal instruction" in findings["onnxruntime"]
    assert "pip uninstall edge-tts" in findings["environment"]
    assert "pip install --force-reinstall" in findings["environment"]
    assert "none damaged" in findings["voices"]


def test_a_broken_config_a_32_bit_os_and_a_weak_supply_are_all_reported(doctor):
    supply = {"sys/devices/platform/soc/soc:firmware/get_throttled": "50005"}
    report = doctor("pi-zero", supply, mqtt_prot=1)
    found = troubles(report)
    assert found.keys() == {"config", "os", "power"}
    assert "Did you mean" in found["config"]
    assert "(64-bit)" in found["os"]
    assert "Raspberry Pi Zero" in "\n".join(report.lines())


@pytest.mark.parametrize(("flags", "status"), [("0", "ok"), ("50000", "warning")])
def test_a_supply_that_dipped_under_load_is_reported_while_idle(doctor, flags, status):
    report = doctor("pi4", {"sys/devices/platform/soc/soc:firmware/get_throttled": flags})
    assert [each.status for each in report.findings if each.check == "power"] == [status]


def test_missing_and_silently_damaged_voices(doctor, tiny_models, tmp_path):
    models = tmp_path / "models"
    assert "edgetts voices pull" in troubles(doctor(models_dir=models))["voices"]

    shutil.copytree(tiny_models, models, dirs_exist_ok=True)
    model = models / "en_US-tiny-low.onnx"
    VoiceStore(models).checksums.record_install(model)
    flip_a_bit(model)
    assert f"{model} is damaged" in troubles(doctor())["voices"]


def test_a_damaged_graph_is_a_warning_until_it_is_built_again(doctor, tiny_models, tmp_path):
    def warnings(report):
        return [each.message for each in report.findings if "prepared graphs" in each.message]

    models = shutil.copytree(tiny_models, tmp_path / "models", ignore=shutil.ignore_patterns(".*"))
    assert not warnings(doctor(models_dir=models, play=""))
    (graph,) = models.glob(".prepared/*/*/plan.json")
    flip_a_bit(graph)
    report = doctor(play="")
    assert report.ok
    assert str(graph.parent) in warnings(report)[0]
    assert not warnings(doctor())


def test_paths_that_cannot_be_used(doctor, tmp_path):
    (plain := tmp_path / "plain").touch()
    found = troubles(doctor(models_dir=plain, audio_file=plain / "heard.wav"))
    assert found["voices"].startswith(f"Cannot use {plain}: Not a directory.")
    assert "Check audio.file" in found["sound"]


def test_too_little_memory(doctor):
    assert not troubles(doctor("pi-zero2w"))
    assert "more memory" in troubles(doctor("pi-zero2w", ram_mb=128))["memory"]
    assert "too little" in troubles(doctor(ram_mb=128, voice_default="en_US-tiny-low"))["memory"]


def test_a_lexicon_line_that_is_not_understood(doctor, tmp_path):
    (tmp_path / "lexicon.txt").write_text("Siobhan = shiv awn\nnonsense\n")
    assert "line 2" in troubles(doctor(text_lexicon=tmp_path / "lexicon.txt"))["lexicon"]


def test_a_broker_that_is_absent_refuses_or_accepts(doctor, tmp_path):
    assert "Cannot reach" in troubles(doctor(mqtt_host="127.0.0.1", mqtt_port=free_port()))["broker"]
    with Broker(tmp_path / "closed", "allow_anonymous false") as broker:
        assert "mqtt.username" in troubles(doctor(mqtt_port=broker.port))["broker"]
    with Broker(tmp_path / "open") as broker:
        assert doctor(mqtt_port=broker.port).ok


def test_a_broker_whose_rules_shut_the_site_out(doctor, tmp_path, monkeypatch):
    def troubles_under(name, *allowed):
        (rules := tmp_path / f"{name}.acl").write_text("".join(f"topic {rule}\n" for rule in allowed))
        with Broker(tmp_path / name, f"allow_anonymous true\nacl_file {rules}") as broker:
            return troubles(doctor(mqtt_host="127.0.0.1", mqtt_port=broker.port))

    assert not troubles_under("cured", "readwrite edgetts/#", "readwrite homeassistant/#")
    monkeypatch.setattr(network, "_ANSWER_LIMIT_S", 0.3)
    for name, rule in [("other", "readwrite zigbee/#"), ("deaf", "write edgetts/#")]:
        assert "`topic readwrite edgetts/#`" in troubles_under(name, rule)["broker"]
    narrow = troubles_under("narrow", "readwrite edgetts/+/doctor")["broker"]
    assert "edgetts/all/#, homeassistant/#." in narrow
    monkeypatch.setattr(network, "_ANSWER_LIMIT_S", 3)  # this broker hangs up on a forbidden message
    assert (
        "on edgetts/all/alarm. " in troubles_under("one", "readwrite #", "deny edgetts/all/alarm")["broker"]
    )


def test_a_broken_phrase_list(doctor, tmp_path):
    (tmp_path / "list.txt").write_text("Fine.\nIt is {0...9}.")
    assert "list.txt, line 2" in troubles(doctor(cache_phrases=tmp_path / "list.txt"))["phrases"]


def test_an_upstream_that_is_down(doctor):
    address = f"127.0.0.1:{free_port()}"
    report = doctor(offload_upstreams=address)
    assert report.ok
    assert f"Cannot reach {address}" in troubles(report, "warning")["upstream"]


def test_no_card_and_a_name_that_is_none_of_the_cards(doctor):
    assert "no card at all" in troubles(doctor(audio_device="hw:CARD=Absent"))["sound"]
    names = '"sysdefault:CARD=Headphones", "sysdefault:CARD=UACDemoV10".'
    assert troubles(doctor(files=JACK_AND_USB))["sound"].endswith(names)
    assert troubles(doctor(files=JACK_AND_USB, play="Absent"))["play"].endswith(
        f"instead. This board has {names}"
    )


def test_the_default_is_the_jack_though_a_speaker_is_plugged_in(doctor, monkeypatch):
    opened = outputs.AlsaOutput
    monkeypatch.setattr(outputs, "AlsaOutput", lambda _, *rest: opened("null", *rest))
    report = doctor(files=JACK_AND_USB, audio_device="default")
    assert 'audio.device = "sysdefault:CARD=UACDemoV10"' in troubles(report, "warning")["sound"]


@pytest.mark.parametrize(
    ("holder", "cure"),
    [
        ("pipewire", "script/install --user"),
        ("mpd", "held by mpd"),
        ("edgetts", None),
        ("python -P -m edge_tts.cli.first_run", None),
    ],
)
def test_who_holds_a_busy_device(doctor, monkeypatch, holder, cure):
    def busy(*_):
        raise AudioError("It is busy.", reason="audio_busy")

    monkeypatch.setattr(outputs, "AlsaOutput", busy)
    held = {
        "proc/asound/card0/pcm0p/sub0/status": "state: RUNNING\nowner_pid   : 71",
        "proc/71/status": "Name:\tdata-loop\nTgid:\t70",
        "proc/70/comm": holder.split()[0],
        "proc/70/cmdline": holder.replace(" ", "\0"),
    }
    found = troubles(doctor(files=JACK_AND_USB | held))
    assert cure in found["sound"] if cure else not found


def test_pipewire_without_a_session(doctor, monkeypatch):
    def down(*_):
        raise AudioError("No sound card answers as 'default' (Host is down).")

    monkeypatch.setattr(outputs, "AlsaOutput", down)
    assert troubles(doctor(files=JACK_AND_USB))["sound"].startswith("The device leads to PipeWire")


def test_a_user_outside_the_audio_group(doctor, monkeypatch):
    files, real = JACK_AND_USB | {"dev/snd/pcmC0D0p": ""}, os.access
    # The tests may run as root.
    monkeypatch.setattr(os, "access", lambda path, mode: "pcmC" not in str(path) and real(path, mode))
    assert not troubles(doctor(files=files))  # this device needs no card
    found = troubles(doctor(files=files, audio_device="hw:CARD=Absent"))
    assert list(found) == ["audio group"]
    assert "usermod -aG audio" in found["audio group"]


def test_it_plays_on_request_and_otherwise_leaves_a_recording_alone(doctor, tmp_path):
    recording = tmp_path / "heard.raw"
    device = f"file:FILE={recording},FORMAT=raw"
    assert doctor(play=device).ok
    heard = recording.read_bytes()
    assert len(heard.strip(b"\0")) > 10_000
    assert doctor(audio_device=device).ok
    assert recording.read_bytes() == heard


@pytest.mark.parametrize("name", ["agi", "http", "wyoming"])
def test_a_listeners_port_must_be_free(doctor, name):
    with socket.create_server(("127.0.0.1", 0)) as other:
        listen = {f"{name}_listen": f"127.0.0.1:{other.getsockname()[1]}"}
        assert f"in use). Change {name}.listen" in troubles(doctor(**listen))[name]
    assert name in troubles(doctor(**listen), "ok")


def test_two_listeners_cannot_share_a_port(doctor):
    address = f"127.0.0.1:{free_port()}"
    assert "in use" in troubles(doctor(agi_listen=address, http_listen=address))["http"]

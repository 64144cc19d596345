"""The checks. Each returns a line about what it saw, or raises."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from edge_tts.config.synthesis import ProfileConfig
from edge_tts.families import family_named
from edge_tts.profile.choose import choose_profile
from edge_tts.voices.pull import pull
from edge_tts.voices.store import VoiceStore
from hwprobe import probe
from tests.arm.compare import compare
from tests.arm.guest import WORD
from tests.arm.machine import ARM_DIR, CHECKOUT, HOST, TIMEOUT_S, Machine, require
from tests.support.boards import write_board
from tests.support.broker import Broker
from tests.support.service_process import ServiceProcess
from tests.support.tiny_piper import write_tiny_piper

VOICES = {"piper": "en_US-ljspeech-medium", "kokoro": "af_heart"}
BOARDS = {"a53": "pi-zero2w", "a72": "pi4", "a76": "pi5"}

RUN_DIR = ARM_DIR / "run"  # kept until the next run, to be listened to
_MODELS = RUN_DIR / "models"
_DOWNLOADS = CHECKOUT / ".cache/models"
_NO_NOISE = {"inference": {"noise_scale": 0, "noise_w": 0}}

# Mel distance. Kokoro feeds its own rounding noise back as phase, so it never repeats across CPUs.
_LIMIT_DB = {"piper": 0.05, "kokoro": 0.8, "fp16": 0.3, "int8": 1.5, "codecs": 0.5}


def set_up(families: set[str]) -> None:
    shutil.rmtree(RUN_DIR, ignore_errors=True)
    for board in BOARDS.values():
        write_board(board, RUN_DIR / board)
    store = VoiceStore(_DOWNLOADS)
    for family in families:
        if VOICES[family] not in {info.name for info in store.installed()}:
            pull(store, VOICES[family])
        _link_voice(family, _MODELS)


def probe_check(machine: Machine) -> str:
    seen = json.loads(machine.run("hwprobe", "--json"))
    board = probe(RUN_DIR / BOARDS[machine.cpu]).to_dict()
    for field in ("arch", "bits", "cpu", "features"):
        require(seen[field] == board[field], f"{field} is {seen[field]}, not {board[field]}")
    return " ".join([seen["arch"], *(name for name, present in seen["features"].items() if present)])


@dataclass(frozen=True)
class Speaking:
    """One variant of one family."""

    family: str
    variant: str

    def __str__(self) -> str:
        return f"{self.family}:{self.variant}"

    def prepare_on_host(self, machines: list[Machine]) -> str:
        model = VoiceStore(_MODELS).voice(VOICES[self.family]).model
        for machine in machines:
            model.family.prepare(model, self._board_profile(machine))
        return f"{len(self._speak(HOST, _MODELS)['samples'])} samples"

    def check(self, machine: Machine, models: Path = _MODELS) -> str:
        result, profile = self._speak(machine, models), self._board_profile(machine)
        chosen, wanted = (result["variant"], result["int8_flavour"]), (self.variant, profile.int8_flavour)
        require(chosen == wanted, f"the profile has {chosen}, not {wanted}")
        limit = _LIMIT_DB.get(profile.variant.precision, _LIMIT_DB[self.family])
        return _same_as_host(result, np.load(self._result_file(HOST, _MODELS)), limit)

    def check_prepared_there(self, machine: Machine) -> str:
        models = RUN_DIR / f"models-{machine.cpu}"
        _link_voice(self.family, models)
        verdict = self.check(machine, models)
        require(any(models.rglob("manifest.json")), "no graph was prepared")
        return verdict

    def _board_profile(self, machine: Machine):
        model = VoiceStore(_MODELS).voice(VOICES[self.family]).model
        return choose_profile(
            probe(RUN_DIR / BOARDS[machine.cpu]), model, ProfileConfig(variant=self.variant)
        )

    def _speak(self, machine: Machine, models: Path):
        target = self._result_file(machine, models)
        # A host without VNNI has coarser int8 weights, with which `light` gives a word other durations.
        precision = "fp32" if (machine, self.variant) == (HOST, "light") else "auto"
        return _guest(machine, "speak", target, models, VOICES[self.family], self.variant, precision)

    def _result_file(self, machine: Machine, models: Path) -> Path:
        suffix = "" if models == _MODELS else "-prepared"
        return RUN_DIR / f"{self.family}-{self.variant}-{machine}{suffix}.npz"


def every_variant() -> list[Speaking]:
    return [
        Speaking(family, variant)
        for family in VOICES
        for variant in family_named(family).profile_data.variants
    ]


def libraries_check(machine: Machine) -> str:
    results = [
        _guest(each, "libraries", RUN_DIR / f"libraries-{machine}-on-{each}.npz", _MODELS, VOICES["kokoro"])
        for each in (machine, HOST)
    ]
    return _same_as_host(*results, _LIMIT_DB["codecs"])


def mqtt_check(machine: Machine, tiny: bool) -> str:
    """`tiny` uses a generated voice: warming a real one takes minutes under emulation."""
    folder = RUN_DIR / f"mqtt-{machine}"
    models = folder / "models"  # with Kokoro in it, the service would warm that too
    if tiny:
        models.mkdir(parents=True)
        write_tiny_piper(models)
        [config] = models.glob("*.onnx.json")
        config.write_text(json.dumps(json.loads(config.read_text()) | _NO_NOISE))
    else:
        _link_voice("piper", models)
        (models / ".prepared").symlink_to(_MODELS / ".prepared")
    reference, _ = _announce(HOST, folder / "host", models)
    samples, rate = _announce(machine, folder / "arm", models)
    return compare(samples, reference, rate, _LIMIT_DB["piper"])


def _announce(machine: Machine, folder: Path, models: Path):
    recording = folder / "said.wav"
    settings = {"audio.file": recording, "profile.variant": "exact", "profile.threads": 1}
    settings["profile.window_frames"] = 8  # the gain follows the windows, which would follow the core's speed
    command = machine.command("edge_tts")
    become = f"import os, sys; os.execv({command[0]!r}, {command!r} + sys.argv[1:])"
    with Broker(folder / "broker") as broker, broker.client() as client:
        service = ServiceProcess(folder, models, settings, broker=broker, prelude=become)
        service.environment = machine.environment()
        try:
            service.start(timeout=TIMEOUT_S)
            client.wait_until("/status", "online")
            client.say(WORD, id="arm")
            outcome = client.outcome("arm", TIMEOUT_S)
            require(outcome["state"] == "finished", f"{outcome}\n{service.log}")
            require(str(machine) in service.log or machine == HOST, f"it ran elsewhere:\n{service.log}")
            require(service.stop() == 0, f"the service did not stop cleanly:\n{service.log}")
        finally:
            service.kill()
    samples, rate = soundfile.read(recording, dtype="float32")
    return np.trim_zeros(samples), rate


def _guest(machine: Machine, task: str, target: Path, *arguments: object):
    machine.run("tests.arm.guest", task, target, *arguments)
    result = np.load(target)
    soundfile.write(target.with_suffix(".wav"), result["samples"], int(result["rate"]))
    return result


def _same_as_host(result, reference, limit_db: float) -> str:
    require(
        result["symbols"] == reference["symbols"], f"it read {result['symbols']}, not {reference['symbols']}"
    )
    return compare(result["samples"], reference["samples"], int(result["rate"]), limit_db)


def _link_voice(family: str, models: Path) -> None:
    """A models folder with no prepared graphs, and with Piper's random noise turned off."""
    files = VoiceStore(_DOWNLOADS).find()[VOICES[family]].files
    for file in files.paths:
        target = models / file.relative_to(_DOWNLOADS)
        target.parent.mkdir(parents=True, exist_ok=True)
        if family == "piper" and file in files.settings:
            target.write_text(json.dumps(json.loads(file.read_text()) | _NO_NOISE))
        else:
            target.symlink_to(file)

"""Checks of the sound cards: which there are, who may use them, and who holds them."""

import dataclasses
import os
import pwd
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from edge_tts.audio.playback.cards import PlaybackDevice, device_to_open
from edge_tts.cli.doctor.report import Finding
from edge_tts.config import Config
from edge_tts.config.announcer import AudioConfig
from edge_tts.errors import AudioError
from edge_tts.files import can_write
from hwprobe.tree import Tree

_SOUND_SERVERS = {"pipewire": "PipeWire", "wireplumber": "PipeWire", "pulseaudio": "PulseAudio"}
_OURSELVES = "edgetts"
_TRIAL_RATE, _TRIAL_BUFFER_S = 24_000, 0.1


def check_access(root: Path) -> Iterator[Finding]:
    nodes = list((root / "dev/snd").glob("pcm*p"))
    if nodes and not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
        user = next((each.pw_name for each in pwd.getpwall() if each.pw_uid == os.getuid()), "USER")
        yield Finding(
            "audio group",
            "problem",
            f"{user} may not use the sound cards. Run `sudo usermod -aG audio {user}`, then log in again.",
        )


def check_device(config: AudioConfig, devices: Sequence[PlaybackDevice], root: Path) -> Iterator[Finding]:
    from edge_tts.audio.playback.outputs import AlsaOutput

    if config.file is not None and not can_write(config.file.parent):
        yield Finding("sound", "problem", f"{config.file.parent} cannot be written. Check audio.file.")
        return
    if config.file is not None or config.device.startswith("file:"):  # opening it would erase the recording
        yield Finding("sound", "ok", f"It is recorded to {config.file or config.device}, not played.")
        return
    holders = _holders(root)  # before the trial, since the service lets go when it has spoken
    device = device_to_open(config.device, root)
    try:
        AlsaOutput(device, _TRIAL_RATE, _TRIAL_BUFFER_S).close()
    except AudioError as error:
        yield _why_not(error, devices, holders, root)
        return
    yield Finding("sound", "ok", f"{device!r} opens. Listen to it with `edgetts doctor --play`.")
    added = [each for each in devices if each.is_added]
    if device == "default" and added and devices[0] not in added and not _sound_server(root):
        yield Finding(
            "sound",
            "warning",
            f'"default" is usually the first card, {devices[0].description}. For {added[0].description}, '
            f'set audio.device = "{added[0].name}".',
        )


def play_test_phrase(
    config: Config, device: str, devices: Sequence[PlaybackDevice], root: Path
) -> Iterator[Finding]:
    audio = dataclasses.replace(
        config.audio, device=device_to_open(device or config.audio.device, root), file=None
    )
    try:
        _speak(dataclasses.replace(config, audio=audio))
    except AudioError as error:
        # Playback wraps the device's own error in advice for `edgetts say`.
        cause = error.__cause__ if isinstance(error.__cause__, AudioError) else error
        why = _why_not(cause, devices, _holders(root), root)
        if why.status == "ok":
            yield Finding("play", "problem", f"{why.message} Try again when it is silent, or stop it first.")
        else:
            yield Finding("play", "problem", why.message)
        return
    yield Finding(
        "play",
        "ok",
        f"A phrase was played on {audio.device!r}. If you heard nothing, raise the volume in "
        "`alsamixer`, or try another device with `--play DEVICE`.",
    )


def _speak(config: Config) -> None:
    from edge_tts.cli.say.playback import Playback
    from edge_tts.synthesis.runtime import Runtime
    from edge_tts.synthesis.types import SynthesisOptions
    from edge_tts.text.languages import phrases_for

    with Runtime(config) as runtime:
        voice = runtime.selector.default()[0]
        job = runtime.start(SynthesisOptions(voice.name), phrases_for(voice.languages[0]).sound_check)
        with Playback(config.audio, job, voice.model.sample_rate) as playback:
            for chunk in job:
                playback.add(chunk)


def _why_not(
    error: AudioError, devices: Sequence[PlaybackDevice], holders: Sequence[str], root: Path
) -> Finding:
    busy, server = error.reason == "audio_busy", _sound_server(root)
    if busy and _OURSELVES in holders:  # the others may have other cards
        return Finding("sound", "ok", "The service is using the device.")
    if "Host is down" in str(error):  # PipeWire's ALSA plugin has found no session
        return Finding(
            "sound",
            "problem",
            "The device leads to PipeWire, which does not run for this user. Run the service in the desktop "
            'session (`sudo script/install --user NAME`) with audio.device = "default", '
            f"or name a card there.{_choices(devices)}",
        )
    if denied := next(check_access(root), None):  # ALSA then reports that there is no card
        return denied
    if server and busy and any(name in _SOUND_SERVERS for name in holders):
        return Finding(
            "sound",
            "problem",
            f"{server} holds the sound card for a desktop session. Run the service in that session "
            '(`sudo script/install --user NAME`) with audio.device = "default", or give it another card.',
        )
    if busy:
        return Finding("sound", "problem", f"{error} It is held by {', '.join(holders) or 'some program'}.")
    if not devices and "No sound card" in str(error):
        return Finding(
            "sound",
            "problem",
            f"{error} Linux sees no card at all; a Pi 5 and a Zero have no jack, and need a USB speaker or "
            'a HAT. On a server that needs none, set audio.device = "null".',
        )
    return Finding("sound", "problem", f"{error}{_choices(devices)}")


def _choices(devices: Sequence[PlaybackDevice]) -> str:
    names = ", ".join(f'"{each.name}"' for each in devices)
    return f" This board has {names}." if names else ""


def _holders(root: Path) -> list[str]:
    """The programs that have a playback device open."""
    tree, streams = Tree(root), root.glob("proc/asound/card[0-9]*/pcm*p/sub*/status")
    # The kernel names the thread that opened the device.
    threads = (tree.field(str(status.relative_to(root)), "owner_pid") for status in streams)
    processes = {tree.field(f"proc/{thread}/status", "Tgid") for thread in threads if thread}
    return sorted({_program(tree, process) for process in processes if process})


def _program(tree: Tree, process: str) -> str:
    if re.search(r"\0-m\0edge_tts[.\0]", tree.text(f"proc/{process}/cmdline")):  # as script/run starts it
        return _OURSELVES
    return tree.text(f"proc/{process}/comm")


def _sound_server(root: Path) -> str | None:
    tree = Tree(root)
    running = {tree.text(f"proc/{process.name}/comm") for process in root.glob("proc/[0-9]*")}
    return next((title for name, title in _SOUND_SERVERS.items() if name in running), None)

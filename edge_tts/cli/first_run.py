"""What `script/run` adds to `edgetts`: voices on first use, and a private broker where there is none."""

import argparse
import contextlib
import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from edge_tts.cli.main import INTERRUPTED, main
from edge_tts.config import Config, load_config
from edge_tts.errors import Error
from edge_tts.files import write_atomic
from edge_tts.voices.store import VoiceStore

_NEED_VOICES = ("say", "serve", "prompts", "tune", "bench")
_UNFINISHED = ".setting-up"  # so that an interrupted first download is resumed
_BROKER_START_S = 10
_PR_SET_PDEATHSIG = 1


def run(argv: list[str]) -> int:
    serves = not argv or argv[0].startswith("--config")
    argv = ["serve", *argv] if serves else argv
    if argv[0] not in _NEED_VOICES or {"-h", "--help"} & set(argv):
        return main(argv)
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", type=Path)
    parser.add_argument("--voice")
    known = parser.parse_known_args(argv[1:])[0]
    try:
        config = load_config(known.config)
    except Error:
        return main(argv)  # which explains it
    pull = ["voices", "pull", *(["--config", str(known.config)] if known.config else [])]
    for names in _missing_voices(config, known.voice):
        with contextlib.redirect_stdout(sys.stderr):
            status = main([*pull, *names])
        # Offline, a set-up that once got as far as one voice still serves with it.
        if status and (names or status == INTERRUPTED or not VoiceStore(config.models.dir).installed()):
            return status
        if not names and not status:
            (config.models.dir / _UNFINISHED).unlink(missing_ok=True)
    with _private_broker(config) if serves else contextlib.nullcontext():
        return main(argv)


def _missing_voices(config: Config, flag: str | None) -> Iterator[list[str]]:
    """Arguments for `voices pull`; none asks it for the voices that suit this board."""
    store = VoiceStore(config.models.dir)
    named = [flag] if flag else [config.voice.default, *config.voice.by_language.values()]
    if not named[0] and (not store.installed() or (store.dir / _UNFINISHED).exists()):
        with contextlib.suppress(OSError):  # the pull explains it
            write_atomic(store.dir / _UNFINISHED, b"")
        yield []
    for name in [] if config.offload.upstreams else filter(None, named):
        try:
            store.voice(name)
        except Error as error:
            if error.reason == "voice_missing":
                yield [name]


@contextlib.contextmanager
def _private_broker(config: Config) -> Iterator[None]:
    port = config.mqtt.port
    program = shutil.which("mosquitto", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    if config.mqtt.host != "localhost" or program is None or _is_listening(port):
        yield
        return
    print(f"No MQTT broker is running, so a private one starts on 127.0.0.1:{port}.", file=sys.stderr)
    with tempfile.NamedTemporaryFile("w", suffix=".conf") as settings:
        # As root it would change its user, and with that forget to die with this process.
        settings.write(f"listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n")
        settings.write("user root\nlog_dest none\n" if os.geteuid() == 0 else "log_dest none\n")
        settings.flush()
        prctl = ctypes.CDLL(None).prctl
        # In a session of its own it outlives Ctrl-C long enough to pass on `offline`.
        broker = subprocess.Popen(
            [program, "-c", settings.name],
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        )
        deadline = time.monotonic() + _BROKER_START_S
        while broker.poll() is None and not _is_listening(port) and time.monotonic() < deadline:
            time.sleep(0.01)
    try:
        yield
    finally:
        broker.terminate()
        broker.wait()


def _is_listening(port: int) -> bool:
    try:
        socket.create_connection(("localhost", port), timeout=1).close()
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))

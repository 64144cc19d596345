"""Starts the add-on: writes the config, gives up root, fetches voices if allowed, and serves."""

import json
import os
import pwd
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from settings import WYOMING_PORT, config_text, lexicon_text
from supervisor import Supervisor, SupervisorError

_OPTIONS = Path("/data/options.json")
_STATE = Path("/data/edgetts")
_CONFIG = Path("/etc/edgetts")
_PROGRAM = "/opt/edgetts/current/bin/edgetts"
_DISCOVERY_RETRY_S = 10


def main() -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    supervisor = Supervisor(os.environ.pop("SUPERVISOR_TOKEN", ""))
    os.environ.pop("HASSIO_TOKEN", None)  # the same secret; the service needs neither
    options = json.loads(_OPTIONS.read_bytes())
    account = pwd.getpwnam("edgetts")

    os.umask(0o077)
    broker = _broker(supervisor) if options["speaker"] else {}
    _write(_CONFIG / "config.toml", config_text(options, broker), account)
    _write(_CONFIG / "lexicon.txt", lexicon_text(options), account)
    _own_state(account)
    _become(account)

    # This also refuses a wrong option, before a long download.
    listing = subprocess.run([_PROGRAM, "voices", "list", "--json"], stdout=subprocess.PIPE)
    if listing.returncode:
        return listing.returncode
    has_voice = any(voice["installed"] for voice in json.loads(listing.stdout))
    if options["download_voices"]:
        # Offline, it still serves with the voices that it has.
        if _finish(_start("voices", "pull", "--", *options["voices"])) and not has_voice:
            return 1
    elif not has_voice:
        _log('No voice is installed. Turn on "Download voices" under Configuration, and start it again.')
        return 1

    service = _start("serve")
    _announce(supervisor, service)
    return _finish(service)


def _broker(supervisor: Supervisor) -> dict[str, Any]:
    try:
        return supervisor.mqtt_service()
    except SupervisorError as error:
        _log(f"MQTT is off ({error}). Start the Mosquitto add-on, then restart this one.")
        return {}


def _write(path: Path, text: str, account: pwd.struct_passwd) -> None:
    path.touch()
    os.chown(path, 0, account.pw_gid)
    path.chmod(0o640)
    path.write_text(text, encoding="utf-8")


def _own_state(account: pwd.struct_passwd) -> None:
    """All of it, since a restored backup may belong to root."""
    _STATE.mkdir(exist_ok=True)
    subprocess.run(["chown", "-Rh", f"{account.pw_uid}:{account.pw_gid}", _STATE], check=True)


def _become(account: pwd.struct_passwd) -> None:
    os.initgroups(account.pw_name, account.pw_gid)
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)
    os.environ["HOME"] = account.pw_dir


def _start(*arguments: str) -> subprocess.Popen[bytes]:
    child = subprocess.Popen([_PROGRAM, *arguments])

    def stop(*_: object) -> None:
        child.terminate()
        # Not child.wait(): the wait that this signal interrupted may hold its lock.
        status = os.waitstatus_to_exitcode(os.waitpid(child.pid, 0)[1]) if child.returncode is None else 0
        sys.exit(0 if status == -signal.SIGTERM else status)  # the Supervisor takes 143 for a fault

    signal.signal(signal.SIGTERM, stop)
    return child


def _finish(child: subprocess.Popen[bytes]) -> int:
    status = child.wait()
    return 128 - status if status < 0 else status


def _announce(supervisor: Supervisor, service: subprocess.Popen[bytes]) -> None:
    """Only once the port is open, since Home Assistant may connect at once."""
    while service.poll() is None:
        try:
            socket.create_connection(("127.0.0.1", WYOMING_PORT), timeout=1).close()
            supervisor.announce_wyoming(f"tcp://{socket.gethostname()}:{WYOMING_PORT}")
        except OSError:
            time.sleep(0.5)
        except SupervisorError as error:
            _log(f"Home Assistant has not been told of this service yet ({error}).")
            time.sleep(_DISCOVERY_RETRY_S)
        else:
            _log("Home Assistant has been told of this service.")
            return


def _log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


sys.exit(main())

"""One service per site: its folder, its lock, its board id, and the socket for `edgetts health` and `say`."""

import contextlib
import errno
import fcntl
import grp
import hashlib
import json
import os
import pwd
import re
import secrets
import socket
import struct
from pathlib import Path
from typing import Any

from edge_tts.config import Config
from edge_tts.errors import Error
from edge_tts.files import write_atomic

# The serial number comes first, since cloned SD cards share everything else.
_HARDWARE_IDS = (Path("/sys/firmware/devicetree/base/serial-number"), Path("/etc/machine-id"))


class SiteLock:
    """Its holder is the only service of this site. The kernel frees it, however the process ends."""

    def __init__(self, config: Config) -> None:
        self.folder = _folder(config)
        self.socket = socket.socket(socket.AF_UNIX)
        self._folder_lock: int | None = None
        try:
            self.socket.bind(_address(config))
            self._lock_folder()
        except OSError as error:
            self.close()
            if error.errno not in (errno.EADDRINUSE, errno.EWOULDBLOCK):
                raise
            raise Error(
                f"The site {config.site!r} is already being served on this machine. "
                "Stop that service (sudo systemctl stop edgetts), or give this one another site.",
                reason="already_running",
            ) from error
        self.board_id = _digest(f"{self._hardware_id()} {self.folder}")

    def close(self) -> None:
        self.socket.close()
        if self._folder_lock is not None:
            os.close(self._folder_lock)
            self._folder_lock = None

    def _lock_folder(self) -> None:
        """The socket needs no disk, but containers that share the folder do not see each other's."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # the journal holds what is said
            self._folder_lock = os.open(self.folder, os.O_RDONLY)
            fcntl.flock(self._folder_lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except OSError:
            pass  # the journal reports a folder that cannot be used

    def _hardware_id(self) -> str:
        made_here = self.folder / "board-id"
        for path in (*_HARDWARE_IDS, made_here):
            with contextlib.suppress(OSError, UnicodeDecodeError):
                if found := path.read_text().strip("\0\n"):
                    return found
        try:
            write_atomic(made_here, (fresh := secrets.token_hex(8)).encode())
        except OSError:
            return socket.gethostname()
        return fresh


def connect_to_service(config: Config, timeout_s: float) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(timeout_s)
        connection.connect(_address(config))
    except OSError:
        connection.close()
        raise
    return connection


def peer_of(connection: socket.socket) -> int:
    """The account at the other end. The socket has no file, and so no permissions of its own."""
    return int(struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[1])


def is_the_service(config: Config, account: int) -> bool:
    """Any account could have taken the socket's name, but only the service's owns the sites' folder."""
    return account in (0, os.geteuid()) or account == _folder(config).parent.stat().st_uid


def may_speak(account: int) -> bool:
    """The service's own account, root, and the members of the group that the installer makes."""
    with contextlib.suppress(KeyError):
        if pwd.getpwuid(account).pw_name in grp.getgrnam("edgetts").gr_mem:
            return True
    return account in (0, os.geteuid())


def sound_digest(config: Config) -> str:
    """Of all that decides how and where a text sounds."""
    return _digest(repr((config.audio, config.voice, config.models, config.profile, config.lexicon_path)))


def ask_health(config: Config, *, deep: bool, timeout_s: float) -> dict[str, Any]:
    """The health of this site's service on this machine."""
    try:
        with connect_to_service(config, timeout_s) as connection:
            connection.sendall(b"deep\n" if deep else b"quick\n")
            with connection.makefile("rb") as answer:
                health: dict[str, Any] = json.load(answer)
    except ConnectionRefusedError as error:
        raise Error(
            f"No service runs for the site {config.site!r}. Start it with `edgetts serve`.",
            reason="not_running",
        ) from error
    except (OSError, ValueError) as error:
        raise Error(f"The service does not answer ({error}). Restart it.", reason="no_answer") from error
    return health


def _folder(config: Config) -> Path:
    readable = re.sub(r"[^A-Za-z0-9_-]", "", config.site)[:40]
    return config.state.dir.absolute() / "sites" / f"{readable}-{_digest(config.site)[:6]}"


def _address(config: Config) -> str:
    return f"\0edgetts-{_digest(str(_folder(config)))}"


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]

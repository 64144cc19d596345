"""The folder through which speech reaches Asterisk, which can play only files.

Asterisk runs as another user. So anyone may read a file, but only who is told its name can find it.
"""

import contextlib
import os
import secrets
import stat
from collections.abc import Iterator, Mapping

from edge_tts.config.folders import spool_dir
from edge_tts.config.listeners import AgiConfig
from edge_tts.errors import AudioError

_ENTER_ONLY, _READABLE = 0o711, 0o644


class Spool:
    def __init__(self, config: AgiConfig, board_id: str) -> None:
        self._is_default = config.spool_dir is None
        self._folder = (config.spool_dir or spool_dir()).absolute()
        self._seen_as = config.asterisk_spool_dir or self._folder
        self._prefix = f"edgetts-{board_id}-"  # several services may share the folder

    def sweep(self) -> None:
        """Removes what a service that was killed has left."""
        with self._explained():
            self._make_folder()
            for path in self._folder.glob(f"{self._prefix}*.sln*"):
                path.unlink(missing_ok=True)

    @contextlib.contextmanager
    def holding(self, contents: Mapping[str, bytes]) -> Iterator[str]:
        """Writes a file for each extension, and gives the name by which Asterisk plays them."""
        name = self._prefix + secrets.token_hex(16)
        paths = {self._folder / f"{name}.{extension}": data for extension, data in contents.items()}
        try:
            with self._explained():
                self._make_folder()  # old folders in /tmp get cleaned away
                for path, data in paths.items():
                    with path.open("xb") as file:
                        os.fchmod(file.fileno(), _READABLE)  # whatever the umask
                        file.write(data)
            yield str(self._seen_as / name)
        finally:
            for path in paths:
                with contextlib.suppress(OSError):
                    path.unlink()

    def _make_folder(self) -> None:
        with contextlib.suppress(FileExistsError):  # it then has the rights that its owner chose
            self._folder.mkdir(_ENTER_ONLY)
            self._folder.chmod(_ENTER_ONLY)
        found = self._folder.lstat()
        if self._is_default and not (stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid()):
            raise PermissionError(0, "it is not this user's folder")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise AudioError(
                f"Speech for calls cannot be written to {self._folder} ({error.strerror}). Change "
                "agi.spool_dir; under systemd, also name that folder in ReadWritePaths.",
                reason="spool_unwritable",
            ) from error

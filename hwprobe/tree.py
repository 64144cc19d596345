"""Reads /proc and /sys under a replaceable root. Whatever is missing or odd reads as nothing."""

import os
import re
from pathlib import Path

CPU_DIR = "sys/devices/system/cpu"

_MAX_BYTES = 4 << 20
_MAX_CPUS = 8192  # the kernel's own limit


class Tree:
    def __init__(self, root: Path | str) -> None:
        self._root = Path(os.path.realpath(root))
        # Only a live tree may be completed by asking the running system.
        self.live = self._root == Path("/")
        self.seen: dict[str, str] = {}

    def text(self, path: str) -> str:
        if path not in self.seen:
            self.seen[path] = self._read(path).decode("utf-8-sig", "replace").strip("\0 \t\r\n")
        return self.seen[path]

    def number(self, path: str) -> int | None:
        return parse_number(self.text(path))

    def cpus(self, path: str) -> tuple[int, ...]:
        return parse_cpus(self.text(path))

    def field(self, path: str, name: str) -> str:
        """The value of a `name: value` line."""
        match = re.search(rf"^{name} *:(.*)", self.text(path), re.MULTILINE)
        return match[1].strip() if match else ""

    def numbered(self, folder: str, prefix: str) -> list[int]:
        """Each N for which `folder/prefixN` exists, in order."""
        try:
            names = [entry.name for entry in self._resolve(folder).iterdir()]
        except (OSError, ValueError):
            return []
        return sorted(int(m[1]) for name in names if (m := re.fullmatch(rf"{prefix}([0-9]{{1,4}})", name)))

    def _read(self, path: str) -> bytes:
        try:
            with open(self._resolve(path), "rb", opener=_without_waiting) as file:
                return file.read(_MAX_BYTES) or b""
        except (OSError, ValueError):
            return b""

    def _resolve(self, path: str) -> Path:
        full = self._root / path
        # A copied /proc keeps absolute links, such as device-tree, which would lead to this machine's files.
        if not self.live and not Path(os.path.realpath(full)).is_relative_to(self._root):
            raise FileNotFoundError(path)
        return full


def _without_waiting(path: str, flags: int) -> int:
    """Or a pipe in place of a file would hang the probe."""
    return os.open(path, flags | os.O_NONBLOCK)


def parse_number(text: str, base: int = 10) -> int | None:
    try:
        return int(text, base) if len(text) <= 24 else None
    except ValueError:
        return None


def parse_cpus(text: str) -> tuple[int, ...]:
    """The kernel's list format: `0-2,5` is 0, 1, 2 and 5."""
    cpus: set[int] = set()
    for item in text.replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", item)
        if not match:
            return ()
        cpus.update(range(int(match[1]), min(int(match[2] or match[1]) + 1, _MAX_CPUS)))
    return tuple(sorted(cpus))


def parse_kb(text: str) -> int | None:
    """A size such as `32K`, `1024 KB` or `2M`."""
    match = re.fullmatch(r"([0-9]{1,12})\s*([KM])(?:i?B)?", text, re.IGNORECASE)
    if not match:
        return None
    return int(match[1]) * (1024 if match[2] in "Mm" else 1) or None

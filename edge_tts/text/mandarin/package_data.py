"""This package's own data files."""

from collections.abc import Iterator
from pathlib import Path


def own_rows(name: str) -> Iterator[list[str]]:
    """The fields of each line that is neither blank nor a comment."""
    for line in (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line.split()

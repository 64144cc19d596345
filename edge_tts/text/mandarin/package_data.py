"""Finds data files: this package's own, and those of libraries that are too costly to import."""

from collections.abc import Iterator
from pathlib import Path

from edge_tts.errors import ModelError


def library_file(package: str, name: str) -> Path:
    spec = importlib.util.find_spec(package)
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, name)).is_file():
            return path
    raise ModelError(f"Mandarin needs {name} from the Python package {package}; reinstall it with pip.")


def own_rows(name: str) -> Iterator[list[str]]:
    """The fields of each line that is neither blank nor a comment."""
    for line in (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line.split()

"""Data files: our own, and those of libraries that are too costly to import."""

import importlib.util
from pathlib import Path

from edge_tts.errors import ModelError


def library_file(package: str, name: str) -> Path:
    spec = importlib.util.find_spec(package)
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, name)).is_file():
            return path
    raise ModelError(f"Reading needs {name} from the Python package {package}; reinstall it with pip.")


def own_rows(module_file: str, name: str, separator: str | None = None) -> list[list[str]]:
    """The fields of each line that is neither blank nor a comment, from the `data` beside a module."""
    lines = (Path(module_file).parent / "data" / name).read_text(encoding="utf-8").splitlines()
    return [line.split(separator) for line in lines if line and not line.startswith("#")]


def table_of(pairs: str) -> dict[str, str]:
    """Of entries such as `a=b`, parted by spaces."""
    return dict(pair.split("=") for pair in pairs.split())

"""Finds the data files of libraries that are too costly to import."""

import importlib.util
from pathlib import Path

from edge_tts.errors import ModelError


def library_file(package: str, name: str) -> Path:
    spec = importlib.util.find_spec(package)
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, name)).is_file():
            return path
    raise ModelError(f"Reading needs {name} from the Python package {package}; reinstall it with pip.")

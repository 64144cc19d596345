"""The preparing child process: `BUILDER SOURCE TARGET`, with the options as JSON on standard input."""

import importlib
import json
import sys
from pathlib import Path

if __name__ == "__main__":
    builder, source, target = sys.argv[1:]
    importlib.import_module(builder).build(Path(source), Path(target), json.load(sys.stdin))

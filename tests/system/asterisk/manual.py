"""Takes commands and dialplans from the docs, so that what is tested is what is printed."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.conftest import REAL_MODELS

REPOSITORY = Path(__file__).parents[3]


def block(page, holding):
    text = (REPOSITORY / "docs" / page).read_text()
    (found,) = [each for each in re.findall(r"^```\w*\n(.*?)^```", text, re.S | re.M) if holding in each]
    return found


def run(command, folder, switch):
    """An `edgetts` command line, with Asterisk's folders moved into its root. It gives what was printed."""
    program, *words = shlex.split(command)
    assert program == "edgetts"
    words = [str(switch.path(word)) if word.startswith("/usr/share/asterisk") else word for word in words]
    environment = os.environ | {"EDGETTS_MODELS_DIR": str(REAL_MODELS), "PYTHONPATH": str(REPOSITORY)}
    done = subprocess.run(
        [sys.executable, "-m", "edge_tts", *words],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr

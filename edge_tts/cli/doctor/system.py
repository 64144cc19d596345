"""Checks of the operating system, the Python environment and the power supply."""

import importlib.metadata
import signal
import subprocess
import sys
from collections.abc import Iterator

from edge_tts.cli.doctor.report import Finding
from edge_tts.errors import Error
from edge_tts.profile.board import require_64_bit
from hwprobe import Hardware, Thermal

REINSTALL = "Run script/install again, or reinstall this package in a new virtual environment."

_BETTER_SUPPLY = "Use the board's official supply and a short cable, and power a USB speaker separately."
_NAMESAKES = ("edge-tts", "hwprobe")  # strangers' packages on PyPI that install into our folders
_IMPORT_ONNXRUNTIME = "import edge_tts, onnxruntime; print(onnxruntime.__version__)"


def check_platform(hardware: Hardware) -> Iterator[Finding]:
    try:
        require_64_bit(hardware)
    except Error as error:
        yield Finding("os", "problem", str(error))
        return
    yield Finding("os", "ok", f"64-bit, Python {sys.version.split()[0]}.")

    # In a child, since a build for another CPU kills the process that imports it.
    child = subprocess.run(
        [sys.executable, "-P", "-c", _IMPORT_ONNXRUNTIME], capture_output=True, text=True, check=False
    )
    if child.returncode == 0:
        yield Finding("onnxruntime", "ok", f"Version {child.stdout.strip()}.")
        return
    last_line = child.stderr.strip().rpartition("\n")[2]
    cause = signal.strsignal(-child.returncode) if child.returncode < 0 else last_line
    yield Finding("onnxruntime", "problem", f"It does not load ({cause}). {REINSTALL}")


def check_namesakes() -> Iterator[Finding]:
    pip = f"{sys.executable} -m pip"
    for name in _NAMESAKES:
        if any(importlib.metadata.distributions(name=name)):
            yield Finding(
                "environment",
                "problem",
                f"PyPI's {name}, an unrelated package, is installed in {sys.prefix} and overwrites files of "
                f"this one. Run `{pip} uninstall {name}`. That removes ours too, so then run "
                f"`{pip} install --force-reinstall --no-deps PATH`, with the path of this project.",
            )


def check_power(readings: Thermal) -> Iterator[Finding]:
    if readings.under_voltage:
        cause = "The supply voltage is too low, which slows the board and can corrupt the SD card."
        yield Finding("power", "problem", f"{cause} {_BETTER_SUPPLY}")
    elif readings.throttled:
        yield Finding(
            "power", "warning", "The board is slowing down because it is hot. Add a heat sink or a fan."
        )
    elif readings.under_voltage_since_boot:  # a weak supply holds while the board is idle
        yield Finding("power", "warning", f"The supply voltage has dipped since boot. {_BETTER_SUPPLY}")
    elif readings.under_voltage_since_boot is not None:
        yield Finding("power", "ok", "No under-voltage since boot, and no throttling.")
    elif readings.under_voltage is not None:
        yield Finding(
            "power",
            "ok",
            "No under-voltage or throttling at this moment. `sudo vcgencmd get_throttled` prints 0x0 "
            "if there has been none since boot.",
        )

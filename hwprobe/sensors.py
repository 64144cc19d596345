"""Temperature, throttling and under-voltage."""

import re
from pathlib import Path

from hwprobe.tree import Tree, parse_number
from hwprobe.types import Thermal

_FIRMWARE_FLAGS = "sys/devices/platform/soc/soc:firmware/get_throttled"
# The Pi firmware's bits.
_UNDER_VOLTAGE = 0b0001
_UNDER_VOLTAGE_SINCE_BOOT = 1 << 16
_SLOWED = 0b1110  # clock capped, throttled, soft temperature limit
_PI_THROTTLES_AT_C = 80

_THERMAL = "sys/class/thermal"
_HWMON = "sys/class/hwmon"
_CPU_SENSOR = re.compile(r"cpu|soc|core|cluster|x86_pkg|k10temp", re.IGNORECASE)
_CPU_COOLER = re.compile(r"cpufreq|processor", re.IGNORECASE)  # a turning fan is not throttling


def thermal(root: Path = Path("/")) -> Thermal:
    """On a Raspberry Pi this runs vcgencmd, so call it off an event loop."""
    return read_thermal(Tree(root))


def read_thermal(tree: Tree) -> Thermal:
    monitors = _devices(tree, _HWMON, "hwmon", "name")
    temperature = _temperature(tree, monitors)
    flags = _firmware_flags(tree)
    if flags is not None:
        masks = _SLOWED, _UNDER_VOLTAGE, _UNDER_VOLTAGE_SINCE_BOOT
        return Thermal(temperature, *(bool(flags & mask) for mask in masks))
    for folder, name in monitors.items():
        if name == "rpi_volt" and (alarm := tree.number(f"{folder}/in0_lcrit_alarm")) is not None:
            # A Pi's firmware slows the clock without telling the kernel, for these two reasons.
            return Thermal(temperature, bool(alarm) or (temperature or 0) >= _PI_THROTTLES_AT_C, bool(alarm))
    return Thermal(temperature, _kernel_is_throttling(tree), None)


def _devices(tree: Tree, parent: str, prefix: str, name_file: str) -> dict[str, str]:
    folders = (f"{parent}/{prefix}{number}" for number in tree.numbered(parent, prefix))
    return {folder: tree.text(f"{folder}/{name_file}") for folder in folders}


def _temperature(tree: Tree, monitors: dict[str, str]) -> float | None:
    zones = _devices(tree, _THERMAL, "thermal_zone", "type")
    for files in (
        [f"{folder}/temp" for folder, name in zones.items() if _CPU_SENSOR.search(name)],
        [f"{folder}/temp1_input" for folder, name in monitors.items() if _CPU_SENSOR.search(name)],
        [f"{folder}/temp" for folder in zones][:1],
    ):
        readings = [value / 1000 for file in files if (value := tree.number(file)) is not None]
        if plausible := [celsius for celsius in readings if -60 < celsius < 150]:
            return round(max(plausible), 1)
    return None


def _kernel_is_throttling(tree: Tree) -> bool | None:
    coolers = _devices(tree, _THERMAL, "cooling_device", "type")
    states = [
        tree.number(f"{folder}/cur_state") for folder, name in coolers.items() if _CPU_COOLER.search(name)
    ]
    known = [state > 0 for state in states if state is not None]
    return any(known) if known else None


def _firmware_flags(tree: Tree) -> int | None:
    if tree.live:
        # Reading the real file logs a kernel warning. A capture keeps vcgencmd's answer in its place.
        tree.seen[_FIRMWARE_FLAGS] = _ask_vcgencmd()
    return parse_number(tree.text(_FIRMWARE_FLAGS), 16)


def _ask_vcgencmd() -> str:
    import subprocess

    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, timeout=1, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    match = re.search(rb"throttled=(0x[0-9a-f]+)", answer.stdout)
    return match[1].decode() if match else ""

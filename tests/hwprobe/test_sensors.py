import pytest

from hwprobe import Thermal, thermal
from tests.support.boards import write_files


def zone(number, kind, millidegrees):
    return {f"thermal/thermal_zone{number}/type": kind, f"thermal/thermal_zone{number}/temp": millidegrees}


def cooler(number, kind, state):
    return {f"thermal/cooling_device{number}/type": kind, f"thermal/cooling_device{number}/cur_state": state}


def pi_voltage(alarm):
    return {"hwmon/hwmon1/name": "rpi_volt", "hwmon/hwmon1/in0_lcrit_alarm": alarm}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, Thermal()),
        (zone(0, "", 48312), Thermal(48.3)),
        (zone(0, "cpu-thermal", -274000), Thermal()),
        (zone(0, "soc-thermal", 50000) | zone(1, "bigcore0", 61000) | zone(2, "gpu", 70000), Thermal(61.0)),
        (
            zone(0, "acpitz", 27800) | {"hwmon/hwmon0/name": "coretemp", "hwmon/hwmon0/temp1_input": 66000},
            Thermal(66.0),
        ),
        (zone(0, "cpu-thermal", 55000) | pi_voltage(0), Thermal(55.0, False, False)),
        (zone(0, "cpu-thermal", 55000) | pi_voltage(1), Thermal(55.0, True, True)),
        (zone(0, "cpu-thermal", 82000) | pi_voltage(0), Thermal(82.0, True, False)),
        (cooler(0, "pwm-fan", 3) | cooler(1, "cpufreq-cpu0", 0), Thermal(throttled=False)),
        (cooler(0, "cpufreq-cpu0", 0) | cooler(1, "cpufreq-cpu4", 2), Thermal(throttled=True)),
    ],
)
def test_kernel_sensors(files, expected, tmp_path):
    write_files(tmp_path / "sys/class", files)
    assert thermal(tmp_path) == expected


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("0x0", (False, False, False)),
        ("0x50000", (False, False, True)),
        ("0x50005", (True, True, True)),
        ("0x80008", (True, False, False)),
    ],
)
def test_the_pi_firmware_is_asked_only_about_this_machine(flags, expected, tmp_path, monkeypatch):
    write_files(tmp_path, {"vcgencmd": f"#!/bin/sh\necho throttled={flags}"})
    (tmp_path / "vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    reading = thermal()
    assert (reading.throttled, reading.under_voltage, reading.under_voltage_since_boot) == expected
    assert thermal(tmp_path) == Thermal()

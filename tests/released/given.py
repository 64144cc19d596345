"""What the release was given when it stored the files in 0.1.0/. These values cannot change."""

import subprocess
import sys

VOICE, OTHER_VOICE = "en_US-tiny-low", "en_US-other-low"
CONTROLS = {"volume": "0.4", "voice": OTHER_VOICE, "mute": "true"}
ALARM = "Smoke has been found in the kitchen. Get out."
FULL = {
    "text": "Tea at 5.",
    "id": "full",
    "voice": OTHER_VOICE,
    "lang": "en-US",
    "speed": 1.5,
    "volume": 0.3,
    "priority": "high",
    "chime": True,
    "ttl": 365 * 86_400,
    "expires_at": "2999-01-01T00:00:00+08:00",
}
PINNED, RECENT, SEEN = "Yes.", "No.", "Hi."

# Tuning is kept for one machine and one version of each library, so both sides pretend to be these.
TUNED_BOARD = """
import dataclasses, edge_tts, hwprobe, onnxruntime
edge_tts.__version__, onnxruntime.__version__ = "0.1.0", "1.22.0"
real = hwprobe.probe()
hwprobe.probe = lambda: dataclasses.replace(
    real, arch="aarch64", board="Specimen", cpu="Cortex-A76", usable_cores=real.usable_cores[:1],
    features=hwprobe.Features(neon=True, dotprod=True),
)
"""


def run(service, *arguments: object, prelude: str = "") -> subprocess.CompletedProcess[str]:
    """An `edgetts` command on the config of a `ServiceProcess`."""
    code = f"{prelude}\nimport runpy; runpy.run_module('edge_tts', run_name='__main__')"
    command = [sys.executable, "-c", code, *map(str, arguments), "--config", service.config_file]
    return subprocess.run(command, env=service.environment, capture_output=True, text=True)

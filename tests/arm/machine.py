"""The two places where the product runs: this machine, and an emulated Cortex core."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
ARM_DIR = CHECKOUT / ".cache/arm"  # filled by script/setup-arm
TIMEOUT_S = 3600


class CheckError(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise CheckError(complaint)


@dataclass(frozen=True)
class Machine:
    cpu: str | None = None  # such as "a72"; None is the host

    def __str__(self) -> str:
        return f"Cortex-{self.cpu.upper()}" if self.cpu else "host"

    def command(self, module: str, *arguments: object) -> list[str]:
        python = ARM_DIR / "root/usr/bin/emulated-python" if self.cpu else sys.executable
        return [str(python), "-m", module, *map(str, arguments)]

    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("EDGETTS_")}
        if not self.cpu:
            return inherited | {"PYTHONPATH": str(CHECKOUT)}
        return inherited | {
            "QEMU_CPU": f"cortex-{self.cpu}",
            "PYTHONPATH": f"{CHECKOUT}:{ARM_DIR / 'site'}",
            # Compiling the imports takes longer under emulation than loading a voice.
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(ARM_DIR / "bytecode"),
        }

    def run(self, module: str, *arguments: object) -> str:
        command = self.command(module, *arguments)
        done = subprocess.run(
            command, env=self.environment(), capture_output=True, text=True, timeout=TIMEOUT_S
        )
        require(
            done.returncode == 0, f"{module} ended with {done.returncode} on {self}:\n{done.stderr[-2000:]}"
        )
        return done.stdout


HOST = Machine()

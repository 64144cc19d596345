"""Runs an image as an engine would, with buildah, which itself ignores entry points and health checks."""

import contextlib
import json
import os
import signal
import socket
import subprocess
from pathlib import Path

from tests.support.broker import wait_for

PATIENCE_S = 180


def buildah(*arguments):
    return subprocess.check_output(["buildah", *arguments], text=True).strip()


class Container:
    def __init__(self, image, log, volumes, variables=None, hostname="first"):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this with script/test-container"
        self.config = json.loads(buildah("inspect", "--type=image", image))["Docker"]["config"]
        self._name = buildah("from", "--pull-never", image)
        for declared in self.config.get("Volumes") or ():  # buildah may prefer its own to the one given
            buildah("config", f"--volume={declared}-", self._name)
        self._options = ["--no-hosts", f"--hostname={hostname}", *(f"--volume={each}" for each in volumes)]
        self._options += [f"--env={name}={value}" for name, value in (variables or {}).items()]
        self._log = log
        self._process = None

    def run(self, *command):
        return subprocess.run(self._line(command), capture_output=True, text=True, timeout=PATIENCE_S)

    def start(self):
        command = [*(self.config.get("Entrypoint") or []), *self.config["Cmd"]]
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                self._line(command), stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        return self

    @property
    def log(self):
        return self._log.read_text()

    def is_healthy(self):
        kind, *command = self.config["Healthcheck"]["Test"]
        return self.run(*(["sh", "-c"] if kind == "CMD-SHELL" else []), *command).returncode == 0

    def wait_until(self, condition, what):
        def holds():
            assert self._process.poll() is None, self.log
            return condition()

        wait_for(holds, what, PATIENCE_S)

    def processes(self):
        """The folders in /proc of what runs inside, the first process first."""
        family = _descendants(self._process.pid)
        return [each for each in family if (each / "cmdline").read_bytes().startswith(b"/opt/edgetts")]

    def stop(self):
        os.kill(int(self.processes()[0].name), signal.SIGTERM)
        return self.wait(40)

    def wait(self, timeout=PATIENCE_S):
        return self._process.wait(timeout)

    def _line(self, command):
        return ["buildah", "run", *self._options, self._name, "--", *command]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._process is not None and self._process.poll() is None:
            for each in self.processes():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(each.name), signal.SIGKILL)
            self.wait()
        buildah("rm", self._name)


def user_ids(process):
    return {int(each) for each in (process / "status").read_text().split("Uid:")[1].split()[:4]}


def _descendants(pid):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return [Path(f"/proc/{each}") for each in family[1:]]

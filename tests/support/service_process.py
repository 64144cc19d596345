"""`edgetts serve` in a process of its own, with its own folders and config file.

    with ServiceProcess(tmp_path, tiny_models, {"http.listen": f"127.0.0.1:{free_port()}"}) as service: ...

Unless told otherwise it has no broker and no listener, and plays to ALSA's `null` device.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from tests.support.broker import PATIENCE_S, SITE, Broker, wait_for
from tests.support.paced_alsa import PacedCard

_MAIN = "import sys; from edge_tts.cli.main import main; sys.exit(main())"


class ServiceProcess:
    def __init__(
        self,
        folder: Path,
        models: Path,
        settings: Mapping[str, object] | None = None,
        *,
        broker: Broker | None = None,
        card: PacedCard | None = None,
        prelude: str = "",
    ) -> None:
        """`settings` are config keys such as "audio.device". `prelude` is Python that adds a fault."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.config_file = folder / "config.toml"
        self.prelude = prelude
        self.settings: dict[str, object] = {
            "site": SITE,
            "models.dir": models,
            "cache.dir": folder / "cache",
            "cache.builtin_phrases": False,
            "state.dir": folder / "state",
            "audio.device": "null" if card is None else "paced",
            "mqtt.host": "" if broker is None else "127.0.0.1",
            **({} if broker is None else {"mqtt.port": broker.port}),
            "http.listen": "",
            "wyoming.listen": "",
            **(settings or {}),
        }
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("EDGETTS_")
        }
        self.environment |= card.environment if card else {}
        self.process: subprocess.Popen[bytes] | None = None
        self._write_config()

    @property
    def pid(self) -> int:
        assert self.process is not None
        return self.process.pid

    @property
    def log(self) -> str:
        """Of the current or the last run."""
        return (self.folder / "log").read_text()

    def start(self, *, wait: bool = True, timeout: float = 5 * PATIENCE_S) -> None:
        """Returns when it is warm and listening; `online` follows a moment later."""
        self._write_config()
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", f"{self.prelude}\n{_MAIN}", "serve", "--config", self.config_file],
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        if wait:
            self.wait_for_log("Profile:", timeout=timeout)

    def wait_for_log(self, text: str, *, count: int = 1, timeout: float = PATIENCE_S) -> None:
        def logged() -> bool:
            assert self.process is not None
            has_ended = self.process.poll() is not None
            found = self.log.count(text) >= count
            assert found or not has_ended, f"the service ended:\n{self.log}"
            return found

        wait_for(logged, f"{text!r} in the log", timeout)

    def reload(self, settings: Mapping[str, object]) -> bool:
        """Whether the service took the changed config. None removes a key."""
        taken, refused = self.log.count("Reloaded"), self.log.count("is not used")
        self.settings |= settings
        self._write_config()
        os.kill(self.pid, signal.SIGHUP)
        wait_for(
            lambda: self.log.count("Reloaded") + self.log.count("is not used") > taken + refused, "a reload"
        )
        return self.log.count("Reloaded") > taken

    def command(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Runs another `edgetts` command on the same config."""
        command = [sys.executable, "-c", _MAIN, *arguments, "--config", str(self.config_file)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE_S
        )

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Its exit status."""
        assert self.process is not None
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()

    def kill(self) -> None:
        if self.process is not None:
            self.stop(signal.SIGKILL)

    def memory_mb(self, field: str = "VmRSS") -> float:
        """VmRSS now, or VmHWM at its peak."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024

    def _write_config(self) -> None:
        lines = [
            f"{key} = {json.dumps(value, default=str)}"
            for key, value in self.settings.items()
            if value is not None
        ]
        self.config_file.write_text("\n".join(lines) + "\n")

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

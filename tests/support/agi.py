"""Asterisk's side of FastAGI, scripted. tests/system/asterisk checks the same against the real one."""

import shlex
import socket
import time
from pathlib import Path

from tests.support.broker import PATIENCE_S


class AgiCall:
    """With `paced`, playing takes as long as the file lasts. Waiting for a key always takes its time."""

    def __init__(self, port, text, script="say", language="en", paced=False):
        self.commands, self.variables = [], {}
        self.played = []  # the content of each file, by extension
        self.plays = []  # when each began, and how long it lasts
        self.key = ""  # being pressed
        self.is_dead = self.has_ended = False
        self.can_read = True
        self._paced = paced
        self.dialled_at = time.monotonic()
        self._socket = socket.create_connection(("127.0.0.1", port), 6 * PATIENCE_S)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile("rb")
        fields = {"network": "yes", "network_script": script, "language": language, "threadid": 1}
        fields |= {f"arg_{number}": part for number, part in enumerate(text.split(","), 1)}
        self._send("".join(f"agi_{name}: {value}\n" for name, value in fields.items()))

    @property
    def result(self):
        return tuple(self.variables.get(f"EDGETTS_{name}") for name in ("STATUS", "REASON", "KEY"))

    @property
    def is_answered(self):
        return ["ANSWER"] in self.commands

    def pcm(self, extension="sln"):
        return b"".join(each[extension] for each in self.played)

    def run(self, until=lambda: False):
        while not (self.has_ended or until()):
            if line := self._lines.readline().decode():
                self.commands.append(words := shlex.split(line))
                self._send(self._answer(words))
            else:
                self.close()
        return self

    def hang_up(self):
        self.is_dead = True
        self._send("HANGUP")
        return self.run()

    def close(self):
        self.has_ended = True
        self._lines.close()
        self._socket.close()

    def _send(self, line):
        self._socket.sendall(f"{line}\n".encode())

    def _answer(self, words):
        match words:
            case ["GET", "FULL", "VARIABLE", value]:
                return f"200 result=1 ({value})"
            case ["SET", "VARIABLE", name, value]:
                self.variables[name] = value
                return "200 result=1"
            case _ if self.is_dead:
                return "511 Command Not Permitted on a dead channel or intercept routine"
            case ["ANSWER"] | ["CHANNEL", "STATUS"]:
                return "200 result=0"
            case ["WAIT", "FOR", "DIGIT", milliseconds]:
                key, self.key = self.key, ""
                time.sleep(0 if key else int(milliseconds) / 1000)
                return f"200 result={ord(key) if key else 0}"
            case ["STREAM", "FILE", path, keys]:
                return self._play(path, keys) if self.can_read else "200 result=-1 endpos=0"
        raise AssertionError(f"unexpected command {words}")

    def _play(self, path, keys):
        self.played.append({each: Path(f"{path}.{each}").read_bytes() for each in ("sln", "sln16")})
        samples = len(self.played[-1]["sln"]) // 2
        self.plays.append((time.monotonic(), samples / 8000))
        key, self.key = self.key, ""
        if key and key in keys:
            return f"200 result={ord(key)} endpos=160"
        time.sleep(samples / 8000 * self._paced)
        return f"200 result=0 endpos={samples}"

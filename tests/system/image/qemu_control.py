"""Talks to a running QEMU: `run SOCKET COMMAND...` through its guest agent, or `monitor SOCKET LINE`."""

import base64
import json
import os
import socket
import sys
import time

ANSWER_S = 120


class Link:
    def __init__(self, path):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(ANSWER_S)
        connection.connect(path)
        self._lines = connection.makefile("rwb")
        self._calls = 0

    def call(self, name, **arguments):
        """The id tells the answer from events, and from answers to a caller that gave up."""
        self._calls += 1
        call_id = f"{os.getpid()}-{self._calls}"
        self._lines.write(
            json.dumps({"execute": name, "arguments": arguments, "id": call_id}).encode() + b"\n"
        )
        self._lines.flush()
        for line in self._lines:
            answer = json.loads(line)
            if answer.get("id") == call_id:
                return answer["return"] if "return" in answer else sys.exit(answer["error"]["desc"])
        sys.exit("QEMU has gone.")


def run(link, program, *arguments):
    pid = link.call("guest-exec", path=program, arg=arguments, **{"capture-output": True})["pid"]
    while not (status := link.call("guest-exec-status", pid=pid))["exited"]:
        time.sleep(0.5)
    sys.stdout.buffer.write(base64.b64decode(status.get("out-data", "")))
    sys.stderr.buffer.write(base64.b64decode(status.get("err-data", "")))
    return status.get("exitcode", 1)


def monitor(link, line):
    link.call("qmp_capabilities")
    return link.call("human-monitor-command", **{"command-line": line}) or 0  # it prints only errors


if __name__ == "__main__":
    action, path, *rest = sys.argv[1:]
    try:
        sys.exit({"run": run, "monitor": monitor}[action](Link(path), *rest))
    except TimeoutError:
        sys.exit("The board does not answer yet.")

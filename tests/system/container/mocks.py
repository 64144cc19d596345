"""What surrounds a container: a model hub, and the Supervisor with its sound server."""

import contextlib
import http.server
import json
import os
import subprocess
import threading

from tests.conftest import REAL_MODELS
from tests.support.broker import wait_for
from tests.system.container.clients import listens

SUPERVISOR_TOKEN = "token-of-the-mock"


class _Handler(http.server.BaseHTTPRequestHandler):
    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Hub(_Handler):
    def do_GET(self):
        self.server.asked.append(self.path)
        file = REAL_MODELS / self.path.rpartition("/")[2]
        self.answer(*((200, file.read_bytes()) if file.is_file() else (404, b"")))


class _Supervisor(_Handler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.result(self.server.mqtt if self.path == "/services/mqtt" else None, "Service not enabled")

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.refusals or self.path != "/discovery":
            self.server.refusals -= 1
            self.result(None, "Not ready")
        elif self.result({"uuid": "0" * 32}):
            self.server.discovered.append((message, listens(10200)))

    def result(self, data, complaint=""):
        if self.headers["Authorization"] != f"Bearer {SUPERVISOR_TOKEN}":
            self.answer(401, b"401: Unauthorized")
            return False
        if data is None:
            self.answer(400, json.dumps({"result": "error", "message": complaint}).encode())
            return False
        self.answer(200, json.dumps({"result": "ok", "data": data}).encode())
        return True


@contextlib.contextmanager
def _serving(handler, port, **state):
    with http.server.ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        vars(server).update(state, asked=[], url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def mock_hub():
    return _serving(_Hub, 0)


def mock_supervisor():
    return _serving(_Supervisor, 80, mqtt=None, discovered=[], refusals=0)


@contextlib.contextmanager
def sound_server(folder):
    """PulseAudio at `folder`/pulse.sock. Yields what its second sink, `chosen`, has played so far."""
    folder.mkdir()
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    modules = (
        "module-null-sink sink_name=other",
        "module-null-sink sink_name=chosen",
        f"module-native-protocol-unix auth-anonymous=1 socket={folder}/pulse.sock",
    )
    server = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={each}" for each in modules)]
    recorder = ["parec", f"--server=unix:{folder}/pulse.sock", "--device=chosen.monitor"]
    recorder += ["--channels=1", "--rate=22050", "--format=s16le", "--latency-msec=50"]
    with contextlib.ExitStack() as stack:

        def start(command, **streams):
            stack.callback(stack.enter_context(subprocess.Popen(command, env=environment, **streams)).kill)

        start(server)
        wait_for((folder / "pulse.sock").exists, "PulseAudio")
        folder.chmod(0o755)
        start(recorder, stdout=stack.enter_context((folder / "heard").open("wb")))
        yield (folder / "heard").read_bytes

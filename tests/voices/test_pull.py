"""Downloads, against a hub of our own on loopback."""

import errno
import hashlib
import http.client
import http.server
import io
import random
import ssl
import tarfile
import threading
from types import SimpleNamespace

import pytest

from edge_tts.errors import ModelError, VoiceError
from edge_tts.families.kokoro import family as kokoro_family
from edge_tts.families.kokoro.alphabets import Zhuyin
from edge_tts.families.piper import family as piper_family
from edge_tts.voices import download
from edge_tts.voices.pull import pull
from edge_tts.voices.store import VoiceStore
from tests.support.tiny_piper import write_tiny_piper

NAME = "en_US-tiny-low"
MODEL_PATH = f"/piper/resolve/main/en/en_US/tiny/low/{NAME}.onnx"
STYLE = random.Random(1).randbytes(2048)


class Hub(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.server.files.get(self.path)
        if self.server.is_xet:
            self.send_response(200)
            self.send_header("ETag", f'"{"a" * 64}"')
            self.end_headers()
            return
        self.send_response(404 if content is None else 302)
        self.send_header("Location", "/storage")
        self.send_header(
            "X-Linked-ETag", f'"{hashlib.sha256(self.server.stated or content or b"").hexdigest()}"'
        )
        self.end_headers()

    def do_GET(self):
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        if self.server.refusals:
            self.send_response(self.server.refusals.pop())
            self.send_header("Retry-After", "7")
            self.end_headers()
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.resumes else 0
        self.server.served.append((self.path, start))
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : self.server.cut_at])

    def log_message(self, *_):
        pass


def pin(content):
    return [len(content), f"sha256:{hashlib.sha256(content).hexdigest()}"]


def tarball(name, content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    model = write_tiny_piper(tmp_path).read_bytes()
    config = (tmp_path / f"{NAME}.onnx.json").read_bytes()
    archive = tarball("package/voices/af_one.bin", STYLE)
    index = (
        '{"de_DE-tiny-low": {"files": {"de/x.onnx": {"size_bytes": %d, "md5_digest": "%s"},'  # noqa: UP031
        ' "de/x.onnx.json": {"size_bytes": %d, "md5_digest": "%s"}}}}'
        % (len(model), hashlib.md5(model).hexdigest(), len(config), hashlib.md5(config).hexdigest())
    ).encode()
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    url = f"http://127.0.0.1:{server.server_port}"
    server.served, server.cut_at, server.resumes, server.stated = [], None, True, None
    server.is_xet, server.refusals = False, []
    server.files = {
        MODEL_PATH: model,
        f"{MODEL_PATH}.json": config,
        "/piper/resolve/main/voices.json": index,
        "/piper/resolve/main/de/de_DE-tiny-low.onnx": model,
        "/piper/resolve/main/de/de_DE-tiny-low.onnx.json": config,
        "/kokoro/resolve/main/onnx/model.onnx": b"weights",
        "/kokoro/resolve/main/tokenizer.json": '{"model": {"vocab": {"$": 0, "ㄅ": 1}}}'.encode(),
        "/kokoro/resolve/main/voices/zf_001.bin": STYLE,
        "/voices.tgz": archive,
    }
    piper = {"licence": "CC0", "model": pin(model), "config": pin(config)}
    kokoro = {"repository": "kokoro", "revision": "main", "licence": "CC0"}
    pinned = {"model": pin(b"weights"), "symbols": "$ab", "voices": {"af_one": pin(STYLE)}}
    document = {
        "piper": {"repository": "piper", "revision": "pinned", "index": pin(index), "voices": {NAME: piper}},
        "kokoro": {
            "kokoro-v1.0": kokoro | pinned | {"archive_url": f"{url}/voices.tgz", "archive": pin(archive)},
            "kokoro-zh": kokoro | {"unpinned_voices": ["zf_001"]},
        },
    }
    monkeypatch.setattr(piper_family, "_hub", lambda: document["piper"])
    monkeypatch.setattr(kokoro_family, "_hubs", lambda: document["kokoro"])
    monkeypatch.setenv("HF_ENDPOINT", url)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def store(hub, tmp_path):
    return VoiceStore(tmp_path / "models")


def test_installs_once(hub, store):
    pull(store, NAME)
    pull(store, NAME)
    assert store.voice(NAME).model.files["model"].read_bytes() == hub.files[MODEL_PATH]
    assert len(hub.served) == 2


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_installs_nothing_and_is_resumed(hub, store, resumes):
    pull(store, NAME)
    (store.dir / f"{NAME}.onnx").unlink()
    hub.cut_at = 1000
    with pytest.raises(ModelError, match="run the command again"):
        pull(store, NAME)
    assert store.installed() == []
    hub.cut_at, hub.resumes, hub.served = None, resumes, []
    pull(store, NAME)
    assert next(each for each in hub.served if each[0] == MODEL_PATH) == (MODEL_PATH, 1000 if resumes else 0)
    assert store.voice(NAME).model.files["model"].read_bytes() == hub.files[MODEL_PATH]


def test_wrong_content_is_never_installed(hub, store):
    hub.files[MODEL_PATH] = hub.files[MODEL_PATH][::-1]
    with pytest.raises(ModelError, match="wrong checksum"):
        pull(store, NAME)
    assert not list(store.dir.glob("*.onnx"))


@pytest.mark.parametrize("suffix", [".onnx", ".onnx.json"])
def test_a_damaged_file_is_named_with_the_command_that_mends_it(store, suffix):
    pull(store, NAME)
    path = store.dir / f"{NAME}{suffix}"
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ModelError, match=f"{path} is damaged.*edgetts voices pull {NAME}"):
        store.voice(NAME)
    pull(store, NAME)
    assert store.voice(NAME).name == NAME


def test_other_piper_voices_come_through_the_index(store):
    pull(store, "de_DE-tiny-low")
    assert [info.name for info in store.installed()] == ["de_DE-tiny-low"]
    with pytest.raises(VoiceError, match="Did you mean de_DE-tiny-low"):
        pull(store, "de_DE-tinny-low")


def test_a_kokoro_voice_comes_from_the_second_source_if_the_hub_lacks_it(store):
    pull(store, "af_one")
    assert store.voice("af_one").data[0][0].read_bytes() == STYLE


def test_unpinned_files_are_held_to_the_hubs_checksum(hub, store):
    hub.stated = b"something else"
    with pytest.raises(ModelError, match="wrong checksum"):
        pull(store, "zf_001")
    hub.stated = None
    pull(store, "zf_001")
    assert isinstance(store.voice("zf_001").alphabet, Zhuyin)


def test_a_mirrors_xet_hash_is_not_taken_for_a_checksum(hub, store):
    hub.is_xet = True
    pointer = "/kokoro/raw/main/voices/zf_001.bin"
    hub.files[pointer] = f"version 1\noid {pin(b'something else')[1]}\nsize 1\n".encode()
    with pytest.raises(ModelError, match="wrong checksum"):
        pull(store, "zf_001")
    del hub.files[pointer]
    pull(store, "zf_001")
    assert store.voice("zf_001").data[0][0].read_bytes() == STYLE


def test_a_busy_server_is_waited_for(hub, store, monkeypatch):
    hub.refusals, waits = [429, 503], []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append))
    pull(store, NAME)
    assert waits == [7, 7]


@pytest.mark.parametrize(
    "fault", [ssl.SSLError("bad record"), OSError(errno.EHOSTUNREACH, "No route to host")]
)
def test_a_network_fault_in_mid_file_is_retried_and_never_blamed_on_the_folder(store, monkeypatch, fault):
    faults, read = [fault] * 99, http.client.HTTPResponse.read1

    def faulty(response, size):
        if faults:
            raise faults.pop()
        return read(response, size)

    monkeypatch.setattr(http.client.HTTPResponse, "read1", faulty)
    with pytest.raises(ModelError, match="Check the connection"):
        pull(store, NAME)
    del faults[2:]
    pull(store, NAME)
    assert store.voice(NAME).name == NAME


def test_a_voice_with_phonemes_that_we_lack_is_refused_before_its_model_comes(hub, store):
    settings = hub.files[f"{MODEL_PATH}.json"] = b'{"phoneme_type": "hebrew"}'
    piper_family._hub()["voices"][NAME]["config"] = pin(settings)
    with pytest.raises(VoiceError, match="'hebrew' phonemes"):
        pull(VoiceStore(store.dir), NAME)
    assert [path for path, _ in hub.served] == [f"{MODEL_PATH}.json"]
    assert not list(store.dir.glob("*.json"))

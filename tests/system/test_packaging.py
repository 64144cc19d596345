"""The package as pip installs it: outside the checkout, and with no network but loopback."""

import json
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = (sys.executable, "-m", "pip", "--quiet")


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def install(requirement, folder):
    """Into a new environment that borrows the dependencies of this one, but not its link to the checkout."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    run(*PIP, "--python", folder / "bin/python", "install", "--no-deps", requirement)
    site = next(folder.glob("lib/*/site-packages"))
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    found = run(folder / "bin/python", "-c", "import edge_tts; print(edge_tts.__file__)", cwd=folder)
    assert found.startswith(str(site))
    return folder / "bin/edgetts"


def serve_offline(edgetts, models, folder, *requests):
    """Checks that the service made no connection but to its broker, and looked no name up."""
    if subprocess.run(["unshare", "--net", "--map-current-user", "true"]).returncode:
        pytest.skip("network namespaces are not allowed here")
    arguments = json.dumps([str(edgetts), str(models), str(folder), requests])
    isolated = ("unshare", "--net", "--map-current-user", "--keep-caps")
    broker_port = run(*isolated, sys.executable, "-m", "tests.system.offline_site", arguments).strip()

    trace = (folder / "trace").read_text()
    reached = re.findall(r"(?:connect|sendto|sendmsg|sendmmsg)\(.*?\{sa_family=AF_INET(.*?)\}", trace)
    own = re.findall(
        r"getsockname.*?\{sa_family=AF_INET(.*?)\}", trace
    )  # paho connects to itself, to wake up
    assert set(reached) - set(own) == {f', sin_port=htons({broker_port}), sin_addr=inet_addr("127.0.0.1")'}
    assert not re.findall(r"/etc/hosts|/etc/resolv.conf|io\.systemd\.Resolve", trace)
    assert f'"{ROOT}/edge_tts' not in trace
    assert f'"{ROOT}/configs' not in trace


def test_the_wheel_holds_every_file_of_the_product(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.replace("edge_tts/configs/", "configs/") for name in archive.namelist()}
    wanted = {
        str(path.relative_to(ROOT))
        for folder in ("edge_tts", "hwprobe", "configs")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in packed if ".dist-info/" not in name} == wanted
    for kind in (
        "configs/profiles/",
        "families/piper/profile.toml",
        "configs/phrases/",
        "configs/calibration/",
        "page/index.html",
    ):
        assert any(kind in name for name in packed)


@pytest.mark.real_models
def test_from_a_wheel_it_serves_both_families_offline(wheel, real_models, tmp_path):
    requests = [("Hello.", "en_US-ljspeech-medium"), ("温度 5°C, OK.", "zf_xiaoxiao")]
    serve_offline(install(wheel, tmp_path / "venv"), real_models, tmp_path, *requests)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_from_a_git_url_it_serves_offline(tiny_models, tmp_path):
    edgetts = install(f"git+{ROOT.as_uri()}", tmp_path / "venv")
    serve_offline(edgetts, tiny_models, tmp_path, ("Hello.", "en_US-tiny-low"))

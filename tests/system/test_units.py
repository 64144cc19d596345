"""What can be said of the units and scripts without booting them; script/test-install boots them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edge_tts.text.lexicon import Lexicon

ROOT = Path(__file__).parents[2]
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")


def analyze(*arguments):
    return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)


@needs_systemd
@pytest.mark.parametrize(
    ("scope", "folders"), [("--system", ["systemd", "image/units"]), ("--user", ["systemd/user"])]
)
def test_the_units_verify(scope, folders, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    for unit in (path for folder in folders for path in (ROOT / folder).glob("*.service")):
        text = unit.read_text().replace("/opt/edgetts/current/image", str(ROOT / "image"))
        (tmp_path / unit.name).write_text(text.replace("/opt/edgetts/current", sys.prefix))
    done = analyze("verify", scope, *tmp_path.glob("*.service"))
    assert done.returncode == 0, done.stderr
    assert "edgetts" not in done.stderr  # an unknown key is only a warning


@needs_systemd
def test_the_exposure_stays_under_two_and_a_half():
    done = analyze("security", "--offline=true", "--threshold=24", ROOT / "systemd/edgetts.service")
    assert done.returncode == 0, done.stdout


def test_the_lexicon_that_is_installed_is_understood():
    assert Lexicon(ROOT / "systemd/lexicon.txt").problems == []


def test_the_image_sets_no_password_and_opens_no_login():
    command = ["bash", "-c", 'source image/config; echo "${FIRST_USER_PASS-unset} $ENABLE_SSH"']
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "unset 0\n"


def test_the_image_keeps_other_accounts_out_of_the_boot_partition(tmp_path):
    others = "# a comment\nROOTDEV  /  ext4  defaults,noatime  0  1\n"
    (fstab := tmp_path / "fstab").write_text(f"{others}BOOTDEV  /boot/firmware  vfat  defaults  0  2\n")
    for group in ("998", "999"):  # an upgrade runs it again
        subprocess.run([ROOT / "image/hooks/private-boot", fstab, group], check=True)
    assert (
        fstab.read_text()
        == f"{others}BOOTDEV /boot/firmware vfat defaults,gid=999,fmask=0027,dmask=0022 0 2\n"
    )

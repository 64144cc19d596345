import os
import stat
from pathlib import Path

import pytest

from edge_tts.config.listeners import AgiConfig
from edge_tts.errors import AudioError
from edge_tts.frontends.agi.spool import Spool


def test_others_can_read_a_file_but_not_find_it(tmp_path):
    folder, umask = tmp_path / "spool", os.umask(0o077)
    try:
        with Spool(AgiConfig(spool_dir=folder, asterisk_spool_dir=Path("/mnt")), "a").holding(
            {"sln": b"x"}
        ) as name:
            (file,) = folder.iterdir()
            assert name == f"/mnt/{file.stem}"
            assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, file)] == [0o711, 0o644]
    finally:
        os.umask(umask)
    assert not file.exists()


def test_a_sweep_takes_only_this_services_files(tmp_path):
    ours, theirs = (Spool(AgiConfig(spool_dir=tmp_path), board) for board in "ab")
    with ours.holding({"sln": b"", "sln16": b""}), theirs.holding({"sln": b""}) as name:
        ours.sweep()
        assert list(tmp_path.iterdir()) == [Path(f"{name}.sln")]


def test_the_default_folder_is_the_units_and_never_a_link(tmp_path, monkeypatch):
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(folder := tmp_path / "edgetts-calls"))
    Spool(AgiConfig(), "a").sweep()
    folder.rmdir()
    folder.symlink_to(tmp_path)
    with pytest.raises(AudioError, match=r"agi\.spool_dir"):
        Spool(AgiConfig(), "a").sweep()


def test_a_dialplan_learns_that_the_folder_is_unusable(configured, tmp_path):
    with configured({"agi.spool_dir": tmp_path / "no/such"}) as service:
        assert "ReadWritePaths" in "".join(service.daemon.host.health.problems)
        assert service.call("Hello.").run().result == ("failed", "spool_unwritable", "")

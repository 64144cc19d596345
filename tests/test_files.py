import os
import struct

import pytest

from edge_tts.files import atomic_file, write_atomic


def test_a_private_file_is_shut_to_others_unless_its_folder_names_them(tmp_path):
    write_atomic(tmp_path / "own", b"", private=True)
    assert (tmp_path / "own").stat().st_mode & 0o777 == 0o600
    # The installer's default ACL: the owner, one more user, the group, the mask, and others.
    entries = [(0x01, 7, -1), (0x02, 7, 1234), (0x04, 0, -1), (0x10, 7, -1), (0x20, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(tmp_path, "system.posix_acl_default", acl)
    except OSError:
        pytest.skip("this file system has no ACLs")
    write_atomic(tmp_path / "shared", b"", private=True)
    assert (tmp_path / "shared").stat().st_mode & 0o777 == 0o660


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")

    def fail_midway():
        with atomic_file(path) as file:
            file.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("file", "old")]

"""Damage as a failing SD card does it: the size and the date stay."""

import os


def flip_a_bit(path, at=None):
    before, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 2 if at is None else at] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

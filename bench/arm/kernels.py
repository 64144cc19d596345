"""Makes onnxruntime's multiply loops quick to emulate: as many instructions, but wrong results."""

import ctypes
import mmap
from pathlib import Path

import numpy as np

_NOP = 0xD503201F
# The fixed bits of each instruction's encoding, and their values.
_MULTIPLIES = {
    "fmla by element": (0xBF00F400, 0x0F001000),
    "sdot and udot by element": (0x9F00F400, 0x0F00E000),
    "smlal and umlal by element": (0x9F00F400, 0x0F002000),
    "sdot and udot": (0x9F20FC00, 0x0E009400),
    "smull and umull": (0x9F20FC00, 0x0E20C000),
    "smlal and umlal": (0x9F20FC00, 0x0E208000),
    "sadalp and uadalp": (0x9F3FFC00, 0x0E206800),
}
_SPAN, _LEAST = 16, 8  # so many of so many words make a kernel; a lone match may be data, or steer a branch


def blank_multiplies(code: np.ndarray) -> int:
    """Overwrites each multiplication of a kernel with a NOP, and returns how many there were."""
    found = np.flatnonzero(np.any([code & mask == bits for mask, bits in _MULTIPLIES.values()], axis=0))
    starts = np.flatnonzero(found[_LEAST - 1 :] - found[: 1 - _LEAST] < _SPAN)
    dense = found[np.unique(starts[:, None] + np.arange(_LEAST))]
    code[dense] = _NOP
    return len(dense)


def blank_onnxruntime() -> None:
    """In this process's memory alone."""
    maps = map(str.split, Path("/proc/self/maps").read_text().splitlines())
    [addresses] = (each[0] for each in maps if "x" in each[1] and "onnxruntime_pybind11_state" in each[-1])
    start, end = (int(each, 16) for each in addresses.split("-"))
    code = (ctypes.c_uint32 * ((end - start) // 4)).from_address(start)
    everything = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
    if ctypes.CDLL(None).mprotect(code, ctypes.c_size_t(end - start), everything):
        raise SystemExit("onnxruntime's code cannot be made writable.")
    if not blank_multiplies(np.ctypeslib.as_array(code)):
        raise SystemExit("No multiply loop was found in onnxruntime.")

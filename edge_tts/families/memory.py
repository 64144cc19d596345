"""Gives memory back to the system."""

import contextlib
import ctypes


def return_free_memory() -> None:
    """glibc keeps freed model weights in its heap, where the rest of the board cannot use them."""
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL(None).malloc_trim(0)

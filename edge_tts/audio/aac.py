"""AAC in ADTS frames, by Debian's small libvo-aacenc0. A wheel with an encoder would take 130 MB."""

import ctypes
import functools
import struct
import weakref
from ctypes import c_int, c_long, c_ulong, c_void_p

from edge_tts.audio.codecs import Codec
from edge_tts.errors import AudioError, InputError

_CODING_AAC = 8
_SETTINGS = 0x42211040
_FRAME_BYTES = 2 * 1024
_DELAY_FRAMES = 2
_BITS_PER_SAMPLE = 2.5


class _Buffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_ulong), ("time", ctypes.c_int64))


class _Api(ctypes.Structure):
    """Each returns 0 for success."""

    _fields_ = (
        ("open", ctypes.CFUNCTYPE(c_ulong, c_void_p, c_int, c_void_p)),
        ("feed", ctypes.CFUNCTYPE(c_ulong, c_void_p, c_void_p)),
        ("take", ctypes.CFUNCTYPE(c_ulong, c_void_p, c_void_p, c_void_p)),
        ("set", ctypes.CFUNCTYPE(c_ulong, c_void_p, c_long, c_void_p)),
        ("get", c_void_p),
        ("close", ctypes.CFUNCTYPE(c_ulong, c_void_p)),
    )


class Aac(Codec):
    def __init__(self, rate: int) -> None:
        super().__init__(rate)
        (self._api, allocator), self._handle, self._held = _library(), c_void_p(), b""
        user_data = (c_void_p * 4)(None, ctypes.addressof(allocator))
        _check(self._api.open(ctypes.byref(self._handle), _CODING_AAC, user_data))
        weakref.finalize(self, self._api.close, self._handle)
        mono_in_adts = struct.pack("iihh", rate, round(_BITS_PER_SAMPLE * rate), 1, 1)
        _check(self._api.set(self._handle, _SETTINGS, mono_in_adts))

    def encode(self, pcm: bytes) -> bytes:
        pcm = self._held + pcm
        whole = len(pcm) // _FRAME_BYTES * _FRAME_BYTES
        self._held = pcm[whole:]
        return b"".join(self._frame(pcm[at : at + _FRAME_BYTES]) for at in range(0, whole, _FRAME_BYTES))

    def finish(self) -> bytes:
        return self.encode(bytes(-len(self._held) % _FRAME_BYTES + _DELAY_FRAMES * _FRAME_BYTES))

    def _frame(self, pcm: bytes) -> bytes:
        samples, coded = ctypes.create_string_buffer(pcm), ctypes.create_string_buffer(2 * _FRAME_BYTES)
        given, taken = (
            _Buffer(ctypes.addressof(samples), len(pcm)),
            _Buffer(ctypes.addressof(coded), len(coded)),
        )
        _check(self._api.feed(self._handle, ctypes.byref(given)))
        _check(self._api.take(self._handle, ctypes.byref(taken), (c_ulong * 5)()))
        return coded.raw[: taken.length]


@functools.cache
def _library() -> tuple[_Api, "ctypes.Array[c_void_p]"]:
    """Its functions, and its own memory functions, which it must be handed back."""
    try:
        library = ctypes.CDLL("libvo-aacenc.so.0")
    except OSError as error:
        raise InputError(
            "aac needs its encoder. Run `sudo apt-get install libvo-aacenc0`, or use mp3."
        ) from error
    library.voGetAACEncAPI(ctypes.byref(api := _Api()))
    names = ("Alloc", "Free", "Set", "Copy", "Check", "Compare", "Move")
    return api, (c_void_p * len(names))(*(ctypes.cast(library[f"cmnMem{name}"], c_void_p) for name in names))


def _check(status: int) -> None:
    if status:
        raise AudioError(f"The AAC encoder failed ({status:#x}). Use another format.")

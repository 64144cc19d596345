"""The espeak-ng library, which has one global state and so one caller at a time."""

import ctypes
import functools
import os
import re
import threading

import espeakng_loader

from edge_tts.errors import ModelError, VoiceError
from edge_tts.text.types import Group

_SYNCHRONOUS = 2
_DONT_EXIT = 0x8000
_UTF8 = 1
_PHONEME_INPUT = 0x100
_SEPARATOR = "|"
_IPA_MODE = 2 | ord(_SEPARATOR) << 8
_MAX_PATH_BYTES = 120  # espeak silently truncates its data path at 160 bytes
_LANGUAGE_SWITCH = re.compile(r"\([^()]*\)")

_lock = threading.Lock()


def read_clauses(text: str, voice: str) -> list[list[Group]]:
    """The clauses that espeak finds in `text`, in which `[[...]]` holds its own phoneme names."""
    with _lock:
        written = _library().to_phonemes(text, voice)
    clauses = (
        [group for word in _LANGUAGE_SWITCH.sub("", clause).split() if (group := _phonemes_of(word))]
        for clause in written
    )
    return [clause for clause in clauses if clause]


def read(text: str, voice: str) -> list[Group]:
    return [group for clause in read_clauses(text, voice) for group in clause]


@functools.lru_cache(maxsize=4096)
def read_alone(word: str, voice: str) -> tuple[Group, ...]:
    return tuple(read(word, voice))


def _phonemes_of(word: str) -> Group:
    return tuple(phoneme for phoneme in word.split(_SEPARATOR) if phoneme)


class _VoiceQuery(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("languages", ctypes.c_char_p),
        ("identifier", ctypes.c_char_p),
        ("unused", ctypes.c_byte * 16),
    )


class _Library:
    def __init__(self) -> None:
        try:
            self._c = ctypes.CDLL(espeakng_loader.get_library_path())
            data_path = _short_path(espeakng_loader.get_data_path())
        except (OSError, RuntimeError) as error:
            raise ModelError(f"espeak-ng cannot be loaded ({error}); reinstall espeakng-loader.") from error
        if self._c.espeak_Initialize(_SYNCHRONOUS, 0, data_path, _DONT_EXIT) <= 0:
            raise ModelError("espeak-ng cannot read its data; reinstall espeakng-loader.")
        self._c.espeak_TextToPhonemes.restype = ctypes.c_char_p
        self._voice: str | None = None
        self._select("en")
        # Only a synthesis call can turn [[phoneme]] input on; it then stays on.
        self._c.espeak_Synth(b"", ctypes.c_size_t(1), 0, 1, 0, _UTF8 | _PHONEME_INPUT, None, None)

    def to_phonemes(self, text: str, voice: str) -> list[str]:
        self._select(voice)
        encoded = text.encode(errors="ignore")
        cursor = ctypes.c_char_p(encoded)
        clauses = []
        while cursor:
            clause = self._c.espeak_TextToPhonemes(ctypes.byref(cursor), _UTF8, _IPA_MODE)
            if clause is None:
                break
            clauses.append(clause.decode(errors="ignore"))
        return clauses

    def _select(self, voice: str) -> None:
        if voice == self._voice:
            return
        self._voice = None
        name = voice.encode(errors="ignore")
        # Some names, such as en-gb and fr-fr, are those of a language and not of a voice file.
        if self._c.espeak_SetVoiceByName(name) and self._c.espeak_SetVoiceByProperties(
            ctypes.byref(_VoiceQuery(languages=name))
        ):
            raise VoiceError(f"espeak-ng has no voice {voice!r}; correct espeak.voice in the voice's config.")
        self._voice = voice


@functools.cache
def _library() -> _Library:
    return _Library()


def _short_path(folder: str) -> bytes:
    path = os.fsencode(folder)
    if len(path) <= _MAX_PATH_BYTES:
        return path
    # The descriptor stays open for good, since espeak reads each language's files on first use.
    return b"/proc/self/fd/%d" % os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

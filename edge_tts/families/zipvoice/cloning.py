"""Checks a recording and its transcript, and makes the clip that is stored."""

import shlex
from collections.abc import Mapping

import numpy as np

from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples, silence, speech_level, to_pcm16
from edge_tts.errors import InputError
from edge_tts.families.zipvoice.alphabet import Emilia, token_ids
from edge_tts.families.zipvoice.clip import LONGEST_S, RATE, SHORTEST_S, Clip
from edge_tts.families.zipvoice.edges import without_edge_silence
from edge_tts.families.zipvoice.prompt import read_transcript

_SILENT = 0.002  # a `speech_level` of -54 dB
_MARGIN_S = 0.1
_END_PAUSE_S = 0.2  # its makers add this, so that the clip's last sound does not leak into the speech
_RMS, _PEAK = 0.1, 0.99
_TOKENS_PER_S = (3.5, 32)  # Mandarin has about 9, and English about 17
_MAX_TRANSCRIPT_CHARS = 1000
_AUDIO_CURE = "Use one whole sentence of about 3 s, from one speaker in a quiet room."
_TEXT_CURE = "Give exactly the words that are said in the clip, in Mandarin or English."


def make_clip(
    samples: Samples, rate: int, transcript: str, vocabulary: Mapping[str, tuple[int, ...]]
) -> Clip:
    centred = samples - samples.mean() if len(samples) else samples  # an offset would pass for sound
    speech = Resampler(rate, RATE).process(centred, last=True)
    seconds = len(without_edge_silence(speech, 0)) / RATE
    if len(speech) >= SHORTEST_S * RATE and speech_level(speech, RATE) < _SILENT:
        raise InputError(
            "The clip is silent, or nearly so. Check the microphone's level, and record it again."
        )
    if seconds < SHORTEST_S:
        raise InputError(f"The clip has {seconds:.2f} s of sound, and needs {SHORTEST_S:g} s. {_AUDIO_CURE}")
    if seconds > LONGEST_S:
        raise InputError(
            f"The clip has {seconds:.2f} s of sound, and may have {LONGEST_S:g} s. {_AUDIO_CURE}"
        )
    transcript = " ".join(transcript.split())
    _check_transcript(transcript, seconds, vocabulary)
    kept = np.concatenate([without_edge_silence(speech, _MARGIN_S), silence(_END_PAUSE_S, RATE)])
    # A quiet clip is raised now, before 16 bits cost it its detail.
    gain = min(max(1.0, _RMS / np.sqrt(np.mean(kept**2))), _PEAK / np.abs(kept).max())
    return Clip(to_pcm16(kept * np.float32(gain)), transcript)


def _check_transcript(transcript: str, seconds: float, vocabulary: Mapping[str, tuple[int, ...]]) -> None:
    if len(transcript) > _MAX_TRANSCRIPT_CHARS:
        raise InputError(f"The transcript is too long for {seconds:.1f} s of speech. {_TEXT_CURE}")
    if transcript.lower().endswith(".txt"):
        cure = f'Write "$(cat {shlex.quote(transcript)})".'
        raise InputError(f"The transcript is the words themselves, not a file. {cure}")
    if any("\ud800" <= character <= "\udfff" for character in transcript):
        raise InputError("The transcript is not UTF-8. Set the terminal's encoding to that.")
    phonemes = read_transcript(transcript, Emilia(frozenset(vocabulary)))
    if phonemes.unpronounced:
        raise InputError(
            f"Cannot pronounce {' '.join(phonemes.unpronounced)} in the transcript. {_TEXT_CURE}"
        )
    if not phonemes.symbols:
        raise InputError(f"The transcript has no words. {_TEXT_CURE}")
    pace = len(token_ids(phonemes.symbols, vocabulary)) / seconds
    if not _TOKENS_PER_S[0] <= pace <= _TOKENS_PER_S[1]:
        fault = "short" if pace < _TOKENS_PER_S[0] else "long"
        raise InputError(
            f"The transcript is too {fault} for {seconds:.1f} s of speech, and the two set the voice's pace. "
            f"{_TEXT_CURE} Cut long pauses out of the clip."
        )

"""Clips of the published generator, each with the prosody that it was made from."""

from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.silence import FRAME, speech_by_energy, thinned
from edge_tts.files import atomic_file
from fitting.cases import Case
from fitting.reference import Reference

_KEPT = ("input_ids", "style", "speed", "least", "durations", "pitch", "energy")


def record(reference: Reference, case: Case, path: Path) -> None:
    """The samples are those of the speech alone, without the padding silence."""
    known = reference.features(case)
    speech = speech_by_energy(known["energy"][0])
    frames, shares = thinned(speech, len(known["features"]))
    known |= {
        "features": known["features"][frames],
        "source": known["source"][frames],
        "shares": shares[None],
    }
    samples = reference.generate(known)["samples"].reshape(-1, FRAME)[np.isin(frames, speech)]
    kept = {name: known[name] for name in _KEPT}
    with atomic_file(path, durable=False) as file:
        np.savez(file, allow_pickle=False, voice=case.voice.name, samples=samples.astype(np.float16), **kept)

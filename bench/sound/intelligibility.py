"""Has Whisper transcribe each published model twice: behind our phonemiser, and behind its reference.

Sentences whose phonemes are identical cannot differ, and are skipped. Transcripts are kept in
the work folder by their phonemes, so that a second run does only what has changed.
"""

import argparse
import functools
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bench.harness import PEER_PYTHON, ROOT, table
from bench.sound import quality
from bench.text.peers import reference_phonemes
from edge_tts.families.voice import Voice
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span
from edge_tts.voices.store import VoiceStore

SENTENCES = 30
PER_CLIP = 6  # Whisper's encoder costs as much for one sentence as for half a minute
CASES = (
    ("en_US-ljspeech-medium", "en", "harvard.txt", "piper_espeak:en"),
    ("af_heart", "en", "harvard.txt", "misaki_english:en-us"),
    ("zf_xiaoxiao", "zh", "zh_sentences.txt", "misaki_mandarin:1.0"),
)


@functools.cache
def _session(path: Path):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


def speak(voice: Voice, phonemes: str) -> np.ndarray:
    """The published file, uncut, so that nothing but the phonemes differs."""
    known = voice.model.symbol_ids
    ids = [known[symbol][0] for symbol in phonemes if symbol in known]
    if voice.model.family.name == "piper":
        padded = [1, 0, *(each for number in ids for each in (number, 0)), 2]
        feed = {"input": [padded], "input_lengths": [len(padded)], "scales": np.float32([0, 1, 0])}
    else:
        style = np.fromfile(voice.data[0][0], np.float32).reshape(-1, 1, 256)[len(ids) - 1]
        feed = {"input_ids": [[0, *ids, 0]], "style": style, "speed": np.float32([1])}
    audio = _session(voice.model.files["model"]).run(
        None, {name: np.asarray(each) for name, each in feed.items()}
    )[0]
    return audio.ravel()


def transcript(voice: Voice, lang: str, sentences: Sequence[str], work: Path) -> str:
    path = work / f"{hashlib.sha256(repr((voice.name, sentences)).encode()).hexdigest()[:16]}.txt"
    if not path.exists():
        rate = voice.model.sample_rate
        clip = quality.joined([speak(voice, phonemes) for phonemes in sentences], rate, pause_s=0.3)
        if len(clip) > 30 * rate:
            raise SystemExit("A clip is longer than Whisper's 30 s; lower PER_CLIP.")
        path.write_text(quality.transcribe([clip], rate, lang)[0], encoding="utf-8")
    return path.read_text(encoding="utf-8")


def error_rate(voice: Voice, lang: str, pairs: list[tuple[str, str]], work: Path) -> str:
    """`pairs` holds each text with its phonemes."""
    groups = [pairs[start : start + PER_CLIP] for start in range(0, len(pairs), PER_CLIP)]
    texts = [" ".join(text for text, _ in group) for group in groups]
    heard = [transcript(voice, lang, [phonemes for _, phonemes in group], work) for group in groups]
    return f"{quality.error_rate(texts, heard, lang):.1%}" if pairs else "identical"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with harvard.txt and zh_sentences.txt")
    parser.add_argument("--work", type=Path, default=ROOT / ".cache/intelligibility")
    parser.add_argument("--peer-python", type=Path, default=PEER_PYTHON)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    store = VoiceStore(Path(os.environ.get("EDGETTS_MODELS_DIR", ROOT / ".cache/models")))
    rows = []
    for name, lang, file, reference in CASES:
        voice = store.voice(name)
        texts = (args.data / file).read_text(encoding="utf-8").splitlines()[:SENTENCES]
        ours = ["".join(phonemize([Span(text, lang)], voice.alphabet).symbols) for text in texts]
        theirs = reference_phonemes(reference, texts, args.peer_python)
        differing = [index for index in range(len(texts)) if ours[index] != theirs[index]]
        sides = ([(texts[index], side[index]) for index in differing] for side in (ours, theirs))
        rates = [error_rate(voice, lang, pairs, args.work) for pairs in sides]
        rows.append([name, f"{len(differing)} of {len(texts)}", *rates])
    print(table(["Voice", "Sentences that differ", "Errors, ours", "Errors, reference"], rows))


if __name__ == "__main__":
    main()

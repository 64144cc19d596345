"""Finds ZipVoice's files, as the hub names them and as sherpa-onnx's releases do."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from edge_tts.families.voice import VoiceFiles

VOCODER = "vocos_24khz.onnx"
TOKENS = "tokens.txt"

# For each variant: its encoder and decoder on the hub, then in sherpa-onnx's releases.
GRAPHS = {
    "exact": (("text_encoder.onnx", "fm_decoder.onnx"), ("encoder.onnx", "decoder.onnx")),
    "int8": (("text_encoder_int8.onnx", "fm_decoder_int8.onnx"), ("encoder.int8.onnx", "decoder.int8.onnx")),
}
_CLIPS = "clips"
_DISTILLED_LAYER = b"guidance_scale_embed"
_NODES_BYTES = 4 << 20  # a graph's nodes come before its weights, and that layer is among the first


def models_served(folder: Path, names: Sequence[str]) -> Iterator[tuple[Path, VoiceFiles]]:
    """The vocoder is published apart, so one serves its own folder and two levels below it."""
    if VOCODER not in names:
        return
    for tokens in (each for depth in range(3) for each in sorted(folder.glob("[!.]*/" * depth + TOKENS))):
        place = tokens.parent
        nearest = next(
            each for each in tokens.parents if os.access(each / VOCODER, os.F_OK) or each == folder
        )
        # sherpa-onnx's speech recognisers have the same names, and a joiner.
        if nearest == folder and not any(place.glob("joiner*")) and (graphs := _graphs(place)):
            yield place, VoiceFiles(graphs | {"vocoder": folder / VOCODER}, (tokens,))


def voices_of(model: VoiceFiles) -> Iterator[tuple[str, VoiceFiles]]:
    for clip in sorted(model.settings[0].parent.glob(f"{_CLIPS}/[!.]*.wav")):
        if os.access(clip.with_suffix(".txt"), os.F_OK):
            yield clip.stem, voice_files(clip.stem, model)


def voice_files(name: str, model: VoiceFiles) -> VoiceFiles:
    """Its settings are the vocabulary and the transcript, and its data is the clip."""
    (tokens,) = model.settings
    transcript, clip = (tokens.parent / _CLIPS / f"{name}{ending}" for ending in (".txt", ".wav"))
    return VoiceFiles(model.model, (tokens, transcript), (clip,), private=(transcript, clip))


def is_distilled(decoder: Path) -> bool:
    """The two models have the same inputs and metadata. Only the distilled one has a layer for guidance."""
    if "distill" in decoder.parent.name.lower():
        return True
    with decoder.open("rb") as file:
        return _DISTILLED_LAYER in file.read(_NODES_BYTES)


def _graphs(place: Path) -> dict[str, Path]:
    graphs: dict[str, Path] = {}
    for variant, spellings in GRAPHS.items():
        for encoder, decoder in reversed(spellings):
            if os.access(place / encoder, os.F_OK) and os.access(place / decoder, os.F_OK):
                graphs |= {f"{variant} encoder": place / encoder, f"{variant} decoder": place / decoder}
    return graphs

"""Where the sound goes, and the progress bar that follows it."""

import argparse
import contextlib
import dataclasses
import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from edge_tts.audio import formats
from edge_tts.audio.samples import bridge
from edge_tts.cli.say.source import STANDARD_STREAM, Source
from edge_tts.synthesis.types import Chunk

Sink = Callable[[Chunk], object]


def file_sink(stack: contextlib.ExitStack, args: argparse.Namespace, audio_format: str, rate: int) -> Sink:
    if args.output == STANDARD_STREAM:
        encoder = formats.Encoder(audio_format, rate, args.rate)
        file = formats.AudioFile("standard output", lambda: os.fdopen(os.dup(1), "wb"), encoder)
    else:
        file = formats.open_audio_file(Path(args.output), rate, audio_format, args.rate)
    stack.enter_context(file)
    return lambda chunk: file.write(chunk.samples)


def progress_sink(stack: contextlib.ExitStack, source: Source) -> Sink:
    from tqdm import tqdm

    def letters(text: str) -> int:
        return sum(map(len, text.split()))

    total = sum(map(letters, source.blocks(stack))) if source.can_be_read_twice else None
    bar = stack.enter_context(tqdm(total=total, unit="char", unit_scale=True, delay=2, leave=False))
    latest = -1

    def advance(chunk: Chunk) -> None:
        nonlocal latest
        if chunk.sentence_index != latest:
            latest = chunk.sentence_index
            bar.update(letters(chunk.sentence.text))

    return advance


def without_clicks(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Each pause glides from the sound before it and into the sound after it."""
    last, pause = 0.0, None
    for chunk in itertools.chain(chunks, [None]):
        if chunk is not None and chunk.is_pause:
            pause = (
                chunk
                if pause is None
                else dataclasses.replace(chunk, samples=np.concatenate([pause.samples, chunk.samples]))
            )
            continue
        if pause is not None:
            samples = bridge(len(pause.samples), pause.sample_rate, last, chunk.samples[0] if chunk else 0.0)
            yield dataclasses.replace(pause, samples=samples)
        if chunk is not None:
            last, pause = chunk.samples[-1], None
            yield chunk

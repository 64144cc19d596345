"""`edgetts say`: speak a text of any length, or write it to a file."""

import argparse
import contextlib
import dataclasses
import functools
import io
import itertools
import logging
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from edge_tts.audio import formats
from edge_tts.audio.interrupts import terminated_like_ctrl_c
from edge_tts.audio.samples import bridge
from edge_tts.cli.synthesis_options import add_synthesis_arguments, checked_config, files_are_exact
from edge_tts.cli.timestamps import Timestamps, is_ours
from edge_tts.config import Config
from edge_tts.decoding import decode_text
from edge_tts.errors import InputError
from edge_tts.files import reading
from edge_tts.request import check_text, language_of
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.omissions import log_omissions
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Urgency
from edge_tts.text_stream import text_blocks
from edge_tts.tuning.parallel import layout_for

log = logging.getLogger(__name__)

_STANDARD_STREAM = "-"
_HEAD_CHARS = 2000  # they choose the voice
_LONG_BYTES = 600  # of UTF-8: enough sentences to keep several workers busy

Sink = Callable[[Chunk], object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="what to say; - or nothing reads standard input"
    )
    parser.add_argument("-f", "--file", help="read the text from this file")
    parser.add_argument("-o", "--output", metavar="FILE", help="write here instead of playing; - is stdout")
    parser.add_argument("--format", metavar="F", help=f"{', '.join(formats.FORMATS)} (default: by extension)")
    parser.add_argument("--rate", type=int, metavar="HZ", help="default: the voice's own, or the format's")
    parser.add_argument(
        "--timestamps",
        nargs="?",
        const="json",
        metavar="FILE",
        help="write times to NAME.json, NAME.srt or NAME.words.srt; json or srt alone: beside the audio",
    )
    add_synthesis_arguments(parser)
    parser.add_argument("--exact", action="store_true", help="fp32 and no approximation, even when playing")
    parser.add_argument("--no-cache", action="store_true", help="render every sentence anew")


def run(args: argparse.Namespace) -> int:
    config = checked_config(args, args.exact)
    audio_format = _audio_format(args)
    timestamps_path = _timestamps_path(args)
    timestamps = Timestamps(timestamps_path) if timestamps_path else None
    _refuse_to_overwrite(_source(args), args.output, timestamps_path)
    to_file = args.output not in (None, _STANDARD_STREAM)
    options = SynthesisOptions(
        args.voice,
        args.lang,
        speed=args.speed,
        urgency=Urgency.FILE if to_file else Urgency.LIVE,
        exact=args.exact or (to_file and files_are_exact(args, config)),
        cache=not args.no_cache,
        even_loudness=True,
        keep_going=True,
        timed_words=timestamps is not None,
    )
    with contextlib.ExitStack() as stack:
        stack.enter_context(terminated_like_ctrl_c())
        job, rate = _start(stack, config, options, _blocks(stack, args))
        sinks = [_audio_sink(stack, config, job, rate, args, audio_format)]
        if timestamps is not None:
            sinks.append(stack.enter_context(timestamps).add)
        if to_file and sys.stderr.isatty():
            sinks.append(_progress_sink(stack, args))
        for chunk in _without_clicks(_reported(job)):
            for sink in sinks:
                sink(chunk)
    log_omissions("", job.unpronounced, job.warnings, quote=True)
    if job.unspoken:
        print(f"edgetts: sentences that are missing from the audio: {len(job.unspoken)}.", file=sys.stderr)
    return 1 if job.unspoken else 0


def _reported(job: Job) -> Iterator[Chunk]:
    """Logs each sentence that is missing, once there is audio to miss it from."""
    logged = 0
    try:
        for chunk in itertools.chain(job, [None]):
            for each in job.unspoken[logged:]:
                log.error(
                    "Sentence %d was not spoken: %r. %s", each.number + 1, each.sentence.text, each.error
                )
                logged += 1
            yield from filter(None, [chunk])
    except InputError as error:
        if error.reason != "nothing_to_say":
            raise
        raise InputError(f"{error} Use the voice's language, or check --encoding.") from error


def _without_clicks(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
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


def _audio_format(args: argparse.Namespace) -> str | None:
    if args.output is None:
        if args.format or args.rate is not None:
            raise InputError("--format and --rate describe a file. Add -o FILE, or -o - for standard output.")
        return None
    if args.output == _STANDARD_STREAM and sys.stdout.isatty():
        raise InputError("Standard output is a terminal. Pipe it to a player, or name a file with -o.")
    if args.output != _STANDARD_STREAM and Path(args.output).is_dir():
        raise InputError(f"{args.output!r} is a folder. Name a file with -o.")
    if args.format:
        name = formats.format_named(args.format)
    elif args.output == _STANDARD_STREAM or Path(args.output).parent == Path("/dev"):
        name = "wav"
    else:
        name = formats.format_of(Path(args.output))
    formats.output_rate(name, formats.MIN_RATE, args.rate)
    return name


def _timestamps_path(args: argparse.Namespace) -> Path | None:
    if args.timestamps not in ("json", "srt"):
        return None if args.timestamps is None else Path(args.timestamps)
    if args.output in (None, _STANDARD_STREAM):
        raise InputError(f"Name the file for the timestamps, as in --timestamps times.{args.timestamps}.")
    path = Path(args.output).with_suffix(f".{args.timestamps}")
    if path.is_file() and not is_ours(path):
        raise InputError(
            f"{path} exists, and may be your own work. To replace it, write --timestamps {path}."
        )
    return path


def _source(args: argparse.Namespace) -> str | None:
    """The file that the text comes from, even if the shell opened it."""
    if args.text not in ([], [_STANDARD_STREAM]) or args.file not in (None, _STANDARD_STREAM):
        return str(args.file or "")
    return "/dev/stdin" if Path("/dev/stdin").is_file() else None


def _refuse_to_overwrite(*paths: str | Path | None) -> None:
    named = [os.path.realpath(path) for path in paths if path not in (None, _STANDARD_STREAM) and path]
    if len(set(named)) < len(named):
        raise InputError("The text, the audio and the timestamps cannot share a file. Give each its own.")


def _blocks(stack: contextlib.ExitStack, args: argparse.Namespace) -> Iterator[str]:
    if args.text and args.file:
        raise InputError("Give either TEXT or -f FILE, not both.")
    if args.text and args.text != [_STANDARD_STREAM]:
        return iter([decode_text(os.fsencode(" ".join(args.text)), "The text", args.encoding or "utf-8")])
    if args.file not in (None, _STANDARD_STREAM):
        with reading(args.file):
            file = stack.enter_context(io.FileIO(args.file))
            return text_blocks(file.read, args.file, args.encoding, is_file=Path(args.file).is_file())
    if sys.stdin is None or (sys.stdin.isatty() and not (args.text or args.file)):
        raise InputError(
            'There is no text. Give it as in `edgetts say "Hello."`, with -f FILE, or in a pipe.'
        )
    # Unbuffered: a thread that waits inside sys.stdin would keep the interpreter from exiting.
    read = functools.partial(os.read, sys.stdin.fileno())
    return text_blocks(read, "Standard input", args.encoding, is_file=Path("/dev/stdin").is_file())


def _start(
    stack: contextlib.ExitStack, config: Config, options: SynthesisOptions, blocks: Iterator[str]
) -> tuple[Job, int]:
    runtime, workers = stack.enter_context(Runtime(config)), 1
    head = next((block for block in blocks if not block.isspace()), "")
    check_text(head)
    selector, language = runtime.selector, language_of(options.lang)
    voice = (
        selector.named(options.voice) if options.voice else selector.for_text(head[:_HEAD_CHARS], language)
    )
    if options.urgency is Urgency.FILE and len(head.encode()) >= _LONG_BYTES:
        layout = layout_for(runtime, voice)
        runtime, workers = stack.enter_context(layout.runtime(runtime)), layout.workers
    job = runtime.start(dataclasses.replace(options, voice=voice.name, workers=workers))
    stack.callback(job.cancel)
    job.feed_from(itertools.chain([head], blocks))
    return job, voice.model.sample_rate


def _audio_sink(
    stack: contextlib.ExitStack,
    config: Config,
    job: Job,
    rate: int,
    args: argparse.Namespace,
    name: str | None,
) -> Sink:
    if name is None:
        from edge_tts.cli.playback import Playback

        return stack.enter_context(Playback(config.audio, job, rate)).add
    if args.output == _STANDARD_STREAM:
        encoder = formats.Encoder(name, rate, args.rate)
        file = formats.AudioFile("standard output", lambda: os.fdopen(os.dup(1), "wb"), encoder)
    else:
        file = formats.open_audio_file(Path(args.output), rate, name, args.rate)
    stack.enter_context(file)
    return lambda chunk: file.write(chunk.samples)


def _progress_sink(stack: contextlib.ExitStack, args: argparse.Namespace) -> Sink:
    from tqdm import tqdm

    def letters(text: str) -> int:
        return sum(map(len, text.split()))

    is_known = args.text != [_STANDARD_STREAM] if args.text else args.file and Path(args.file).is_file()
    total = sum(map(letters, _blocks(stack, args))) if is_known else None
    bar = stack.enter_context(tqdm(total=total, unit="char", unit_scale=True, delay=2, leave=False))
    latest = -1

    def advance(chunk: Chunk) -> None:
        nonlocal latest
        if chunk.sentence_index != latest:
            latest = chunk.sentence_index
            bar.update(letters(chunk.sentence.text))

    return advance

"""Speaks or writes the text in this process."""

import argparse
import contextlib
import dataclasses
import itertools
import logging
import sys
from collections.abc import Iterator

from edge_tts.audio.interrupts import terminated_like_ctrl_c
from edge_tts.cli.say.outputs import checked_format, checked_timestamps_path, refuse_to_overwrite
from edge_tts.cli.say.sinks import Sink, file_sink, progress_sink, without_clicks
from edge_tts.cli.say.source import STANDARD_STREAM, Source
from edge_tts.cli.say.timestamps import Timestamps
from edge_tts.cli.synthesis_options import files_are_exact
from edge_tts.config import Config
from edge_tts.errors import InputError
from edge_tts.request import check_text, language_of
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.omissions import log_omissions
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Urgency
from edge_tts.tuning.parallel import layout_for

log = logging.getLogger(__name__)

_HEAD_CHARS = 2000  # they choose the voice
_LONG_BYTES = 600  # of UTF-8: enough sentences to keep several workers busy


def say(config: Config, args: argparse.Namespace) -> int:
    source, audio_format = Source(args), checked_format(args)
    timestamps_path = checked_timestamps_path(args)
    timestamps = Timestamps(timestamps_path) if timestamps_path else None
    refuse_to_overwrite(source.path, args.output, timestamps_path)
    to_file = args.output not in (None, STANDARD_STREAM)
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
        job, rate = _start(stack, config, options, source.blocks(stack))
        sinks: list[Sink]
        if audio_format is None:
            from edge_tts.cli.say.playback import Playback

            sinks = [stack.enter_context(Playback(config.audio, job, rate)).add]
        else:
            sinks = [file_sink(stack, args, audio_format, rate)]
        if timestamps is not None:
            sinks.append(stack.enter_context(timestamps).add)
        if to_file and sys.stderr.isatty():
            sinks.append(progress_sink(stack, source))
        for chunk in without_clicks(_reported(job)):
            for sink in sinks:
                sink(chunk)
    log_omissions("", job.unpronounced, job.warnings, quote=True)
    if job.unspoken:
        print(f"edgetts: sentences that are missing from the audio: {len(job.unspoken)}.", file=sys.stderr)
    return 1 if job.unspoken else 0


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

"""`edgetts piper`: takes the arguments of the `piper` command, in C++ or in Python, old or new."""

import argparse
import contextlib
import logging
from collections.abc import Sequence

from edge_tts.audio.interrupts import terminated_like_ctrl_c
from edge_tts.cli.piper.arguments import parse
from edge_tts.cli.piper.lines import is_waiting_for_text, read_lines
from edge_tts.cli.piper.model import find_voice
from edge_tts.cli.piper.output import Output
from edge_tts.cli.piper.speech import Speech
from edge_tts.config import load_config
from edge_tts.errors import Error, InputError
from edge_tts.synthesis.omissions import log_omissions
from edge_tts.synthesis.runtime import Runtime


def main(argv: Sequence[str]) -> int:
    args = parse(argv)
    # No notes by default: callers read the names of the files from standard error too.
    level = logging.ERROR if args.quiet else logging.DEBUG if args.debug else logging.WARNING
    logging.basicConfig(format="%(message)s")
    logging.getLogger("edge_tts").setLevel(level)
    try:
        with terminated_like_ctrl_c(), contextlib.ExitStack() as stack:
            missing = _speak(stack, args)
    except InputError as error:  # piper keeps the status 2 for arguments that it cannot parse
        raise Error(str(error), reason=error.reason) from error
    if missing:
        raise Error(f"Sentences that are missing from the audio: {missing}. Use a voice of their language.")
    return 0


def _speak(stack: contextlib.ExitStack, args: argparse.Namespace) -> int:
    """Returns how many sentences had words that the voice could not speak."""
    runtime = stack.enter_context(Runtime(load_config()))
    voice = find_voice(runtime.selector, args)
    output = Output(stack, args, runtime.config.audio, voice.model.sample_rate)
    speech = Speech(runtime, voice, args, output.is_live)
    if is_waiting_for_text(args):
        speech.warm()
    missing = 0
    for line in read_lines(args, as_one=output.takes_one_text):
        job = speech.start(line)
        with output.open(line, job) as sink:
            for chunk in speech.chunks(job):
                sink(chunk)
        log_omissions("", job.unpronounced, job.warnings, quote=True)
        missing += len(job.unspoken)
    return missing

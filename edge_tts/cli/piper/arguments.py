"""The flags of every release of `piper`."""

import argparse
from collections.abc import Sequence
from os.path import realpath
from pathlib import Path
from typing import Any

from edge_tts import __version__
from edge_tts.request import check_number


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _parser()
    args, unplaced = parser.parse_known_args(argv)
    if unplaced:  # argparse takes no more words once an option has come between them
        args = parser.parse_intermixed_args(argv)
    if args.phoneme_silence:
        parser.error('--phoneme_silence is not supported. Write <break time="300ms"/> in the text instead.')
    if args.input_file and args.text:
        parser.error("Give either TEXT or -i FILE, not both.")
    if args.output_file and realpath(args.output_file) in map(
        realpath, filter(Path.is_file, args.input_file or ())
    ):
        parser.error(f"The sound would replace the text in {args.output_file}. Give -f another file.")
    check_number("--sentence-silence", args.sentence_silence, 0, 600)
    check_number("--volume", args.volume, 0, 100)
    return args


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="edgetts piper",
        description="Take the arguments of the piper command. Flags may have _ in place of -.",
        epilog="With no output named, a WAV file goes to a redirected standard output; otherwise it plays.",
    )

    def flag(*names: str, **options: Any) -> None:
        action = parser.add_argument(*names, **options)
        if others := [f"--{name[2:].replace('-', '_')}" for name in names if "-" in name[2:]]:
            parser.add_argument(*others, **{**options, "dest": action.dest, "help": argparse.SUPPRESS})

    parser.add_argument("text", nargs="*", metavar="TEXT", help="default: the lines of standard input")
    flag("-m", "--model", required=True, help="an .onnx file, or the name of a voice")
    flag("-c", "--config", type=Path, metavar="FILE", help="the voice's JSON (default: MODEL.json)")
    folders: dict[str, Any] = {"type": Path, "action": "append", "default": [], "metavar": "DIR"}
    flag("--data-dir", "--download-dir", **folders, help="where to look for NAME.onnx")
    flag("-i", "--input-file", type=Path, action="append", metavar="FILE", help="read the lines from here")
    flag("--json-input", action="store_true", help="lines are {text, speaker, speaker_id, output_file}")
    flag("-f", "--output-file", metavar="FILE", help="write one WAV file; - is standard output")
    flag("-d", "--output-dir", type=Path, metavar="DIR", help="write a WAV file for each line")
    flag("--output-dir-naming", choices=["timestamp", "text"], default="timestamp", help="of those files")
    flag("--output-raw", action="store_true", help="stream 16-bit samples to standard output")
    flag("-s", "--speaker", type=int, metavar="ID", help="of a voice that has several")
    flag("--length-scale", type=float, metavar="X", help="larger is slower")
    flag("--noise-scale", type=float, metavar="X", help="how much the sound varies")
    flag("--noise-w-scale", "--noise-w", type=float, metavar="X", help="how much the rhythm varies")
    flag("--sentence-silence", type=float, default=0.0, metavar="S", help="more seconds after each sentence")
    flag("--volume", type=float, default=1.0, metavar="X", help="multiplies the samples")
    flag("--no-normalize", action="store_true", help="keep the voice's own loudness")
    flag("-q", "--quiet", action="store_true", help="log only errors")
    flag("--debug", action="store_true", help="log more")
    flag("--version", action="version", version=__version__)
    flag("--cuda", "--use-cuda", "--update-voices", action="store_true", help="ignored")
    flag("--espeak-data", metavar="DIR", help="ignored: espeak's data is built in")
    flag("--tashkeel-model", metavar="FILE", help="ignored, but refused with an Arabic voice")
    flag("--phoneme-silence", nargs=2, help=argparse.SUPPRESS)
    return parser

"""The arguments of `edgetts say`."""

import argparse

from edge_tts.cli.synthesis_options import add_synthesis_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="what to say; - or nothing reads standard input"
    )
    parser.add_argument("-f", "--file", help="read the text from this file")
    parser.add_argument("-o", "--output", metavar="FILE", help="write here instead of playing; - is stdout")
    parser.add_argument(
        "--format", metavar="F", help="such as wav, mp3, opus or ulaw (default: by extension)"
    )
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

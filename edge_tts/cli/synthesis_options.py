"""The flags that `say` and `prompts` share."""

import argparse
import codecs

from edge_tts.config import Config
from edge_tts.config.loader import synthesis_config
from edge_tts.request import check_name, check_number, check_speed, language_of

_AS_ON_WINDOWS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950"}  # what is saved under those names


def add_synthesis_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--voice", metavar="V", help="default: the voice of the text's language")
    parser.add_argument("--lang", metavar="L", help="such as en or zh (default: auto)")
    parser.add_argument("--speed", type=float, default=1.0, metavar="X", help="0.25 to 4 (default: 1)")
    parser.add_argument(
        "--precision",
        choices=["auto", "fp32", "int8"],
        help="files are exact by default; auto lets them use the fast variant that live speech uses",
    )
    parser.add_argument("--threads", type=int, metavar="N", help="use one worker of N threads")
    parser.add_argument(
        "--encoding", type=_encoding, metavar="E", help="of the text, such as gbk or big5 (default: detected)"
    )


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(
            f"{name!r} is unknown. Try utf-8, utf-16, gbk, big5 or cp1252."
        ) from None
    return _AS_ON_WINDOWS.get(codecs.lookup(name).name, name)


def checked_config(args: argparse.Namespace, exact: bool = False) -> Config:
    if args.voice is not None:
        check_name("--voice", args.voice)
    if args.threads is not None:
        check_number("--threads", args.threads, 1, 256)
    check_speed(args.speed)
    language_of(args.lang)
    return synthesis_config(args.config, args.precision, args.threads, exact)


def files_are_exact(args: argparse.Namespace, config: Config) -> bool:
    return args.precision != "auto" and config.profile.wants_exact

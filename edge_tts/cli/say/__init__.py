"""`edgetts say`: speak a text of any length, or write it to a file."""

import argparse

from edge_tts.cli.say import service
from edge_tts.cli.say.arguments import add_arguments
from edge_tts.cli.synthesis_options import checked_config

__all__ = ["add_arguments", "run"]

_NOT_FOR_THE_SERVICE = ("output", "format", "rate", "timestamps", "precision", "threads", "exact", "no_cache")


def run(args: argparse.Namespace) -> int:
    config = checked_config(args, args.exact)
    is_plain = all(
        getattr(args, name) is None or getattr(args, name) is False for name in _NOT_FOR_THE_SERVICE
    )
    if is_plain and (connection := service.connect(config)):
        return service.say(connection, args)
    from edge_tts.cli.say import local  # it takes longer to import than the service takes to speak

    return local.say(config, args)

"""Speak what arrives over MQTT, and serve HTTP, Wyoming and ESPHome. SIGHUP reloads the config."""

import argparse
import asyncio
import signal
import sys

from edge_tts.config import load_config

# The player needs the GIL for every 10 ms of sound; by default each busy thread would keep it for 5 ms.
_SWITCH_INTERVAL_S = 0.001


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes only --config, which every command has."""


def run(args: argparse.Namespace) -> int:
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until the loop takes it over, after the slow imports
    from edge_tts.daemon.daemon import serve

    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    asyncio.run(serve(lambda: load_config(args.config)))
    return 0

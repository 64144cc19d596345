"""Ask the running service how it is. Exits with 0 only if all is well."""

import argparse
import json
from typing import Any

from edge_tts.cli.options import add_json_flag
from edge_tts.config import load_config
from edge_tts.daemon.site_lock import ask_health
from edge_tts.errors import Error

_QUICK_LIMIT_S = 5
_DEEP_LIMIT_S = 300


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--deep", action="store_true", help="also synthesise a phrase and check its sound")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    config = load_config(args.config)
    try:
        health = ask_health(config, deep=args.deep, timeout_s=_DEEP_LIMIT_S if args.deep else _QUICK_LIMIT_S)
    except Error as error:
        health = {"alive": False, "problems": [str(error)]}
    faults = list(health["problems"])
    if health.get("ready") is False:
        faults.append("The service is still loading its voices. Ask again in a moment.")
    if error_text := health.get("deep", {}).get("error"):
        faults.append(error_text)
    print(json.dumps(health, indent=2) if args.json else _as_text(health, faults))
    return 1 if faults else 0


def _as_text(health: dict[str, Any], faults: list[str]) -> str:
    figures = [
        f"  {name:<18}{json.dumps(value) if isinstance(value, bool | dict) else value}"
        for name, value in health.items()
        if value is not None and name != "problems"
    ]
    return "\n".join(["Not healthy." if faults else "Healthy.", *faults, *figures])

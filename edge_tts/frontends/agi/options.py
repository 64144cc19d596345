"""Reads how to speak from the URL in the dialplan. Options never share a place with the caller's text."""

import hmac
import re
from dataclasses import dataclass
from urllib.parse import unquote

from edge_tts.errors import Error, InputError
from edge_tts.request import Request

_ALL_KEYS = "0123456789*#ABCD"
_NAMES = ("voice", "lang", "speed", "keys", "ssml", "token")
_OPENS_A_TAG = re.compile(r"<(?=[A-Za-z/!?|])")


@dataclass(frozen=True)
class Order:
    request: Request
    keys: str  # those that interrupt it


def order_of(script: str, text: str, token: str) -> Order:
    path, _, query = script.partition("?")
    # Not parse_qs: the + of a blend is no space.
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    options = {name.strip(): unquote(value).strip() for name, _, value in pairs}
    if token and not hmac.compare_digest(options.get("token", "").encode(), token.encode()):
        raise Error(
            "The token is missing or wrong. Add ?token= and agi.token to the URL.", reason="unauthorized"
        )
    if path.strip("/ ") != "say" or not options.keys() <= set(_NAMES):
        raise InputError(f"The URL must end in /say, and its options may be {', '.join(_NAMES)}.")
    if not _is_on(options.get("ssml", "no")):
        text = _OPENS_A_TAG.sub(" ", text)
    fields = {name: options.get(name) for name in ("voice", "lang", "speed")}
    return Order(Request.from_mapping({**fields, "text": text}), _keys(options.get("keys", "any")))


def _keys(value: str) -> str:
    keys = {"any": _ALL_KEYS, "none": ""}.get(value.lower(), value)
    if not set(keys) <= set(_ALL_KEYS):
        raise InputError("keys must be any, none, or keys such as 12#.")
    return "".join(key for key in _ALL_KEYS if key in keys)


def _is_on(value: str) -> bool:
    if value.lower() not in ("yes", "true", "1", "no", "false", "0", ""):
        raise InputError("ssml must be yes or no.")
    return value.lower() in ("yes", "true", "1")

"""Has the running service speak the text, in its turn. Closing the connection stops it."""

import argparse
import contextlib
import io
import json
import logging
import sys
import uuid

from edge_tts.cli.say.passages import parts_of
from edge_tts.cli.say.source import Source
from edge_tts.config import Config
from edge_tts.daemon.site_lock import connect_to_service, is_the_service, peer_of, sound_digest
from edge_tts.errors import Error, InputError
from edge_tts.request import check_text

log = logging.getLogger(__name__)

_ANSWER_S = 5.0
_PATIENCE_S = 86_400


def connect(config: Config) -> io.BufferedRWPair | None:
    """None if no service runs, if it is set up to sound otherwise, or if this account may not use it."""
    with contextlib.suppress(OSError), connect_to_service(config, _ANSWER_S) as connection:
        if not is_the_service(config, peer_of(connection)):
            return None
        stream = connection.makefile("rwb")
        stream.write(f"say {sound_digest(config)}\n".encode())
        stream.flush()
        if stream.readline() == b"ready\n":
            connection.settimeout(None)
            return stream
    return None


def say(stream: io.BufferedRWPair, args: argparse.Namespace) -> int:
    fields = {"voice": args.voice, "lang": args.lang, "speed": args.speed, "chime": False, "ttl": _PATIENCE_S}
    source, outcomes = Source(args), _Outcomes(stream)
    with contextlib.ExitStack() as stack:
        name, has_words = uuid.uuid4().hex, False
        for text, more in parts_of(source.blocks(stack), is_live=not source.can_be_read_twice):
            has_words = True
            with contextlib.suppress(OSError):  # waiting for the outcome tells of it
                stream.write(json.dumps({**fields, "id": name, "text": text, "more": more}).encode() + b"\n")
                stream.flush()
            if not more:
                name = uuid.uuid4().hex
                outcomes.wait()
    if not has_words:
        check_text("")
    return outcomes.exit_status()


class _Outcomes:
    def __init__(self, stream: io.BufferedRWPair) -> None:
        self._stream = stream
        self._missing = 0
        self._has_spoken = False
        self._silent: InputError | None = None

    def wait(self) -> None:
        try:
            event = json.loads(self._stream.readline())
        except (OSError, ValueError):
            raise Error("The service stopped. It speaks what it had accepted when it starts again.") from None
        if left_out := event.get("unpronounced"):
            log.warning("Could not pronounce: %s", ", ".join(map(repr, left_out)))
        for warning in event.get("warnings", ()):
            log.warning("%s", warning)
        self._missing += event.get("unspoken", 0)
        self._has_spoken |= "first_audio_ms" in event
        message, reason = event.get("error", "It was stopped."), event.get("reason")
        if reason in ("nothing_to_say", "no_voice"):  # the rest of the text may have words
            self._silent = InputError(message, reason=reason)
        elif event["state"] != "finished" and not (event["state"] == "failed" and event.get("unspoken")):
            is_ours = event["state"] == "rejected" and reason not in ("muted", "quiet_hours", "queue_full")
            raise (InputError if is_ours else Error)(message, reason=reason)
        elif "error" in event:
            log.error("%s", message)

    def exit_status(self) -> int:
        if self._silent is not None and not self._has_spoken:
            raise self._silent
        if self._missing:
            print(f"edgetts: sentences that are missing from the audio: {self._missing}.", file=sys.stderr)
        return 1 if self._missing or (self._silent and self._silent.reason == "no_voice") else 0

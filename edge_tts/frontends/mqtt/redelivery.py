"""Knows a message that the broker delivers again because our acknowledgement never reached it."""

import hashlib
import itertools

from edge_tts.announcer.crashes import Crashes
from edge_tts.announcer.store.journal import Journal
from edge_tts.frontends.mqtt.link import MAX_UNACKNOWLEDGED, Message

_SETTLED = 128  # remembered once the broker has caught up, in case it restarts from an older state


class Deliveries:
    def __init__(self, journal: Journal) -> None:
        # The last run died, and what it left unacknowledged may not all have come again yet.
        self.follows_crash = journal.get("running") is not None
        self._journal = journal
        self._keys = dict.fromkeys(journal.under("delivery/"))  # oldest first
        journal.write({"running": True})

    def close(self) -> None:
        self._journal.write({"running": None})

    def is_repeat(self, message: Message) -> bool:
        return message.redelivered and any(key in self._keys for key in note_of(message))

    def crashes_of(self, message: Message) -> Crashes:
        """It may have been in our hands when we died, and have left no time to write a line."""
        return Crashes(int(message.redelivered and self.follows_crash), is_suspect=message.redelivered)

    def remember(self, message: Message) -> None:
        for key in note_of(message):
            self._keys[key] = None
            if not self._journal.get(key):  # a request has been saved with its note
                self._journal.write({key: True})
        self.keep_newest(MAX_UNACKNOWLEDGED)

    def keep_newest(self, count: int = _SETTLED) -> None:
        if oldest := list(itertools.islice(self._keys, max(0, len(self._keys) - count))):
            self._journal.write({key: self._keys.pop(key) for key in oldest})


def note_of(message: Message) -> dict[str, bool]:
    """Its key is the same when the broker delivers this very message again."""
    if message.qos == 0:
        return {}
    digest = hashlib.blake2b(message.payload + message.topic.encode(), digest_size=6)
    return {f"delivery/{message.number}-{digest.hexdigest()}": True}

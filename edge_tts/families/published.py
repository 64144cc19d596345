"""A published voice: where its files are, and what they must hash to."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from edge_tts.families.voice import VoiceInfo


@dataclass(frozen=True)
class Published:
    """A file on the hub."""

    path: str  # where it is installed, under the models folder
    urls: tuple[str, ...]  # tried in order
    size: int | None = None
    checksum: str | None = None  # "sha256:..." or "md5:..."; None takes the hub's word
    archive: "tuple[Published, str] | None" = None  # a second source: a tarball, and its name in that
    unchecked: bool = False  # it is not on the hub, and its host states no checksum


@dataclass(frozen=True)
class Entry:
    info: VoiceInfo
    files: tuple[Published, ...]  # in the order of installing; the last makes the voice visible
    check: Callable[[bytes], object] | None = None  # of the last file, before the others are downloaded


def hub_urls(hub: Mapping[str, Any], path: str) -> tuple[str, ...]:
    """`hub` names a repository and a revision."""
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    # Some mirrors hold only the main branch; the checksum decides either way.
    revisions = dict.fromkeys((hub["revision"], "main"))
    return tuple(f"{endpoint}/{hub['repository']}/resolve/{revision}/{quote(path)}" for revision in revisions)

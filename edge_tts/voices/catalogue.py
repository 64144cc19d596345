"""The published voices of every family."""

from edge_tts.families import FAMILIES, family_named
from edge_tts.families.base import CloningFamily
from edge_tts.families.published import Entry
from edge_tts.families.voice import VoiceInfo


def entries() -> dict[str, Entry]:
    return {name: entry for family in FAMILIES for name, entry in family.catalogue().items()}


def is_model(entry: Entry) -> bool:
    """It has no voice until the user adds one."""
    return isinstance(family_named(entry.info.family), CloningFamily)


def guess(name: str) -> VoiceInfo | None:
    """For a name that is not among the entries, but looks as if a family's index held it."""
    return next(filter(None, (family.guess(name) for family in FAMILIES)), None)

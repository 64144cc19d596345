"""An installed voice, and the model that speaks it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edge_tts.profile.data import FamilyData
from edge_tts.text.alphabet import Alphabet

if TYPE_CHECKING:
    from edge_tts.families.base import Family

UNKNOWN_LICENCE = "unknown"

_ENDS_IN_A_RATIO = re.compile(r"\S\([0-9.]+\)$")


@dataclass(frozen=True)
class VoiceFiles:
    model: Mapping[str, Path]  # the ONNX files, by their part in it; many voices may share them
    settings: tuple[Path, ...] = ()  # people may edit these
    data: tuple[Path, ...] = ()  # what makes it this voice
    private: tuple[Path, ...] = ()  # those of the above that other accounts must not read

    @property
    def paths(self) -> list[Path]:
        """The last one makes the voice visible."""
        return [*self.model.values(), *self.settings, *self.data]


@dataclass(frozen=True)
class Model:
    name: str
    family: "Family"
    files: Mapping[str, Path] = field(hash=False)
    sha256: str
    sample_rate: int
    prepared_dir: Path  # holds the graphs that are built from it
    symbol_ids: Mapping[str, tuple[int, ...]] = field(default_factory=dict, compare=False, repr=False)
    settings: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)  # its family's own
    size: str | None = None  # where its family's profile has a cost for each
    lacks: frozenset[str] = field(default=frozenset(), compare=False)  # variants that cannot speak its voice

    @property
    def profile_data(self) -> FamilyData:
        return self.family.profile_data

    @property
    def is_remote(self) -> bool:
        return not self.files


@dataclass(frozen=True)
class Voice:
    name: str
    model: Model
    languages: tuple[str, ...]  # its own first, such as ("zh", "en")
    locale: str  # such as "en_US"
    alphabet: Alphabet | None  # an upstream server has none, and is sent text
    fingerprint: str  # changes with anything that changes how it sounds
    data: Any = None  # its family's own; it must be hashable


@dataclass(frozen=True)
class VoiceInfo:
    """What a list of voices shows."""

    name: str
    family: str
    languages: tuple[str, ...]
    locale: str
    licence: str = UNKNOWN_LICENCE
    speakers: tuple[str, ...] = ()
    blendable: bool = False
    slow: bool = False  # it speaks only when it is named, and a server gets longer to answer with it


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def distinct_models(models: Iterable[Model]) -> list[Model]:
    """One for each way of running them: the voices of one file may lack different variants."""
    return list({(model, model.lacks): model for model in models}.values())


def is_blend(name: str) -> bool:
    """A lone voice with a ratio counts too."""
    return "+" in name or bool(_ENDS_IN_A_RATIO.search(name))


def base_name(name: str) -> str:
    """The listed voice behind a name, which may be a blend or name a speaker."""
    return re.split(r"[+.(]", name)[0].strip() if is_blend(name) else name.partition("#")[0]

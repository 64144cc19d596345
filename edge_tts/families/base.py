"""What a model family declares. Importing one must stay cheap, so it imports its engine late."""

import abc
import contextlib
import functools
import inspect
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from edge_tts.errors import ModelError, VoiceError
from edge_tts.families.published import Entry, Published
from edge_tts.families.voice import Model, Voice, VoiceFiles, VoiceInfo, digest_of
from edge_tts.profile.data import FamilyData, read_family_data
from edge_tts.profile.types import Profile

if TYPE_CHECKING:
    from edge_tts.audio.samples import Samples
    from edge_tts.families.engine import Engine

Files = TypeVar("Files", bound=VoiceFiles)


class Store(Protocol):
    """The models folder, as a family sees it."""

    def verified(self, path: Path, voice_name: str) -> str:
        """The file's SHA-256. Raises if it is not what was installed."""

    def reading(self, path: Path, voice_name: str) -> contextlib.AbstractContextManager[None]:
        """Turns a failure to read or parse the file into an error with a cure."""

    def damaged(self, path: Path, voice_name: str, cause: str) -> ModelError: ...

    def derived_folder(self, name: str) -> Path: ...


class Family(abc.ABC):
    """How its models are run."""

    name: str
    level_sentences = 1  # how many it takes to measure a voice's loudness

    @functools.cached_property
    def profile_data(self) -> FamilyData:
        return read_family_data(Path(inspect.getfile(type(self))).with_name("profile.toml"))

    def prepare(self, model: Model, profile: Profile) -> object:
        """Builds the graphs that `load` will need, without loading them."""
        return None

    @abc.abstractmethod
    def load(self, model: Model, profile: Profile) -> "Engine": ...

    def cache_context(self, symbols: Sequence[str], voice: Voice, speed: float) -> list[str]:
        """Whatever else changes the sound of these symbols, and so belongs in their cache key."""
        return []

    def warnings(self, text: str, symbols: Sequence[str], voice: Voice, speed: float) -> list[str]:
        """About a sentence that was just spoken. They must not quote it."""
        return []


class LocalFamily(Family, Generic[Files]):
    """One whose voices are files in the models folder."""

    maker: Mapping[str, str]  # its name and url
    layout: str  # which files make a voice, in a sentence for the user
    voices_share_a_model = False

    @abc.abstractmethod
    def find(self, folder: Path, names: Sequence[str]) -> Iterator[tuple[str, Files]]:
        """The voices in a folder that holds files of these names."""

    @abc.abstractmethod
    def describe(self, name: str, files: Files) -> VoiceInfo:
        """It must not raise: a damaged voice is still listed, so that choosing it tells what is wrong."""

    @abc.abstractmethod
    def voice(self, name: str, files: Files, store: Store) -> Voice: ...

    def speaker(self, name: str, speaker: str, files: Files, store: Store) -> Voice:
        raise VoiceError(f"{name} has no speakers to choose from. Leave out '#{speaker}'.")

    def blend(self, name: str, parts: Mapping[str, tuple[Files, float]], store: Store) -> Voice:
        raise VoiceError(f"The voices of {self.maker['name']} cannot be blended. Choose one of them.")

    def catalogue(self) -> dict[str, Entry]:
        """The voices that can be pulled without asking the network first."""
        return {}

    def index(self) -> Published | None:
        """A file that lists more of them."""
        return None

    def indexed(self, index: bytes) -> dict[str, Entry]:
        return {}

    def guess(self, name: str) -> VoiceInfo | None:
        """What a name tells, if it is one that the index may hold."""
        return None

    def model(self, voice_name: str, files: Files, store: Store, **fields: Any) -> Model:
        """The model of a voice, with its files checked."""
        digests = [store.verified(path, voice_name) for path in files.model.values()]
        sha256 = digests[0] if len(digests) == 1 else digest_of(digests)
        folder = store.derived_folder(sha256[:16])
        return Model(family=self, files=files.model, sha256=sha256, prepared_dir=folder, **fields)


class CloningFamily(LocalFamily[Files]):
    """One whose voices the user makes from recordings. Its catalogue lists models, which have no voice."""

    @abc.abstractmethod
    def find_models(self, folder: Path, names: Sequence[str]) -> Iterator[tuple[Path, Files]]:
        """Like `find`, but each model's own folder and files, whether or not it has voices."""

    @abc.abstractmethod
    def clone(
        self, name: str, model: Files, samples: "Samples", rate: int, transcript: str, store: Store
    ) -> Mapping[Path, bytes]:
        """The files of a new voice, in the order to write them. Raises if the recording will not do."""

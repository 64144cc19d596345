"""ZipVoice's models, voices and catalogue."""

import functools
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edge_tts.errors import InputError
from edge_tts.families.base import CloningFamily, Store
from edge_tts.families.published import Entry, Published, hub_urls
from edge_tts.families.voice import Model, Voice, VoiceFiles, VoiceInfo, digest_of
from edge_tts.families.zipvoice import layout
from edge_tts.families.zipvoice.alphabet import Emilia, read_vocabulary
from edge_tts.families.zipvoice.clip import RATE, Clip, from_wav, to_wav
from edge_tts.files import read_text
from edge_tts.profile.types import Profile
from edge_tts.text.scripts import HAN_CHARACTER

if TYPE_CHECKING:
    from edge_tts.audio.samples import Samples
    from edge_tts.families.engine import Engine

# Its makers' defaults.
_SAMPLING = {"distilled": {"steps": 8, "guidance": 3.0}, "base": {"steps": 16, "guidance": 1.0}}


class ZipVoice(CloningFamily[VoiceFiles]):
    """A voice's `data` is its `Clip`."""

    name = "zipvoice"
    maker = {"name": "ZipVoice", "url": "https://huggingface.co/k2-fsa/ZipVoice"}  # noqa: RUF012
    layout = f"ZipVoice needs its encoder, decoder and {layout.TOKENS} beside or below {layout.VOCODER}."

    def find_models(self, folder: Path, names: Sequence[str]) -> Iterator[tuple[Path, VoiceFiles]]:
        return layout.models_served(folder, names)

    def find(self, folder: Path, names: Sequence[str]) -> Iterator[tuple[str, VoiceFiles]]:
        for _, model in self.find_models(folder, names):
            yield from layout.voices_of(model)

    def describe(self, name: str, files: VoiceFiles) -> VoiceInfo:
        try:
            return self._info(name, read_text(files.settings[1]))
        except InputError:
            return self._info(name, "")

    def voice(self, name: str, files: VoiceFiles, store: Store) -> Voice:
        (tokens, transcript), (recording,) = files.settings, files.data
        with store.reading(tokens, name):
            vocabulary = read_vocabulary(tokens)
        decoder = files.model.get("exact decoder") or files.model["int8 decoder"]
        with store.reading(decoder, name):
            size = "distilled" if layout.is_distilled(decoder) else "base"
        model = self.model(
            name,
            files,
            store,
            name=tokens.parent.name,
            sample_rate=RATE,
            symbol_ids=vocabulary,
            settings=_SAMPLING[size],
            size=size,
            lacks=frozenset(each for each in layout.GRAPHS if f"{each} decoder" not in files.model),
        )
        digest = store.verified(recording, name)
        with store.reading(recording, name):
            clip = Clip(from_wav(recording.read_bytes()), read_text(transcript).strip())
        info = self._info(name, clip.transcript)
        fingerprint = digest_of(model.sha256, model.settings, vocabulary, digest, clip.transcript)
        return Voice(
            name, model, info.languages, info.locale, Emilia(frozenset(vocabulary)), fingerprint, clip
        )

    def clone(
        self, name: str, model: VoiceFiles, samples: "Samples", rate: int, transcript: str, store: Store
    ) -> Mapping[Path, bytes]:
        from edge_tts.families.zipvoice.cloning import make_clip

        with store.reading(model.settings[0], name):
            vocabulary = read_vocabulary(model.settings[0])
        clip, files = make_clip(samples, rate, transcript, vocabulary), layout.voice_files(name, model)
        return {files.settings[1]: f"{clip.transcript}\n".encode(), files.data[0]: to_wav(clip.pcm)}

    def catalogue(self) -> dict[str, Entry]:
        return {
            name: Entry(self._info(name, ""), tuple(_published(row)))
            for name, row in _hub()["models"].items()
        }

    def load(self, model: Model, profile: Profile) -> "Engine":
        from edge_tts.families.zipvoice.engine import FlowEngine

        return FlowEngine(model, profile)

    def _info(self, name: str, transcript: str) -> VoiceInfo:
        """A voice's own language is that of its clip."""
        languages, locale = (
            (("zh", "en"), "zh_CN") if HAN_CHARACTER.search(transcript) else (("en", "zh"), "en_US")
        )
        return VoiceInfo(name, self.name, languages, locale, _hub()["licence"], slow=True)


@functools.cache
def _hub() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8"))


def _published(row: Mapping[str, Any]) -> Iterator[Published]:
    graphs = [name for variant in row["variants"] for name in layout.GRAPHS[variant][0]]
    for name in (*graphs, layout.TOKENS):
        yield Published(f"zipvoice/{row['folder']}/{name}", hub_urls(_hub(), f"{row['on_hub']}/{name}"))
    yield Published(f"zipvoice/{layout.VOCODER}", (_hub()["vocoder_url"],), unchecked=True)

"""A sound card for tests: a plugin under the real ALSA library that plays in real time and records.

card = PacedCard(tmp_path / "card")     # a process with `card.environment` has it as `paced`
"""

import functools
import itertools
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_tts.audio.samples import Samples, from_pcm16

AUDIBLE = 0.003  # -50 dB
_RECORD = struct.Struct("ddiiii")
JACK = {"period_bytes": 1024}  # a Pi's
DMIX = {"rate": 48000, "channels": 2, "period_bytes": 4096}
_KINDS = ("open", "sound", "drop", "close", "underrun")


@dataclass(frozen=True)
class Block:
    """One call that reached the card. Times are `time.monotonic()`."""

    kind: str
    written: float
    heard: float
    rate: int
    channels: int
    samples: Samples  # the first channel


class PacedCard:
    def __init__(self, folder: Path, *, rate: int = 0, channels: int = 0, period_bytes: int = 64) -> None:
        """With `rate` or `channels` it takes no others, as HDMI does. `period_bytes` is its least."""
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "log").touch()
        (folder / "alsa.conf").write_text(
            f'pcm_type.paced.lib "{_plugin().name}/paced.so"\n'
            f'pcm.paced {{ type paced folder "{folder}" rate {rate} channels {channels} '
            f"period_bytes {period_bytes} }}\n"
            "pcm.null { type null }\n"
        )
        self.environment = {"ALSA_CONFIG_PATH": str(folder / "alsa.conf")}
        self._blocks: list[Block] = []
        self._read_to = 0

    def set_fault(self, name: str, on: bool = True) -> None:
        """`busy` or `unplugged`."""
        if on:
            (self.folder / name).touch()
        else:
            (self.folder / name).unlink()

    def blocks(self, kind: str = "sound", since: float = 0.0) -> list[Block]:
        with (self.folder / "log").open("rb") as log:
            log.seek(self._read_to)
            while len(header := log.read(_RECORD.size)) == _RECORD.size:
                written, heard, number, rate, channels, frames = _RECORD.unpack(header)
                if len(data := log.read(2 * frames * channels)) < 2 * frames * channels:
                    break
                samples = from_pcm16(data)[:: max(channels, 1)]
                if _KINDS[number] == "drop":
                    self._unhear(since=written)
                self._blocks.append(Block(_KINDS[number], written, heard, rate, channels, samples))
                self._read_to = log.tell()
        return [block for block in self._blocks if block.kind == kind and block.written >= since]

    def _unhear(self, since: float) -> None:
        """What was still queued at a drop is never heard."""
        for block in itertools.takewhile(lambda each: each.kind != "drop", reversed(self._blocks)):
            block.samples[max(0, round((since - block.heard) * block.rate)) :] = 0

    def samples(self, since: float = 0.0) -> Samples:
        """All that was written, end to end."""
        return np.concatenate(
            [np.zeros(0, np.float32), *(block.samples for block in self.blocks(since=since))]
        )

    def audible_times(self, since: float = 0.0) -> np.ndarray:
        """When each audible sample was heard."""
        times = [
            block.heard + np.flatnonzero(np.abs(block.samples) > AUDIBLE) / block.rate
            for block in self.blocks(since=since)
        ]
        return np.concatenate([np.zeros(0), *times])

    def audible_s(self, since: float = 0.0) -> float:
        """How much sound there was, without its silences."""
        blocks = [block for block in self.blocks(since=since) if np.abs(block.samples).max() > AUDIBLE]
        return sum(len(block.samples) / block.rate for block in blocks)


@functools.cache
def _plugin() -> tempfile.TemporaryDirectory[str]:
    """Built once a process, with the compiler and headers that pyalsaaudio needs too."""
    folder = tempfile.TemporaryDirectory(prefix="paced-alsa-")
    source = Path(__file__).with_suffix(".c")
    command = ["gcc", "-shared", "-fPIC", "-DPIC", "-o", f"{folder.name}/paced.so", str(source), "-lasound"]
    subprocess.run(command, check=True)
    return folder

"""What a prepared Piper voice consists of. The engine reads this, so it must not import onnx."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

ENCODER = "encoder.onnx"  # ids -> durations and latent statistics, for the whole text
TRUNK = "trunk.onnx"  # latent -> features, window by window: the flow and the vocoder's wide first stage
TILE = "tile.onnx"  # features -> samples; it needs so little context that tiles can be made side by side
LATENT, FEATURES = "latent", "features"
_PLAN = "plan.json"


@dataclass(frozen=True)
class Plan:
    speaker_terms: list[str]  # the encoder's further outputs, which are inputs of the trunk
    states: dict[str, tuple[int, int]]  # the trunk's, with the shape of the zeros that each starts as
    lookahead_frames: int  # of latent, beyond the end of a window
    rows_per_frame: int  # of features
    samples_per_row: int
    margin_rows: int  # on each side of a tile

    @property
    def samples_per_frame(self) -> int:
        return self.rows_per_frame * self.samples_per_row


def write_plan(folder: Path, plan: Plan | None, why_uncut: str = "") -> None:
    content = {"plan": plan and asdict(plan), "why_uncut": why_uncut}
    (folder / _PLAN).write_text(json.dumps(content), encoding="utf-8")


def read_plan(folder: Path) -> tuple[Plan | None, str]:
    """The plan, or None and the reason why the voice must run uncut."""
    content = json.loads((folder / _PLAN).read_bytes())
    return content["plan"] and Plan(**content["plan"]), content["why_uncut"]

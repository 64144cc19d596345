"""Trains the head: first on spectra alone, then also against critics."""

import copy
import random
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from edge_tts.families.kokoro.light.inputs import pitch_track
from edge_tts.files import atomic_file
from edge_tts.graph.edit import Array
from fitting.light import losses
from fitting.light.network import Head
from fitting.light.optimiser import Soap
from fitting.light.vocoder import Vocoder, shifted

Example = dict[str, Tensor]

_BATCH_FRAMES = 672
_CROP, _SHORT_CROP, _SHORT_SHARE = 56, 24, 0.06  # the short crop lets single words in
_RATE, _WARMING_STEPS = 2e-3, 100
_CRITICS_FROM = 0.2  # of the training time
_JUDGED_SHARE = 0.5  # of a batch; the critics cost as much as all the rest
_CRITIC_WEIGHT = 0.2
_AVERAGING = 0.01


def load_example(path: Path) -> Example:
    """But for `condition`, each tensor has a row for each frame."""
    with np.load(path) as arrays:
        example = dict(arrays)
    first, shape = int(example.pop("first_frame")), example["samples"].shape
    hertz, turns = pitch_track(example.pop("pitch")[0], range(2 * first, 2 * (first + shape[0])))
    example |= {"hertz": hertz.reshape(shape), "turns": turns.reshape(shape)}
    return {name: torch.from_numpy(value) for name, value in example.items()}


class Training:
    def __init__(self, examples: Sequence[Example], checkpoint: Path, start: Mapping[str, Array]) -> None:
        """`start` is an exported head to begin with, or empty."""
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        some = examples[:400]
        features, curves = (
            torch.cat([each[name] for each in some]).float() for name in ("features", "curves")
        )
        self._head = Head(features, curves, torch.stack([each["condition"] for each in examples]))
        if start:
            self._head.start_from(start)
        self.average = copy.deepcopy(self._head.to(self._device)).requires_grad_(False)
        self._vocoder, self._critics = Vocoder().to(self._device), losses.critics().to(self._device)
        self._optimiser = Soap(self._head.parameters())
        self._critics_optimiser = torch.optim.AdamW(self._critics.parameters(), 1e-3, betas=(0.7, 0.95))
        self._parts = {
            "head": self._head,
            "average": self.average,
            "critics": self._critics,
            "optimiser": self._optimiser,
            "critics_optimiser": self._critics_optimiser,
        }
        self._checkpoint = checkpoint
        self.steps, self._critic_steps, self.minutes = 0, 0, 0.0
        if checkpoint.exists():
            saved = torch.load(checkpoint, map_location=self._device)
            self.steps, self._critic_steps, self.minutes = saved["progress"]
            for name, part in self._parts.items():
                part.load_state_dict(saved[name])
        self._examples: list[Example] = []
        for each in examples:
            whitened = self._head.whitened(each["features"].to(self._device).float())
            self._examples.append(each | {"features": whitened.half().cpu()})

    def save(self) -> None:
        saved = {name: part.state_dict() for name, part in self._parts.items()}
        with atomic_file(self._checkpoint) as file:
            torch.save(saved | {"progress": (self.steps, self._critic_steps, self.minutes)}, file)

    def run(self, minutes: float, total_minutes: float) -> dict[str, float]:
        """Train on for a while, as part of a schedule of `total_minutes`. Gives the mean of each loss."""
        end, seen = min(self.minutes + minutes, total_minutes), []
        while self.minutes < end:
            start, done = time.monotonic(), self.minutes / total_minutes
            self.steps += 1
            rate = _RATE * min(self.steps / _WARMING_STEPS, (1 - done) ** 1.2 + 0.01)
            self._optimiser.param_groups[0]["lr"] = rate
            seen.append(self._step(self._batch(), done >= _CRITICS_FROM))
            self.minutes += (time.monotonic() - start) / 60
        return {name: float(np.mean([each[name] for each in seen if name in each])) for name in seen[-1]}

    def _batch(self) -> Example:
        crop = _SHORT_CROP if random.random() < _SHORT_SHARE else _CROP
        lengths = [len(each["curves"]) for each in self._examples]
        weights = [(length >= crop) * (length if crop == _CROP else 1 / length) for length in lengths]
        crops = []
        for example in random.choices(self._examples, weights, k=_BATCH_FRAMES // crop):
            room = len(example["curves"]) - crop
            start = min(max(random.randint(-crop // 3, room + crop // 3), 0), room)
            crops.append({k: x if k == "condition" else x[start : start + crop] for k, x in example.items()})
        batch = {
            name: torch.stack([each[name] for each in crops]).to(self._device).float() for name in crops[0]
        }
        return {name: x if name in ("features", "curves") else x.flatten(1) for name, x in batch.items()}

    def _step(self, batch: Example, judged: bool) -> dict[str, float]:
        vocoder, wanted = self._vocoder, losses.views(batch["samples"])
        parts = vocoder.responses(
            self._head(batch["features"], batch["curves"], batch["condition"]), batch["hertz"]
        )
        # With the clip's own pulses, so that even the phases can be compared.
        turns = shifted(batch["turns"], batch["shift"])
        voiced = vocoder.samples(vocoder.pulses(parts, batch["hertz"], turns))
        made = voiced + vocoder.samples(vocoder.noises(parts, vocoder.envelopes(parts, turns)))
        terms = {
            "spectra": losses.distance(losses.views(made), wanted),
            "roughness": 2 * losses.roughness_error(made, batch["samples"], turns),
            "phase": 0.5 * losses.phase_error(batch["samples"], voiced),
            "shift": 2 * losses.shift_error(parts["shift"][..., 0], batch["shift"], batch["certainty"]),
        }
        if judged:
            terms["critics"] = self._judged(batch, parts, turns)
        self._head.zero_grad()
        torch.stack([*terms.values()]).sum().backward(inputs=[*self._head.parameters()])
        torch.nn.utils.clip_grad_norm_(self._head.parameters(), 2.0)
        self._optimiser.step()
        if judged:
            self._critics_optimiser.step()
        for mean, latest in zip(self.average.parameters(), self._head.parameters(), strict=True):
            mean.lerp_(latest.detach(), max(_AVERAGING, 1 / self.steps))
        return {name: term.item() for name, term in terms.items()}

    def _judged(self, batch: Example, parts: Example, true_turns: Tensor) -> Tensor:
        """The critics hear what a user will: pulses where the head itself puts them."""
        vocoder, count = self._vocoder, round(len(true_turns) * _JUDGED_SHARE)
        parts, hertz = {name: x[:count] for name, x in parts.items()}, batch["hertz"][:count]
        turns = shifted(batch["turns"][:count], parts["shift"][..., 0].detach())
        made = vocoder.samples(
            vocoder.pulses(parts, hertz, turns) + vocoder.noises(parts, vocoder.envelopes(parts, turns))
        )
        real, fake = (
            [verdict for critic in self._critics for verdict in critic(samples, hertz, phases)]
            for samples, phases in ((batch["samples"][:count], true_turns[:count]), (made, turns))
        )
        mistakes = [(1 - a).relu().mean() + (1 + b).relu().mean() for a, b in zip(real, fake, strict=True)]
        self._critics.zero_grad()
        torch.stack(mistakes).sum().backward(inputs=[*self._critics.parameters()], retain_graph=True)
        self._critic_steps += 1
        weight = _CRITIC_WEIGHT * min(max(self._critic_steps / _WARMING_STEPS - 1, 0), 1)
        return weight * torch.stack([(1 - each).relu().mean() for each in fake]).sum()

"""Adam along the main axes of each matrix's gradients (SOAP; Vyas and others, 2024).

It needs about half of plain Adam's steps, and unlike PyTorch's Muon it needs no fast bf16.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_BETAS = 0.9, 0.98
_DECAY = 0.15
_SIDES = range(16, 321)  # a longer side costs more to turn than it gains
_OBSERVE_STEPS, _REFRESH_STEPS = 3, 48


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        super().__init__(parameters, {"lr": 0.0})

    def step(self) -> None:
        with torch.no_grad():
            for group in self.param_groups:
                for parameter in group["params"]:
                    self._update(parameter, group["lr"])

    def _update(self, parameter: Tensor, rate: float) -> None:
        state, gradient = self.state[parameter], parameter.grad
        if not state:
            sides = [
                side for side, size in enumerate(gradient.shape) if gradient.ndim == 2 and size in _SIDES
            ]
            axes = {side: torch.eye(gradient.shape[side], device=gradient.device) for side in sides}
            moments = {side: each * 1e-12 for side, each in axes.items()}
            state.update(count=0, axes=axes, moments=moments, mean=gradient * 0, square=gradient * 0)
        count = state["count"] = state["count"] + 1
        for side, moment in state["moments"].items():
            if count % _OBSERVE_STEPS == 0:
                rows = gradient.T if side else gradient
                moment.addmm_(rows, rows.T, beta=0.97, alpha=0.03)
            if count % _REFRESH_STEPS == 0 or count == 4 * _OBSERVE_STEPS:
                axes = torch.linalg.eigh(moment / moment.trace())[1]
                change, state["axes"][side] = state["axes"][side].T @ axes, axes
                state["mean"] = _turned(state["mean"], {side: change})
                state["square"] = _turned(state["square"], {side: change.square()})
        gradient = _turned(gradient, state["axes"])
        state["mean"].lerp_(gradient, 1 - _BETAS[0])
        state["square"].mul_(_BETAS[1]).addcmul_(gradient, gradient, value=1 - _BETAS[1])
        step = state["mean"] / state["square"].sqrt().add_(1e-9)
        if parameter.ndim == 2:
            parameter.mul_(1 - rate * _DECAY)
        size = rate * (1 - _BETAS[1] ** count) ** 0.5 / (1 - _BETAS[0] ** count)
        parameter.sub_(_turned(step, {side: axes.T for side, axes in state["axes"].items()}), alpha=size)


def _turned(matrix: Tensor, axes: dict[int, Tensor]) -> Tensor:
    for side, each in axes.items():
        matrix = matrix @ each if side else each.T @ matrix
    return matrix

"""The head in PyTorch. Kokoro's `build.light.head` emits the same network from its weights."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from edge_tts.families.kokoro.build.light.filters import SIZES
from edge_tts.graph.edit import Array
from fitting.light.precision import reduced

WIDTH, DEPTH, TAPS, _STYLE = 256, 7, 5, 48
_WHITENED = 320
_WHITENED_LAYERS = ("features", "feature"), ("style", "condition")
_RESTING = {"voiced": -3.0, "noise": -4.5, "breath": -5.0}  # log gains in speech of middling energy
_GAIN_PER_ENERGY = 2.0


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.taps = nn.Parameter(torch.randn(TAPS, WIDTH) * 0.25 + torch.eye(TAPS)[TAPS // 2, :, None])
        self.style = nn.Linear(_STYLE, 2 * WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.style.weight.data *= 0.1
        self.style.bias.data = torch.cat([torch.ones(WIDTH), torch.zeros(WIDTH)])

    def forward(self, x: Tensor, style: Tensor) -> Tensor:
        plane, kernel = x[:, None].permute(0, 3, 1, 2), self.taps.T[:, None, None]
        y = functional.conv2d(plane, kernel, padding=(0, TAPS // 2), groups=WIDTH)[:, :, 0].transpose(1, 2)
        gain, offset = self.style(style)[:, None].chunk(2, -1)
        y = torch.addcmul(offset, functional.layer_norm(y, (WIDTH,)), gain)
        with reduced(y):
            return x + self.narrow(functional.silu(self.widen(y)))


class Head(nn.Module):
    def __init__(self, features: Tensor, curves: Tensor, conditions: Tensor) -> None:
        """The arguments are samples of its inputs, which it learns faster from once they are whitened."""
        super().__init__()
        for name, rows, count in (("feature", features, _WHITENED), ("condition", conditions, _STYLE)):
            values, vectors = torch.linalg.eigh(rows.T.cov())
            scales = values[-count:].clamp(min=1e-3 * values[-1]) ** -0.25
            scales /= (values[-count:] * scales**2).mean().sqrt()
            self.register_buffer(f"{name}_mean", rows.mean(0))
            self.register_buffer(f"{name}_axes", vectors[:, -count:] * scales)
        self.features, self.curves = (
            nn.Linear(_WHITENED, WIDTH),
            nn.Linear(curves.shape[1], WIDTH, bias=False),
        )
        self.style = nn.Linear(_STYLE, _STYLE)
        self.blocks = nn.ModuleList(Block() for _ in range(DEPTH))
        self.filters = nn.Linear(WIDTH, 2 * sum(SIZES.values()))
        resting = torch.cat([torch.full((size,), _RESTING.get(name, 0.0)) for name, size in SIZES.items()])
        self.filters.weight.data *= 0.05
        self.filters.bias.data = resting.repeat(2) - (resting.repeat(2) < 0) * _GAIN_PER_ENERGY
        self.register_buffer("by_energy", (resting.repeat(2) < 0) * _GAIN_PER_ENERGY)

    def whitened(self, features: Tensor) -> Tensor:
        return (features - self.feature_mean) @ self.feature_axes

    def forward(self, whitened: Tensor, curves: Tensor, condition: Tensor) -> Tensor:
        """[batch, hops, all of `SIZES`]"""
        style = self.style((condition - self.condition_mean) @ self.condition_axes)
        x = self.features(whitened) + self.curves(curves)
        for block in self.blocks:
            x = block(x, style)
        filters = torch.addcmul(self.filters(x), curves[..., :1], self.by_energy)
        return filters.reshape(len(x), -1, sum(SIZES.values()))

    def start_from(self, exported: Mapping[str, Array]) -> None:
        """Undoes `exported`, as far as this head's own whitening lets it."""
        found = {name: torch.tensor(x, dtype=torch.float32) for name, x in exported.items()}
        for name, kind in _WHITENED_LAYERS:
            found[f"{name}.bias"] += self.get_buffer(f"{kind}_mean") @ found[name]
            found[name] = self.get_buffer(f"{kind}_axes").pinverse() @ found[name]
        for name, parameter in self.named_parameters():
            value = found[name.removesuffix(".weight")]
            parameter.data.copy_(value.T if name.endswith(".weight") else value)

    def exported(self) -> dict[str, Array]:
        """Weights as [inputs, outputs], with the whitening folded in."""
        found = {"curves": self.curves.weight.T, "by_energy": self.by_energy}
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Linear) and layer.bias is not None:
                found |= {name: layer.weight.T, f"{name}.bias": layer.bias}
            elif isinstance(layer, Block):
                found[f"{name}.taps"] = layer.taps
        for name, kind in _WHITENED_LAYERS:
            found[name] = (self.get_buffer(f"{kind}_axes") @ found[name]).half().float()
            found[f"{name}.bias"] = found[f"{name}.bias"] - self.get_buffer(f"{kind}_mean") @ found[name]
        return {name: (x.half() if x.ndim > 1 else x).detach().cpu().numpy() for name, x in found.items()}

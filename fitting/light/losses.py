"""How far the head's speech is from the published generator's."""

import functools
import math
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from edge_tts.families.kokoro.build.light.filters import RATE
from fitting.light.precision import reduced

_EDGE = 200  # samples at each end of a crop, which lack their neighbours' sound
_FLOOR = 1e-8
_LOWEST_TURNS = 55 / RATE
_PHASE_BINS, _FINE_BINS = 44, 214


class _Power(torch.autograd.Function):
    """The same as by plain operators, with a gradient that takes a third of the time."""

    @staticmethod
    def forward(context: Any, windows: Tensor) -> Tensor:
        spectra = torch.fft.rfft(windows)
        context.save_for_backward(spectra)
        return torch.addcmul(spectra.real.square().add_(_FLOOR), spectra.imag, spectra.imag)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        spectra = context.saved_tensors[0] * gradient
        spectra[..., [0, -1]] *= 2
        return torch.fft.irfft(spectra, norm="forward")


def _windows(samples: Tensor, size: int, hop: int) -> Tensor:
    window = torch.hann_window(size, device=samples.device) / math.sqrt(size * 0.375)
    return samples[:, _EDGE:-_EDGE].unfold(-1, size, hop) * window


def _power(samples: Tensor, size: int, hop: int) -> Tensor:
    return _Power.apply(_windows(samples, size, hop))


@functools.cache
def _bands(size: int, count: int, device: torch.device) -> Tensor:
    places = np.log1p(np.linspace(0, RATE / 2, size // 2 + 1) / 700)
    edges = np.linspace(0, places[-1], count + 2)
    bands = np.array([np.interp(places, edges[band : band + 3], [0, 1, 0]) for band in range(count)])
    return torch.tensor(bands.T / bands.sum(axis=1), dtype=torch.float32, device=device)


def views(samples: Tensor) -> list[Tensor]:
    """Spectrograms from fine in time to fine in frequency, as logs for quiet sound and roots for loud."""
    tiny, short, long = (_power(samples, *each) for each in ((64, 40), (256, 128), (1024, 300)))
    mels = [short @ _bands(256, 28, samples.device), long @ _bands(1024, 80, samples.device)]
    fine, high = long[..., :_FINE_BINS], short[..., 42:].unflatten(-1, (-1, 3)).mean(-1)
    coarse = tiny @ _bands(64, 8, samples.device)
    bands = _bands(1024, 20, samples.device)
    return [
        *(each.log() * 0.5 for each in (coarse, short[..., :52], high, fine, *mels)),
        (long @ bands).log() - long.log() @ bands,  # how peaked each band is, wherever its peaks lie
        *(each.sqrt().sqrt() * weight for each, weight in ((mels[0], 8), (mels[1], 8), (fine, 12))),
    ]


def distance(these: list[Tensor], those: list[Tensor]) -> Tensor:
    return torch.stack([functional.l1_loss(*pair) for pair in zip(these, those, strict=True)]).sum()


def roughness_error(made: Tensor, wanted: Tensor, turns: Tensor) -> Tensor:
    """Compares, band by band, the share of each that differs from the periods before and after.

    Spectra alone let tones stand in for noise, and rewarding randomness turns every doubt into hoarseness.
    """
    steps = ((turns.diff(prepend=turns[:, :1]) + 0.5) % 1 - 0.5).clamp(min=_LOWEST_TURNS)
    passed, places = steps.double().cumsum(1).cpu().numpy(), np.arange(turns.shape[1])
    neighbours = [[np.interp(row + side, row, places) for row in passed] for side in (-1, 1)]
    exact = torch.tensor(np.array(neighbours), device=turns.device).transpose(0, 1).flatten(1)
    before = exact.long().clamp(max=len(places) - 2)
    share, bands = (exact - before).float(), _bands(512, 24, turns.device)

    def roughness(samples: Tensor) -> Tensor:
        around = samples.gather(1, before).lerp(samples.gather(1, before + 1), share)
        rest = samples - around.unflatten(1, (2, -1)).mean(1)
        return ((_power(rest, 512, 300) @ bands) / (_power(samples, 512, 300) @ bands)).log() * 0.5

    return functional.l1_loss(roughness(made), roughness(wanted))


def phase_error(wanted: Tensor, voiced: Tensor) -> Tensor:
    """It gives each period its shape, which magnitudes leave open."""
    a, b = (torch.fft.rfft(_windows(each, 256, 192))[..., :_PHASE_BINS] for each in (wanted, voiced))
    sizes = ((a.real**2 + a.imag**2) * (b.real**2 + b.imag**2) + 1e-14).sqrt()
    weight = sizes.detach() ** 0.3
    return (weight * (1 - (a.real * b.real + a.imag * b.imag) / sizes)).sum() / weight.sum()


def shift_error(made: Tensor, wanted: Tensor, certainty: Tensor) -> Tensor:
    """Only its changes are heard, as small departures from the pitch curve."""
    error, total = made - wanted, 1e-3 * made.square().mean()
    for lag in (1, 3):
        weight = certainty.unfold(1, lag + 1, 1).amin(-1) ** 2
        total = total + (weight * (error[:, lag:] - error[:, :-lag]).abs()).sum() / (weight.sum() + 1) / lag
    return total


class Critic(nn.Module):
    """Tells the two apart by a spectrogram, beside which it is shown where harmonics or pulses belong."""

    def __init__(self, size: int, hop: int, bins: int, stride: tuple[int, int]) -> None:
        super().__init__()
        self._size, self._hop, self._bins = size, hop, bins
        layers = [(4, 16, (3, 5), stride, (1, 2)), (16, 32, 3, 2, 1), (32, 32, 3, 2, 1), (32, 32, 3, 1, 1)]
        self.layers = nn.ModuleList(nn.Conv2d(*each) for each in layers)
        self.verdicts = nn.ModuleList(nn.Conv2d(32, 1, 1) for _ in range(2))

    def forward(self, samples: Tensor, hertz: Tensor, turns: Tensor) -> list[Tensor]:
        level = (_power(samples, self._size, self._hop)[..., : self._bins].log() + 9) / 3
        hertz, turns = (
            x[:, _EDGE + self._size // 2 :: self._hop, None][:, : level.shape[1]] for x in (hertz, turns)
        )
        bins = torch.arange(self._bins, device=level.device)
        if self._size > 256:
            hints = [
                (bins * (2 * math.pi * RATE / self._size) / hertz.clamp(min=50)).cos(),
                hertz / 100 - 1.7,
            ]
        else:
            hints = [(turns * (2 * math.pi)).cos(), (turns * (2 * math.pi)).sin()]
        x = torch.stack(torch.broadcast_tensors(level, bins * (2 / self._bins) - 1, *hints), -1).permute(
            0, 3, 1, 2
        )
        seen = []
        with reduced(x):
            for layer in self.layers:
                seen.append(x := functional.leaky_relu(layer(x), 0.2))
        return [verdict(x.float()) for verdict, x in zip(self.verdicts, seen[1::2], strict=True)]


def critics() -> nn.ModuleList:
    both = nn.ModuleList([Critic(768, 150, 160, (1, 2)), Critic(96, 32, 36, (2, 1))])
    return both.to(memory_format=torch.channels_last)

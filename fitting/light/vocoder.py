"""The signal processing of `edge_tts.families.kokoro.light.vocoder` in PyTorch, so that it has gradients."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from edge_tts.families.kokoro.build.light import filters
from edge_tts.families.kokoro.build.light.filters import (
    FFT,
    HOP,
    LEAD,
    OWN_BINS,
    OWN_HARMONICS,
    RATE,
    SIZES,
    WINDOW,
)
from edge_tts.families.kokoro.light.inputs import LOWEST_HZ
from edge_tts.families.kokoro.light.vocoder import HIGHEST_HZ, MARGIN


class Vocoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        for name in ("voiced", "noise", "breath", "flutter"):
            self.register_buffer(name, torch.tensor(filters.spreading(name)))
        self.register_buffer("phase", torch.tensor(filters.phase_spreading()))
        self.register_buffer("wandering", torch.tensor(filters.flutter_spreading()))
        self.register_buffer("window", torch.hann_window(WINDOW))

    def responses(self, points: Tensor, hertz: Tensor) -> dict[str, Tensor]:
        """The head's output by name, with the three filters spread over the bins."""
        parts = dict(zip(SIZES, points.split([*SIZES.values()], -1), strict=True))
        frequencies = torch.arange(OWN_BINS, device=points.device) * (RATE / FFT)
        orders = torch.arange(1, OWN_HARMONICS + 1, device=points.device)[:, None]
        places = frequencies / hertz[:, HOP // 2 :: HOP, None, None].clamp(min=LOWEST_HZ)
        own = parts["own"].unflatten(-1, (2, -1)) @ (1 - (places - orders).abs()).relu()
        own_gain, own_phase = functional.pad(own, (0, filters.BINS - OWN_BINS)).unbind(-2)
        louder, later = (parts["flutter"].sigmoid() @ self.flutter) * self.wander(points)
        phase = torch.cat([parts["voiced"], parts["phase"]], -1) @ self.phase + own_phase + later
        gain = ((parts["voiced"] @ self.voiced + own_gain).clamp(max=filters.LOUDEST) + louder).exp()
        parts["voiced"] = torch.complex(gain * phase.cos(), gain * phase.sin())
        for name in ("noise", "breath"):
            parts[name] = (parts[name].clamp(max=filters.LOUDEST) @ self.get_buffer(name)).exp()
        return parts

    def pulses(self, parts: dict[str, Tensor], hertz: Tensor, turns: Tensor) -> Tensor:
        """The spectra of the filtered pulse train."""
        count, angle = HIGHEST_HZ / hertz.clamp(min=LOWEST_HZ), (turns - turns.round()) * (2 * math.pi)
        whole, angle = count.floor(), angle.abs().clamp(min=1e-5)
        total = ((whole - 0.5) * angle).sin() / (2 * (angle / 2).sin()) - 0.5
        total += (whole * angle).cos() * (count - whole)
        return self._spectra(total * (2 / count).sqrt() * ((hertz - 25) / 20).clamp(0, 1)) * parts["voiced"]

    def envelopes(self, parts: dict[str, Tensor], turns: Tensor) -> tuple[Tensor, Tensor]:
        """Of the steady noise and of the breath, sample by sample."""
        angle = (turns * (2 * math.pi)).unflatten(1, (-1, HOP))
        along, across = parts["beat"].split(1, -1)
        beat = (2.5 * ((along + 0.3) * angle.cos() + across * angle.sin()).tanh() - 1.5).exp()
        burst = (2 * parts["burst"].tanh()).exp().repeat_interleave(HOP // SIZES["burst"], -1)
        return burst.flatten(1), beat.flatten(1)

    def noises(self, parts: dict[str, Tensor], envelopes: tuple[Tensor, Tensor]) -> Tensor:
        """The spectra of a fresh draw of both noises."""
        steady, breath = (self._spectra(self.white(each) * each) for each in envelopes)
        return steady * parts["noise"] + breath * parts["breath"]

    def white(self, like: Tensor) -> Tensor:
        return torch.randn_like(like)

    def wander(self, like: Tensor) -> Tensor:
        """A fresh draw of the flutter of gain and of phase."""
        spreading = self.get_buffer("wandering")
        draws = torch.randn(2, *like.shape[:2], len(spreading), device=like.device)
        return (draws + draws.roll(1, 2)) * 0.5**0.5 @ spreading

    def samples(self, spectra: Tensor) -> Tensor:
        pieces = torch.fft.irfft(spectra, FFT).unflatten(-1, (-1, HOP)).unbind(-2)
        last = len(pieces) - 1
        total = torch.stack([functional.pad(x, (0, 0, k, last - k)) for k, x in enumerate(pieces)]).sum(0)
        return total.flatten(1)[:, LEAD + MARGIN :][:, : spectra.shape[1] * HOP]

    def _spectra(self, samples: Tensor) -> Tensor:
        windows = functional.pad(samples, (MARGIN, MARGIN)).unfold(-1, WINDOW, HOP) * self.window
        return torch.fft.rfft(functional.pad(windows, (LEAD, FFT - WINDOW - LEAD)))


def shifted(turns: Tensor, shift: Tensor) -> Tensor:
    """`shift` has radians for the middle of each hop."""
    return turns + functional.interpolate(shift[:, None], scale_factor=HOP, mode="linear")[:, 0] / (
        2 * math.pi
    )

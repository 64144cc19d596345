"""Draws what kokoro_profile.py recorded: `ARRAYS.npz VARIANT TARGET.png`, run by the peers' Python."""

import sys

import matplotlib.pyplot as plt
import numpy as np

_RATE = 24000


def draw(arrays: dict[str, np.ndarray], variant: str, target: str) -> None:
    figure, axes = plt.subplot_mosaic(
        [["race", "exact"], ["race", "ours"]], figsize=(12, 5), width_ratios=(1, 2)
    )
    race, length = axes["race"], len(arrays["ours"]) / _RATE
    for role, label in (("exact", "exact (the published graph)"), ("ours", variant)):
        times, ends = arrays[f"{role}_times"], arrays[f"{role}_ends"] / _RATE
        race.step([0, *times], [0, *ends], where="post", label=label)
        axes[role].specgram(
            arrays[role] + 1e-7, NFFT=256, Fs=_RATE, noverlap=192, vmin=-115, vmax=-45, cmap="magma"
        )
        axes[role].set(title=label, ylabel="Hz", xlim=(0, length))
    first = arrays["ours_times"][0]
    race.plot([first, first + length], [0, length], "k:", label="playback")
    race.set(xlabel="Time since the request, s", ylabel="Speech delivered, s")
    race.set_xlim(0, 1.1 * arrays["exact_times"][-1])
    race.legend(loc="center right")
    joins = arrays["ours_ends"][:-1] / _RATE
    axes["ours"].plot(joins, np.full(len(joins), 11500), "cv")
    axes["ours"].set(xlabel="Seconds; triangles mark the joins between windows")
    figure.tight_layout()
    figure.savefig(target, dpi=80)


if __name__ == "__main__":
    with np.load(sys.argv[1]) as archive:
        draw(dict(archive), *sys.argv[2:])

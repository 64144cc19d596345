"""Loudness by ffmpeg's meter, which shares no code with ours."""

import subprocess

import numpy as np


def lufs(samples, rate):
    """The meter needs 0.4 s, so a single word is padded."""
    padded = np.pad(samples, (0, max(0, round(0.5 * rate) - len(samples)))).astype("<f4")
    command = f"ffmpeg -nostats -f f32le -ar {rate} -i - -af ebur128 -f null -".split()
    log = subprocess.run(command, input=padded.tobytes(), capture_output=True, check=True).stderr.decode()
    return float(log.rsplit(" I:", 1)[1].split()[0])

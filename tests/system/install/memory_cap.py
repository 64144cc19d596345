"""Runs the service as a Zero 2 W under a 400 MB cgroup: `sudo script/test-install memory`.

The profile is told of a Zero 2 W; the code that runs, and so the memory that it takes, is this machine's.
"""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from edge_tts.voices.pull import pull
from edge_tts.voices.store import VoiceStore
from tests.support.boards import write_board
from tests.support.broker import PATIENCE_S, Broker, wait_for
from tests.support.service_process import ServiceProcess

CAP_MB = 400
MODELS = Path(__file__).parents[3] / ".cache" / "models"
TEXTS = (
    "The washing machine has finished.",
    "It is -3°C outside, with 85% humidity at 7:30 pm.",
    "the hall light and the garden door and the kitchen window " * 14,  # pieces of the greatest length
    "洗衣机洗好了, please take the clothes out.",
    "小河从古老的磨坊旁边静静地流过去" * 5,
)
PRELUDE = """
import dataclasses, os, pathlib, hwprobe
pathlib.Path({group!r}, "cgroup.procs").write_text(str(os.getpid()))
board = dataclasses.replace(hwprobe.probe({board!r}), memory_mb={cap})
hwprobe.probe = lambda *_: board
"""


@contextlib.contextmanager
def capped_group() -> Iterator[tuple[Path, str]]:
    """A cgroup without swap, and the name of its file that holds the peak."""
    own = dict(line.split(":")[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    if "memory" in own:  # version 1
        parent = Path("/sys/fs/cgroup/memory" + own["memory"])
        limits = {"memory.limit_in_bytes": CAP_MB << 20, "memory.swappiness": 0}
        peak = "memory.max_usage_in_bytes"
    else:
        parent = Path("/sys/fs/cgroup")
        limits = {"memory.max": CAP_MB << 20, "memory.swap.max": 0}
        peak = "memory.peak"
    group = parent / f"edgetts-cap-{os.getpid()}"
    group.mkdir()
    try:
        for name, value in limits.items():
            (group / name).write_text(str(value))
        yield group, peak
    finally:
        # A child that prepares graphs may outlive the service.
        wait_for(lambda: not (group / "cgroup.procs").read_text(), "the cgroup to empty", 10 * PATIENCE_S)
        group.rmdir()


def install_voices(folder: Path, with_piper: bool) -> None:
    """A fresh board has Kokoro alone, and the image Piper too. Nothing is prepared."""
    folder.mkdir()
    for name in ("en_US-ljspeech-medium", "af_heart", "zf_xiaoxiao"):
        pull(VoiceStore(MODELS), name)
    (folder / "kokoro-v1.0").symlink_to(MODELS / "kokoro-v1.0")
    for path in MODELS.glob("en_US-ljspeech-medium.*") if with_piper else ():
        shutil.copy(path, folder)


def run(folder: Path, start: str) -> None:
    board = write_board("pi-zero2w", folder / "board")
    with capped_group() as (group, peak), Broker(folder / start / "broker") as broker:
        prelude = PRELUDE.format(group=str(group), board=str(board), cap=CAP_MB)
        settings = {"cache.builtin_phrases": True}
        service = ServiceProcess(folder / start, folder / "models", settings, broker=broker, prelude=prelude)
        with broker.client() as client, service:
            client.wait_until("/status", "online")
            for number, text in enumerate(TEXTS):
                client.say(text, id=str(number))
                if (outcome := client.outcome(str(number), 10 * PATIENCE_S))["state"] != "finished":
                    sys.exit(f"FAIL  {outcome}\n{service.log}")
            profile = next(line for line in service.log.splitlines() if line.startswith("Profile:"))
            print(f"ok    {start}: it starts and speaks under {CAP_MB} MB. {profile}")
            print(f"      Peak RSS of the service: {service.memory_mb('VmHWM'):.0f} MB.")
            print(
                f"      Peak of the cgroup, page cache included: {int((group / peak).read_text()) >> 20} MB."
            )


if __name__ == "__main__":
    for with_piper in (False, True):
        with tempfile.TemporaryDirectory(dir=MODELS.parent if MODELS.exists() else None) as scratch:
            install_voices(Path(scratch, "models"), with_piper)
            run(Path(scratch), "unprepared")
            run(Path(scratch), "prepared")

"""Fits Kokoro's statistics predictor and int8 ranges, and writes them to configs/calibration/."""

import argparse
import os
from pathlib import Path

from tqdm import tqdm

from edge_tts.config import load_config
from edge_tts.families.kokoro.build.calibration import Calibration
from edge_tts.families.kokoro.trained import calibration_path
from edge_tts.voices.store import VoiceStore
from fitting.cases import draw_case
from fitting.observations import observe
from fitting.ranges import fit_ranges
from fitting.reference import Reference
from fitting.regression import fit_predictor
from fitting.saving import save_calibration


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting", description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the observations, so that a run can be resumed")
    parser.add_argument("--cases", type=int, default=844)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()

    store = VoiceStore(load_config().models.dir)
    model = store.voice("af_heart").model
    reference = Reference(model.files["model"], args.threads)
    paths = [args.folder / f"{number}.npz" for number in range(args.cases)]
    for number, path in enumerate(tqdm(paths, unit="case", disable=None)):
        if not path.exists():
            observe(reference, draw_case(store, number), path)
    predictor = fit_predictor(paths, reference.layers.generator())
    target = calibration_path(model.sha256)
    calibration = Calibration(vars(reference.source_weights), predictor, fit_ranges(paths, reference))
    save_calibration(calibration, target)
    print(f"Wrote {target}, {target.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()

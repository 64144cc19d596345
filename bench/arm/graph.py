"""Counts the instructions of one run of each ONNX file on emulated Cortex cores, for quick experiments."""

import argparse
from pathlib import Path

import numpy as np

from bench.arm.emulator import CPUS, count
from bench.harness import table


def main() -> None:
    parser = argparse.ArgumentParser("script/bench arm/graph", description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument(
        "--inputs", required=True, type=Path, help="an .npz file with an array for each input"
    )
    parser.add_argument("--warm", type=Path, help="smaller inputs for the run that is not counted")
    parser.add_argument("--cpu", nargs="+", choices=CPUS, default=CPUS)
    args = parser.parse_args()
    for path in (*args.graphs, args.inputs, args.warm or args.inputs):
        if not path.is_file():
            parser.error(f"{path} is not a file")

    inputs, warming = dict(np.load(args.inputs)), dict(np.load(args.warm or args.inputs))
    runs = [(str(path), warming, inputs) for path in args.graphs]
    columns = [[f"{each / 1e6:.2f}" for each, _ in count(cpu, "graphs", runs)] for cpu in args.cpu]
    header = ["Millions of instructions", *(cpu.upper() for cpu in args.cpu)]
    print(table(header, zip(map(str, args.graphs), *columns, strict=True)))


if __name__ == "__main__":
    main()

"""The frame rate of `Chain.map` on the job that `chain_benchmarks video` does in C++."""

import argparse
import itertools
import statistics
import time

import frameloom
import numpy as np

FRAMES = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chains", nargs="+")
    parser.add_argument("--output-size", default="3840x2160")
    options = parser.parse_args()
    width, height = map(int, options.output_size.split("x"))
    chain = frameloom.Chain(*options.chains, output_size=(width, height))
    picture = np.random.default_rng(1).integers(0, 256, (1080, 1920, 4), np.uint8)
    rates = []
    for _ in range(7):
        start = time.perf_counter()
        frames = sum(1 for _ in chain.map(itertools.repeat(picture, FRAMES)))
        rates.append(frames / (time.perf_counter() - start))
    print(f"{statistics.median(rates[2:]):.0f} frames/s")


if __name__ == "__main__":
    main()

"""Times blur beside scipy.ndimage.gaussian_filter, each from one array in memory to another."""

import argparse
import re
import statistics
import subprocess
import time

import numpy as np
from scipy import ndimage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=4096)
    side = parser.parse_args().side
    ground = np.random.default_rng(1).random((side, side), dtype=np.float32)
    result = np.empty_like(ground)
    print("| radius, cells | Heightstack, ms | SciPy, ms | ratio |\n| --- | --- | --- | --- |")
    for radius in (2, 8, 64):
        command = ["layer_speed", "cpu", str(side), f"blur, {radius} cells"]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        ours = float(re.findall(r"([\d.]+) ms", printed)[0])
        times = []
        for _ in range(3):
            start = time.perf_counter()
            ndimage.gaussian_filter(ground, radius, output=result)
            times.append(1000 * (time.perf_counter() - start))
        theirs = statistics.median(times)
        print(f"| {radius} | {ours:.1f} | {theirs:.0f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()

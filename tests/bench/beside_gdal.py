"""Time `heightstack build` on a folder beside `gdal raster calc`, which sums the same files.

Needs `heightstack` on the PATH. Without --gdal it times Heightstack alone, at each thread count.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from timing import seconds_of


def seconds_after(pause: float, command: list[str], outputs: Path) -> float:
    time.sleep(pause)
    return seconds_of(command, outputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gdal", help="the `gdal` program, of version 3.13")
    parser.add_argument("--extension", default=".r32", help="of Heightstack's output")
    parser.add_argument("--threads", type=int, nargs="+", default=[os.cpu_count()])
    parser.add_argument("--device", default="auto")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--pause", type=float, default=0, help="seconds before each run, so that it gets cold memory")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        build = ["heightstack", "build", str(args.folder), "-o", f"{scratch}/ours{args.extension}", "--quiet"]
        commands = {
            f"heightstack, {n} threads": [*build, "--device", args.device, "--threads", str(n)] for n in args.threads
        }
        if args.gdal:
            inputs = [word for file in sorted(args.folder.iterdir()) for word in ("-i", str(file))]
            calc = "raster calc -q --overwrite --dialect builtin --calc sum --flatten --ot Float32"
            commands["gdal raster calc"] = [args.gdal, *calc.split(), *inputs, "-o", f"{scratch}/theirs.tif"]
        rounds = [
            [seconds_after(args.pause, command, Path(scratch)) for command in commands.values()]
            for _ in range(args.runs)
        ]

    for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{name:28} {statistics.median(times):7.3f} s  ({min(times):.3f} to {max(times):.3f})")


if __name__ == "__main__":
    main()

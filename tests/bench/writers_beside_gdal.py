"""Time writing each compressed format beside gdal_translate, and print a Markdown table with the files' sizes.

Needs `heightstack` and GDAL's programs on the PATH. Both read the same uncompressed GeoTIFF.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import seconds_of


def measure(commands: list[str], runs: int, outputs: Path) -> list[tuple[float, int]]:
    """The median time of each command, taken in turns, and the size of the largest file that it writes."""
    times: list[list[float]] = [[] for _ in commands]
    sizes = [0] * len(commands)
    checksums = set()
    for _ in range(runs):
        for index, command in enumerate(commands):
            times[index].append(seconds_of(command.split(), outputs))
            sizes[index] = max(file.stat().st_size for file in outputs.iterdir())
            info = subprocess.check_output(["gdalinfo", "-json", "-checksum", command.split()[-1]])
            checksums.add(json.loads(info)["bands"][0]["checksum"])
    if len(checksums) > 1:
        raise RuntimeError(f"these wrote different samples: {commands}")
    return [(statistics.median(seconds), size) for seconds, size in zip(times, sizes, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", help="anything that `heightstack build` takes")
    parser.add_argument("--peer", type=Path, default=Path("/usr/bin"), help="the folder of the GDAL to time")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    print("| terrain | output | Heightstack, s | gdal_translate, s | ratio | size beside GDAL's |")
    print("| --- | --- | --- | --- | --- | --- |")
    for source in args.sources:
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as out:
            floats, greys = f"{scratch}/floats.tif", f"{scratch}/greys.tif"
            subprocess.run(["heightstack", "build", source, "-o", floats], check=True, capture_output=True)
            made = subprocess.check_output(
                ["heightstack", "build", source, "--json", "--quiet", "-o", f"{scratch}/t.png"]
            )
            grid = "{width} x {height}".format(**json.loads(made))
            subprocess.run(["gdal_translate", "-q", f"{scratch}/t.png", greys], check=True)
            ours, theirs = "heightstack build --quiet", f"{args.peer}/gdal_translate -q"
            jobs = {
                "16-bit PNG": [f"{ours} {greys} -o {out}/t.png", f"{theirs} {greys} {out}/t.png"],
                "deflated GeoTIFF": [
                    f"{ours} {floats} --compress -o {out}/t.tif",
                    f"{theirs} -co COMPRESS=DEFLATE -co PREDICTOR=3 {floats} {out}/t.tif",
                ],
            }
            for name, commands in jobs.items():
                (time, size), (peer_time, peer_size) = measure(commands, args.runs, Path(out))
                print(
                    f"| {source.name}, {grid} | {name} | {time:.3f} | {peer_time:.3f} | {peer_time / time:.1f} "
                    f"| {size / peer_size:.1%} |"
                )


if __name__ == "__main__":
    main()

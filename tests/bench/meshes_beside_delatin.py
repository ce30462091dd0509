"""Time meshing beside npm's `delatin`, at equal errors, on a square of little-endian floats with no voids.

Needs `mesh_speed` and `node` on the PATH. Neither side's time includes reading the heights.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from array import array
from pathlib import Path
from typing import Any

FORMATS = (".glb", ".stl", ".obj")


def report_of(*command: object) -> Any:
    return json.loads(subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE).stdout)


def our_report(heights: Path, max_error: float) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        return report_of("mesh_speed", heights, max_error, 0, *(f"{scratch}/t{extension}" for extension in FORMATS))


def median_seconds(reports: list[Any]) -> float:
    return statistics.median(float(report["seconds"]) for report in reports)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heights", type=Path)
    parser.add_argument("--delatin", type=Path, required=True, help="its folder, such as node_modules/delatin")
    parser.add_argument("--errors", type=float, nargs="+", default=[0.001], help="as shares of the relief")
    parser.add_argument("--runs", type=int, default=3, help="of Heightstack; delatin runs once")
    args = parser.parse_args()

    heights = array("f", args.heights.read_bytes())
    relief = max(heights) - min(heights)
    script = Path(__file__).with_name("delatin_speed.mjs")
    for share in args.errors:
        ours = [our_report(args.heights, share * relief) for _ in range(args.runs)]
        theirs = report_of("node", "--max-old-space-size=16000", script, args.delatin, args.heights, share * relief)
        seconds, triangles = median_seconds(ours), ours[0]["triangles"]
        print(f"error {share * relief:g}, {share:g} of the relief")
        print(f"  delatin     {theirs['seconds']:8.3f} s {theirs['triangles']:10} triangles")
        print(
            f"  heightstack {seconds:8.3f} s {triangles:10} triangles:",
            f"{theirs['seconds'] / seconds:.1f} times as fast, {triangles / theirs['triangles'] - 1:+.1%} triangles",
        )
        for extension in FORMATS:
            print(f"    to {extension}   {median_seconds([report[extension] for report in ours]):8.3f} s")


if __name__ == "__main__":
    main()

"""Times whole commands for flow and erosion beside WhiteboxTools' fill and D8 flow accumulation."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import seconds_of


def seconds_of_peer(program: str, dem: Path, outputs: Path) -> float:
    fill = f"'{program}' -r=FillDepressions --dem='{dem}' -o='{outputs}/filled.tif' --compress_rasters=false"
    flow = f"'{program}' -r=D8FlowAccumulation -i='{outputs}/filled.tif' -o='{outputs}/flow.tif' --out_type=ca"
    # Its fill crashes now and then.
    for _ in range(9):
        try:
            return seconds_of(["sh", "-c", f"{fill} && {flow} --compress_rasters=false"], outputs)
        except subprocess.CalledProcessError as failure:
            last = failure
    raise last


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dem", type=Path, help="a GeoTIFF of 4096 x 4096")
    parser.add_argument("--whitebox", default="whitebox_tools")
    args = parser.parse_args()
    dem = args.dem.resolve()
    with tempfile.TemporaryDirectory() as work:
        outputs = Path(work, "outputs")
        outputs.mkdir()
        stack = Path(work, "eroded.toml")
        stack.write_text(f"size = [2048, 2048]\n[[layer]]\nfile = '{dem}'\n[[layer]]\nfilter = 'erode'\n")
        build = ["heightstack", "build", "--device", "cpu", "-o", str(outputs / "out.tif")]
        jobs = {
            "`--map flow`": [*build, str(dem), "--map", "flow"],
            "the same within `--memory 64M`": [*build, str(dem), "--map", "flow", "--memory", "64M"],
            "`erode` at 2048 x 2048": [*build, str(stack)],
        }
        theirs = statistics.median(seconds_of_peer(args.whitebox, dem, outputs) for _ in range(3))
        print(f"| job | seconds | times as fast as WhiteboxTools' {theirs:.2f} s |\n| --- | --- | --- |")
        for name, command in jobs.items():
            ours = statistics.median(seconds_of(command, outputs) for _ in range(3))
            print(f"| {name} | {ours:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()

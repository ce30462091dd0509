"""Time `heightstack build` within a memory budget and without, at ten times the usual size, and with 2000 layers.

Needs `heightstack` on the PATH, and 12 GB in TMPDIR. Each stack's layers are links to one fractal file.
"""

import argparse
import filecmp
import os
import subprocess
import tempfile
import time
from pathlib import Path

from timing import write_fractal


def stack_of(folder: Path, side: int, layers: int, extension: str) -> Path:
    source = folder / f"{side}{extension}"
    if not source.exists():
        write_fractal(source, f"{side}x{side}")
    stack = folder / f"{side}_{layers}"
    stack.mkdir()
    for layer in range(layers):
        os.link(source, stack / f"{layer}{extension}")
    return stack


def measure(stack: Path, output: Path, options: list[str]) -> tuple[float, float]:
    """The seconds of one build, and its peak resident memory in MB."""
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    command = ["heightstack", "build", str(stack), "-o", str(output), "--blend", "add", "--quiet", *options]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", nargs="+", default=["cpu"])
    parser.add_argument("--extension", default=".png", help="of the layers")
    parser.add_argument("--runs", type=int, default=3, help="of which the fastest counts")
    args = parser.parse_args()
    cases = [
        (32768, 8, [".tif", ".png"], ["", "2G"]),
        (8192, 8, [".tif", ".png"], [""]),
        (4096, 16, [".tif"], [""]),
        (12953, 16, [".tif"], [""]),
        (1024, 200, [".tif"], [""]),
        (1024, 2000, [".tif"], ["", "512M"]),
    ]
    print("| side | layers | output | device | `--memory` | s | ns a sample | peak MB |\n" + "| --- " * 8 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side, layers, outputs, budgets in cases:
            stack = stack_of(folder, side, layers, args.extension)
            for output in outputs:
                first = folder / f"first{output}"
                for device, budget in ((device, budget) for device in args.device for budget in budgets):
                    file = folder / f"next{output}" if first.exists() else first
                    options = ["--device", device, *(["--memory", budget] if budget else [])]
                    times, peaks = zip(*(measure(stack, file, options) for _ in range(args.runs)), strict=True)
                    if file != first and not filecmp.cmp(first, file, shallow=False):
                        raise SystemExit(f"{options} gave other bytes")
                    each = min(times) / (side * side * layers) * 1e9
                    cells = [
                        side,
                        layers,
                        output,
                        device,
                        budget,
                        f"{min(times):.2f}",
                        f"{each:.3f}",
                        round(max(peaks)),
                    ]
                    print("|", " | ".join(map(str, cells)), "|", flush=True)
                for file in folder.glob(f"[fn]*t{output}"):
                    file.unlink()


if __name__ == "__main__":
    main()

"""Time `heightstack build` with each --device, on stacks either side of where the GPU repays its start.

Needs `heightstack` on the PATH, and a GPU.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from timing import seconds_of, write_fractal

SUM = '[[layer]]\nfile = "ground.png"\n'
ENLARGED = '[[layer]]\nfile = "small.png"\nblend = "max"\n'
NOISE = "[[layer]]\nnoise = { octaves = 8 }\n"
STAMP = '[[layer]]\nfile = "small.png"\nplace = { x = 2000, y = 2000, width = 2500, rotate = 30 }\n'
STACKS = {
    "8 files summed": (4096, SUM * 8),
    "16 enlarged": (8192, ENLARGED * 16),
    "128 enlarged": (8192, ENLARGED * 128),
    "1 of noise": (1025, NOISE),
    "2 of noise": (8192, NOISE * 2),
    "8 of noise": (8192, NOISE * 8),
    "16 of noise": (8192, NOISE * 16),
    "32 of noise": (8192, NOISE * 32),
    "8 stamps": (8192, SUM + STAMP * 8),
    "32 stamps": (8192, SUM + STAMP * 32),
    "128 stamps": (8192, SUM + STAMP * 128),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", default="999")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    print("| layers | side | cpu, s | cuda, s | auto, s | auto beside the better |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as out:
        write_fractal(Path(scratch, "ground.png"), "4096x4096")
        write_fractal(Path(scratch, "small.png"), "1025x1025")
        stack = Path(scratch, "stack.toml")
        for name, (side, layers) in STACKS.items():
            stack.write_text(f"size = [{side}, {side}]\nextent = 4096\n{layers}")
            build = f"heightstack build {stack} -o {out}/t.tif --threads {args.threads} --device".split()
            rounds = [[seconds_of([*build, it], Path(out)) for it in ("cpu", "cuda", "auto")] for _ in range(args.runs)]
            cpu, cuda, auto = (statistics.median(times) for times in zip(*rounds, strict=True))
            print(f"| {name} | {side} | {cpu:.2f} | {cuda:.2f} | {auto:.2f} | {auto / min(cpu, cuda) - 1:+.0%} |")


if __name__ == "__main__":
    main()

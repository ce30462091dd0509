import os
import subprocess
import time
from pathlib import Path


def seconds_of(command: list[str], outputs: Path) -> float:
    """The wall time of one run into an empty folder of outputs, in which GDAL may use every core."""
    for file in outputs.iterdir():
        file.unlink()
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"GDAL_NUM_THREADS": "ALL_CPUS"})
    return time.perf_counter() - start


def write_fractal(path: Path, size: str) -> None:
    """Rough ground from 0 to 512 m on cells of 2 m, of a size such as "257x257"."""
    width, height = size.split("x")
    recipe = path.with_suffix(".toml")
    recipe.write_text(f"size = [{width}, {height}]\ncell_size = 2\n[[layer]]\nnoise = {{ octaves = 8 }}\n")
    subprocess.run(["heightstack", "build", recipe, "-o", path], check=True, capture_output=True)
    recipe.unlink()

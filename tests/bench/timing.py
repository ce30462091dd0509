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

import os
import subprocess
import time


def seconds_of(command: list[str]) -> float:
    """The wall time of one run, in which GDAL may use every core."""
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"GDAL_NUM_THREADS": "ALL_CPUS"})
    return time.perf_counter() - start

"""Times a build of 10,000 roads with their banks at 8192 x 8192, beside gdal_rasterize burning their outlines."""

import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import seconds_of

METRES = 32768
BOUNDS = ["500000", "4000000", str(500000 + METRES), str(4000000 + METRES)]


def winding_line(chance: random.Random) -> list[tuple[float, float]]:
    """Returns about 500 m of road in 10 steps."""
    points = [(500000 + chance.uniform(0, METRES), 4000000 + chance.uniform(0, METRES))]
    heading = chance.uniform(0, math.tau)
    for _ in range(10):
        heading += chance.gauss(0, 0.3)
        points.append((points[-1][0] + 50 * math.cos(heading), points[-1][1] + 50 * math.sin(heading)))
    return points


def write_inputs(work: Path) -> None:
    chance = random.Random(1)
    lines = [{"type": "LineString", "coordinates": winding_line(chance)} for _ in range(10_000)]
    features = [{"type": "Feature", "properties": {}, "geometry": line} for line in lines]
    (work / "lines.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    (work / "hills.toml").write_text(
        f"size = [8192, 8192]\nextent = {METRES}\n[[layer]]\nnoise = {{ wavelength = 6000 }}\nrange = [0, 600]\n"
    )
    (work / "roads.toml").write_text(
        "[[layer]]\nfile = 'dem.tif'\n[[layer]]\nshape = { type = 'road', file = 'roads.gpkg', width = 8 }\n"
    )
    corners = [BOUNDS[0], BOUNDS[3], BOUNDS[2], BOUNDS[1]]
    buffered = ["-dialect", "sqlite", "-sql", "SELECT ST_Buffer(geom, 4, 4) FROM lines"]
    for command in (
        ["heightstack", "build", "hills.toml", "-o", "hills.tif"],
        ["gdal_translate", "-a_srs", "EPSG:32633", "-a_ullr", *corners, "hills.tif", "dem.tif"],
        ["ogr2ogr", "-a_srs", "EPSG:32633", "roads.gpkg", "lines.json"],
        ["ogr2ogr", *buffered, "outlines.gpkg", "roads.gpkg"],
    ):
        subprocess.run(command, cwd=work, check=True, capture_output=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        write_inputs(work)
        outputs = work / "outputs"
        outputs.mkdir()
        out = str(outputs / "out.tif")
        burn = ["gdal_rasterize", "-q", "-burn", "1", str(work / "outlines.gpkg"), out]
        build = ["heightstack", "build", "--device", "cpu", "-o", out]
        jobs = {
            "`gdal_rasterize`, into a new raster": [*burn, "-ot", "Float32", "-tr", "4", "4", "-te", *BOUNDS],
            "`gdal_rasterize`, into a copy of the DEM": ["sh", "-c", f"cp {work}/dem.tif {out} && {' '.join(burn)}"],
            "the DEM with the roads": [*build, str(work / "roads.toml")],
            "the DEM clipped to their outlines": [*build, str(work / "dem.tif"), "--clip", str(work / "outlines.gpkg")],
            "the DEM alone": [*build, str(work / "dem.tif")],
        }
        print("| job | seconds |\n| --- | --- |")
        for name, command in jobs.items():
            print(f"| {name} | {statistics.median(seconds_of(command, outputs) for _ in range(3)):.2f} |")


if __name__ == "__main__":
    main()

"""Time each command on stacks of many shapes beside GDAL's fastest way to the same result, and print a Markdown table.

Needs `heightstack` and the system's GDAL programs on the PATH.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import seconds_of, write_fractal

DEFLATE = "-co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES"


@dataclass
class Layers:
    """So many links to a fractal of each size, converted by gdal_translate."""

    count: int
    sizes: str
    extension: str
    options: str


GREYS = "-ot UInt16 -scale 0 512 0 65535"
BYTES = "-ot Byte -scale 0 512 0 255"
STACKS = {
    "one PNG, 257 x 257": Layers(1, "257x257", ".png", GREYS),
    "4 PNGs, 513 x 513": Layers(4, "513x513", ".png", GREYS),
    "4 GeoTIFFs, 513 x 513, UTM": Layers(4, "513x513", ".tif", DEFLATE + " -a_srs EPSG:32633"),
    "4 GeoTIFFs, 513 x 513, British grid": Layers(4, "513x513", ".tif", DEFLATE + " -a_srs EPSG:27700"),
    "6 PNGs, 3001 x 1777, 8-bit": Layers(6, "3001x1777", ".png", BYTES),
    "6 PNGs, 2049 x 2049, RGBA": Layers(6, "2049x2049", ".png", BYTES + " -b 1 -b 1 -b 1 -b mask"),
    "4 PNGs, 200,000 x 5": Layers(4, "200000x5", ".png", GREYS),
    "4 PNGs, 5 x 200,000": Layers(4, "5x200000", ".png", GREYS),
    "GeoTIFFs of 4000, 2000 and 500 a side": Layers(1, "4000x4000 2000x2000 500x500", ".tif", DEFLATE),
    "300 PNGs, 700 x 700": Layers(300, "700x700", ".png", GREYS),
    "300 GeoTIFFs, 700 x 700, UTM": Layers(300, "700x700", ".tif", DEFLATE + " -a_srs EPSG:32633"),
    "16 PNGs, 4096 x 4096": Layers(16, "4096x4096", ".png", GREYS),
    "16 GeoTIFFs, 4096 x 4096, UTM": Layers(16, "4096x4096", ".tif", DEFLATE + " -a_srs EPSG:32633"),
}


def folder_of(layers: Layers, folder: Path) -> Path:
    folder.mkdir()
    for index, size in enumerate(layers.sizes.split()):
        plain, first = folder.parent / "plain.tif", folder / f"{index}_0{layers.extension}"
        write_fractal(plain, size)
        place = "-a_ullr 400000 504000 404000 500000" if layers.extension == ".tif" else ""
        convert = f"gdal_translate -q --config GDAL_PAM_ENABLED NO -a_nodata none {layers.options} {place}"
        subprocess.run([*convert.split(), plain, first], check=True, capture_output=True)
        for copy in range(1, layers.count):
            os.link(first, folder / f"{index}_{copy}{layers.extension}")
    return folder


def sum_by_gdal(folder: Path) -> str:
    files = sorted(folder.iterdir())
    if len(files) == 1:
        return f"gdal_translate -q -ot Float32 {files[0]} OUT/t.tif"
    inputs = " ".join(f"-i {file}" for file in files)
    return f"gdal raster calc -q --dialect builtin --calc sum --flatten --ot Float32 {inputs} -o OUT/t.tif"


def other_jobs(scratch: Path) -> dict[str, tuple[str, str]]:
    jobs = {}
    for side in (257, 4096):
        dem = folder_of(Layers(1, f"{side}x{side}", ".tif", DEFLATE + " -a_srs EPSG:32633"), scratch / str(side))
        file = dem / "0_0.tif"
        jobs[f"hillshade, {side} a side"] = (
            f"build {file} --map hillshade -o OUT/t.tif",
            f"gdaldem hillshade -q -alg ZevenbergenThorne {file} OUT/t.tif",
        )
        jobs[f"slope, {side} a side"] = (
            f"build {file} --map slope -o OUT/t.tif",
            f"gdaldem slope -q -alg ZevenbergenThorne {file} OUT/t.tif",
        )
        jobs[f"`info`, {side} a side"] = (f"info {file}", f"gdalinfo -mm {file}")
        jobs[f"`probe`, {side} a side"] = (f"probe {file} --at 200,250", f"gdallocationinfo {file} 200 250")
    tiles = scratch / "tiles"
    tiles.mkdir()
    cut = f"heightstack build {file} -o {tiles}/t.tif --tiles 32x32 --no-shared-borders --compress --quiet"
    subprocess.run(cut.split(), check=True, capture_output=True)
    jobs["1024 GeoTIFF tiles of 128 a side"] = (
        f"build {tiles} -o OUT/t.tif",
        f"gdal_translate -q {tiles}/t.vrt OUT/t.tif",
    )
    return jobs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, required=True, help="the folder of the programs of GDAL 3.12 or later")
    parser.add_argument("--real", type=Path, nargs="*", default=[], help="elevation models")
    parser.add_argument("--only", default="", help="a part of the names of the jobs to time")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    print("| job | Heightstack, s | GDAL, s | ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as out:
        stacks = {name: layers for name, layers in STACKS.items() if args.only in name}
        folders = {name: folder_of(stacks[name], Path(scratch, f"stack{i}")) for i, name in enumerate(stacks)}
        jobs = {
            name: (f"build {folder} --blend add -o OUT/t.tif", sum_by_gdal(folder)) for name, folder in folders.items()
        }
        for path in args.real:
            theirs = f"gdal_translate -q -ot Float32 {path} OUT/t.tif"
            jobs[f"real: {path.name}"] = (f"build {path} -o OUT/t.tif", theirs)
        for name, (ours, theirs) in (jobs | other_jobs(Path(scratch))).items():
            if args.only not in name:
                continue
            commands = [
                line.replace("OUT/", out + "/").split() for line in (f"heightstack {ours}", f"{args.peer}/{theirs}")
            ]
            rounds = [[seconds_of(command, Path(out)) for command in commands] for _ in range(args.runs)]
            time, peer_time = (statistics.median(times) for times in zip(*rounds, strict=True))
            print(f"| {name} | {time:.3f} | {peer_time:.3f} | {peer_time / time:.1f} |", flush=True)


if __name__ == "__main__":
    main()

"""Time reading each format beside gdal_translate, and warping beside gdalwarp, and print a Markdown table.

Needs `heightstack` and GDAL's programs on the PATH. Everything writes an uncompressed float32 GeoTIFF.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import seconds_of

GREYS = "-scale -ot UInt16 --config GDAL_PAM_ENABLED NO"
BYTES = "-scale -ot Byte --config GDAL_PAM_ENABLED NO"
DEGREE = (
    "-ot Int16 -a_srs EPSG:4326 -outsize 3601 3601 -a_ullr 9.99986111111 46.00013888889 11.00013888889 44.99986111111"
)
FORMATS = {
    "plain.tif": "",
    "deflate.tif": "-co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES",
    "lzw_int16.tif": "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2",
    "zstd.tif": "-co COMPRESS=ZSTD -co TILED=YES",
    "grey16.png": GREYS,
    "rgb.png": BYTES + " -b 1 -b 1 -b 1",
    "grey.jpg": BYTES,
    "grey.bmp": BYTES,
    "grey16.pgm": GREYS + " -of PNM",
    "text.asc": "-co SIGNIFICANT_DIGITS=7",
    "esri.flt": "-of EHdr",
    "erdas.img": "-of HFA",
    "surfer_text.grd": "-of GSAG",
    "surfer7.grd": "-of GS7BG",
    "grid.nc": "-of netCDF -co FORMAT=NC4 -co COMPRESS=DEFLATE",
    "N45E010.hgt": DEGREE,
    "level2.dt2": DEGREE + " -of DTED",
    "over.vrt": "-of VRT",
}
WARPS = {
    "to degrees": ("--crs EPSG:4326", "-t_srs EPSG:4326"),
    "to the next zone": ("--crs EPSG:32634", "-t_srs EPSG:32634"),
    "shrunk threefold": ("--crs EPSG:32634 --cell-size 6", "-t_srs EPSG:32634 -tr 6 6"),
}


def print_row(name: str, commands: list[str], runs: int, outputs: str) -> None:
    rounds = [[seconds_of(command.split(), Path(outputs)) for command in commands] for _ in range(runs)]
    print(f"| {name} |", " | ".join(f"{statistics.median(times):.3f}" for times in zip(*rounds, strict=True)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a float32 GeoTIFF in UTM zone 33 with 2 m cells")
    parser.add_argument("--peer", type=Path, default=Path("/usr/bin"), help="the folder of the GDAL to time")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as out:
        build = f"heightstack build --quiet -o {out}/ours.tif"
        print("| file | Heightstack, s | system's gdal_translate, s | peer's, s |\n| --- | --- | --- | --- |")
        for name, options in FORMATS.items():
            file = f"{scratch}/{name}"
            subprocess.run(f"gdal_translate -q {options} {args.source} {file}".split(), check=True, capture_output=True)
            translate = f"gdal_translate -q -ot Float32 {file} {out}/theirs.tif"
            # The peer may have been built without the format.
            known = subprocess.run([args.peer / "gdalinfo", file], check=False, capture_output=True).returncode == 0
            peers = [translate, f"{args.peer}/{translate}"] if known else [translate]
            print_row(name, [f"{build} {file}", *peers], args.runs, out)

        print("\n| warp | Heightstack, s | gdalwarp, nearest, s | gdalwarp, cubic, s |\n| --- | --- | --- | --- |")
        for name, (ours, theirs) in WARPS.items():
            warp = f"{args.peer}/gdalwarp -q -multi -wo NUM_THREADS=ALL_CPUS {theirs} {args.source} {out}/theirs.tif"
            print_row(name, [f"{build} {args.source} {ours}", warp, warp + " -r cubic"], args.runs, out)


if __name__ == "__main__":
    main()

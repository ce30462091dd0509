"""Time buildTerrain on the GPU beside the naive kernel and JAX, and print a Markdown table.

Needs `heightstack` and `naive_kernel` on the PATH, and JAX with CUDA.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from typing import Any

# JAX would otherwise keep most of the device's memory from the programs that run beside it.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax
import jax.numpy as jnp


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def build_terrain(layers: list[Any], _previous: Any) -> Any:
    heights = sum(layer.astype(jnp.float32) * 0.0013 - 7 for layer in layers)
    padded = jnp.pad(heights, 1, mode="edge")
    west = (padded[1:-1, :-2] - padded[1:-1, 2:]) / 2
    south = (padded[2:, 1:-1] - padded[:-2, 1:-1]) / 2
    up = jax.lax.rsqrt(west * west + south * south + 1)
    rows, columns = jnp.indices(up.shape, dtype=jnp.float32)
    return jnp.stack([columns, len(up) - 1 - rows, heights, west * up, south * up, up], axis=-1)


def jax_milliseconds(side: int, count: int, sample_type: str) -> float:
    """Runs are queued back to back into a donated buffer, so that dispatch and allocation are not timed."""
    dtype = jnp.uint16 if sample_type == "u16" else jnp.float32
    layers = [jax.random.bits(jax.random.key(i), (side, side), jnp.uint16).astype(dtype) for i in range(count)]
    build = jax.jit(build_terrain, donate_argnums=1, keep_unused=True)
    vertices = build(layers, jnp.zeros((side, side, 6), jnp.float32)).block_until_ready()
    times = []
    for _ in range(7):
        start = time.perf_counter()
        for _ in range(10):
            vertices = build(layers, vertices)
        vertices.block_until_ready()
        times.append((time.perf_counter() - start) * 100)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=8192)
    side = parser.parse_args().side
    bench = json.loads(output_of("heightstack", "bench", "--device", "cuda", "--size", f"{side}x{side}", "--json"))
    print(f"{bench['processor']}, {side} x {side}, copy at {bench['results'][0]['copy_gb_per_second']:.0f} GB/s\n")
    print("| samples | layers | table, ms | of floor | array, ms | of floor | naive kernel, ms | JAX, ms |")
    print("| --- " * 8 + "|")
    for table, array in zip(bench["results"][::2], bench["results"][1::2], strict=True):
        sample_type, count = table["sample_type"], table["layers"]
        ours = " | ".join(f"{run['milliseconds']:.3f} | {run['share_of_floor']:.1%}" for run in (table, array))
        naive = float(output_of("naive_kernel", side, count, sample_type))
        print(f"| {sample_type} | {count} | {ours} | {naive:.2f} | {jax_milliseconds(side, count, sample_type):.2f} |")


if __name__ == "__main__":
    main()

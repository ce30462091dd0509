// The kernel that takes a map from one level to another. Included by grid_kernels.inl.

/// Loads the map at a whole-numbered place along one axis, for each lane. It is NaN outside the map.
HEIGHTSTACK_CELL Floats sourceAt(const Resample& job, Floats place, int column, int row) {
  if (!job.isAlongRows) return loadMap(job.source, column, firstLaneOf(place));
  const Rect cells = job.source.cells;
  const Floats wanted = place - splat(static_cast<float>(cells.left));
  const Floats held = clamped(wanted, 0, static_cast<float>(cells.right - cells.left - 1));
  return select(held == wanted, Gathered<float, 1>(job.source.field.at(cells.left, row), 0, held, splat(0))[0],
                splat(voidHeight));
}

HEIGHTSTACK_CELL void runCell(const Resample& job, int column, int row) {
  const Floats middle =
      (job.isAlongRows ? countFrom(column) : splat(static_cast<float>(row))) * splat(job.step) + splat(job.offset);
  if (job.step <= 1) {
    const Floats from = roundDown(middle);
    return storeMap(job.target, column, row,
                    interpolate(sourceAt(job, from - splat(1), column, row), sourceAt(job, from, column, row),
                                sourceAt(job, from + splat(1), column, row),
                                sourceAt(job, from + splat(2), column, row), middle - from));
  }
  Floats place = roundDown(middle - splat(job.step));
  Floats sum = splat(0);
  Floats weights = splat(0);
  HEIGHTSTACK_ROLLED
  for (int n = 0; static_cast<float>(n) < 2 * job.step; ++n) {
    place = place + splat(1);
    const Floats value = sourceAt(job, place, column, row);
    const Floats weight = maximum(splat(job.step) - absolute(place - middle), splat(0));
    sum = select(isVoid(value), sum, sum + weight * value);
    weights = select(isVoid(value), weights, weights + weight);
  }
  storeMap(job.target, column, row, sum / weights);
}

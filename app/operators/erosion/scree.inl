// The kernels of a talus. Included by grid_kernels.inl.

HEIGHTSTACK_CELL Floats zeroIfVoid(Floats value) { return select(isVoid(value), splat(0), value); }

HEIGHTSTACK_CELL void runCell(const StartScree& job, int column, int row) {
  const Floats here = loadMap(job.ground, column, row);
  storeMap(job.slid.east, column, row,
           select(isVoid(here + loadMap(job.ground, column + 1, row)), splat(0),
                  zeroIfVoid(loadMap(job.coarse.east, column, row))));
  storeMap(job.slid.south, column, row,
           select(isVoid(here + loadMap(job.ground, column, row + 1)), splat(0),
                  zeroIfVoid(loadMap(job.coarse.south, column, row))));
}

/// Returns what a cell has gained, from what has slid across its west, east, north and south sides.
HEIGHTSTACK_CELL Floats gainOf(Floats west, Floats east, Floats north, Floats south, const Nearness& nearness) {
  return (east - zeroIfVoid(west)) * splat(nearness.eastWest) +
         (south - zeroIfVoid(north)) * splat(nearness.northSouth);
}

HEIGHTSTACK_CELL void runCell(const SlideScree& job, int column, int row) {
  const Nearness& nearness = job.nearness;
  const Neighbourhood ground(job.ground, column, row);
  const Neighbourhood east(job.ahead.east, column, row);
  const Neighbourhood south(job.ahead.south, column, row);
  const Floats here = gainOf(east.around[4], east.here, south.around[6], south.here, nearness);
  const Floats toEast = gainOf(east.here, east.around[0], south.around[7], south.around[0], nearness);
  const Floats toSouth = gainOf(east.around[3], east.around[2], south.here, south.around[2], nearness);
  const float pace = 0.25f / (nearness.eastWest * nearness.eastWest + nearness.northSouth * nearness.northSouth);
  const Floats x =
      east.here + zeroIfVoid((ground.around[0] - ground.here) + (toEast - here)) * splat(pace * nearness.eastWest);
  const Floats y =
      south.here + zeroIfVoid((ground.around[2] - ground.here) + (toSouth - here)) * splat(pace * nearness.northSouth);
  const Floats length = squareRoot(x * x + y * y);
  const Floats held = splat(pace * job.steepest);
  const Floats kept = select(length > held, (length - held) / length, splat(0));
  storeMap(job.nextAhead.east, column, row,
           x * kept + splat(job.momentum) * (x * kept - loadMap(job.before.east, column, row)));
  storeMap(job.nextAhead.south, column, row,
           y * kept + splat(job.momentum) * (y * kept - loadMap(job.before.south, column, row)));
  storeMap(job.after.east, column, row, x * kept);
  storeMap(job.after.south, column, row, y * kept);
}

HEIGHTSTACK_CELL void runCell(const FinishScree& job, int column, int row) {
  const Floats gain =
      gainOf(loadMap(job.slid.east, column - 1, row), loadMap(job.slid.east, column, row),
             loadMap(job.slid.south, column, row - 1), loadMap(job.slid.south, column, row), job.nearness);
  storeMap(job.heights, column, row, canonical(loadMap(job.ground, column, row) + gain));
}

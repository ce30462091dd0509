// Weights from the terrain beneath a layer. Included by cell.inl.

/// Returns a value's weight in an interval, from 0 to 1. NaN gives 0.
HEIGHTSTACK_CELL Floats weightIn(const Interval& interval, Floats value) {
  const Floats outside = maximum(splat(interval.low) - value, value - splat(interval.high));
  return select(isVoid(value), splat(0), eased(splat(1) - outside * splat(interval.perFalloff)));
}

/// Returns the angle of a gradient, to within a thousandth of a degree. Processors disagree on the bits of their own
/// arctangents.
HEIGHTSTACK_CELL Floats degreesOf(Floats gradient) {
  const Mask isSteep = gradient > splat(1);
  const Floats t = select(isSteep, splat(1) / gradient, gradient);
  const Floats s = t * t;
  // Abramowitz and Stegun, 4.4.47.
  const Floats radians =
      t * (splat(0.9998660f) +
           s * (splat(-0.3302995f) + s * (splat(0.1801410f) + s * (splat(-0.0851330f) + s * splat(0.0208351f)))));
  const Floats degrees = radians * splat(57.29578f);
  return select(isSteep, splat(90) - degrees, degrees);
}

/// The ground's rise per metre, computed in the same way as for the vertices' normals.
struct Gradient {
  Floats eastward, northward;

  HEIGHTSTACK_CELL Gradient(Floats east, Floats north) : eastward(east), northward(north) {}
  HEIGHTSTACK_CELL Gradient(const MapView& ground, SlopeScale scale, int column, int row, Floats here)
      : eastward(
            slopeAt(loadMap(ground, column - 1, row), here, loadMap(ground, column + 1, row), scale.columnsPerMetre)),
        northward(
            slopeAt(loadMap(ground, column, row + 1), here, loadMap(ground, column, row - 1), scale.rowsPerMetre)) {}

  HEIGHTSTACK_CELL Floats squared() const { return eastward * eastward + northward * northward; }
};

/// Returns the ground's slope in degrees, or NaN at a void. A job with no ground counts as level.
HEIGHTSTACK_CELL Floats groundSlopeAt(const TerrainJob& job, const Layer& layer, int column, int row) {
  if (job.ground.data == nullptr) return splat(0);
  const MapView ground{job.ground, neededFor(job, job.rect).grown(1).within(Rect::of(job.grid.size))};
  const SlopeScale scale =
      job.rowScales != nullptr ? job.rowScales[row] : SlopeScale{layer.columnsPerMetre, layer.rowsPerMetre};
  const Floats here = loadMap(ground, column, row);
  const Gradient rise(ground, scale, column, row, here);
  return select(isVoid(here), here, degreesOf(squareRoot(rise.squared())));
}

HEIGHTSTACK_STAGE void weighByTerrain(const TerrainJob& job, const Layer& layer, const Batch& batch,
                                      const Floats* heights, BatchValues& weights) {
  if (layer.heightMask.perFalloff != 0) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i)
      weights[i] = weights[i] * weightIn(layer.heightMask, heights[i * batch.stride]);
  }
  if (layer.slopeMask.perFalloff == 0) return;
  BatchValues slopes;
  HEIGHTSTACK_ROLLED
  for (int i = 0; i < batch.vectors; ++i) put(slopes, i, groundSlopeAt(job, layer, batch.columnOf(i), batch.row));
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) weights[i] = weights[i] * weightIn(layer.slopeMask, slopes[i]);
}

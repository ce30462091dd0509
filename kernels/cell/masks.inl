// Weights from the terrain beneath a layer. Included by cell.inl.

/// NaN gives 0.
HEIGHTSTACK_CELL Floats weightIn(const Interval& interval, Floats value) {
  const Floats outside = maximum(splat(interval.low) - value, value - splat(interval.high));
  return select(isVoid(value), splat(0), eased(splat(1) - outside * splat(interval.perFalloff)));
}

/// The angle of a gradient, within a thousandth of a degree. Processors disagree on the bits of their own arctangents.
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

/// In degrees, as the vertices' normals have it, and NaN at a void. With no ground, it is level.
HEIGHTSTACK_CELL Floats groundSlopeAt(const TerrainJob& job, const Layer& layer, int column, int row) {
  if (job.ground.data == nullptr) return splat(0);
  const Rect known = neededFor(job, job.rect).grown(1).within(Rect::of(job.grid.size));
  const auto at = [&](int east, int south) HEIGHTSTACK_LAMBDA {
    if (row + south < known.top || row + south >= known.bottom) return splat(voidHeight);
    return loadWithin(job.ground.at(known.left, row + south), column + east - known.left, known.right - known.left);
  };
  const SlopeScale scale =
      job.rowScales != nullptr ? job.rowScales[row] : SlopeScale{layer.columnsPerMetre, layer.rowsPerMetre};
  const Floats here = at(0, 0);
  const Floats eastward = slopeAt(at(-1, 0), here, at(1, 0), scale.columnsPerMetre);
  const Floats northward = slopeAt(at(0, 1), here, at(0, -1), scale.rowsPerMetre);
  return select(isVoid(here), here, degreesOf(squareRoot(eastward * eastward + northward * northward)));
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

// Values that come from a map, or from the heights beneath through a curve. Included by cell.inl.

/// Loads a vector of a map's values, with NaN where the map has no cell.
HEIGHTSTACK_CELL Floats loadMap(const MapView& map, int column, int row) {
  const Rect cells = map.cells;
  if (row < cells.top || row >= cells.bottom) return splat(voidHeight);
  return loadWithin(map.field.at(cells.left, row), column - cells.left, cells.right - cells.left);
}

/// Loads, for each lane, the map's cell that is nearest to a whole column and row.
HEIGHTSTACK_CELL Floats gatherMap(const MapView& map, Floats column, Floats row) {
  const Rect cells = map.cells;
  return Gathered<float, 1>(
      map.field.at(cells.left, cells.top), static_cast<int>(map.field.pitch),
      clamped(column - splat(static_cast<float>(cells.left)), 0, static_cast<float>(cells.right - cells.left - 1)),
      clamped(row - splat(static_cast<float>(cells.top)), 0, static_cast<float>(cells.bottom - cells.top - 1)))[0];
}

HEIGHTSTACK_STAGE void sampleMap(const MapView& map, const Batch& batch, BatchValues& values) {
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) values[i] = loadMap(map, batch.columnOf(i), batch.row);
}

HEIGHTSTACK_STAGE void weighByMap(const MapView& map, const Batch& batch, BatchValues& weights) {
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i)
    weights[i] = weights[i] * saturated(loadMap(map, batch.columnOf(i), batch.row));
}

/// Returns the height at which the curve's period that contains `height` starts.
HEIGHTSTACK_CELL Floats periodStart(const CurveTable& curve, Floats height) {
  return curve.period == 0 ? splat(0) : roundDown(height / splat(curve.period)) * splat(curve.period);
}

HEIGHTSTACK_STAGE void sampleCurve(const CurveTable& curve, const Batch& batch, const Floats* heights,
                                   BatchValues& values) {
  BatchValues within;
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    within[i] = heights[i * batch.stride] - periodStart(curve, heights[i * batch.stride]);
    values[i] = splat(voidHeight);
  }
  HEIGHTSTACK_ROLLED
  for (int n = 0; n < curve.count; ++n) {
    const CurveSegment segment = curve.segments[n];
    const Floats start = splat(n == 0 ? -HeightRange::infinity : segment.from);
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) {
      const Floats t = within[i] - splat(segment.from);
      const Floats value = splat(segment.constant) +
                           t * (splat(segment.linear) + t * (splat(segment.quadratic) + t * splat(segment.cubic)));
      values[i] = select(within[i] >= start, value, values[i]);
    }
  }
  if (curve.period == 0) return;
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) values[i] = values[i] + periodStart(curve, heights[i * batch.stride]);
}

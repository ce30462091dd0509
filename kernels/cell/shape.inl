// Beds and banks, and the weights of outlines. Included by cell.inl.
//
// Each segment holds the ground between a bank that rises from its bed and one that falls from it. The lowest of the
// rising banks and the highest of the falling ones are continuous, so bends and crossings leave no step. Where those
// two contradict each other, as on a sloping bed or between the legs of a hairpin, the nearest beds decide.

/// The segments that may reach a vector of cells.
struct NearSegments {
  const std::uint32_t* first = nullptr;
  const std::uint32_t* end = nullptr;

  HEIGHTSTACK_CELL NearSegments(const ShapeTable& shape, int column, int row) {
    const Rect cells = shape.cells;
    if (column < cells.left || column >= cells.right || row < cells.top || row >= cells.bottom) return;
    const int bin =
        ((row - cells.top) >> shape.binShift) * shape.binsAcross + ((column - cells.left) >> shape.binShift);
    first = shape.binned + shape.binStarts[bin];
    end = shape.binned + shape.binStarts[bin + 1];
  }
};

/// Returns whether a segment lies too far north or south of a row to reach it.
HEIGHTSTACK_CELL bool missesRow(const ShapeTable& shape, const ShapeSegment& segment, float row) {
  const float half = 0.5f * segment.length * segment.south;
  const float gap = (row - segment.row) * shape.cellHeight - segment.y - half;
  return fabsf(gap) > fabsf(half) + 1.001f * (segment.halfWidth + 2 * segment.straight);
}

/// Where cells lie beside a segment, in metres.
struct SegmentOffset {
  Floats along;    ///< The distance along its line, from its start.
  Floats foot;     ///< Likewise, to its nearest point.
  Floats squared;  ///< The square of the distance from that point.
  Mask isReached;

  HEIGHTSTACK_CELL SegmentOffset(const ShapeTable& shape, const ShapeSegment& segment, Floats columns, float row) {
    const Floats x = (columns - splat(segment.column)) * splat(shape.cellWidth) - splat(segment.x);
    const float y = (row - segment.row) * shape.cellHeight - segment.y;
    const Floats across = x * splat(segment.south) - splat(y * segment.east);
    along = x * splat(segment.east) + splat(y * segment.south);
    foot = clamped(along, 0, segment.length);
    squared = (along - foot) * (along - foot) + across * across;
    const float reach = segment.halfWidth + 2 * segment.straight;
    isReached = squared < splat(reach * reach);
  }
};

/// What the segments around a vector of cells allow.
struct BankLimits {
  Floats ceiling = splat(HeightRange::infinity);
  Floats floor = splat(-HeightRange::infinity);
  Floats nearest = splat(HeightRange::infinity);  ///< The distance to the nearest centre line.
  Floats outside = splat(HeightRange::infinity);  ///< The distance to the nearest bed.

  HEIGHTSTACK_CELL BankLimits(const ShapeTable& shape, const NearSegments& near, Floats columns, float row) {
    HEIGHTSTACK_ROLLED
    for (const std::uint32_t* index = near.first; index != near.end; ++index) {
      const ShapeSegment& segment = shape.segments[*index];
      if (missesRow(shape, segment, row)) continue;
      const SegmentOffset offset(shape, segment, columns, row);
      if (!anyOf(offset.isReached)) continue;
      const Floats distance = select(offset.isReached, squareRoot(offset.squared), splat(HeightRange::infinity));
      const Floats beyond = maximum(distance - splat(segment.halfWidth), splat(0));
      const Floats curved = maximum(beyond - splat(segment.straight), splat(0));
      const Floats square = splat(segment.straight * segment.straight);
      const Floats room = square - curved * curved;
      const Floats rise =
          select(room > splat(0), splat(segment.slope) * beyond * (square / room), splat(HeightRange::infinity));
      const Floats bed = splat(segment.height) + splat(segment.grade) * offset.foot;
      // Level ends would cut a step into each neighbour on a slope, so the grade goes on where it allows more.
      const Floats pastEnd = splat(segment.grade) * (offset.along - offset.foot);
      ceiling = minimum(ceiling, bed + maximum(pastEnd, splat(0)) + rise);
      floor = maximum(floor, bed + minimum(pastEnd, splat(0)) - rise);
      nearest = minimum(nearest, distance);
      outside = minimum(outside, beyond);
    }
  }
};

/// Returns the mean height of the nearest beds. The farther a cell is from any, the more of them count.
HEIGHTSTACK_CELL Floats nearestBed(const ShapeTable& shape, const NearSegments& near, Floats columns, float row,
                                   const BankLimits& limits) {
  const Floats farthest = splat(1.5f) * limits.nearest + splat(3) * limits.outside + splat(1e-3f * shape.cellWidth);
  Floats sum = splat(0);
  Floats weights = splat(0);
  HEIGHTSTACK_ROLLED
  for (const std::uint32_t* index = near.first; index != near.end; ++index) {
    const ShapeSegment& segment = shape.segments[*index];
    if (missesRow(shape, segment, row)) continue;
    const SegmentOffset offset(shape, segment, columns, row);
    const Mask counts = both(offset.isReached, offset.squared < farthest * farthest);
    if (!anyOf(counts)) continue;
    const Floats margin =
        minimum(farthest, splat(segment.halfWidth + 2 * segment.straight)) - squareRoot(offset.squared);
    // A segment's grade goes on past its ends, so that neighbours agree on a bed that is level across.
    const Floats along = clamped(offset.along, -2 * segment.halfWidth, segment.length + 2 * segment.halfWidth);
    const Floats above = splat(segment.height) + splat(segment.grade) * along - limits.ceiling;
    sum = select(counts, sum + margin * margin * above, sum);
    weights = select(counts, weights + margin * margin, weights);
  }
  return limits.ceiling + select(weights > splat(0), sum / weights, splat(0));
}

/// Returns the level of the polygon that each cell lies in, or NaN.
HEIGHTSTACK_CELL Floats polygonLevel(const ShapeTable& shape, int column, int row) {
  Floats level = splat(voidHeight);
  if (row < shape.spanTop || row >= shape.spanBottom) return level;
  const std::uint32_t end = shape.rowStarts[row - shape.spanTop + 1];
  std::uint32_t first = shape.rowStarts[row - shape.spanTop];
  for (std::uint32_t last = end; first < last;) {
    const std::uint32_t middle = first + (last - first) / 2;
    if (shape.spans[middle].right > column) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
  HEIGHTSTACK_ROLLED
  for (; first < end && shape.spans[first].left < column + lanes; ++first) {
    const RowSpan span = shape.spans[first];
    const Mask isInside = both(countFrom(column) >= splat(static_cast<float>(span.left)),
                               countFrom(column) < splat(static_cast<float>(span.right)));
    level = select(isInside, splat(span.level), level);
  }
  return level;
}

/// Returns the weight of a bed, or of an outline.
HEIGHTSTACK_CELL Floats shapeWeight(const ShapeTable& shape, Floats level, const BankLimits& limits) {
  if (shape.effect != ShapeEffect::outline)
    return select(both(isVoid(level), limits.outside > splat(0)), splat(0), splat(1));
  return select(isVoid(level), splat(0),
                shape.perFeather == 0 ? splat(1) : eased(limits.nearest * splat(shape.perFeather)));
}

/// Returns the shaped ground, or NaN where the shape leaves the ground alone. If `givesWeight`, it returns the weight.
HEIGHTSTACK_CELL Floats shapeAt(const ShapeTable& shape, int column, int row, Floats ground, bool givesWeight) {
  const NearSegments near(shape, column, row);
  const Floats level = polygonLevel(shape, column, row);
  if ((near.first == near.end || shape.effect == ShapeEffect::outline) && !anyOf(level == level))
    return splat(givesWeight ? 0 : voidHeight);
  const Floats columns = countFrom(column);
  const BankLimits limits(shape, near, columns, static_cast<float>(row));
  if (givesWeight) return shapeWeight(shape, level, limits);

  Floats shaped = minimum(ground, limits.ceiling);
  if (shape.effect != ShapeEffect::channel) {
    shaped = maximum(shaped, limits.floor);
    if (const Mask conflicts = limits.floor > limits.ceiling; anyOf(conflicts)) {
      const Floats bed = nearestBed(shape, near, columns, static_cast<float>(row), limits);
      shaped = select(conflicts, minimum(maximum(bed, limits.ceiling), limits.floor), shaped);
    }
  }
  shaped = select(isVoid(level), shaped, level);
  if (shape.effect == ShapeEffect::cut) shaped = minimum(shaped, ground);
  if (shape.effect == ShapeEffect::fill) shaped = maximum(shaped, ground);
  return select(unless(ground == ground, shaped == ground), shaped, splat(voidHeight));
}

HEIGHTSTACK_STAGE void sampleShape(const Layer& layer, const Batch& batch, const Floats* heights, BatchValues& values) {
  HEIGHTSTACK_ROLLED
  for (int i = 0; i < batch.vectors; ++i)
    put(values, i, shapeAt(layer.shape, batch.columnOf(i), batch.row, heights[i * batch.stride], layer.givesWeight));
}

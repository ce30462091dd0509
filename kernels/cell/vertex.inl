// A cell's vertex, from its height and those of its four neighbours. Included by cell.inl.

struct Vertex {
  Floats x, y, z, normalX, normalY, normalZ;
};

/// Takes central differences, or one-sided ones beside a void or the grid's edge, so that a void tilts no normal.
HEIGHTSTACK_CELL Floats slopeAt(Floats before, Floats here, Floats after, float perMetre) {
  const Floats rise = select(isVoid(after), here, after) - select(isVoid(before), here, before);
  const Floats slope = rise * select(isVoid(after - before), splat(perMetre), splat(0.5f * perMetre));
  return select(isVoid(here), splat(0), slope);
}

/// The pointers are to the heights of the cell and of those north and south of it. Off the grid, heights are NaN.
HEIGHTSTACK_CELL Vertex vertexAt(const Spacing& spacing, int column, int row, const float* north, const float* middle,
                                 const float* south) {
  const SlopeScale scale = spacing.rowScales != nullptr ? spacing.rowScales[row] : spacing.scale;
  const Floats here = loadSamples(middle);
  const Floats eastward = slopeAt(loadSamples(middle - 1), here, loadSamples(middle + 1), scale.columnsPerMetre);
  const Floats northward = slopeAt(loadSamples(south), here, loadSamples(north), scale.rowsPerMetre);
  const Floats up = inverseSquareRoot(eastward * eastward + northward * northward + splat(1));
  return {countFrom(column) * splat(spacing.cellWidth),
          splat(static_cast<float>(spacing.southRow - row) * spacing.cellHeight),
          canonical(here),
          (splat(0) - eastward) * up,
          (splat(0) - northward) * up,
          up};
}

// Where cells lie on a layer. Included by cell.inl.

/// One vector of a batch, in columns and rows from a layer's anchor.
struct LayerPosition {
  Floats column;
  float row;

  HEIGHTSTACK_CELL LayerPosition(const Layer& layer, const Batch& batch, int i)
      : column(countFrom(batch.columnOf(i) - layer.anchor.column)),
        row(static_cast<float>(batch.row - layer.anchor.row)) {}

  HEIGHTSTACK_CELL Floats along(const Linear& axis) const {
    return column * splat(axis.perColumn) + splat(row * axis.perRow + axis.atAnchor);
  }

  /// Returns the distance to the nearest edge in metres, which is negative outside.
  HEIGHTSTACK_CELL Floats depthIn(const Outline& outline) const {
    return minimum(splat(outline.halfWidth) - absolute(along(outline.across)),
                   splat(outline.halfLength) - absolute(along(outline.along)));
  }

  HEIGHTSTACK_CELL Mask isOn(const Outline& outline) const { return depthIn(outline) >= splat(-outline.slack); }

  /// Returns whether the outline clips all lanes, so that their work can be skipped.
  HEIGHTSTACK_CELL bool misses(const Outline& outline) const { return outline.clips && !anyOf(isOn(outline)); }
};

/// Eases a share from 0 to 1, with no crease at either end. NaN gives 0.
HEIGHTSTACK_CELL Floats eased(Floats share) {
  const Floats t = saturated(share);
  return t * t * (splat(3) - splat(2) * t);
}

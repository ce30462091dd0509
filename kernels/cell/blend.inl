// How a layer's value meets the height beneath it. Included by cell.inl.

/// Where there is no height yet, the modes that choose between two heights take the layer's.
HEIGHTSTACK_CELL Floats orValue(Floats beneath, Floats value) { return select(isVoid(beneath), value, beneath); }

template <Blend Mode>
HEIGHTSTACK_CELL Floats blend(Floats beneath, Floats value) {
  if constexpr (Mode == Blend::add) return beneath + value;
  if constexpr (Mode == Blend::subtract || Mode == Blend::difference) return beneath - value;
  if constexpr (Mode == Blend::multiply) return beneath * value;
  if constexpr (Mode == Blend::replace) return value;
  if constexpr (Mode == Blend::min) return minimum(orValue(beneath, value), value);
  if constexpr (Mode == Blend::max) return maximum(orValue(beneath, value), value);
}

/// Moves the height towards the blend by a weight from 0 to 1.
template <Blend Mode>
HEIGHTSTACK_CELL Floats applyValue(Floats beneath, Floats value, Floats weight) {
  const Floats blended = blend<Mode>(beneath, value);
  const Floats partly = select(isVoid(beneath), blended, beneath + weight * (blended - beneath));
  const Floats applied = select(weight == splat(1), blended, select(weight == splat(0), beneath, partly));
  return select(isVoid(value), Mode == Blend::difference ? value : beneath, applied);
}

/// Processors disagree on the bits of a NaN, and on which zero is the smaller. Results have one of each.
HEIGHTSTACK_CELL Floats canonical(Floats height) {
  return select(isVoid(height), splat(voidHeight), height + splat(0));
}

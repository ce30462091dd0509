// How a layer's value meets the height beneath it. Included by cell.inl.

struct Smoothing {
  Floats width, perFourWidths;
};

/// Returns how far a smooth maximum lies above the plain one.
HEIGHTSTACK_CELL Floats fillet(Floats beneath, Floats value, const Smoothing& smoothing) {
  const Floats overlap = maximum(smoothing.width - absolute(beneath - value), splat(0));
  return overlap * overlap * smoothing.perFourWidths;
}

template <Blend Mode>
HEIGHTSTACK_CELL Floats blend(Floats beneath, Floats value, const Smoothing& smoothing) {
  if constexpr (Mode == Blend::add) return beneath + value;
  if constexpr (Mode == Blend::subtract) return beneath - value;
  if constexpr (Mode == Blend::multiply) return beneath * value;
  if constexpr (Mode == Blend::replace) return value;
  if constexpr (Mode == Blend::min) return minimum(beneath, value);
  if constexpr (Mode == Blend::max) return maximum(beneath, value);
  if constexpr (Mode == Blend::smoothMin) return minimum(beneath, value) - fillet(beneath, value, smoothing);
  if constexpr (Mode == Blend::smoothMax) return maximum(beneath, value) + fillet(beneath, value, smoothing);
}

/// Moves the height towards the blend by a weight from 0 to 1. A value is NaN only where it is to make a void.
template <Blend Mode>
HEIGHTSTACK_CELL Floats applyValue(Floats beneath, Floats value, Floats weight, const Smoothing& smoothing) {
  const Floats blended = blend<Mode>(beneath, value, smoothing);
  const Floats applied = select(weight == splat(1), blended, beneath + weight * (blended - beneath));
  if constexpr (choosesHeight(Mode)) return select(both(isVoid(beneath), weight > splat(0)), value, applied);
  return applied;
}

template <Blend Mode>
HEIGHTSTACK_CELL void applyValuesAs(const Blending& layer, const BatchValues& values, const BatchValues& weights,
                                    const Batch& batch, Floats* heights) {
  const Smoothing smoothing{splat(layer.smooth), splat(layer.perFourSmooths)};
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    heights[i * batch.stride] = applyValue<Mode>(heights[i * batch.stride], values[i], weights[i], smoothing);
  }
}

HEIGHTSTACK_STAGE void applyValues(const Blending& layer, const BatchValues& values, const BatchValues& weights,
                                   const Batch& batch, Floats* heights) {
  switch (layer.blend) {
    case Blend::add: applyValuesAs<Blend::add>(layer, values, weights, batch, heights); break;
    case Blend::difference:
    case Blend::subtract: applyValuesAs<Blend::subtract>(layer, values, weights, batch, heights); break;
    case Blend::multiply: applyValuesAs<Blend::multiply>(layer, values, weights, batch, heights); break;
    case Blend::replace: applyValuesAs<Blend::replace>(layer, values, weights, batch, heights); break;
    case Blend::min: applyValuesAs<Blend::min>(layer, values, weights, batch, heights); break;
    case Blend::max: applyValuesAs<Blend::max>(layer, values, weights, batch, heights); break;
    case Blend::smoothMin: applyValuesAs<Blend::smoothMin>(layer, values, weights, batch, heights); break;
    case Blend::smoothMax: applyValuesAs<Blend::smoothMax>(layer, values, weights, batch, heights); break;
  }
}

/// Processors disagree on the bits of a NaN, and on which zero is the smaller. Results have one of each.
HEIGHTSTACK_CELL Floats canonical(Floats height) {
  return select(isVoid(height), splat(voidHeight), height + splat(0));
}

// The heights of a block of cells after a run of layers. Included by cell.inl.

/// What the planes of a plain run have in common.
struct Stride {
  int top, pitch;
};

/// Adds `Count` grid-sized layers of one type. Memory is the limit, so every load starts before any is used.
template <class Sample, int Count, bool HasVoidCodes, class Layout>
HEIGHTSTACK_CELL void addPlainLayers(Layout layout, const Layer* layers, Stride stride, const Batch& batch,
                                     Floats* heights) {
  const std::ptrdiff_t start = static_cast<std::ptrdiff_t>(batch.row - stride.top) * stride.pitch + batch.column;
  Fetched<Sample> samples[Count];
  Decoding decodings[Count];
  Floats voidAddends[Count];
  HEIGHTSTACK_UNROLL
  for (int n = 0; n < Count; ++n) {
    samples[n] = Fetched<Sample>(reinterpret_cast<const Sample*>(layout.samples(layers[n].heights)) + start);
    decodings[n] = decodingOf(layers[n].heights);
    voidAddends[n] = splat(n == 0 ? layers[0].voidAddend : 0);
  }
  const int vectors = batch.vectors;
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < vectors; ++i) {
    Floats height = heights[i];
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < Count; ++n) {
      height = height + decode<Sample, HasVoidCodes>(samples[n], i, decodings[n], voidAddends[n]);
    }
    heights[i] = height;
  }
}

/// Adds layers in groups of as many as the back end likes to load at once, and the rest in smaller groups.
template <class Sample, bool HasVoidCodes, int Count = layersAtOnce<Sample>, class Layout>
HEIGHTSTACK_CELL void addInGroups(Layout layout, const Layer* layers, int count, Stride stride, Block& block) {
  HEIGHTSTACK_ROLLED
  for (; count >= Count; layers += Count, count -= Count) {
    for (int n = 0; n < block.batches; ++n) {
      addPlainLayers<Sample, Count, HasVoidCodes>(layout, layers, stride, block.batch(n), block.heights(n));
    }
  }
  if constexpr (Count > 1) addInGroups<Sample, HasVoidCodes, Count / 2>(layout, layers, count, stride, block);
}

template <bool HasVoidCodes, class Layout>
HEIGHTSTACK_CELL void addPlainRun(Layout layout, const Layer* layers, int count, Block& block) {
  const Stride stride{layers[0].heights.top, layers[0].heights.pitch};
  switch (layers[0].heights.type) {
    case SampleType::u8: addInGroups<std::uint8_t, HasVoidCodes>(layout, layers, count, stride, block); break;
    case SampleType::u16: addInGroups<std::uint16_t, HasVoidCodes>(layout, layers, count, stride, block); break;
    case SampleType::f32: addInGroups<float, HasVoidCodes>(layout, layers, count, stride, block); break;
  }
}

/// A layer's values, NaN at its voids, and its weights from 0 to 1.
template <class Layout>
HEIGHTSTACK_CELL void sampleLayer(Layout layout, const Layer& layer, const Batch& batch, BatchValues& values,
                                  BatchValues& weights) {
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) weights[i] = splat(1);

  // One loop over the three planes keeps a single copy of the sampling code in the kernel.
  const Plane* coverage = layer.coverage.pitch != 0 ? &layer.coverage : nullptr;
  for (int part = 0;; ++part) {
    const bool isHeights = part == 2;
    const Plane& weight = part == 0 ? layer.mask : layer.coverage;
    const Plane& plane = isHeights ? layer.heights : weight;
    if (plane.pitch == 0) continue;
    samplePlane(layout, plane, isHeights ? coverage : nullptr, batch, values);
    if (isHeights) break;
    const Floats atVoids = splat(part == 0 ? 0 : voidHeight);
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) {
      weights[i] = weights[i] * select(isVoid(values[i]), atVoids, minimum(maximum(values[i], splat(0)), splat(1)));
    }
  }
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) values[i] = select(isVoid(weights[i]), weights[i], values[i]);
}

template <Blend Mode>
HEIGHTSTACK_CELL void applyValues(const BatchValues& values, const BatchValues& weights, const Batch& batch,
                                  Floats* heights) {
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) heights[i] = applyValue<Mode>(heights[i], values[i], weights[i]);
}

template <class Layout>
HEIGHTSTACK_CELL void applyLayer(Layout layout, const Layer& layer, const Batch& batch, Floats* heights) {
  BatchValues values;
  BatchValues weights;
  sampleLayer(layout, layer, batch, values, weights);
  if (layer.isBase) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) heights[i] = weights[i] * values[i];
    return;
  }
  switch (layer.blend) {
    case Blend::add: applyValues<Blend::add>(values, weights, batch, heights); break;
    case Blend::subtract: applyValues<Blend::subtract>(values, weights, batch, heights); break;
    case Blend::difference: applyValues<Blend::difference>(values, weights, batch, heights); break;
    case Blend::multiply: applyValues<Blend::multiply>(values, weights, batch, heights); break;
    case Blend::replace: applyValues<Blend::replace>(values, weights, batch, heights); break;
    case Blend::min: applyValues<Blend::min>(values, weights, batch, heights); break;
    case Blend::max: applyValues<Blend::max>(values, weights, batch, heights); break;
  }
}

/// Applies layers, bottom to top, to the block's heights, which hold what lies beneath them.
template <class Layout>
HEIGHTSTACK_CELL void composite(Layout layout, const Layer* layers, int count, Block& block) {
  while (count > 0) {
    const int plain = layers->plainRun < count ? layers->plainRun : count;
    if (plain == 0) {
      for (int n = 0; n < block.batches; ++n) applyLayer(layout, *layers, block.batch(n), block.heights(n));
    } else if (layers->runHasVoidCodes) {
      addPlainRun<true>(layout, layers, plain, block);
    } else {
      addPlainRun<false>(layout, layers, plain, block);
    }
    const int done = plain == 0 ? 1 : plain;
    layers += done;
    count -= done;
  }
}

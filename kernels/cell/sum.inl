// Plain sums of grid-sized layers, at the speed of memory. Included by cell.inl.

/// The first row and the pitch, which the planes of a plain run share.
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
    voidAddends[n] = splat(n == 0 ? layers[0].blending.atVoids : 0);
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

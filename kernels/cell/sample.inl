// A plane's values at the cells of a batch. Included by cell.inl.

struct Decoding {
  Floats scale, offset, voidCode;
};

HEIGHTSTACK_CELL Decoding decodingOf(const Plane& plane) {
  return {splat(plane.scale), splat(plane.offset), splat(plane.voidCode)};
}

/// `sample * scale + offset`, or `otherwise` where the sample is a void.
template <class Sample, bool HasVoidCode = true>
HEIGHTSTACK_CELL Floats decode(const Fetched<Sample>& samples, int i, const Decoding& decoding, Floats otherwise) {
  const Floats value = samples.times(i, decoding.scale) + decoding.offset;
  const Floats coded = HasVoidCode ? select(samples[i] == decoding.voidCode, otherwise, value) : value;
  return std::is_floating_point_v<Sample> ? select(isVoid(samples[i]), otherwise, coded) : coded;
}

template <class Sample, class Layout>
HEIGHTSTACK_CELL const Sample* rowOf(Layout layout, const Plane& plane, int row) {
  return reinterpret_cast<const Sample*>(layout.samples(plane)) +
         static_cast<std::ptrdiff_t>(row - plane.top) * plane.pitch;
}

template <class Sample, class Layout>
HEIGHTSTACK_CELL void sampleDirectly(Layout layout, const Plane& plane, const Batch& batch, BatchValues& values) {
  const Fetched<Sample> samples(rowOf<Sample>(layout, plane, batch.row) + batch.column);
  const Decoding decoding = decodingOf(plane);
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) values[i] = decode(samples, i, decoding, splat(voidHeight));
}

/// Samples of one row from `column` on, as NaN where they are voids, are not covered, or lie off the plane.
template <class Sample, class Layout>
HEIGHTSTACK_CELL Floats tap(Layout layout, const Plane& plane, const Plane* coverage, int row, int column) {
  const Floats none = splat(voidHeight);
  if (row < 0 || row >= plane.size.height) return none;
  Floats samples = loadSamples(rowOf<Sample>(layout, plane, row) + column);
  samples = select(samples == splat(plane.voidCode), none, samples);
  if (coverage == nullptr) return samples;
  return select(loadSamples(rowOf<Sample>(layout, *coverage, row) + column) > splat(0), samples, none);
}

/// Interpolates down the plane's columns first, which loads whole vectors, and then along the strip that results.
template <class Sample, class Layout>
HEIGHTSTACK_CELL void sampleEnlarged(Layout layout, const Plane& plane, const Plane* coverage, const Batch& batch,
                                     BatchValues& values) {
  const std::int32_t* index = plane.columns.index + batch.column;
  const int first = index[0] - 1;
  const int end = index[batch.vectors * lanes - 1] + 3;
  const int endOnPlane = end < plane.size.width ? end : plane.size.width;
  const int row = plane.rows.index[batch.row];
  const Floats down = splat(plane.rows.fraction[batch.row]);

  float strip[(maxBatchVectors + 1) * lanes + 3];
  strip[0] = voidHeight;
  for (int column = first < 0 ? 0 : first; column < endOnPlane; column += lanes) {
    Floats taps[4];
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < 4; ++i) taps[i] = tap<Sample>(layout, plane, coverage, row - 1 + i, column);
    store(interpolate(taps[0], taps[1], taps[2], taps[3], down), strip + (column - first));
  }
  for (int column = endOnPlane; column < end; ++column) strip[column - first] = voidHeight;

  const Decoding decoding = decodingOf(plane);
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    const Neighbours near(strip, index + i * lanes, index[0]);
    const Floats across = loadSamples(plane.columns.fraction + batch.column + i * lanes);
    values[i] = interpolate(near[0], near[1], near[2], near[3], across) * decoding.scale + decoding.offset;
  }
}

template <class Sample, class Layout>
HEIGHTSTACK_CELL void sampleAs(Layout layout, const Plane& plane, const Plane* coverage, const Batch& batch,
                               BatchValues& values) {
  if (plane.enlarged) {
    sampleEnlarged<Sample>(layout, plane, coverage, batch, values);
  } else {
    sampleDirectly<Sample>(layout, plane, batch, values);
  }
}

/// Voids come out as NaN. A `coverage` keeps samples that it does not cover out of their enlarged neighbours.
template <class Layout>
HEIGHTSTACK_CELL void samplePlane(Layout layout, const Plane& plane, const Plane* coverage, const Batch& batch,
                                  BatchValues& values) {
  switch (plane.type) {
    case SampleType::u8: sampleAs<std::uint8_t>(layout, plane, coverage, batch, values); break;
    case SampleType::u16: sampleAs<std::uint16_t>(layout, plane, coverage, batch, values); break;
    case SampleType::f32: sampleAs<float>(layout, plane, coverage, batch, values); break;
  }
}

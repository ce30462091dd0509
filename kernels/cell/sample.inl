// A plane's values at the cells of a batch. Included by cell.inl.

struct Decoding {
  Floats scale, offset, voidCode;
};

HEIGHTSTACK_CELL Decoding decodingOf(const PlaneRows& plane) {
  return {splat(plane.scale), splat(plane.offset), splat(plane.voidCode)};
}

/// Returns `sample * scale + offset`, or `otherwise` where the sample is a void.
template <class Sample, bool HasVoidCode = true>
HEIGHTSTACK_CELL Floats decode(const Fetched<Sample>& samples, int i, const Decoding& decoding, Floats otherwise) {
  const Floats value = samples.times(i, decoding.scale) + decoding.offset;
  const Floats coded = HasVoidCode ? select(samples[i] == decoding.voidCode, otherwise, value) : value;
  return std::is_floating_point_v<Sample> ? select(isVoid(samples[i]), otherwise, coded) : coded;
}

/// A plane with its samples, wherever the layout keeps them.
struct Located {
  const Plane* plane;  ///< The plane, or null if the layer has none.
  const std::byte* samples;

  template <class Sample>
  HEIGHTSTACK_CELL const Sample* at(int column, int row) const {
    return reinterpret_cast<const Sample*>(samples) + static_cast<std::ptrdiff_t>(row - plane->top) * plane->pitch +
           (column - plane->left);
  }
};

template <class Layout>
HEIGHTSTACK_CELL Located locate(Layout layout, const Plane& plane) {
  return {plane.pitch != 0 ? &plane : nullptr, layout.samples(plane)};
}

template <class Sample>
HEIGHTSTACK_CELL void sampleDirectly(Located source, const Batch& batch, BatchValues& values) {
  const Fetched<Sample> samples(source.at<Sample>(batch.column, batch.row));
  const Decoding decoding = decodingOf(*source.plane);
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) values[i] = decode(samples, i, decoding, splat(voidHeight));
}

/// Returns samples of one row from `column` on, as NaN where they are voids, are not covered, or lie off the plane.
template <class Sample>
HEIGHTSTACK_CELL Floats tap(Located source, Located coverage, int row, int column) {
  const Floats none = splat(voidHeight);
  if (row < 0 || row >= source.plane->size.height) return none;
  Floats samples = loadSamples(source.at<Sample>(column, row));
  samples = select(samples == splat(source.plane->voidCode), none, samples);
  if (coverage.plane == nullptr) return samples;
  return select(loadSamples(coverage.at<Sample>(column, row)) > splat(0), samples, none);
}

/// Interpolates down the plane's columns first, which loads whole vectors, and then along the strip that results.
template <class Sample>
HEIGHTSTACK_CELL void sampleEnlarged(Located source, Located coverage, const Batch& batch, BatchValues& values) {
  const Plane& plane = *source.plane;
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
    for (int i = 0; i < 4; ++i) taps[i] = tap<Sample>(source, coverage, row - 1 + i, column);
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

/// A plane as resample.inl reads it. Columns may lie from one before the plane to one past it.
template <class Sample>
struct MappedSource {
  Located source;
  Located coverage;
  Size size;

  template <int Count>
  HEIGHTSTACK_CELL void taps(Floats x, Floats y, Floats (&values)[Count]) const {
    const Floats row = clamped(y, 0, static_cast<float>(size.height - 1));
    const auto gather = [&](Located from) HEIGHTSTACK_LAMBDA {
      return Gathered<Sample, Count>(from.at<Sample>(0, 0), from.plane->pitch, x, row);
    };
    const Gathered<Sample, Count> samples = gather(source);
    // A column that is on the plane lies no further than this from its middle. Off its rows, none does.
    const Floats half = splat(0.5f * static_cast<float>(size.width - 1));
    const Floats reach = select(row == y, half, splat(-1));
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < Count; ++n) {
      const Mask isOn = absolute(x - half + splat(static_cast<float>(n))) <= reach;
      values[n] = select(unless(isOn, samples[n] == splat(source.plane->voidCode)), samples[n], splat(voidHeight));
    }
    if (coverage.plane == nullptr) return;
    const Gathered<Sample, Count> covers = gather(coverage);
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < Count; ++n) values[n] = select(covers[n] > splat(0), values[n], splat(voidHeight));
  }
};

template <class Sample>
HEIGHTSTACK_CELL void sampleMapped(const Layer& layer, Located source, Located coverage, const Batch& batch,
                                   BatchValues& values) {
  const Plane& plane = *source.plane;
  const MappedSource<Sample> taps{source, coverage, plane.size};
  HEIGHTSTACK_ROLLED
  for (int i = 0; i < batch.vectors; ++i) {
    const LayerPosition position(layer, batch, i);
    Floats value = splat(voidHeight);
    if (!position.misses(layer.outline)) {
      const Floats x = clamped(position.along(plane.x), 0, static_cast<float>(plane.size.width - 1));
      const Floats y = clamped(position.along(plane.y), 0, static_cast<float>(plane.size.height - 1));
      value = filteredAt(taps, plane.filter, x, y, plane.spanX, plane.spanY, plane.leastShare) * splat(plane.scale) +
              splat(plane.offset);
    }
    put(values, i, value);
  }
}

template <class Sample>
HEIGHTSTACK_STAGE void sampleAs(const Layer& layer, Located source, Located coverage, const Batch& batch,
                                BatchValues& values) {
  switch (source.plane->sampling) {
    case Sampling::direct: sampleDirectly<Sample>(source, batch, values); break;
    case Sampling::enlarged: sampleEnlarged<Sample>(source, coverage, batch, values); break;
    case Sampling::mapped: sampleMapped<Sample>(layer, source, coverage, batch, values); break;
  }
}

/// Samples a plane, with NaN at voids. A `coverage` keeps samples that it does not cover out of their resampled
/// neighbours.
HEIGHTSTACK_CELL void samplePlane(const Layer& layer, Located source, Located coverage, const Batch& batch,
                                  BatchValues& values) {
  switch (source.plane->type) {
    case SampleType::u8: sampleAs<std::uint8_t>(layer, source, coverage, batch, values); break;
    case SampleType::u16: sampleAs<std::uint16_t>(layer, source, coverage, batch, values); break;
    case SampleType::f32: sampleAs<float>(layer, source, coverage, batch, values); break;
  }
}

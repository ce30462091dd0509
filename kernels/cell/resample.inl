// A raster's value at any place, by each filter. Included by cell.inl, and by the warp.
//
// Places count from the first sample. A Source has a `size`, and `taps<Count>(x, y, values)`, which gives that many
// samples of row y from column x on, as NaN where they are voids or lie off the raster.

HEIGHTSTACK_CELL Floats clamped(Floats value, float low, float high) {
  return minimum(maximum(value, splat(low)), splat(high));
}

template <class Source>
HEIGHTSTACK_CELL Floats nearestAt(const Source& source, Floats x, Floats y) {
  Floats tap[1];
  source.template taps<1>(roundDown(x + splat(0.5f)), roundDown(y + splat(0.5f)), tap);
  return tap[0];
}

/// Interpolates linearly. Beside a void, it returns the nearer sample, void or not.
HEIGHTSTACK_CELL Floats straight(Floats from, Floats to, Floats t) {
  const Floats step = to - from;
  return select(isVoid(step), select(t < splat(0.5f), from, to), from + t * step);
}

template <class Source>
HEIGHTSTACK_CELL Floats bilinearAt(const Source& source, Floats x, Floats y) {
  const Floats left = roundDown(x);
  const Floats top = roundDown(y);
  Floats upper[2];
  Floats lower[2];
  source.template taps<2>(left, top, upper);
  source.template taps<2>(left, top + splat(1), lower);
  return straight(straight(upper[0], lower[0], y - top), straight(upper[1], lower[1], y - top), x - left);
}

template <class Source>
HEIGHTSTACK_CELL Floats cubicAt(const Source& source, Floats x, Floats y) {
  const Floats left = roundDown(x);
  const Floats top = roundDown(y);
  Floats rows[4][4];
  HEIGHTSTACK_UNROLL
  for (int n = 0; n < 4; ++n) source.template taps<4>(left - splat(1), top + splat(n - 1.0f), rows[n]);
  Floats columns[4];
  HEIGHTSTACK_UNROLL
  for (int n = 0; n < 4; ++n) columns[n] = interpolate(rows[0][n], rows[1][n], rows[2][n], rows[3][n], y - top);
  return interpolate(columns[0], columns[1], columns[2], columns[3], x - left);
}

/// One axis of the box that is averaged. Sample n covers from n - 0.5 to n + 0.5.
class BoxSide {
 public:
  HEIGHTSTACK_CELL BoxSide(Floats middle, float span, int side)
      : start_(clamped(middle + splat(0.5f - span / 2), 0, static_cast<float>(side))),
        end_(clamped(middle + splat(0.5f + span / 2), 0, static_cast<float>(side))),
        first_(roundDown(start_)),
        side_(static_cast<float>(side)),
        samples_(span < side_ ? static_cast<int>(ceilf(span)) + 1 : side) {}

  HEIGHTSTACK_CELL int samples() const { return samples_; }
  /// Returns the length of the part that lies on the source, or infinity if the middle lies off it.
  HEIGHTSTACK_CELL Floats length(Floats middle) const {
    return select(middle == clamped(middle, -0.5f, side_ - 0.5f), end_ - start_, splat(HeightRange::infinity));
  }
  HEIGHTSTACK_CELL Floats sample(int n) const { return minimum(first_ + splat(static_cast<float>(n)), splat(side_)); }
  HEIGHTSTACK_CELL Floats shareOf(Floats sample) const {
    return maximum(minimum(end_, sample + splat(1)) - maximum(start_, sample), splat(0));
  }

 private:
  Floats start_, end_, first_;
  float side_;
  int samples_;
};

struct BoxMean {
  Floats mean;    ///< The area-weighted mean of the heights in the box, or NaN if there are none.
  Floats weight;  ///< The area that has heights.
};

template <class Source>
HEIGHTSTACK_CELL BoxMean meanOver(const Source& source, const BoxSide& across, const BoxSide& down) {
  // A box two samples wide touches three samples, which is the most that a stamp needs.
  constexpr int atOnce = 3;
  // Summing differences from the first height keeps level ground level, and large sums precise.
  Floats first = splat(voidHeight);
  Floats sum = splat(0);
  Floats weight = splat(0);
  HEIGHTSTACK_ROLLED
  for (int column = 0; column < across.samples(); column += atOnce) {
    const Floats left = across.sample(column);
    for (int row = 0; row < down.samples(); ++row) {
      Floats taps[atOnce];
      source.template taps<atOnce>(left, down.sample(row), taps);
      HEIGHTSTACK_UNROLL
      for (int n = 0; n < atOnce; ++n) {
        const Floats share = across.shareOf(left + splat(static_cast<float>(n))) * down.shareOf(down.sample(row));
        first = select(isVoid(first), taps[n], first);
        sum = select(isVoid(taps[n]), sum, sum + share * (taps[n] - first));
        weight = select(isVoid(taps[n]), weight, weight + share);
      }
    }
  }
  return {first + sum / weight, weight};
}

/// An average is over a box of at least one sample a side, and is a void unless `leastShare` of that has heights.
template <class Source>
HEIGHTSTACK_CELL Floats filteredAt(const Source& source, Filter filter, Floats x, Floats y, float spanX, float spanY,
                                   float leastShare) {
  if (filter == Filter::nearest) return nearestAt(source, x, y);
  if (filter == Filter::bilinear) return bilinearAt(source, x, y);
  if (filter == Filter::cubic) return cubicAt(source, x, y);
  const BoxSide across(x, spanX < 1 ? 1 : spanX, source.size.width);
  const BoxSide down(y, spanY < 1 ? 1 : spanY, source.size.height);
  const BoxMean box = meanOver(source, across, down);
  return select(box.weight < splat(leastShare) * (across.length(x) * down.length(y)), splat(voidHeight), box.mean);
}

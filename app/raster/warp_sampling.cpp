#include "app/raster/warp_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/raster/warp_sampling.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/highway.h>

#define HEIGHTSTACK_CELL HWY_INLINE

HWY_BEFORE_NAMESPACE();
namespace heightstack::HWY_NAMESPACE {
namespace {

#include "kernels/cpu/floats.inl"
//
#include "kernels/cell/interpolate.inl"

HWY_INLINE Floats clamped(Floats value, float low, float high) {
  return minimum(maximum(value, splat(low)), splat(high));
}

/// Reads the source at whole numbers that lie within its border.
class Gatherer {
 public:
  explicit Gatherer(const Rows& source)
      : first_(source.row<float>(0)), pitch_(static_cast<int>(source.pitch / sizeof(float))) {}

  HWY_INLINE hn::Vec<IntTag> indexOf(Floats x, Floats y) const {
    return hn::ConvertTo(IntTag(), y) * hn::Set(IntTag(), pitch_) + hn::ConvertTo(IntTag(), x);
  }
  HWY_INLINE Floats at(hn::Vec<IntTag> index, int right = 0, int down = 0) const {
    return hn::GatherIndex(FloatTag(), first_ + static_cast<std::ptrdiff_t>(down) * pitch_ + right, index);
  }

 private:
  const float* first_;
  int pitch_;
};

void interpolateAt(const Rows& source, const Places& places, float* values) {
  const Gatherer gather(source);
  for (int i = 0; i < places.count; i += lanes) {
    const Floats x = clamped(loadSamples(places.x + i), -1, static_cast<float>(source.size.width));
    const Floats y = clamped(loadSamples(places.y + i), -1, static_cast<float>(source.size.height));
    const auto index = gather.indexOf(hn::Floor(x), hn::Floor(y));
    Floats columns[4];
    for (int n = 0; n < 4; ++n) {
      columns[n] = interpolate(gather.at(index, n - 1, -1), gather.at(index, n - 1, 0), gather.at(index, n - 1, 1),
                               gather.at(index, n - 1, 2), y - hn::Floor(y));
    }
    const Floats value = interpolate(columns[0], columns[1], columns[2], columns[3], x - hn::Floor(x));
    store(select(x == splat(-1), splat(voidHeight), value), values + i);
  }
}

/// One axis of the boxes. Cell n covers from n - 0.5 to n + 0.5.
class Extent {
 public:
  HWY_INLINE Extent(Floats middle, float span, int side)
      : start_(clamped(middle + splat(0.5f - span / 2), 0, static_cast<float>(side))),
        end_(clamped(middle + splat(0.5f + span / 2), 0, static_cast<float>(side))),
        first_(hn::Floor(start_)),
        side_(static_cast<float>(side)),
        cells_(std::min(static_cast<int>(std::ceil(span)) + 1, side)) {}

  int cells() const { return cells_; }
  /// Of the part that lies on the source, or infinite if the middle does not.
  HWY_INLINE Floats length(Floats middle) const {
    return select(middle == clamped(middle, -0.5f, side_ - 0.5f), end_ - start_, splat(HeightRange::infinity));
  }
  HWY_INLINE Floats cell(int n) const { return minimum(first_ + splat(static_cast<float>(n)), splat(side_)); }
  HWY_INLINE Floats shareOf(Floats cell) const {
    return maximum(minimum(end_, cell + splat(1)) - maximum(start_, cell), splat(0));
  }

 private:
  Floats start_, end_, first_;
  float side_;
  int cells_;
};

void averageAt(const Rows& source, const Places& places, Point span, float* values) {
  const Gatherer gather(source);
  const auto width = static_cast<float>(std::max(span.x, 1.0));
  const auto height = static_cast<float>(std::max(span.y, 1.0));
  for (int i = 0; i < places.count; i += lanes) {
    const Extent across(loadSamples(places.x + i), width, source.size.width);
    const Extent down(loadSamples(places.y + i), height, source.size.height);
    // Summing differences from the first height keeps level ground level, and large sums precise.
    Floats first = splat(voidHeight);
    Floats sum = splat(0);
    Floats weight = splat(0);
    for (int y = 0; y < down.cells(); ++y) {
      for (int x = 0; x < across.cells(); ++x) {
        const Floats value = gather.at(gather.indexOf(across.cell(x), down.cell(y)));
        const Floats share = across.shareOf(across.cell(x)) * down.shareOf(down.cell(y));
        first = select(isVoid(first), value, first);
        sum = select(isVoid(value), sum, sum + share * (value - first));
        weight = select(isVoid(value), weight, weight + share);
      }
    }
    const Floats area = across.length(loadSamples(places.x + i)) * down.length(loadSamples(places.y + i));
    store(select(weight < splat(0.499f) * area, splat(voidHeight), first + sum / weight), values + i);
  }
}

}  // namespace
}  // namespace heightstack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {

HWY_EXPORT(interpolateAt);
HWY_EXPORT(averageAt);

void interpolateAt(const Rows& source, const Places& places, float* values) {
  HWY_DYNAMIC_DISPATCH(interpolateAt)(source, places, values);
}

void averageAt(const Rows& source, const Places& places, Point span, float* values) {
  HWY_DYNAMIC_DISPATCH(averageAt)(source, places, span, values);
}

}  // namespace heightstack
#endif

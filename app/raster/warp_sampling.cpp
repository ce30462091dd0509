#include "app/raster/warp_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/raster/warp_sampling.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/highway.h>

#define HEIGHTSTACK_CELL HWY_INLINE
#define HEIGHTSTACK_ROLLED
#define HEIGHTSTACK_UNROLL

HWY_BEFORE_NAMESPACE();
namespace heightstack::HWY_NAMESPACE {
namespace {

#include "kernels/cpu/floats.inl"
//
#include "kernels/cell/interpolate.inl"
#include "kernels/cell/resample.inl"

/// Presents floats with a border of voids in the form that resample.inl reads.
struct BorderedSource {
  Rows rows;
  Size size = rows.size;

  template <int Count>
  HWY_INLINE void taps(Floats x, Floats y, Floats (&values)[Count]) const {
    const Gathered<float, Count> samples(rows.row<float>(0), static_cast<int>(rows.pitch / sizeof(float)), x, y);
    for (int n = 0; n < Count; ++n) values[n] = samples[n];
  }
};

void resampleAt(const Rows& source, const Places& places, Filter filter, Point span, float* values) {
  for (int i = 0; i < places.count; i += lanes) {
    const Floats x = clamped(loadSamples(places.x + i), -1, static_cast<float>(source.size.width));
    const Floats y = clamped(loadSamples(places.y + i), -1, static_cast<float>(source.size.height));
    const Floats value = filteredAt(BorderedSource{source}, filter, x, y, static_cast<float>(span.x),
                                    static_cast<float>(span.y), leastShareOfHeights);
    store(select(x == splat(-1), splat(voidHeight), value), values + i);
  }
}

void averageWithShares(const Rows& source, const Places& places, Point span, float* values, float* shares) {
  const auto width = static_cast<float>(std::max(span.x, 1.0));
  const auto height = static_cast<float>(std::max(span.y, 1.0));
  for (int i = 0; i < places.count; i += lanes) {
    const Floats x = loadSamples(places.x + i);
    const Floats y = loadSamples(places.y + i);
    const BoxSide across(x, width, source.size.width);
    const BoxSide down(y, height, source.size.height);
    const BoxMean box = meanOver(BorderedSource{source}, across, down);
    // Along an enlarged axis the box is wider than the cell, so it may pass the source's edge when the cell does not.
    const Floats area = (span.x < 1 ? across.length(x) : splat(width)) * (span.y < 1 ? down.length(y) : splat(height));
    store(box.mean, values + i);
    store(box.weight / area, shares + i);
  }
}

}  // namespace
}  // namespace heightstack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {

HWY_EXPORT(resampleAt);
HWY_EXPORT(averageWithShares);

void averageWithShares(const Rows& source, const Places& places, Point span, float* values, float* shares) {
  HWY_DYNAMIC_DISPATCH(averageWithShares)(source, places, span, values, shares);
}

void resampleAt(const Rows& source, const Places& places, Filter filter, Point span, float* values) {
  HWY_DYNAMIC_DISPATCH(resampleAt)(source, places, filter, span, values);
}

}  // namespace heightstack
#endif

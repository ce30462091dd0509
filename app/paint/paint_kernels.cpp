#include "app/paint/paint_kernels.hpp"

#include <tbb/parallel_for.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernels/job.hpp"
#include "kernels/tiling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/paint/paint_kernels.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heightstack::painting::HWY_NAMESPACE {
namespace {

#include "app/operators/cpu_launcher.inl"
#include "kernels/cell/cell.inl"

HWY_INLINE Floats positionOf(const Linear& axis, Cell anchor, int column, int row) {
  return countFrom(column - anchor.column) * splat(axis.perColumn) +
         splat(static_cast<float>(row - anchor.row) * axis.perRow + axis.atAnchor);
}

struct WarpKernel {
  CubicWarp warp;

  template <int Count>
  HWY_INLINE void taps(Floats x, Floats y, Floats (&values)[Count]) const {
    for (int n = 0; n < Count; ++n) values[n] = gatherMap(warp.source, x + splat(static_cast<float>(n)), y);
  }

  HWY_INLINE void operator()(int column, int row) const {
    storeMap(warp.target, column, row,
             canonical(cubicAt(*this, positionOf(warp.x, warp.anchor, column, row),
                               positionOf(warp.y, warp.anchor, column, row))));
  }
};

struct DabKernel {
  Dab dab;

  HWY_INLINE Floats noiseAt(int column, int row) const {
    const NoiseField field{.stepCos = 1.6f, .stepSin = 1.2f};
    Octaves octaves{positionOf(dab.noiseX, dab.anchor, column, row), positionOf(dab.noiseY, dab.anchor, column, row),
                    1};
    Floats sum = splat(0);
    for (const float height : {4.0f, 2.0f, 1.0f, 0.5f}) sum = sum + octaves.next(field) * splat(height);
    return sum;
  }

  HWY_INLINE void operator()(int column, int row) const {
    const Floats paint = loadMap(dab.paint, column, row);
    const Floats along = positionOf(dab.along, dab.anchor, column, row);
    const Floats across = positionOf(dab.across, dab.anchor, column, row);
    const Floats foot = clamped(along, 0, dab.length);
    const Floats distance = squareRoot((along - foot) * (along - foot) + across * across);
    const Floats weight = eased((splat(1) - distance) * splat(dab.perSoftness)) * splat(dab.strength);
    Floats aim = splat(dab.aim) + splat(dab.rise) * foot;
    if (dab.noise != 0 && anyOf(weight > splat(0))) aim = aim + splat(dab.noise) * noiseAt(column, row);
    const Floats lack = dab.current.cells.empty() ? aim : aim - loadMap(dab.current, column, row);
    Floats moved = paint + weight * lack;
    moved = select(absolute(moved - aim) < splat(dab.snap), aim, moved);
    storeMap(dab.target, column, row, select(unless(weight > splat(0), isVoid(lack)), canonical(moved), paint));
  }
};

void runWarp(const CubicWarp& warp) { runTile(WarpKernel{warp}, warp.target.cells); }
void runDab(const Dab& dab) { runTile(DabKernel{dab}, dab.target.cells); }

}  // namespace
}  // namespace heightstack::painting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {
namespace painting {
namespace {

HWY_EXPORT(runWarp);
HWY_EXPORT(runDab);

void dispatch(const CubicWarp& warp) { HWY_DYNAMIC_DISPATCH(runWarp)(warp); }
void dispatch(const Dab& dab) { HWY_DYNAMIC_DISPATCH(runDab)(dab); }

}  // namespace
}  // namespace painting

void runOnHost(const CubicWarp& warp) { painting::dispatch(warp); }
void runOnHost(const Dab& dab) { painting::dispatch(dab); }

}  // namespace heightstack
#endif

// Operators: functions of the ground beneath a layer. Filters give heights, and attributes give what masks select by.
//
// Each is one file, which is included twice. Here it declares a struct with its `name`, its `settings()`, and one of:
//   curve()        it reads only the cell, and buildTerrain applies it;
//   halo(grid)     it reads so many columns and rows around the cell;
//   transform()    it reads the whole grid, in host memory or on disk.
// With HEIGHTSTACK_KERNELS defined, each back end includes it again for the `run` function of one that has a halo.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "app/operators/gaussian.hpp"
#include "app/operators/map_pool.hpp"
#include "app/raster/fill_voids.hpp"
#include "app/raster/setting.hpp"
#include "kernels/job.hpp"
#include "kernels/recipe.hpp"

namespace heightstack {

/// Pairs of a height in and a height out.
using CurvePoints = std::vector<std::array<double, 2>>;

#include "app/operators/attributes.inl"
#include "generated/filters.inl"

using AnyFilter = std::variant<  //
    Blur,                        //
    Sharpen,                     //
    Terrace,                     //
    Curve,                       //
    Deband,                      //
    Despike,                     //
    Warp,                        //
    Tileable,                    //
    FillVoids>;

using AnyAttribute = std::variant<Aspect, Convexity, Occlusion>;
using AnyOperator = std::variant<AnyFilter, AnyAttribute>;

template <class Operator>
concept HasHalo = requires(Operator any) { any.halo(Grid{}); };

/// Every pointer is into the memory of the back end that runs the job.
struct OperatorJob {
  Grid grid;
  const SlopeScale* rowScales = nullptr;  ///< The optional scale of each row, as in TerrainJob.
  MapView ground;                         ///< The target's cells with their halo, as far as the grid has them.
  MapTarget target;
};

/// Returns one filter of each type, with its default settings.
std::vector<AnyFilter> everyFilter();
std::string_view nameOf(const AnyFilter& filter);
/// Returns what is wrong with a filter's settings taken together, or an empty string.
std::string problemOf(const AnyFilter& filter);

/// Returns the filter's curve, or nothing if the filter reads more than its own cell.
std::optional<HeightCurve> curveOf(const AnyFilter& filter);
/// Returns the operator's halo, or zero if it has none.
Size haloOf(const AnyOperator& any, const Grid& grid);
/// Returns the cells of the grid that lie within a halo of `cells`.
Rect withHalo(Rect cells, Size halo, Size grid);
/// Runs an operator that has a halo. On CUDA it returns before it is done.
void runOperator(const AnyOperator& any, const OperatorJob& job, MapPool& pool);

/// Returns whether a filter needs all of the ground before it can give any cell.
bool readsWholeGrid(const AnyFilter& filter);
/// The result of a whole-grid filter: its values, or settings with which it needs only a halo. fitTo may overwrite the
/// ground.
using Fitted = std::variant<std::monostate, SpillableRaster, AnyFilter>;
Fitted fitTo(const AnyFilter& filter, const SpillableRaster& ground, const Grid& grid);

/// Calls `visit` with the filter or the attribute itself.
template <class Visitor>
decltype(auto) visitOperator(const Visitor& visit, const AnyOperator& any) {
  return std::visit([&](const auto& family) -> decltype(auto) { return std::visit(visit, family); }, any);
}

/// Vectors of a batch share their addresses and weights, and hide each other's latency.
inline constexpr int batchVectors = 4;

template <class Kernel>
concept TakesBatches = requires(const Kernel kernel) { kernel.template batch<1>(0, 0); };

void runOperatorOnCpu(const AnyOperator& any, const OperatorJob& job, MapPool& pool);
void runOperatorOnGpu(const AnyOperator& any, const OperatorJob& job, MapPool& pool);

}  // namespace heightstack

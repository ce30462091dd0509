// Operators: functions of the ground beneath a layer. Filters give heights, and attributes give what masks select by.
//
// Each is one file, which is included twice. Here it declares a struct with its `name`, `help` and `settings()`, and
// one of:
//   curve()        it reads only the cell, and buildTerrain applies it;
//   halo(grid)     it reads so many columns and rows around the cell;
//   transform()    it reads the whole grid. If a GPU speeds it up, its `work` is what a cell costs a CPU.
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

#include "app/operators/erosion/erosion.hpp"
#include "app/operators/gaussian.hpp"
#include "app/operators/map_pool.hpp"
#include "app/operators/water/water.hpp"
#include "app/raster/fill_voids.hpp"
#include "app/raster/georeference.hpp"
#include "app/raster/setting.hpp"
#include "kernels/job.hpp"
#include "kernels/recipe.hpp"

namespace heightstack {

/// Pairs of a height in and a height out.
using CurvePoints = std::vector<std::array<double, 2>>;

inline constexpr SettingInfo seaLevelInfo{"sea_level", "Ground at or below this is sea, where water ends",
                                          quantities::metres};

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
    FillVoids,                   //
    Clip,                        //
    FillPits,                    //
    Breach,                      //
    Talus,                       //
    Erode>;

using AnyAttribute = std::variant<Aspect, Convexity, Occlusion, Flow, SoilMoved, Painted>;
using AnyOperator = std::variant<AnyFilter, AnyAttribute>;

template <class Operator>
concept HasHalo = requires(Operator any) { any.halo(Grid{}); };

/// Every pointer is into the memory of the back end that runs the job.
struct OperatorJob {
  Grid grid;
  const SlopeScale* rowScales = nullptr;  ///< The optional scale of each row, as in TerrainJob.
  MapView ground;                         ///< The target's cells with their halo, as far as the grid has them.
  MapTarget target;
  /// Only SoilMoved reads these: the heights after its erosion's layer, that layer's weight, and the erosion's refill.
  MapView after, weights, refill;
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
/// Returns what a cell of a filter costs on a CPU, in octaves of noise.
double workOf(const AnyFilter& filter);
/// Returns whether a filter wears ground away and lays it down, as the `wear` and `deposit` of masks and maps measure.
bool movesSoil(const AnyFilter& filter);
/// The result of a whole-grid filter: its maps, or settings with which it needs only a halo.
using WholeResult = std::variant<std::monostate, WholeMaps, AnyFilter>;
/// It may overwrite the ground.
WholeResult runOnWholeGrid(const AnyFilter& filter, const WholeGround& ground, const ComputeContext& context);

/// Calls `visit` with the filter or the attribute itself.
template <class Visitor>
decltype(auto) visitOperator(const Visitor& visit, const AnyOperator& any) {
  return std::visit([&](const auto& family) -> decltype(auto) { return std::visit(visit, family); }, any);
}

void runOperatorOnCpu(const AnyOperator& any, const OperatorJob& job, MapPool& pool);
void runOperatorOnGpu(const AnyOperator& any, const OperatorJob& job, MapPool& pool);

}  // namespace heightstack

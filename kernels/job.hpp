// What buildTerrain is given: plain data, the same for the CPU and the GPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/geometry.hpp"
#include "kernels/layer.hpp"

namespace heightstack {

enum class Layout : std::uint8_t {
  table,  ///< A table of pointers to planes, each of its own size and sample type.
  array,  ///< One allocation of grid-sized slices, in the widest sample type present.
};

/// The factors that turn differences between neighbouring heights into a slope.
struct SlopeScale {
  float columnsPerMetre = 1;
  float rowsPerMetre = 1;

  static constexpr SlopeScale of(CellSize cell) {
    return {static_cast<float>(1 / cell.width), static_cast<float>(1 / cell.height)};
  }
};

/// Every pointer is into the memory of the back end that runs the job.
struct TerrainJob {
  Grid grid;
  Rect rect;  ///< The cells to write.
  /// If set, this has one scale for each row of the grid. Normals and slope masks use it in place of the grid's cell
  /// size.
  const SlopeScale* rowScales = nullptr;

  Layout layout = Layout::table;
  const std::byte* array = nullptr;  ///< The start of the array layout.
  const Layer* layers = nullptr;     ///< The run of layers to apply, bottom first.
  const Rect* bounds = nullptr;      ///< The cells that each of those layers can change.
  int layerCount = 0;
  Scope scope = Scope::any;  ///< A scope that is wide enough for all of those layers.

  /// Optional: the heights under the run, which are otherwise zero. Vertices need one more cell around `rect`.
  /// It may be `heights` itself, in a job that writes no vertices.
  Field<const float> beneath;
  /// The heights under the run, with one more cell around them, for a slope mask. Only the run's first layer may have
  /// such a mask. This field must never be an output too.
  Field<const float> ground;
  /// Optional maps for the one layer of the run that `readsValues`, and the one that `readsWeights`.
  MapView values;
  MapView weights;

  Field<float> heights;    ///< An optional output of heights.
  Field<float6> vertices;  ///< An optional output of vertices.
  /// Optional output: wherever a layer changes a cell of `topLayerCells`, its index is written over what was there, or
  /// with `marksWeights`, its weight.
  Field<float> topLayers;
  Rect topLayerCells;
  bool marksWeights = false;
};

struct TableLayout {
  HEIGHTSTACK_HOST_DEVICE static const std::byte* samples(const PlaneRows& plane) { return plane.pointer; }
};

struct ArrayLayout {
  const std::byte* array;
  HEIGHTSTACK_HOST_DEVICE const std::byte* samples(const PlaneRows& plane) const { return array + plane.arrayOffset; }
};

}  // namespace heightstack

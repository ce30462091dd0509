#include "app/terrain/free_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/support/errors.hpp"

namespace heightstack {
namespace {

constexpr Size sizeWithoutFiles{1025, 1025};

Grid stretched(Grid grid, const Extent& extent) {
  const Point length{grid.cellWidth * stepsAlong(grid.size.width), grid.cellHeight * stepsAlong(grid.size.height)};
  if (extent.northSouth) {
    return {grid.size, extent.length / stepsAlong(grid.size.width), *extent.northSouth / stepsAlong(grid.size.height)};
  }
  grid.cellWidth *= extent.length / std::max(length.x, length.y);
  grid.cellHeight *= extent.length / std::max(length.x, length.y);
  return grid;
}

}  // namespace

Size gridSizeOf(double width, double height) {
  if (!(std::max(width, height) <= maxSide)) {
    throw UsageError(
        fmt::format("the grid would be {:.0f} x {:.0f}, and a side can be {} at most; see ⟨bounds⟩, and ⟨cell_size⟩, "
                    "which is in metres",
                    width, height, maxSide));
  }
  return {std::max(static_cast<int>(std::lround(width)), 1), std::max(static_cast<int>(std::lround(height)), 1)};
}

Grid gridWithoutCrsOf(const GridSettings& settings, std::span<const GridLayer> layers) {
  const auto largest =
      std::ranges::max_element(layers, {}, [](const GridLayer& layer) { return layer.header().size.cells(); });
  Grid grid{settings.size.value_or(layers.empty() ? sizeWithoutFiles : largest->header().size)};
  const double cell = settings.cellSize.value_or(finestCellSize);
  if (settings.size && cell != finestCellSize) {
    if (settings.extent) throw UsageError("any two of ⟨size⟩, ⟨cell_size⟩ and ⟨extent⟩ decide the third");
    return {grid.size, cell, cell};
  }

  const auto measured = std::ranges::find_if(layers, [&](const GridLayer& layer) {
    return layer.header().cellSize || (liesAtOrigin(layer.header()) && !(settings.size && settings.extent));
  });
  if (measured != layers.end()) {
    const RasterHeader& shape = measured->header();
    const auto [cellWidth, cellHeight] =
        shape.cellSize.value_or(std::array{shape.place().transform.cellWidth(), shape.place().transform.cellHeight()});
    grid.cellWidth = cellWidth * (stepsAlong(shape.size.width) / stepsAlong(grid.size.width));
    grid.cellHeight = cellHeight * (stepsAlong(shape.size.height) / stepsAlong(grid.size.height));
  }
  if (settings.extent || measured == layers.end())
    grid = stretched(grid, settings.extent.value_or(Extent{defaultExtent}));
  if (cell == finestCellSize) return grid;
  return {gridSizeOf(grid.eastWest() / cell + 1, grid.northSouth() / cell + 1), cell, cell};
}

}  // namespace heightstack

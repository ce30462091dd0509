#include "app/ui/grid_tracker.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {
namespace {

std::size_t gridDefiningLayerCount(const Terrain& terrain) {
  return terrain.sources().gridDefiningLayers(terrain.stack()).size();
}

/// Returns whether a file that would have defined the grid could not be read.
bool lacksGridDefiningLayer(const Terrain& terrain) {
  const auto wouldDefine = [](const LayerSettings& layer) { return layer.file() != nullptr && !layer.isStamp(); };
  return !terrain.stack().grid.size &&
         std::cmp_less(gridDefiningLayerCount(terrain), std::ranges::count_if(terrain.stack().layers, wouldDefine));
}

}  // namespace

void GridTracker::start(const Terrain& terrain) {
  equivalents_ = {terrain.stack().grid};
  const bool isOpenToFiles = lacksGridDefiningLayer(terrain) ||
                             (gridDefiningLayerCount(terrain) == 0 && terrain.stack().grid == GridSettings{});
  definingLayers_ = isOpenToFiles ? std::optional(gridDefiningLayerCount(terrain)) : std::nullopt;
}

bool GridTracker::needsNewGrid(const Terrain& terrain, Document& document) {
  const GridSettings& grid = document.stack().grid;
  if (definingLayers_ && grid == equivalents_.front() && gridDefiningLayerCount(terrain) > *definingLayers_) {
    definingLayers_.reset();
    return true;
  }
  if (isShown(grid)) return false;
  leave(terrain, document);
  return true;
}

void GridTracker::leave(const Terrain& terrain, Document& document) {
  if (definingLayers_) return;
  const GridSettings pinned = terrain.pinnedGrid();
  for (const GridSettings& same : equivalents_) document.restateGrid(same, pinned);
  equivalents_.insert(equivalents_.begin(), pinned);
}

void GridTracker::revert(Document& document) const {
  if (!equivalents_.empty()) document.amend([&](Stack& stack) { stack.grid = equivalents_.front(); });
}

void GridTracker::noteEquivalent(const GridSettings& settings, const GridSettings& stated) {
  if (isShown(settings)) equivalents_.push_back(stated);
}

GridSettings GridTracker::stated(const Terrain& terrain, const GridSettings& settings) const {
  return isShown(settings) && !(definingLayers_ && lacksGridDefiningLayer(terrain)) ? terrain.pinnedGrid() : settings;
}

}  // namespace heightstack

// Layers on one grid, built on demand. It works out what an edit changes, and rebuilds only that.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "app/raster/spillable_raster.hpp"
#include "app/terrain/alignment.hpp"
#include "app/terrain/height_cache.hpp"
#include "kernels/layer_table.hpp"

namespace heightstack {

/// Fields are in the back end's memory, and on CUDA a build returns before it is done.
class Composite {
 public:
  /// One that `caches` keeps the heights beneath the layer that is being edited, at four bytes a cell.
  /// `rowCells` has the cell size of each row, or is empty where all rows have that of the grid.
  Composite(Backend& backend, const Grid& grid, bool caches, std::vector<CellSize> rowCells = {});

  /// The layers in use, bottom first.
  void update(const std::vector<StackedLayer>& layers);
  /// The cells whose vertices the updates since the last call may have changed.
  std::vector<Rect> takeChanges();

  /// Says that this layer is the next to be edited, and readies the cache for as long as allowed. Says if it is ready.
  bool prepareFor(std::size_t layer, std::chrono::milliseconds limit);

  const Grid& grid() const { return table_.grid(); }
  Backend& backend() const { return table_.backend(); }
  std::size_t layerCount() const { return layers_.size(); }
  /// The cells that a layer can change.
  Rect boundsOf(std::size_t layer) const { return table_.boundsOf(static_cast<int>(layer)); }
  const Alignment& alignmentOf(std::size_t layer) const { return alignments_[layer]; }
  /// Whether a layer leaves a change in height, in place of the ground.
  bool takesDifference(std::size_t layer) const {
    return layer > 0 && layers_[layer].recipe.blend == Blend::difference;
  }
  /// In square metres on the ground.
  double cellArea(int row) const;
  /// What building the vertices of the whole grid must read and write, now that it has what is in the cache.
  std::size_t bytesPerBuild() const;

  void buildVertices(Rect rect, Field<float6> vertices);
  /// After the lowest `count` layers. With none they are zero.
  void buildHeights(Rect rect, std::size_t count, Field<float> heights);
  /// The same, in host memory.
  void buildHeights(const Piece& heights, std::size_t count);
  std::vector<float> heightsIn(Rect rect, std::size_t count);
  /// For each cell, the highest layer that changed it. There must be a layer.
  void buildTopLayers(Rect rect, Field<float> layers);
  void buildTopLayers(const Piece& layers);
  /// Gives `use` each layer's weight where it changes the ground, and otherwise 0, in host memory, over those cells of
  /// `rect` that it reaches.
  void forEachCover(Rect rect, const std::function<void(std::size_t layer, Rect cells, std::span<const float>)>& use);
  /// For each layer, the heights after it at these cells, in host memory. It is fastest where they lie along a line.
  std::vector<std::vector<float>> profile(std::span<const Cell> cells);
  /// For each of some layers, in rising order, gives `use` the ground beneath it and what its gauge makes of that.
  void forEachGauge(
      Rect rect, std::span<const std::size_t> layers,
      const std::function<void(std::size_t layer, std::span<const float> ground, std::span<const float> gauged)>& use);

 private:
  void run(TerrainJob outputs, int count);
  void buildOnHost(const Piece& target, const std::function<void(Field<float>)>& build);
  void markChanged(Rect rect);
  /// Follows changes up from a layer, through those that look at the ground beneath them.
  void spreadChanges(std::size_t first, std::size_t endOfNew);
  Alignment measure(int layer);
  LayerRecipe shiftedRecipe(std::size_t layer) const;
  void profileWithin(Rect rect, std::span<const Cell> cells, std::vector<std::vector<float>>& heights);

  LayerTable table_;
  std::vector<StackedLayer> layers_;
  std::vector<Alignment> alignments_;
  std::vector<CellSize> rowCells_;
  std::optional<HeightCache> cache_;
  Buffer<float> forHost_;
  int focus_ = 0;               ///< The layer beneath which heights are cached.
  std::vector<Rect> changing_;  ///< The heights that the update in hand changes.
  std::vector<Rect> changes_;
};

}  // namespace heightstack

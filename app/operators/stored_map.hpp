// Maps of a whole grid for operators that need all of it, within any budget of memory.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "app/operators/map_pool.hpp"
#include "app/raster/spillable_raster.hpp"
#include "app/support/progress.hpp"

namespace heightstack {

/// What an operator over the whole grid may use.
struct ComputeContext {
  MapPool* pool;
  Progress* progress;
  std::shared_ptr<SpillPool> spillPool;  ///< With no pool, rasters that leave the back end stay in host memory.
  std::size_t bytes = SIZE_MAX;          ///< The working memory on the pool's back end.
  std::size_t hostBytes = SIZE_MAX;      ///< The working memory on the host, besides the spill pool.

  /// Returns whether a grid can be worked on in one piece, at so many bytes a cell.
  bool holds(Size grid, std::size_t bytesPerCell) const;
};

/// All of the ground beneath a layer.
struct WholeGround {
  SpillableRaster heights;
  Grid grid;
  std::vector<CellSize> rowCells;  ///< The cell size of each row, or empty where all rows have that of the grid.
};

/// The result of a filter over the whole grid.
struct WholeMaps {
  SpillableRaster heights;
  SpillableRaster refill;  ///< If it has cells, the metres that were worn away and then laid down again.
};

/// Returns some cells of a raster of floats in the pool's back end. They may be the raster's own memory.
Map upload(const SpillableRaster& raster, Rect cells, MapPool& pool);

/// Floats that lie whole in a back end's memory, or else in a spillable raster. Copies share them.
class StoredMap {
 public:
  StoredMap() = default;
  /// The values are uninitialised.
  StoredMap(Size size, bool isResident, const ComputeContext& context);
  /// Takes a raster's values, and may share their memory.
  StoredMap(const SpillableRaster& raster, bool isResident, const ComputeContext& context);
  explicit StoredMap(Map resident) : resident_(std::move(resident)) {}

  Rect cells() const { return isResident() ? resident_.cells : raster_.cells(); }
  bool isResident() const { return resident_.field.data != nullptr; }
  /// Returns an uninitialised map of the same size, which lies in the same place.
  StoredMap twin(const ComputeContext& context) const { return {cells().size(), isResident(), context}; }

  /// For a resident map, the pool of these functions must be of its own back end. A map from bufferFor must be written.
  Map read(Rect cells, MapPool& pool) const;
  Map readAround(Rect inner, int halo, MapPool& pool) const { return read(inner.grown(halo).within(cells()), pool); }
  Map bufferFor(Rect cells, MapPool& pool) const;
  void write(const Map& map, MapPool& pool) const;
  SpillableRaster onHost(const ComputeContext& context) const;

 private:
  Map resident_;
  SpillableRaster raster_;
};

/// Cuts a map into squares that fit the context with a halo, or gives all of a resident one.
void forEachTile(const StoredMap& map, int halo, std::size_t bytesPerCell, const ComputeContext& context,
                 const std::function<void(Rect)>& use);

}  // namespace heightstack

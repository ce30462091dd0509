// The table of layers that buildTerrain walks.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/job.hpp"
#include "kernels/layer_describer.hpp"
#include "kernels/resident_shape.hpp"
#include "kernels/scratch_heights.hpp"

namespace heightstack {

using SharedRecipe = std::shared_ptr<const LayerRecipe>;

/// A layer table stays in the back end's memory between jobs. To hide or reorder layers, assign again: no sample moves.
class LayerTable {
 public:
  /// `rowCells` has the cell size of each row, or is empty where all rows have that of the grid.
  LayerTable(Backend& backend, const Grid& grid, std::span<const CellSize> rowCells = {});

  /// The first layer is the base. All planes must be on this back end and in one layout, and for the array, one store.
  void assign(std::span<const LayerRecipe> recipes) { replace(0, size(), recipes); }
  void assign(std::initializer_list<LayerRecipe> recipes) { assign(std::span(recipes)); }
  /// Replaces layers [first, end) with these. The cost depends only on them, unless other layers must move.
  void replace(int first, int end, std::span<const LayerRecipe> recipes);
  /// The table shares these recipes with the caller, in place of copying them.
  void replace(int first, int end, std::span<const SharedRecipe> recipes);

  Backend& backend() const { return *backend_; }
  const Grid& grid() const { return grid_; }
  int size() const { return static_cast<int>(recipes_.size()); }
  const std::vector<SharedRecipe>& recipes() const { return recipes_; }
  /// Returns the cells that a layer can change.
  Rect boundsOf(int layer) const { return bounds_[layer]; }

  /// Returns a job for layers [first, end) over the whole grid. It has no outputs yet.
  TerrainJob job(int first, int end) const;
  TerrainJob job() const { return job(0, size()); }

  /// Returns the cells of `beneath` that run() reads.
  Rect groundFor(const TerrainJob& job) const;
  /// Calls `use` with each plane that a job reads, the samples that affect the result, and those that must be in
  /// memory.
  /// A coverage goes with its heights. The table's own parts of planes must start at the first sample.
  void forEachPlaneRead(const TerrainJob& job,
                        const std::function<void(const PlaneRef&, Rect needed, Rect touched)>& use) const;
  /// Runs a job of this table's, as one run of buildTerrain and another for each slope mask. It sets `ground` itself.
  void run(TerrainJob job);

  /// Returns the bytes of samples that a job for the layers from this one up reads.
  std::size_t sampleBytes(int first) const;

 private:
  /// Layers [first, end), of which only the first may have a slope mask, and the cells that they are needed for.
  struct Run {
    int first;
    int end;
    Rect rect;
  };

  std::vector<Run> runsOf(const TerrainJob& job) const;
  Rect groundFor(const Run& run) const;
  /// Works out plain runs and indices again from `first` on, and downward as far as they change.
  void upload(int first, int end);
  /// The CPU reads the host's own lists, and any other back end a copy of them.
  bool readsHostLists() const { return backend_->device() == Device::cpu; }
  const Layer* firstLayer() const { return readsHostLists() ? layers_.data() : residentLayers_.data(); }

  Backend* backend_;
  Grid grid_;
  LayerDescriber describer_;
  std::vector<SharedRecipe> recipes_;
  std::vector<Layer> layers_;
  std::vector<Rect> bounds_;
  std::vector<Buffer<CurveSegment>> curves_;
  std::vector<std::shared_ptr<const ResidentShape>> shapes_;
  Buffer<Layer> residentLayers_;
  Buffer<Rect> residentBounds_;
  Buffer<SlopeScale> rowScales_;
  const PlaneStore* store_ = nullptr;  ///< The store of any one of the planes.
  ScratchHeights work_;
  ScratchHeights ground_;
};

}  // namespace heightstack

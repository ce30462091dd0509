// Layers on one grid, built on demand. It works out what an edit changes, and rebuilds only that.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "app/raster/spillable_raster.hpp"
#include "app/support/progress.hpp"
#include "app/terrain/evaluator.hpp"

namespace heightstack {

/// A region is a few rectangles that do not overlap.
using Region = std::vector<Rect>;

enum class ProfileOf : std::uint8_t {
  everyLayer,
  topLevel,  ///< A nested layer has the ground beneath its outermost group.
  strata,    ///< Likewise, and the ground beneath an erosion is what that left of it, so that its sediment shows.
};

/// Fields are in the back end's memory, and on CUDA a build returns before it is done.
class Composite {
 public:
  /// `rowCells` has the cell size of each row, or is empty where all rows have that of the grid.
  Composite(Backend& backend, const Grid& grid, Caching caching = {}, std::vector<CellSize> rowCells = {});

  /// Sets the layers in use, bottom first, and then the materials.
  void update(const std::vector<SharedLayer>& layers);
  /// Does the quick part of update(). Nothing may be built until catchUp() or update() has finished the rest.
  void edit(const std::vector<SharedLayer>& layers);
  /// Returns about how long catchUp() would take, as the number of cells that a simple filter does in that time.
  std::size_t pendingWork();
  /// Measures the layers that need it, and fills the caches of operators. After Cancelled it can be called again.
  void catchUp(Progress& progress);
  /// Measures only the layers beneath one, so that its ground can be built.
  void catchUpBeneath(std::size_t layer);
  /// Returns the cells whose vertices the updates since the last call may have changed.
  Region takeChanges();
  /// Likewise, for the cells whose materials they may have changed.
  Region takeMaterialChanges() { return std::exchange(materialChanges_, {}); }

  /// Fills the cache for editing this layer next, for at most `limit`. Returns whether the cache is ready.
  bool prepareFor(std::size_t layer, std::chrono::milliseconds limit);

  const PassGraph& graph() const { return evaluator_.graph(); }
  const Grid& grid() const { return graph().grid(); }
  Backend& backend() const { return graph().backend(); }
  /// Materials do not count. Where a function takes one as a layer, their numbers follow those of the layers.
  std::size_t layerCount() const { return graph().groundCount(); }
  std::size_t materialCount() const { return graph().layers().size() - layerCount(); }
  /// Returns whether a layer lies in a group that is applied as one layer. It then makes no stratum and covers nothing.
  bool isNested(std::size_t layer) const { return graph().layer(layer).nesting > 0; }
  /// Returns whether a layer leaves a change in height, in place of the ground.
  bool takesDifference(std::size_t layer) const {
    return graph().groundOf(layer) > 0 && graph().layer(layer).recipe.blend == Blend::difference;
  }
  /// Returns the area of a cell of this row, in square metres on the ground.
  double cellArea(int row) const;
  /// Returns the bytes that building the vertices of the whole grid must read and write, given what is now cached.
  std::size_t bytesPerBuild() const;
  /// Returns how many cells filters and attributes have been worked out for so far.
  std::size_t cellsOperatedOn() const { return evaluator_.cellsOperatedOn(); }

  void buildVertices(Rect rect, Field<float6> vertices);
  /// Builds the heights after the lowest `count` layers. With no layers, they are zero.
  void buildHeights(Rect rect, std::size_t count, Field<float> heights);
  /// Writes, for each cell, the highest layer that changed it. There must be at least one layer.
  void buildTopLayers(Rect rect, Field<float> layers);

  /// There must be a material. Only the job's outputs and cells need be set.
  void buildMaterials(const MixMaterials& job) { evaluator_.buildMaterials(job); }

  /// The functions from here on put their results in host memory.
  void buildHeights(const Piece& heights, std::size_t count);
  std::vector<float> heightsIn(Rect rect, std::size_t count);
  void buildTopLayers(const Piece& layers);
  /// Builds the heights, the colours and the weights of the materials, which are packed as in MixMaterials, all at
  /// once.
  void buildMaterials(const Piece& heights, const Piece& colours, std::span<const Piece> weights);
  /// Builds the weights of a layer or of a material by itself, from 0 to 1.
  void buildWeights(const Piece& weights, std::size_t layer);
  /// The layer must move soil.
  void buildSoilMoved(const Piece& metres, std::size_t layer, SoilMoved soil);
  /// Runs work on the whole grid, within the composite's budgets.
  void compute(Progress& progress, const std::function<void(const ComputeContext&)>& work);
  /// Builds a piece as Measurer::build does.
  void buildForMeasuring(const Piece& piece, std::size_t layer, std::optional<Stable> side);
  /// Reads the cells of an area as Measurer::sample does.
  void sample(std::size_t layer, CellSampler& sampler, Rect area) { evaluator_.sample(layer, sampler, area); }

  using HostVisitor = std::function<void(std::size_t layer, Rect cells, std::span<const float>)>;
  /// Calls `use` for each layer that is not nested, with its weight where it changes the ground and otherwise 0, over
  /// those cells of `rect` that it can change.
  void forEachCover(Rect rect, const HostVisitor& use);
  /// Like forEachCover, but for every layer, and with its thickness as thickness.hpp defines it.
  void forEachThickness(Rect rect, const HostVisitor& use);
  /// Returns the heights after each layer at these cells. It is fastest where they lie along a line.
  std::vector<std::vector<float>> profile(std::span<const Cell> cells, ProfileOf what = ProfileOf::topLevel);
  /// For each of some layers, in rising order, gives `use` the ground beneath it and that ground less the layer's own
  /// heights.
  void forEachDifference(Rect rect, std::span<const std::size_t> layers,
                         const std::function<void(std::size_t layer, std::span<const float> ground,
                                                  std::span<const float> differences)>& use);

 private:
  void replaceLayers(std::size_t first, std::size_t end, std::span<const SharedLayer> layers,
                     const std::shared_ptr<const Measurement>& kept, bool staysMeasured);
  void editGround(std::span<const SharedLayer> layers);
  void editMaterials(std::span<const SharedLayer> materials);
  /// The targets must have the same cells.
  void buildOnHost(std::span<const Piece* const> targets,
                   const std::function<void(std::span<const Field<float>>)>& build);
  void buildOnHost(const Piece& target, const std::function<void(Field<float>)>& build);
  std::vector<float> downloaded(Field<const float> field, Rect cells);
  /// Follows the changes of layers [first, end) upward, and gives the cells that they change in the result.
  Region spreadChanges(std::size_t first, std::size_t end, const Region& edited, bool keepsGround);
  /// Returns where one layer's result changes, given where its ground and the other layers that it reads have.
  Region spreadThrough(std::size_t index, const Region& ground, const Region& others);
  void noteChanges(const Region& region);
  /// Adds the cells that layers [first, end) can change.
  void includeDomains(Region& region, std::size_t first, std::size_t end) const;
  bool becomesStale(std::size_t index, const Region& ground, const Region& own) const;
  void measureStale(Progress& progress, std::size_t end = SIZE_MAX);
  /// Returns where the new measurement changes what the layer does.
  Region remeasure(std::size_t layer, Progress& progress);
  void profileWithin(Rect rect, std::span<const Cell> cells, std::vector<std::vector<float>>& heights);
  void takeWear(Rect rect, std::span<const Cell> cells, std::vector<std::vector<float>>& heights);

  Evaluator evaluator_;
  Buffer<float> forHost_;
  MapPool computePool_;
  Region changes_;
  Region materialChanges_;
  bool isAllNew_ = false;      ///< Nothing has been built since its first layers came, so no change needs following.
  std::vector<char> isStale_;  ///< For each layer, whether it has to be measured again.
};

}  // namespace heightstack

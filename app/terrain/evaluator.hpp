// Runs the passes that some cells need, and keeps what is worth keeping between edits.
#pragma once

#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/height_cache.hpp"
#include "app/terrain/map_cache.hpp"
#include "app/terrain/pass_graph.hpp"

namespace heightstack {

/// The effect of one layer on some cells, in the back end's memory.
struct LayerEffect {
  std::size_t layer;
  Rect cells;
  Field<const float> before;  ///< The heights before the layer, or null under a base.
  Field<const float> after;
  Field<const float> cover;  ///< If requested, the layer's weight where it changed the ground, and otherwise 0.
};

struct Caching {
  bool keepsGround = false;          ///< Whether the heights beneath the edited layer are cached, at four bytes a cell.
  std::size_t mapBytes = 0;          ///< The budget for caching the maps of operators.
  std::size_t workBytes = SIZE_MAX;  ///< The budgets of a ComputeContext.
  std::size_t hostWorkBytes = SIZE_MAX;
  std::shared_ptr<ResultCache> results;
};

/// Fields are in the back end's memory, and on CUDA a build returns before it is done.
class Evaluator {
 public:
  using Visitor = std::function<void(const LayerEffect&)>;

  Evaluator(Backend& backend, const Grid& grid, Caching caching, std::vector<CellSize> rowCells);

  const PassGraph& graph() const { return graph_; }
  const Caching& caching() const { return caching_; }

  /// These three keep the cache consistent with the graph. A layer that replaces one other keeps the maps that it still
  /// uses.
  void replace(std::size_t first, std::size_t end, std::span<const SharedLayer> layers,
               const std::shared_ptr<const Measurement>& measurement);
  void setMeasurement(std::size_t layer, std::shared_ptr<const Measurement> measurement);
  /// Says that the ground beneath a layer has changed in these cells.
  void invalidate(std::size_t layer, Rect ground);
  /// Says that an erosion, which the layer's masks may read, has changed in these cells.
  void invalidateSoil(std::size_t layer, Rect cells);

  /// Returns the layer beneath which heights are kept, or 0 if none are.
  int focus() const { return heightCache_ ? focus_ : 0; }
  void setFocus(std::size_t layer) { focus_ = static_cast<int>(layer); }
  /// Computes a few more of the kept heights, and returns whether any were missing.
  bool fillSomeGround();
  /// Returns how many cells the caches of operators lack.
  std::size_t missingMapCells();
  /// Computes the missing cells of those caches, from the bottom up.
  void fillMaps(Progress& progress);
  /// Returns how many cells operators have made so far.
  std::size_t cellsOperatedOn() const { return cellsOperatedOn_; }

  /// Writes a job's outputs after the lowest `count` layers. Only the job's outputs and rectangle need be set.
  void build(const TerrainJob& outputs, std::size_t count);
  /// Applies another recipe to a layer's ground and maps, within the layer's bounds.
  void buildVariant(std::size_t layer, const LayerRecipe& recipe, const MapTarget& target);
  /// The layer must move soil.
  void buildSoilMoved(std::size_t layer, SoilMoved soil, const MapTarget& target);
  /// Mixes all materials, or `only` one, into a job's outputs, and writes the heights too if given a field. Only the
  /// job's outputs and cells need be set.
  void buildMaterials(MixMaterials job, Field<float> heights = {}, std::optional<int> only = {});
  /// Reads, in an area, the ground beneath a shape or the weights of a scatter's masks.
  void sample(std::size_t layer, CellSampler& sampler, Rect area);
  /// Applies each layer by itself, from the bottom up, and shows what it does to those of the cells that it can change.
  void forEachLayer(Rect cells, bool wantsCovers, const Visitor& visit);
  /// Copies a field into the target, or writes zeros if the source is null.
  void copy(Field<const float> source, const MapTarget& target);

 private:
  struct Request {
    int pass;
    int end;  ///< If the pass has layers, they stop here.
    Rect cells;
    TerrainJob outputs;  ///< If it has no heights or vertices, the result is a map.
    const Visitor* visit = nullptr;
    bool wantsCovers = false;
    bool usesFocus = true;
    std::span<const PassInput> kept;  ///< Further maps to make, whose steps keep their results.
  };
  /// A pass, as one request runs it.
  struct Step {
    Pass pass;
    Rect cells;
    MapCache* cache = nullptr;
    Map keptGround;  ///< Cached heights that stand in for the pass's own ground.
    int lastReader = noPass;
    Map result;
  };

  /// Works out from the top down which cells each pass has to make.
  std::vector<Step> stepsFor(const Request& request);
  std::vector<Step> runSteps(const Request& request);
  Map evaluate(const Request& request);
  Map run(const Step& step, TerrainJob job, Map ground, const Request& request);
  Map mapOf(int pass, Rect cells);
  Map heightsAfter(std::size_t count, Rect cells);
  /// Settles how much of a pass has to run, given what the caches hold.
  void consultCaches(Step& step, bool usesFocus, int margin);
  /// Returns null for a pass that has no cache, and for which there is no room.
  MapCache* cacheFor(const Pass& pass);
  Field<float> keptGround(Rect cells);
  Map runOperation(const Step& step, const TerrainJob& maps, Map ground);
  Map paintOn(const Painted& painted, Rect cells);
  /// Drops the maps that a layer no longer has a use for.
  void dropUnusedMaps(std::size_t layer);
  /// Runs an operation that is not stored. `job` has its maps and its target.
  void operate(const Pass& pass, OperatorJob job);
  Map runLayers(const Step& step, TerrainJob job, Map ground);
  Map runEachLayer(const Step& step, const TerrainJob& maps, Map ground, const Request& request);

  PassGraph graph_;
  LayerTable variants_;
  MapPool pool_;
  Caching caching_;
  std::optional<HeightCache> heightCache_;
  int focus_ = 0;
  std::vector<std::list<MapCache>> mapCaches_;  ///< The cached maps of each layer.
  std::size_t cellsOperatedOn_ = 0;
};

}  // namespace heightstack

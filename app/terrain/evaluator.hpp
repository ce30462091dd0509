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

/// What one layer did to some cells, in the back end's memory.
struct LayerEffect {
  std::size_t layer;
  Rect cells;
  Field<const float> before;  ///< Null under a base.
  Field<const float> after;
  Field<const float> cover;  ///< If it was asked for: the layer's weight where it changed the ground, and otherwise 0.
};

struct Caching {
  bool keepsGround = false;  ///< Beneath the layer that is being edited, at four bytes a cell.
  std::size_t mapBytes = 0;  ///< For the maps of operators.
};

/// Fields are in the back end's memory, and on CUDA a build returns before it is done.
class Evaluator {
 public:
  using Visitor = std::function<void(const LayerEffect&)>;

  Evaluator(Backend& backend, const Grid& grid, Caching caching, std::vector<CellSize> rowCells);

  const PassGraph& graph() const { return graph_; }
  const Caching& caching() const { return caching_; }

  /// These three keep the cache true to the graph. Where one layer replaces one, it keeps the maps that it still has.
  void replace(std::size_t first, std::size_t end, std::span<const StackedLayer> layers);
  void setMeasurement(std::size_t layer, std::shared_ptr<const Measurement> measurement);
  /// Says that the ground beneath a layer has changed in these cells.
  void invalidate(std::size_t layer, Rect ground);

  /// The layer beneath which heights are kept, or 0 if none are.
  int focus() const { return heightCache_ ? focus_ : 0; }
  void setFocus(std::size_t layer) { focus_ = static_cast<int>(layer); }
  /// Works out a few more of those heights, and says whether any were missing.
  bool fillSomeGround();
  /// Returns how many cells the caches of operators lack.
  std::size_t missingMapCells();
  /// Works them out, from the bottom up.
  void fillMaps(Progress& progress);
  /// How many cells operators have made so far.
  std::size_t cellsOperatedOn() const { return cellsOperatedOn_; }

  /// Writes the outputs of a job that has only those and its rectangle, after the lowest `count` layers.
  void build(const TerrainJob& outputs, std::size_t count);
  /// What another recipe makes of a layer's ground and maps, within the layer's bounds.
  void buildVariant(std::size_t layer, const LayerRecipe& recipe, const MapTarget& target);
  /// Applies each layer by itself, from the bottom up, and shows what it does to those of the cells that it can change.
  void forEachLayer(Rect cells, bool wantsCovers, const Visitor& visit);
  /// With no source it writes zeros.
  void copy(Field<const float> source, const MapTarget& target);

 private:
  struct Request {
    int pass;
    int end;  ///< If the pass has layers, they stop here.
    Rect cells;
    const TerrainJob* outputs = nullptr;  ///< With none, the result is a map.
    const Visitor* visit = nullptr;
    bool wantsCovers = false;
    bool usesFocus = true;
  };
  /// A pass, as one request runs it.
  struct Step {
    Pass pass;
    Rect cells;
    MapCache* cache = nullptr;
    Map keptGround;  ///< In the place of the pass's own.
    int lastReader = noPass;
    Map result;
  };

  Map evaluate(const Request& request);
  Map mapOf(int pass, Rect cells);
  Map heightsAfter(std::size_t count, Rect cells);
  /// Settles how much of a pass has to run, given what the caches hold.
  void consultCaches(Step& step, const Request& request, bool isLast);
  /// Returns null for a pass that has no cache, and for which there is no room.
  MapCache* cacheFor(const Pass& pass);
  Field<float> keptGround(Rect cells);
  Map runOperation(const Step& step, Map ground);
  Map upload(const SpillableRaster& stored, Rect cells);
  Map runLayers(const Step& step, TerrainJob job, Map ground);
  Map runEachLayer(const Step& step, const TerrainJob& maps, Map ground, const Request& request);

  PassGraph graph_;
  LayerTable variants_;
  MapPool pool_;
  Caching caching_;
  std::optional<HeightCache> heightCache_;
  int focus_ = 0;
  std::vector<std::list<MapCache>> mapCaches_;  ///< For each layer.
  std::size_t cellsOperatedOn_ = 0;
};

}  // namespace heightstack

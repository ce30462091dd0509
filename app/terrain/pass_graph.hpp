// Layers compiled into passes. Each pass makes one map from those of earlier ones.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "app/operators/materials.hpp"
#include "app/terrain/measurement.hpp"
#include "kernels/layer_table.hpp"

namespace heightstack {

inline constexpr int noPass = -1;

struct Pass {
  enum class Kind : std::uint8_t {
    layers,     ///< One call of buildTerrain for layers [first, end).
    mask,       ///< One call for layers [first, end) of the mask table: a step of a mask, or scattered copies.
    operation,  ///< An operator. For SoilMoved, `first` is the layer that eroded, and `values` the heights after it.
  };

  Kind kind = Kind::layers;
  int owner = 0;  ///< The layer that the pass serves, or the first of its layers.
  int first = 0;
  int end = 0;
  int beneath = noPass;  ///< The pass that gives the ground. With noPass, the ground is zero.
  int values = noPass;   ///< The passes that give the first layer's values and weights.
  int weights = noPass;
  std::optional<AnyAttribute> attribute;  ///< If this is unset, an operation runs its owner's filter.

  const Painted* painted() const { return attribute ? std::get_if<Painted>(&*attribute) : nullptr; }
};

/// The cells that one pass reads of another's map.
struct PassInput {
  int pass = noPass;
  Rect cells;
};

/// A table of a material's mask, with the passes that give its maps.
struct TableSource {
  struct Map {
    int pass;
    Interval interval;
  };
  int material = 0;
  MaterialTable table;
  std::vector<Map> maps;
};

class PassGraph {
 public:
  /// `rowCells` has the cell size of each row, or is empty where all rows have that of the grid.
  PassGraph(Backend& backend, const Grid& grid, std::vector<CellSize> rowCells = {});

  /// Puts these layers in the place of [first, end). They start with no measurements but those that they bring, or for
  /// a lone layer the `kept` one.
  void replace(std::size_t first, std::size_t end, std::span<const SharedLayer> layers,
               const std::shared_ptr<const Measurement>& kept = {});
  void setMeasurement(std::size_t layer, std::shared_ptr<const Measurement> measurement);

  const Grid& grid() const { return table_.grid(); }
  Backend& backend() const { return table_.backend(); }
  const std::vector<CellSize>& rowCells() const { return rowCells_; }
  /// Returns a list of `const StackedLayer&`.
  auto layers() const { return std::views::transform(layers_, &SharedLayer::operator*); }
  const StackedLayer& layer(std::size_t index) const { return *layers_[index]; }
  const std::vector<SharedLayer>& sharedLayers() const { return layers_; }
  const std::vector<Pass>& passes() const { return passes_; }
  /// Returns the number of layers that make the ground. The materials follow them.
  std::size_t groundCount() const { return groundCount_; }
  /// Returns the tables of all materials, with the top one's first.
  const std::vector<TableSource>& materialTables() const { return materialTables_; }
  const std::vector<std::shared_ptr<const Measurement>>& measurements() const { return measurements_; }
  /// Returns a layer's measurement, or null until it has been measured.
  const std::shared_ptr<const Measurement>& measurementOf(std::size_t layer) const { return measurements_[layer]; }

  /// Returns the cells that a layer can change.
  Rect boundsOf(std::size_t layer) const { return places_[layer].bounds; }
  /// Returns how many layers, from the bottom, make the ground beneath a layer. A base has none.
  std::size_t groundOf(std::size_t layer) const { return places_[layer].ground; }
  /// Returns how far from a cell a layer reads the ground beneath it.
  Size haloOf(std::size_t layer) const;
  /// Returns the pass that applies a layer.
  int passOf(std::size_t layer) const { return places_[layer].pass; }
  /// Returns a layer that gives one's weight, and the pass that gives the map of weights that it reads.
  LayerRecipe weightOf(std::size_t layer) const;
  int weightsPassOf(std::size_t layer) const { return places_[layer].weights; }
  /// Returns the pass that gives the weights of a layer's masks. It differs from that one only for a scatter.
  int masksPassOf(std::size_t layer) const { return places_[layer].masks; }
  /// Returns the cells for which a pass has something to give.
  Rect domainOf(const Pass& pass) const;
  /// Returns the cells that any of a pass's layers can change.
  Rect boundsOf(const Pass& pass) const;

  const LayerTable& table() const { return table_; }
  LayerTable& tableOf(const Pass& pass) { return pass.kind == Pass::Kind::mask ? maskTable_ : table_; }
  const LayerTable& tableOf(const Pass& pass) const { return pass.kind == Pass::Kind::mask ? maskTable_ : table_; }
  /// Returns a job for a pass, with no inputs or outputs yet.
  TerrainJob jobFor(const Pass& pass, Rect cells) const;
  AnyOperator operatorOf(const Pass& pass) const;
  /// Returns the map of a filter that was worked out whole, or null.
  const SpillableRaster* storedMapOf(const Pass& pass) const;
  /// Returns the cells of `beneath`, `values` and `weights` that a pass reads to make these cells of its map.
  std::array<PassInput, 3> inputsOf(const Pass& pass, Rect cells) const;

  /// Calls `use` with each plane that the lowest `count` layers read for these cells, as LayerTable does.
  void forEachPlaneRead(Rect cells, std::size_t count,
                        const std::function<void(const PlaneRef&, Rect, Rect)>& use) const;
  /// Estimates the most bytes that the maps between passes take for these cells.
  std::size_t workingBytes(Rect cells) const;
  /// Returns how many rows beyond a cell all layers together read.
  int haloRows() const;

 private:
  struct Place {
    int pass = noPass;
    std::size_t ground = 0;
    Rect bounds;
    int masks = noPass;
    int weights = noPass;
    bool isNamed = false;
  };
  class Compiler;

  void compile();
  /// Returns a layer's recipe, with what its measurement adds.
  SharedRecipe measuredRecipe(std::size_t layer) const;
  /// Returns the cells that each pass must make when each of the lowest `count` layers is wanted over `cells`.
  std::vector<Rect> needsOf(Rect cells, std::size_t count) const;

  std::vector<CellSize> rowCells_;
  std::vector<SharedLayer> layers_;
  std::vector<std::shared_ptr<const Measurement>> measurements_;
  std::vector<Place> places_;
  std::vector<Pass> passes_;
  std::size_t groundCount_ = 0;
  std::vector<TableSource> materialTables_;
  LayerTable table_;
  LayerTable maskTable_;
};

}  // namespace heightstack

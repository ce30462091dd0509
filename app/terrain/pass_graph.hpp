// Layers compiled into passes. Each pass makes one map from those of earlier ones.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "app/terrain/measurement.hpp"
#include "kernels/layer_table.hpp"

namespace heightstack {

inline constexpr int noPass = -1;

struct Pass {
  enum class Kind : std::uint8_t {
    layers,     ///< One call of buildTerrain for layers [first, end).
    mask,       ///< One for a single layer of the table that masks have, which is `first`.
    operation,  ///< An operator.
  };

  Kind kind = Kind::layers;
  int owner = 0;  ///< The layer that it serves, or the first of its layers.
  int first = 0;
  int end = 0;
  int beneath = noPass;  ///< With none, the ground is zero.
  int values = noPass;   ///< These two are for its first layer.
  int weights = noPass;
  std::optional<AnyAttribute> attribute;  ///< An operation with none runs its owner's filter.
};

/// The cells that one pass reads of another's map.
struct PassInput {
  int pass = noPass;
  Rect cells;
};

class PassGraph {
 public:
  /// `rowCells` has the cell size of each row, or is empty where all rows have that of the grid.
  PassGraph(Backend& backend, const Grid& grid, std::vector<CellSize> rowCells = {});

  /// Puts these layers in the place of [first, end). They start with no measurements but those that they bring.
  void replace(std::size_t first, std::size_t end, std::span<const StackedLayer> layers);
  void setMeasurement(std::size_t layer, std::shared_ptr<const Measurement> measurement);

  const Grid& grid() const { return table_.grid(); }
  Backend& backend() const { return table_.backend(); }
  const std::vector<CellSize>& rowCells() const { return rowCells_; }
  const std::vector<StackedLayer>& layers() const { return layers_; }
  const std::vector<Pass>& passes() const { return passes_; }
  const std::vector<std::shared_ptr<const Measurement>>& measurements() const { return measurements_; }
  /// Null until it has been measured.
  const std::shared_ptr<const Measurement>& measurementOf(std::size_t layer) const { return measurements_[layer]; }

  /// The cells that a layer can change.
  Rect boundsOf(std::size_t layer) const { return places_[layer].bounds; }
  /// The ground beneath a layer is the result of the lowest so many. A base has none.
  std::size_t groundOf(std::size_t layer) const { return places_[layer].ground; }
  /// How far from a cell a layer looks at that ground.
  Size haloOf(std::size_t layer) const;
  /// The pass that applies a layer.
  int passOf(std::size_t layer) const { return places_[layer].pass; }
  /// The cells for which a pass has something to give.
  Rect domainOf(const Pass& pass) const;
  /// The cells that any of a pass's layers can change.
  Rect boundsOf(const Pass& pass) const;

  const LayerTable& table() const { return table_; }
  LayerTable& tableOf(const Pass& pass) { return pass.kind == Pass::Kind::mask ? maskTable_ : table_; }
  /// As yet with no inputs or outputs.
  TerrainJob jobFor(const Pass& pass, Rect cells) const;
  AnyOperator operatorOf(const Pass& pass) const;
  /// The map of a filter that was worked out whole, or null.
  const SpillableRaster* storedMapOf(const Pass& pass) const;
  /// Its `beneath`, `values` and `weights`, for making these cells of its map.
  std::array<PassInput, 3> inputsOf(const Pass& pass, Rect cells) const;

  /// Names each plane that the lowest `count` layers read for these cells, as LayerTable does.
  void forEachPlaneRead(Rect cells, std::size_t count,
                        const std::function<void(const PlaneRef&, Rect, Rect)>& use) const;
  /// About the most that the maps between passes take for these cells, in bytes.
  std::size_t workingBytes(Rect cells) const;
  /// How many rows beyond a cell all layers together look.
  int haloRows() const;

 private:
  struct Place {
    int pass = noPass;
    std::size_t ground = 0;
    Rect bounds;
  };
  class Compiler;

  LayerRecipe shiftedRecipe(std::size_t layer) const;
  /// For each pass, the cells that it makes when each of the lowest `count` layers is wanted over these.
  std::vector<Rect> needsOf(Rect cells, std::size_t count) const;

  std::vector<CellSize> rowCells_;
  std::vector<StackedLayer> layers_;
  std::vector<std::shared_ptr<const Measurement>> measurements_;
  std::vector<Place> places_;
  std::vector<Pass> passes_;
  LayerTable table_;
  LayerTable maskTable_;
};

}  // namespace heightstack

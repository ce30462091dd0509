// A layer in use, with its files resolved to samples: what passes are compiled from.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "app/shapes/scatter.hpp"

namespace heightstack {

struct Measurement;

struct AttributePart {
  AnyAttribute attribute;
  std::array<double, 2> interval{};
  double falloff = 0;
  std::size_t distance = 0;  ///< For SoilMoved, how many places lower its erosion lies, or 0 if there is none.

  bool operator==(const AttributePart&) const = default;
};

struct LayerPart {
  std::size_t distance = 0;  ///< How many places lower the named layer lies. An unused layer has 0, and weighs 0.

  bool operator==(const LayerPart&) const = default;
};

using OutlinePart = Shared<ShapeRecipe>;
using MaskPart = std::variant<AttributePart, Noise, LayerPart, Painted, OutlinePart>;

struct MaskTable {
  std::vector<MaskPart> parts;  ///< The parts that take passes of their own.
  /// A layer whose weight is that of the table. It is unset where the masked layer's own recipe does that work.
  std::optional<LayerRecipe> recipe;

  bool operator==(const MaskTable&) const = default;
};

struct StackedLayer {
  LayerRecipe recipe;
  /// If the layer is to be aligned, this is the median height above the ground beneath that aligning gives it.
  std::optional<double> alignsAt;
  std::optional<Stable> stable = Stable::all;  ///< If unset, both sides of its masks are measured, and must agree.
  std::optional<AnyFilter> filter;             ///< The filter, unless buildTerrain applies it as a curve.
  Shared<ShapeSpec> shape;
  Shared<ScatterSpec> scatter;  ///< The copies make the layer's values, and its masks only choose their places.
  std::optional<Painted> paint;
  std::vector<MaskTable> masks;
  std::optional<Colour> material;  ///< A material has a colour, an opacity and masks, and its recipe is never run.
  bool isGroup = false;
  int nesting = 0;
  /// This is set if the layer was measured elsewhere, since a band of the grid cannot measure it.
  std::shared_ptr<const Measurement> measured;

  /// Returns whether the layer must see distant ground beneath it before it can give any cell.
  bool needsMeasuring() const { return alignsAt || shape || scatter || readsWholeGround(); }
  /// Returns whether its filter or its masks need all of that ground.
  bool readsWholeGround() const { return (filter && readsWholeGrid(*filter)) || (!masks.empty() && !flows().empty()); }
  bool movesSoil() const { return filter && heightstack::movesSoil(*filter); }
  /// Returns the different flows that its masks select by.
  std::vector<Flow> flows() const;
  /// Returns whether measuring the two layers over the same ground would give the same result.
  bool measuresLike(const StackedLayer& other) const;
  /// Returns a layer that gives the ground less this one's own heights, on that side of its masks, wherever both have
  /// one.
  LayerRecipe differenceRecipe(Stable side = Stable::all) const;
  /// Returns a layer that gives this one's weight in place of heights.
  LayerRecipe weight() const;
  /// Returns the layer's own paint, and that of its masks.
  std::vector<const Painted*> paints() const;
  /// Returns the layer's filter, its paints, and the attributes of its masks.
  std::vector<AnyOperator> operators() const;
  /// Returns the indices of the layers in use that its masks name, or whose erosion they read, given its own.
  std::vector<std::size_t> namedLayers(std::size_t index) const;
  bool operator==(const StackedLayer&) const = default;
};

/// Every list of layers shares those that it has in common with another.
class SharedLayer : public Shared<StackedLayer> {
 public:
  SharedLayer() = default;
  explicit SharedLayer(StackedLayer layer) : Shared(std::move(layer)) {}

  std::shared_ptr<const LayerRecipe> recipe() const { return {pointer(), &pointer()->recipe}; }
};

/// Returns the number of layers before the materials.
std::size_t groundCountOf(std::span<const SharedLayer> layers);

/// If two layers differ only in their paint or in the settings of their shape, returns the cells in which the paint
/// differs. Fitting the shape tells where that does.
std::optional<std::vector<Rect>> changesByDrawing(const StackedLayer& before, const StackedLayer& after,
                                                  const Grid& grid);

}  // namespace heightstack

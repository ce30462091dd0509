// A layer in use, with its files resolved to samples: what passes are compiled from.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "app/stack/stack.hpp"

namespace heightstack {

struct Measurement;

struct AttributePart {
  AnyAttribute attribute;
  std::array<double, 2> interval{};
  double falloff = 0;

  bool operator==(const AttributePart&) const = default;
};

struct LayerPart {
  std::size_t distance = 0;  ///< How many places beneath the layer it lies. One that is not in use has 0, and weighs 0.

  bool operator==(const LayerPart&) const = default;
};

using MaskPart = std::variant<AttributePart, Noise, LayerPart>;

struct MaskTable {
  std::vector<MaskPart> parts;  ///< Those that take passes of their own.
  /// A layer whose weight is that of the table. It is unset where the masked layer's own recipe does that work.
  std::optional<LayerRecipe> recipe;

  bool operator==(const MaskTable&) const = default;
};

struct StackedLayer {
  LayerRecipe recipe;
  /// If it is to be aligned: the median of its heights above the ground beneath, once it has been.
  std::optional<double> alignsAt;
  std::optional<Stable> stable = Stable::all;  ///< Unset, both sides of its masks are measured, and must agree.
  std::optional<AnyFilter> filter;             ///< Unless buildTerrain applies it, as a curve.
  std::vector<MaskTable> masks;
  bool isGroup = false;
  int nesting = 0;
  /// Set where it was measured elsewhere, since a band of the grid cannot measure it.
  std::shared_ptr<const Measurement> measured;

  /// Whether it needs something of all the ground beneath it before it can give any cell.
  bool needsMeasuring() const { return alignsAt || (filter && readsWholeGrid(*filter)); }
  /// Whether measuring the two over the same ground would give the same.
  bool measuresLike(const StackedLayer& other) const;
  /// A layer that gives the ground less this one's own heights, on that side of its masks, wherever both have one.
  LayerRecipe gauge(Stable side = Stable::all) const;
  /// A layer that gives this one's weight in place of heights.
  LayerRecipe weight() const;
  /// Its filter, and the attributes of its masks.
  std::vector<AnyOperator> operators() const;
  bool operator==(const StackedLayer&) const = default;
};

}  // namespace heightstack

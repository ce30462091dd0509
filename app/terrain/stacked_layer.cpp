#include "app/terrain/stacked_layer.hpp"

#include "app/paint/paint_sampling.hpp"

namespace heightstack {

LayerRecipe StackedLayer::differenceRecipe(Stable side) const {
  LayerRecipe difference{.heights = recipe.heights,
                         .noise = recipe.noise,
                         .readsValues = recipe.readsValues,
                         .scale = recipe.scale,
                         .offset = recipe.offset - alignsAt.value_or(0),
                         .blend = Blend::difference,
                         .place = recipe.place,
                         .coverage = recipe.coverage};
  if (difference.coverage) difference.coverage->meaning.scale = wholeCoverage;
  if (side == Stable::all) return difference;
  difference.mask = recipe.mask;
  difference.heightMask = recipe.heightMask;
  difference.slopeMask = recipe.slopeMask;
  difference.readsWeights = recipe.readsWeights;
  difference.falloff = recipe.falloff;
  difference.invertsMasks = recipe.invertsMasks != (side == Stable::outside);
  difference.clipsToMasks = true;
  return difference;
}

bool StackedLayer::measuresLike(const StackedLayer& other) const {
  if (!needsMeasuring() || filter != other.filter || alignsAt.has_value() != other.alignsAt.has_value() ||
      flows() != other.flows() || shape != other.shape || paint != other.paint)
    return false;
  if (scatter || other.scatter)
    return scatter && other.scatter && scatter->settings == other.scatter->settings && masks == other.masks;
  const Stable side = stable.value_or(Stable::inside);
  return !alignsAt || (stable == other.stable && differenceRecipe(side) == other.differenceRecipe(side) &&
                       (side == Stable::all || masks == other.masks));
}

LayerRecipe StackedLayer::weight() const {
  LayerRecipe weight = recipe;
  weight.givesWeight = true;
  weight.isBase = false;
  // Values bear on a weight only by their voids, and neither noise nor a filter has any of its own.
  weight.noise.reset();
  weight.curve = {};
  weight.readsValues = isGroup || paint;
  // The weights of a scatter are those of its copies.
  if (scatter) weight.readsWeights = true;
  return weight;
}

std::vector<const Painted*> StackedLayer::paints() const {
  std::vector<const Painted*> all;
  if (paint) all.push_back(&*paint);
  for (const MaskTable& table : masks) {
    for (const MaskPart& part : table.parts) {
      if (const auto* painted = std::get_if<Painted>(&part)) all.push_back(painted);
    }
  }
  return all;
}

std::vector<AnyOperator> StackedLayer::operators() const {
  std::vector<AnyOperator> all;
  if (filter) all.emplace_back(*filter);
  for (const Painted* painted : paints()) all.emplace_back(AnyAttribute(*painted));
  for (const MaskTable& table : masks) {
    for (const MaskPart& part : table.parts) {
      if (const auto* selecting = std::get_if<AttributePart>(&part)) all.emplace_back(selecting->attribute);
    }
  }
  return all;
}

std::vector<Flow> StackedLayer::flows() const {
  std::vector<Flow> all;
  for (const AnyOperator& each : operators()) {
    const Flow* flow = std::get_if<Flow>(std::get_if<AnyAttribute>(&each));
    if (flow != nullptr && !std::ranges::contains(all, *flow)) all.push_back(*flow);
  }
  return all;
}

std::vector<std::size_t> StackedLayer::namedLayers(std::size_t index) const {
  std::vector<std::size_t> indices;
  for (const MaskTable& table : masks) {
    for (const MaskPart& part : table.parts) {
      std::size_t distance = 0;
      if (const auto* named = std::get_if<LayerPart>(&part)) distance = named->distance;
      if (const auto* selecting = std::get_if<AttributePart>(&part)) distance = selecting->distance;
      if (distance > 0) indices.push_back(index - distance);
    }
  }
  return indices;
}

std::size_t groundCountOf(std::span<const SharedLayer> layers) {
  return std::ranges::partition_point(layers, [](const SharedLayer& layer) { return !layer->material; }) -
         layers.begin();
}

std::optional<std::vector<Rect>> changesByDrawing(const StackedLayer& before, const StackedLayer& after,
                                                  const Grid& grid) {
  const std::vector<const Painted*> old = before.paints();
  if ((!after.shape && old.empty()) || old.size() != after.paints().size()) return std::nullopt;
  StackedLayer undone = after;
  std::vector<Rect> changes;
  auto was = old.begin();
  for (const Painted* painted : undone.paints()) {
    std::ranges::copy(changesBetween(**was, *painted, grid), std::back_inserter(changes));
    *const_cast<Painted*>(painted) = **was++;
  }
  if (after.paint) undone.recipe.limits = before.recipe.limits;
  if (after.shape && before.shape) undone.shape = before.shape;
  return undone == before ? std::optional(changes) : std::nullopt;
}

}  // namespace heightstack

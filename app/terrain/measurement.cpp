#include "app/terrain/measurement.hpp"

#include <algorithm>

namespace heightstack {
namespace {

/// Returns whether materials beneath have routed all the flows that this one selects by.
bool borrowFlows(const StackedLayer& layer, const Measurer& measurer, Measurement& measurement) {
  const std::vector<Flow> flows = layer.flows();
  for (const std::shared_ptr<const Measurement>& lower : measurer.beneath.last(measurer.materialsBeneath)) {
    if (!lower || !std::ranges::all_of(flows, [&](const Flow& flow) { return lower->mapOf(flow) != nullptr; }))
      continue;
    measurement.flows = lower->flows;
    return true;
  }
  return false;
}

void measureGround(const StackedLayer& layer, const Measurer& measurer, Measurement& measurement) {
  const WholeGround ground{measurer.build(Rect::of(measurer.grid.size), std::nullopt), measurer.grid,
                           measurer.rowCells};
  const std::size_t hash = measurer.results != nullptr ? hashOf(ground) : 0;
  const auto resultOf = [&](const AnyOperator& maker, const std::function<WholeResult(const ComputeContext&)>& run) {
    WholeResult result = measurer.results != nullptr ? measurer.results->find(maker, hash) : WholeResult();
    if (!std::holds_alternative<std::monostate>(result)) return result;
    measurer.compute([&](const ComputeContext& context) { result = run(context); });
    if (measurer.results != nullptr) measurer.results->add(maker, hash, result);
    return result;
  };
  for (const Flow& flow : layer.flows()) {
    const WholeResult map = resultOf(
        flow, [&](const ComputeContext& context) { return WholeMaps{findFlow(ground, flow.seaLevel, context)}; });
    measurement.flows.emplace_back(flow, std::get<WholeMaps>(map).heights);
  }
  // The filter comes last, since it may overwrite the ground.
  if (const std::optional<AnyFilter>& filter = layer.filter; filter && readsWholeGrid(*filter)) {
    measurement.result =
        resultOf(*filter, [&](const ComputeContext& context) { return runOnWholeGrid(*filter, ground, context); });
  }
}

void measureDrawing(const StackedLayer& layer, const Measurer& measurer, Measurement& measurement) {
  const CellReader read = [&](std::span<const Cell> cells) {
    CellSampler sampler(cells);
    if (!cells.empty()) measurer.sample(sampler);
    return sampler.take();
  };
  if (layer.scatter) {
    measurement.copies =
        scatterCopies(layer.scatter->settings, measurer.grid, layer.masks.empty() ? CellReader() : read);
    return;
  }
  std::vector<const FittedShape*> shapes;
  for (const std::shared_ptr<const Measurement>& lower : measurer.beneath) {
    if (lower && lower->shape) shapes.push_back(lower->shape.get());
  }
  measurement.shape = std::make_shared<const FittedShape>(fitShape(*layer.shape, measurer.grid, read, shapes));
}

}  // namespace

const SpillableRaster* Measurement::mapOf(const AnyAttribute& attribute) const {
  const auto found =
      std::ranges::find_if(flows, [&](const auto& flow) { return AnyAttribute(flow.first) == attribute; });
  return found == flows.end() ? nullptr : &found->second;
}

bool Measurement::actsLike(const Measurement& other) const {
  if (alignment.shift != other.alignment.shift || result.index() != other.result.index() || !flows.empty() ||
      copies != other.copies)
    return false;
  if (const auto* filter = std::get_if<AnyFilter>(&result)) return *filter == std::get<AnyFilter>(other.result);
  return !std::holds_alternative<WholeMaps>(result);
}

void Measurer::measure(const StackedLayer& layer, Rect bounds) const {
  Measurement measurement;
  if ((layer.shape || !bounds.empty()) && layer.readsWholeGround() && !borrowFlows(layer, *this, measurement))
    measureGround(layer, *this, measurement);
  // Aligning and scattering look through the layer's masks.
  if (!measurement.flows.empty() && (layer.alignsAt || layer.scatter))
    keep(std::make_shared<const Measurement>(measurement));
  if (!bounds.empty() && layer.alignsAt && !layer.recipe.isBase)
    measurement.alignment = measureAlignment(layer.stable, [&](Stable side) { return build(bounds, side); });
  if (layer.shape || layer.scatter) measureDrawing(layer, *this, measurement);
  keep(std::make_shared<const Measurement>(std::move(measurement)));
}

}  // namespace heightstack

#include "app/terrain/measurement.hpp"

namespace heightstack {

bool Measurement::actsLike(const Measurement& other) const {
  if (alignment.shift != other.alignment.shift || fitted.index() != other.fitted.index()) return false;
  if (const auto* filter = std::get_if<AnyFilter>(&fitted)) return *filter == std::get<AnyFilter>(other.fitted);
  return !std::holds_alternative<SpillableRaster>(fitted);
}

std::shared_ptr<const Measurement> measure(const StackedLayer& layer, const Grid& grid, Rect bounds,
                                           const MeasuringBuild& build) {
  const auto measurement = std::make_shared<Measurement>();
  if (bounds.empty()) return measurement;
  if (layer.filter) measurement->fitted = fitTo(*layer.filter, build(Rect::of(grid.size), std::nullopt), grid);
  if (layer.alignsAt && !layer.recipe.isBase)
    measurement->alignment = measureAlignment(layer.stable, [&](Stable side) { return build(bounds, side); });
  return measurement;
}

}  // namespace heightstack

#include "app/terrain/inspect.hpp"

#include <algorithm>

#include "app/io/open_raster.hpp"
#include "app/terrain/each_layer.hpp"

namespace heightstack {
namespace {

HeightRange inMetres(HeightRange samples, const SampleMeaning& meaning) {
  if (samples.empty()) return samples;
  const float first = samples.low * meaning.scale + meaning.offset;
  const float last = samples.high * meaning.scale + meaning.offset;
  return {std::min(first, last), std::max(first, last), samples.voids};
}

}  // namespace

Inspection inspect(const Stack& stack, Progress& progress) {
  Inspection inspection{planOf(stack)};
  for (const LayerPlan& layer : inspection.plan.layers) progress.expect(layer.header.size.cells());
  std::vector<Survey> surveys(stack.layers.size());
  forEachLayer(stack.layers.size(), [&](std::size_t i) {
    const LayerSettings& layer = stack.layers[i];
    forEachBand(*surveyed(openRaster(layer.file, layer.hints), surveys[i]),
                [&](int /*firstRow*/, Planes planes) { progress.advance(planes[0].size.cells()); });
    if (layer.mask) forEachBand(*openRaster(*layer.mask, layer.hints), [](int /*firstRow*/, Planes /*planes*/) {});
  });
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    settleRange(inspection.plan, stack, i, surveys[i]);
    inspection.heights.push_back(inMetres(surveys[i].samples, meaningOf(inspection.plan.layers[i])));
  }
  return inspection;
}

}  // namespace heightstack

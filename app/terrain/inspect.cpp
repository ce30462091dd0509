#include "app/terrain/inspect.hpp"

#include <algorithm>

#include "app/support/in_order.hpp"
#include "app/terrain/notes.hpp"

namespace heightstack {
namespace {

/// The greys of a 16-bit image, until there are too many for 8 bits.
class Levels {
 public:
  void add(const Rows& rows) {
    for (int y = 0; y < rows.size.height && count_ <= 256; ++y) {
      for (const std::uint16_t grey : std::span(rows.row<std::uint16_t>(y), rows.size.width)) {
        count_ += seen_[grey] ? 0 : 1;
        seen_[grey] = true;
        widened_ = widened_ && (grey % 257 == 0 || grey % 256 == 0);
      }
    }
  }

  /// A small or level image has few greys by nature.
  std::size_t ifOnlyEightBits(Size size) const {
    return count_ > 2 && count_ <= 256 && (widened_ || size.cells() >= 1024) ? count_ : 0;
  }

 private:
  std::vector<bool> seen_ = std::vector<bool>(65536);
  std::size_t count_ = 0;
  bool widened_ = true;
};

}  // namespace

Inspection inspect(const Stack& stack, Progress& progress) {
  const std::size_t count = stack.layers.size();
  Inspection inspection{planOf(stack), std::vector<LayerFindings>(count)};
  for (const LayerPlan& layer : inspection.plan.layers) progress.expect(layer.header().size.cells());
  std::vector<Survey> surveys(count);
  forEachInOrder(count, [&](std::size_t i) {
    const LayerPlan& layer = inspection.plan.layers[i];
    Levels levels;
    forEachBand(*surveyed(openSource(layer.heights), surveys[i]), [&](int /*firstRow*/, Planes planes) {
      if (layer.header().kind == RasterKind::image && layer.header().type == SampleType::u16) levels.add(planes[0]);
      progress.advance(planes[0].size.cells());
    });
    inspection.layers[i].levels = levels.ifOnlyEightBits(layer.header().size);
    if (layer.mask) forEachBand(*openSource(*layer.mask), [](int /*firstRow*/, Planes /*planes*/) {});
  });

  std::vector<std::optional<Sighting>> sightings(count);
  for (std::size_t i = 0; i < count; ++i) {
    settleRange(inspection.plan, stack, i, surveys[i]);
    inspection.layers[i].heights = heightsOf(inspection.plan.layers[i], surveys[i]);
    // What a subtraction leaves untouched is known only on the grid.
    if (stack.layers[i].blend == Blend::add) sightings[i] = {surveys[i], inspection.plan.layers[i].header().size};
  }
  inspection.notes = notesOn(stack, inspection.plan, sightings);
  return inspection;
}

}  // namespace heightstack

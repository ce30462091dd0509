#include "app/render/shot.hpp"

#include <algorithm>
#include <cmath>

namespace heightstack {

Bounds Subject::bounds(double exaggeration) const {
  if (!vertices) return {};
  const Grid& grid = vertices->grid();
  const HeightRange range = heights().empty() ? HeightRange{0, 0} : heights();
  Bounds box{{0, 0, range.low * exaggeration},
             {std::max(grid.size.width - 1, 1) * grid.cellWidth, std::max(grid.size.height - 1, 1) * grid.cellHeight,
              range.high * exaggeration}};
  // Islands among voids stand on less, or they would be towers.
  const double solid = 1 - static_cast<double>(range.voids) / static_cast<double>(grid.size.cells());
  box.low.z -= std::max(0.06 * (box.high.z - box.low.z), 0.014 * solid * solid * std::hypot(box.high.x, box.high.y));
  return box;
}

std::optional<ColourScale> Subject::colourScale(const Look& look) const { return colourScaleOf(look, heights(), {}); }

Shot Shot::framing(const Subject& subject, const ViewSettings& settings, Size size) {
  Shot shot{size, {}, settings.look, std::max(std::min(size.height / 54.0, size.width / 72.0), 13.0)};
  shot.camera.lookFrom(settings.camera);
  shot.frameAll(subject);
  return shot;
}

void Shot::frameAll(const Subject& subject) {
  Direction direction = camera.direction();
  direction.elevation = std::max(direction.elevation, 0.0);
  camera = OrbitCamera::framing(subject.bounds(look.exaggeration), direction, size, stage());
}

Rect Shot::stage() const {
  const double plot = look.section && isAnnotated() ? std::min(14 * textSize, 0.35 * size.height) : 0;
  return {0, 0, size.width, size.height - static_cast<int>(plot)};
}

std::optional<Cut> Shot::opening(const Subject& subject) const {
  return subject.vertices && !camera.isTopView() ? Cut::of(look.section, subject.vertices->grid()) : std::nullopt;
}

bool Shot::isAnnotated() const {
  return look.annotations && size.width >= 32 * textSize && size.height >= 24 * textSize;
}

}  // namespace heightstack

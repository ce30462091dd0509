#include "app/ui/view_rivers.hpp"

#include <utility>

namespace heightstack {

bool RiverFollower::advance(const VertexBuffer* vertices, const RenderStyle& style) {
  if (vertices == nullptr || !style.rivers) {
    routing_.cancel();
    routing_.take();
    started_ = {};
    return std::exchange(map_, std::nullopt).has_value();
  }
  // An edit cancels no routing, or the rivers would stand still for the whole of a drag.
  const std::optional<RiverImage> image = routing_.take();
  if (image) map_.emplace(*image);
  const Request wanted{vertices->revision(), style.rivers, style.water};
  if (!routing_.isRunning() && !vertices->isStale() && std::exchange(started_, wanted) != wanted) {
    routing_.start([ground = RiverGround::of(*vertices), style](Progress& progress) {
      return RiverImage::of(ground, style, progress);
    });
  }
  return image.has_value();
}

}  // namespace heightstack

#include "app/ui/view_sketch.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

#include "app/ui/view_widgets.hpp"

namespace heightstack {

std::optional<Section> SectionSketch::follow(const Navigator::Pointer& pointer, double level) {
  if (!active_) return std::nullopt;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    const Ray ray = pointer.lens.rayThrough(pointer.pixel);
    const double toLevel = (level - ray.origin.z) / std::min(ray.direction.z, -0.01);
    const glm::dvec3 point = pointer.ground.value_or(ray.at(std::max(toLevel, 0.0)));
    ends_ = {ends_.empty() ? point : ends_.front(), point};
    return std::nullopt;
  }
  const std::vector<glm::dvec3> ends = std::exchange(ends_, {});
  if (ends.empty()) return std::nullopt;
  const double pixels =
      glm::length(glm::dvec2(ends[1] - ends[0])) / pointer.lens.pixelSpan(pointer.lens.depthOf(ends[1]));
  if (!(pixels > 8)) return std::nullopt;
  stop();
  return Section{{ends[0].x, ends[0].y}, {ends[1].x, ends[1].y}};
}

void SectionSketch::show(const Lens& lens, glm::dvec2 corner) const {
  if (ends_.empty()) return;
  const std::optional<glm::dvec2> from = lens.pixelOf(ends_[0]);
  const std::optional<glm::dvec2> to = lens.pixelOf(ends_[1]);
  if (!from || !to) return;
  for (const auto& [colour, width] : {std::pair{IM_COL32(0, 0, 0, 160), 0.28f}, {IM_COL32_WHITE, 0.12f}}) {
    ImGui::GetBackgroundDrawList()->AddLine(windowPointOf(corner + *from / pixelsPerPoint()),
                                            windowPointOf(corner + *to / pixelsPerPoint()), colour,
                                            width * ImGui::GetFontSize());
  }
}

}  // namespace heightstack

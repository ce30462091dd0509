// A section's line, as it is drawn with the mouse.
#pragma once

#include <optional>
#include <vector>

#include "app/ui/view_navigator.hpp"

namespace heightstack {

class SectionSketch {
 public:
  void start() { active_ = true; }
  void stop() { *this = {}; }
  bool isActive() const { return active_; }

  /// Returns the section when the button comes up, and then stops. Beside the terrain, the line runs at `level`.
  std::optional<Section> follow(const Navigator::Pointer& pointer, double level);
  /// `corner` is the window point of the lens's upper left.
  void show(const Lens& lens, glm::dvec2 corner) const;

 private:
  bool active_ = false;
  std::vector<glm::dvec3> ends_;  ///< The line's two ends while the button is down, in the camera's space.
};

}  // namespace heightstack

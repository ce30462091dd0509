// Keeps the view's rivers and lakes up with the terrain.
#pragma once

#include <optional>

#include "app/render/river_map.hpp"
#include "app/ui/job.hpp"

namespace heightstack {

/// Routes water on another thread, while the last rivers stay on show. It needs a current GL context.
class RiverFollower {
 public:
  /// Returns whether the map has changed. `vertices` may be null. Throws OutOfMemory, once for each change.
  bool advance(const VertexBuffer* vertices, const RenderStyle& style);
  bool isBusy() const { return routing_.isRunning(); }
  const RiverMap* map() const { return map_ ? &*map_ : nullptr; }

 private:
  struct Request {
    VertexBuffer::Revision revision;
    std::optional<double> catchment;
    std::optional<double> seaLevel;

    bool operator==(const Request&) const = default;
  };

  Request started_;
  std::optional<RiverMap> map_;
  Job<RiverImage> routing_;
};

}  // namespace heightstack

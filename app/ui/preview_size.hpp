// Chooses how coarse a preview must be to follow a drag at 20 frames a second.
#pragma once

#include <chrono>
#include <cstddef>

#include "kernels/backend.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

class PreviewSize {
 public:
  using Duration = std::chrono::steady_clock::duration;

  PreviewSize(Size grid, Device device);

  /// Starts a run of previews, of a terrain whose exact build has this much Composite::pendingWork().
  void start(std::size_t pendingWork);
  /// Returns the side for the next preview, which is smaller if the last ones were slow.
  int next();
  void took(Duration time);
  /// Returns the side of the last preview.
  int side() const { return side_; }

 private:
  int longestSide_;
  int largest_;
  int limit_;  ///< The largest side that this machine has not proved too slow for.
  int side_;
  int slowness_ = 0;
  Duration slowest_{0};  ///< The time of the slowest preview of this run.
};

}  // namespace heightstack

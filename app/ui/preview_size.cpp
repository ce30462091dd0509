#include "app/ui/preview_size.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {
namespace {

/// This leaves the rest of a twentieth of a second for drawing.
constexpr std::chrono::milliseconds previewTime{40};
/// Two cores do about this much Composite::pendingWork() in that time.
constexpr double mostPreviewWork = 20 << 20;
constexpr int leastPreviewSide = 65;

int halfOfSide(int side) { return std::max(side / 2 + 1, leastPreviewSide); }

}  // namespace

PreviewSize::PreviewSize(Size grid, Device device)
    : longestSide_(std::max(grid.width, grid.height)),
      largest_(std::min(halfOfSide(longestSide_), device == Device::cuda ? 1025 : 513)),
      limit_(largest_),
      side_(largest_) {}

void PreviewSize::start(std::size_t pendingWork) {
  // A limit that a busy moment lowered rises again after a run with time to spare.
  if (std::exchange(slowest_, {}) < previewTime / 3) limit_ = std::min(2 * limit_ - 1, largest_);
  slowness_ = 0;
  const double workPerCell = static_cast<double>(pendingWork) / longestSide_ / longestSide_;
  for (side_ = limit_; side_ > leastPreviewSide && workPerCell * side_ * side_ > mostPreviewWork;)
    side_ = halfOfSide(side_);
}

int PreviewSize::next() {
  if (slowness_ >= 3) {
    limit_ = side_ = halfOfSide(side_);
    slowness_ = 0;
  }
  return side_;
}

void PreviewSize::took(Duration time) {
  // Three slow previews in a row halve the side, and so does one that is three times too slow.
  slowness_ = time > previewTime ? slowness_ + static_cast<int>(time / previewTime) : 0;
  slowest_ = std::max(slowest_, time);
}

}  // namespace heightstack

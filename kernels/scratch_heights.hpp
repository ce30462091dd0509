#pragma once

#include "kernels/buffer.hpp"

namespace heightstack {

/// A buffer for the heights of one rectangle at a time, which grows when it must.
class ScratchHeights {
 public:
  /// Columns keep their alignment, so that vector loads stay whole. What the last rectangle held is lost.
  Field<float> over(Backend& backend, Rect rect) {
    constexpr int floatsPerLine = 32;
    rect.left = rect.left / floatsPerLine * floatsPerLine;
    rect.right = roundUp(rect.right, floatsPerLine);
    if (heights_.size() < rect.size().cells()) {
      heights_ = {};
      heights_ = Buffer<float>(backend, rect.size().cells());
    }
    return Field<float>::over(rect, heights_.data());
  }

 private:
  Buffer<float> heights_;
};

}  // namespace heightstack

#pragma once

#include "kernels/samples.hpp"

namespace heightstack {

/// Takes a grid's heights band by band, from north to south.
class HeightSink {
 public:
  HeightSink() = default;
  HeightSink(const HeightSink&) = delete;
  HeightSink& operator=(const HeightSink&) = delete;
  virtual ~HeightSink() = default;

  /// Floats in host memory, with no gaps between rows, to be filled and then passed to take().
  virtual Rows roomFor(int firstRow, int rowCount) = 0;
  virtual void take(const Rows& heights) = 0;
};

}  // namespace heightstack

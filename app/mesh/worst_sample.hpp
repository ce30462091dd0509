#pragma once

#include <cstddef>
#include <span>

#include "app/mesh/delaunay.hpp"

namespace heightstack {

/// A block's heights. Each row but the last may be read for `rowPadding` floats past its end.
struct BlockHeights {
  static constexpr int rowPadding = 16;

  const float* data = nullptr;
  std::ptrdiff_t pitch = 0;
  Node farCorner;

  float at(Node node) const { return data[node.y * pitch + node.x]; }
};

/// Sets `worst` and `error` of the chosen faces. It leaves out the block's border, whose vertices are settled, and
/// gives a face with a void corner no error. The results are the same in every instruction set.
void findWorstSamples(const BlockHeights& heights, Face* faces, std::span<const int> chosen);

}  // namespace heightstack

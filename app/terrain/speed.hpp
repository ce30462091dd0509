// Times buildTerrain on made-up layers, against the memory bandwidth of the same back end.
#pragma once

#include <cstddef>

#include "kernels/backend.hpp"

namespace heightstack {

struct SpeedCase {
  Size size;
  std::size_t layers = 0;
  SampleType type = SampleType::u16;
  Layout layout = Layout::table;

  /// Each sample is read once, and each vertex is written once.
  std::size_t bytesMoved() const { return size.cells() * (layers * bytesOf(type) + sizeof(float6)); }
  std::size_t bytesNeeded(Device device) const;
};

/// Holds the medians of alternating runs, so that whatever else the machine does slows both alike.
struct Speed {
  double seconds = 0;
  double bandwidth = 0;  ///< The bytes that a plain copy reads and writes in a second.
};

Speed measureSpeed(Backend& backend, const SpeedCase& test);

}  // namespace heightstack

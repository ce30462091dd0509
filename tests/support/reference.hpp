// Compositing as the manual states it: slow, obvious, one cell at a time, and with no code from kernels/cell.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <span>
#include <vector>

#include "kernels/job.hpp"

namespace heightstack::test {

struct ReferencePlane {
  Size size;
  SampleType type = SampleType::f32;
  std::vector<float> samples;
  SampleMeaning meaning;

  static ReferencePlane random(Size size, SampleType type, unsigned seed);
};

struct ReferenceLayer {
  ReferencePlane heights;
  Blend blend = Blend::add;
  std::optional<ReferencePlane> coverage;
  std::optional<ReferencePlane> mask;
  float opacity = 1;
  float smooth = 16;  ///< The width is a power of two, so that dividing by it is exact.
};

/// The result is exact for grid-sized planes, and within rounding for enlarged ones.
std::vector<float> referenceHeights(Size grid, std::span<const ReferenceLayer> layers);

float6 referenceVertex(const Grid& grid, std::span<const float> heights, int column, int row);

/// Voids must match. A tolerance of zero asks for equal bits.
testing::AssertionResult sameHeights(std::span<const float> actual, std::span<const float> expected,
                                     double tolerance = 0);

}  // namespace heightstack::test

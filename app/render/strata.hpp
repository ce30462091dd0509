// The layers that show on the walls of the block, sampled in columns for shaders/strata.glsl.
#pragma once

#include <optional>
#include <vector>

#include "app/render/cut.hpp"
#include "app/render/gl.hpp"
#include "app/render/relief.hpp"
#include "app/terrain/composite.hpp"

namespace heightstack {

/// A column holds the depth of each layer's top under the surface. Columns stand along five paths (the north, east,
/// south and west sides, and the cut), and then on a lattice, of which only the part near voids is filled.
class Strata {
 public:
  Strata(const Grid& grid, std::size_t layers);

  /// Resamples the columns within `changed`, and all the columns of the cut if it has moved.
  void follow(Composite& composite, const Relief& relief, Rect changed, const std::optional<Cut>& cut);

  GLuint buffer() const { return buffer_.name(); }
  int pathColumns() const { return pathColumns_; }
  Size latticeSize() const { return lattice_; }
  /// Returns the lowest height at which two layers meet, or infinity if none do.
  float lowestSeam() const { return lowestSeam_; }

 private:
  /// Columns to be sampled, and where they stand in ground metres.
  struct Batch {
    std::vector<std::size_t> columns;
    std::vector<glm::dvec2> points;
  };

  void addPath(Batch& batch, int path, glm::dvec2 from, glm::dvec2 to, Rect changed) const;
  void addLattice(Batch& batch, const Relief& relief, Rect changed) const;
  void sample(Composite& composite, const Batch& batch);

  Grid grid_;
  std::size_t layers_;
  int pathColumns_;
  Size lattice_;
  std::optional<Cut> cut_;
  std::vector<float> depths_;
  std::vector<float> seams_;  ///< The lowest boundary between layers in each column.
  float lowestSeam_ = HeightRange::infinity;
  gl::Object buffer_;
};

}  // namespace heightstack

// A picture laid over the terrain, such as an aerial photograph or a geological map.
#pragma once

#include <filesystem>
#include <glm/ext/vector_uint4_sized.hpp>
#include <vector>

#include "app/render/gl.hpp"
#include "app/terrain/grid_spec.hpp"

namespace heightstack {

/// sRGB and opacity, north row first. Light is multiplied by opacity, so that what is clear never tints its neighbours.
struct DrapeImage {
  Size size;
  std::vector<glm::u8vec4> pixels;
  std::filesystem::path file;
  std::optional<Georeference> place;
  Box share{{0, 0}, {1, 1}};  ///< The part of the grid that it spans, from the north-west.

  /// Reads any raster of 8 or 16 bits, shrunk if need be to 16384 pixels a side, which any GL takes.
  /// It needs no GL context. Throws FileError.
  static DrapeImage read(const std::filesystem::path& path);

  /// Resamples a georeferenced picture onto the part of a georeferenced grid that it covers. Any other spans the grid.
  /// Throws FileError if it lies wholly outside.
  DrapeImage placedOn(const GridSpec& gridSpec) const;
};

/// Its share of the grid counts to the outer edges of the cells.
class Drape {
 public:
  explicit Drape(const DrapeImage& image);

  GLuint texture() const { return texture_.name(); }
  const Box& share() const { return share_; }
  /// Whether it hides all of the ground.
  bool isOpaque() const { return isOpaque_; }

 private:
  Box share_;
  bool isOpaque_;
  gl::Object texture_;
};

}  // namespace heightstack

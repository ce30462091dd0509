// A picture laid over the terrain, such as an aerial photograph or a geological map.
#pragma once

#include <filesystem>
#include <glm/ext/vector_uint4_sized.hpp>
#include <vector>

#include "app/render/gl.hpp"
#include "app/terrain/grid_spec.hpp"

namespace heightstack {

/// An sRGB image with its north row first. Alpha is premultiplied in linear light, so that transparent pixels never
/// tint their neighbours.
struct DrapeImage {
  Size size;
  std::vector<glm::u8vec4> pixels;
  std::filesystem::path file;
  std::optional<Georeference> place;
  Box share{{0, 0}, {1, 1}};  ///< The part of the grid that the image spans, in fractions from the north-west.

  /// Reads any 8- or 16-bit raster, shrunk to at most 16384 pixels a side. It needs no GL context. Throws FileError.
  static DrapeImage read(const std::filesystem::path& path);

  /// Resamples the image onto the part of the grid that it covers. Unless both are georeferenced, the image spans the
  /// whole grid. Throws FileError if the image lies wholly outside the grid.
  DrapeImage placedOn(const GridSpec& gridSpec) const;
};

/// A DrapeImage in a texture. share() is measured between the outer edges of the grid's cells.
class Drape {
 public:
  explicit Drape(const DrapeImage& image);

  GLuint texture() const { return texture_.name(); }
  const Box& share() const { return share_; }
  /// Returns whether the drape hides all of the ground.
  bool isOpaque() const { return isOpaque_; }

 private:
  Box share_;
  bool isOpaque_;
  gl::Object texture_;
};

}  // namespace heightstack

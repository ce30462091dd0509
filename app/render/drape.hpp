// A picture laid over the terrain, such as an aerial photograph or a geological map.
#pragma once

#include <filesystem>
#include <glm/ext/vector_uint4_sized.hpp>
#include <vector>

#include "app/render/gl.hpp"

namespace heightstack {

/// sRGB and opacity, north row first. Light is multiplied by opacity, so that what is clear never tints its neighbours.
struct DrapeImage {
  Size size;
  std::vector<glm::u8vec4> pixels;

  /// Reads any raster of 8 or 16 bits, shrunk if need be to 16384 pixels a side, which any GL takes.
  /// It needs no GL context. Throws FileError.
  static DrapeImage read(const std::filesystem::path& path);
};

/// It spans the grid to the outer edges of its cells.
class Drape {
 public:
  explicit Drape(const DrapeImage& image);

  GLuint texture() const { return texture_.name(); }
  bool isOpaque() const { return isOpaque_; }

 private:
  bool isOpaque_;
  gl::Object texture_;
};

}  // namespace heightstack

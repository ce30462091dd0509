// Rivers and lakes as textures, which shaders/water.glsl draws.
#pragma once

#include <glm/ext/vector_int4_sized.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "app/operators/stored_map.hpp"
#include "app/render/vertex_buffer.hpp"
#include "app/render/view.hpp"

namespace heightstack {

/// Returns the least catchment of the style's rivers, in square metres.
double leastCatchmentOf(const RenderStyle& style, const Grid& grid);

/// The heights that rivers are found on. A large terrain is averaged down, so that routing takes a bounded time.
struct RiverGround {
  WholeGround ground;
  Grid drawn;    ///< The grid of the vertices.
  int step = 1;  ///< The number of cells of the vertices along the side of one here.

  /// It waits for GL. The vertices must not be stale.
  static RiverGround of(const VertexBuffer& vertices);
};

/// The texels of a RiverMap.
struct RiverImage {
  /// Each level has texels twice as wide as the last. A texel holds the way to the nearest river's centre line in x and
  /// y, that river's half width in z, and the distance in w, in units that shaders/water.glsl explains.
  std::vector<std::vector<glm::i16vec4>> levels;
  Size size;  ///< The size of the finest level, which is padded so that every level halves exactly.
  std::vector<float> lakeLevels;
  Size lakeSize;
  Grid drawn;
  glm::vec4 placing{0};
  float leastHalfWidth = 0;

  /// It needs no GL context. The style must have rivers. Throws OutOfMemory or Cancelled.
  static RiverImage of(const RiverGround& source, const RenderStyle& style, Progress& progress);
};

class RiverMap {
 public:
  explicit RiverMap(const RiverImage& image);

  GLuint rivers() const { return rivers_.name(); }
  GLuint lakes() const { return lakes_.name(); }
  /// Returns the scale, in x and y, and the offset that turn fractions of the grid into texels of the finest level.
  glm::vec4 placing() const { return placing_; }
  /// Returns half of the width of a river at its source, in texels of the finest level.
  float leastHalfWidth() const { return leastHalfWidth_; }
  /// Returns whether a grid of any resolution spans the ground that this was made for.
  bool spans(const Grid& grid) const;

 private:
  Grid drawn_;
  glm::vec4 placing_;
  float leastHalfWidth_;
  gl::Object rivers_;
  gl::Object lakes_;
};

}  // namespace heightstack

// Rivers and lakes as textures, which shaders/water.glsl draws.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "app/operators/stored_map.hpp"
#include "app/render/vertex_buffer.hpp"
#include "app/stack/view.hpp"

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

/// The contents of a RiverMap. Lengths are in texels of the finest level, from its corner.
struct RiverImage {
  /// A straight piece of a river. The layout must match Reach in shaders/water.glsl.
  struct Reach {
    glm::vec2 from;
    glm::vec2 to;
    float halfWidth;
    std::int32_t next;  ///< The reach downstream, or -1.
  };

  std::vector<Reach> reaches;
  /// Each level has texels twice as wide as the last, and longer reaches. A texel holds its nearest reach, or -1.
  std::vector<std::vector<std::int32_t>> levels;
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

  GLuint reaches() const { return reaches_.name(); }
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
  gl::Object reaches_;
  gl::Object rivers_;
  gl::Object lakes_;
};

}  // namespace heightstack

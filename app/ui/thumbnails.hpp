// A small shaded picture of each layer by itself.
#pragma once

#include <vector>

#include "app/render/gl.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

/// Thumbnails need a current GL context.
class Thumbnails {
 public:
  /// Returns a texture, or 0 for a layer that has no samples. It lasts until the frame after the last that asked for
  /// it.
  GLuint of(const Terrain& terrain, std::size_t layer);
  /// Call this in each frame, before the first call of of().
  void dropUnused();

 private:
  struct Thumbnail {
    LayerRecipe source;
    Frame ground;
    gl::Object texture;
    bool isUsed = true;
  };

  std::vector<Thumbnail> thumbnails_;
};

}  // namespace heightstack

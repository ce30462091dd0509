// A mipmapped texture with a value for each cell of a grid. Its mipmaps are updated a rectangle at a time.
#pragma once

#include <memory>

#include "app/raster/raster.hpp"
#include "app/render/gl.hpp"

namespace heightstack {

/// Returns the square blocks of `side` cells that a rectangle touches.
constexpr Rect blocksOf(Rect rect, int side) {
  return {rect.left / side, rect.top / side, divideUp(rect.right, side), divideUp(rect.bottom, side)};
}

class Pyramid {
 public:
  /// A grid too large for one texture keeps every second, fourth or further cell.
  Pyramid(Size grid, GLenum format);

  /// Updates the coarser levels from some texels of the finest. NaNs are left out of each mean.
  /// `companion` is an optional pyramid of the same grid, which is reduced too and shares the barriers.
  void reduce(Rect texels, const Pyramid* companion = nullptr) const;
  /// Binds a level for a compute shader to read or write.
  void bindAsImage(GLuint unit, int level = 0) const;
  /// Reads the first texels of a level of floats. It waits for GL.
  void download(int level, const Rows& target) const;

  GLuint name() const { return texture_.name(); }
  /// Returns the number of cells between neighbouring texels of the finest level.
  int step() const { return step_; }
  /// Returns the texels whose cells lie in a rectangle.
  Rect texelsOf(Rect cells) const;
  /// Returns the size of the texture, which is padded so that every level halves exactly.
  Size paddedSize() const { return padded_; }

 private:
  struct Program;

  std::shared_ptr<const Program> program_;
  GLenum format_;
  int step_ = 1;
  int levels_ = 1;
  Size used_;
  Size padded_;
  gl::Object texture_;
};

}  // namespace heightstack

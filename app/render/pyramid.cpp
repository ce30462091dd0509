#include "app/render/pyramid.hpp"

#include <algorithm>
#include <bit>

#include "embedded/reduceShader.hpp"

namespace heightstack {

struct Pyramid::Program {
  gl::Object reduce = gl::makeComputeProgram(embedded::reduceShader);
};

Pyramid::Pyramid(Size grid, GLenum format) : program_(gl::shared<Program>()), format_(format) {
  const int longest = std::max(grid.width, grid.height);
  while (divideUp(longest, step_) > gl::limit(GL_MAX_TEXTURE_SIZE)) step_ *= 2;
  used_ = texelsOf(Rect::of(grid)).size();
  // The coarsest level has 16 to 32 texels along the longer side.
  levels_ = std::max(std::bit_width(static_cast<unsigned>(longest / step_)) - 4, 1);
  const int block = 1 << (levels_ - 1);
  padded_ = {roundUp(used_.width, block), roundUp(used_.height, block)};
  texture_ = gl::makeTexture(padded_, format, levels_);
  // The padding is cleared because filtering reads it with zero weight, and a NaN there would still spread.
  for (const Rect padding :
       {Rect{used_.width, 0, padded_.width, padded_.height}, Rect{0, used_.height, padded_.width, padded_.height}}) {
    if (padding.empty()) continue;
    glClearTexSubImage(name(), 0, padding.left, padding.top, 0, padding.size().width, padding.size().height, 1, GL_RED,
                       GL_FLOAT, nullptr);
  }
}

Rect Pyramid::texelsOf(Rect cells) const {
  return {divideUp(cells.left, step_), divideUp(cells.top, step_), divideUp(cells.right, step_),
          divideUp(cells.bottom, step_)};
}

void Pyramid::bindAsImage(GLuint unit, int level) const {
  glBindImageTexture(unit, name(), level, GL_FALSE, 0, GL_READ_WRITE, format_);
}

void Pyramid::download(int level, const Rows& target) const {
  glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(target.pitch / sizeof(float)));
  glGetTextureSubImage(name(), level, 0, 0, 0, target.size.width, target.size.height, 1, GL_RED, GL_FLOAT,
                       static_cast<GLsizei>(target.pitch * target.size.height), target.data);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  gl::check("read heights back");
}

void Pyramid::reduce(Rect texels, const Pyramid* companion) const {
  if (texels.empty()) return;
  glUseProgram(program_->reduce.name());
  Size finer = used_;
  for (int level = 1; level < levels_; ++level) {
    // One more texel is written on the right and below. At the grid's edge it repeats the last texel, for filtering.
    texels = blocksOf(texels, 2);
    const Rect written = Rect{texels.left, texels.top, texels.right + 1, texels.bottom + 1}.within(
        {0, 0, padded_.width >> level, padded_.height >> level});
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    glUniform4i(0, written.left, written.top, written.right, written.bottom);
    glUniform3i(1, finer.width - 1, finer.height - 1, level - 1);
    for (const Pyramid* pyramid : {this, companion}) {
      if (pyramid == nullptr) continue;
      glBindTextureUnit(0, pyramid->name());
      pyramid->bindAsImage(0, level);
      gl::dispatch(written.size(), {16, 8});
    }
    finer = blocksOf(Rect::of(finer), 2).size();
  }
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

}  // namespace heightstack

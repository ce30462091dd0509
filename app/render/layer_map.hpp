// A map of what the layers did at each cell: the colour of the last that changed it, the thickness or the weight of
// one, or the colour of the materials.
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "app/render/interop.hpp"
#include "app/render/pyramid.hpp"
#include "app/stack/view.hpp"
#include "app/terrain/thickness.hpp"

namespace heightstack {

class LayerMap {
 public:
  static bool shows(Colouring colouring) { return colouring == Colouring::layer || colouring >= Colouring::thickness; }

  /// Maps one layer, the materials, or when colouring by layer, the colours in `palette`, which must outlive this.
  LayerMap(Size grid, Colouring colouring, std::size_t layer, GLuint palette);

  void invalidate(Rect cells);
  /// Rebuilds at least some stale blocks, and all of them if there is time.
  void rebuild(Composite& composite, std::chrono::milliseconds limit);
  bool isStale() const;
  /// Returns whether every cell has been built once.
  bool isWhole() const { return whole_; }

  Colouring colouring() const { return colouring_; }
  std::size_t layer() const { return layer_; }
  GLuint texture() const { return pyramid_.name(); }
  /// Returns the volumes of the layer whose thickness the map shows.
  const Earthworks& earthworks() const { return total_; }

 private:
  struct Program;
  struct Block {
    Rect cells;
    bool stale = true;
    Earthworks earthworks;
  };

  void rebuildBlock(Composite& composite, Block& block) const;
  /// Lets the GPU mix all stale materials straight into GL's memory. Returns false if it cannot.
  bool rebuildShared(Composite& composite);
  void store(Rect cells, std::span<const float> values) const;
  void storeFrom(const gl::Object& values, Rect cells) const;

  Colouring colouring_;
  std::size_t layer_;
  GLuint palette_;
  std::shared_ptr<const Program> program_;
  gl::Object values_;
  Pyramid pyramid_;
  gl::Object sharedValues_;
  std::unique_ptr<SharedBuffers> shared_;
  bool mayShare_ = true;
  std::vector<Block> blocks_;
  std::size_t next_ = 0;  ///< Blocks take turns, so that all of them follow a slider that keeps moving.
  Earthworks total_;
  bool whole_ = false;
};

}  // namespace heightstack

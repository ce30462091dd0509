#pragma once

#include <functional>
#include <new>
#include <utility>

#include "app/raster/spillable_raster.hpp"
#include "app/support/background.hpp"

namespace heightstack {

/// Writes each piece while the next is built.
class PieceWriter {
 public:
  explicit PieceWriter(std::function<void(const Piece&)> write) : write_(std::move(write)) {}

  void take(Piece piece) {
    finish();
    piece_ = std::move(piece);
    writing_.start([this] { write_(piece_); });
  }

  void finish() {
    try {
      writing_.wait();
    } catch (const OutOfMemory&) {
      // OutOfMemory would be taken for the GPU's, and the build would go on without this piece.
      throw std::bad_alloc();
    }
  }

 private:
  std::function<void(const Piece&)> write_;
  Piece piece_;
  Background writing_;
};

}  // namespace heightstack

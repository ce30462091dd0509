#include "app/render/vertex_buffer.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "app/render/mesh_point.hpp"

namespace heightstack {
namespace {

/// The copy route builds this many rows at a time, which takes a CPU a few milliseconds.
constexpr int pieceRows = 256;

std::uint64_t nextBufferNumber() {
  static std::atomic<std::uint64_t> count = 0;
  return ++count;
}

}  // namespace

VertexBuffer::VertexBuffer(Composite& composite, Route preferred)
    : grid_(composite.grid()), relief_(grid_.size), revision_{nextBufferNumber()} {
  const Size size = grid_.size;
  for (int top = 0; top < std::max(size.height - 1, 1); top += chunkCells) {
    for (int left = 0; left < std::max(size.width - 1, 1); left += chunkCells) {
      const Rect rect{left, top, std::min(left + chunkCells + 1, size.width),
                      std::min(top + chunkCells + 1, size.height)};
      chunks_.push_back({rect});
      buffers_.push_back(gl::makeBuffer(rect.size().cells() * sizeof(float6), GL_DYNAMIC_DRAW));
    }
  }
  invalidate();

  if (composite.backend().device() == Device::cpu) {
    copyReason_ = "the CPU builds them";
  } else if (preferred == Route::copy) {
    copyReason_ = "interop was declined";
  } else {
    try {
      shared_ = shareWithCuda(buffers_);
      return;
    } catch (const InteropUnavailable& reason) {
      copyReason_ = reason.what();
    }
  }
  staging_ =
      Buffer<float6>(composite.backend(), Size{chunks_.front().rect.right, std::min(size.height, pieceRows)}.cells());
}

void VertexBuffer::invalidate(Rect cells) {
  constexpr std::size_t editsRemembered = 256;
  ++revision_.edits;
  lastEdits_.push_front(cells.within(Rect::of(grid_.size)));
  if (lastEdits_.size() > editsRemembered) lastEdits_.pop_back();

  for (std::size_t i = 0; i < chunks_.size(); ++i) {
    const Rect part = cells.within(chunks_[i].rect);
    if (part.empty()) continue;
    const int rows = shared_ ? part.size().height : pieceRows;
    for (int top = part.top; top < part.bottom; top += rows) {
      enqueue({i, {part.left, top, part.right, std::min(top + rows, part.bottom)}});
    }
  }
}

Rect VertexBuffer::changedSince(Revision earlier) const {
  const std::size_t edits = revision_.edits - earlier.edits;
  if (earlier.buffer != revision_.buffer || edits > lastEdits_.size()) return Rect::of(grid_.size);
  Rect changed;
  for (std::size_t i = 0; i < edits; ++i) changed = changed.joinedWith(lastEdits_[i]);
  return changed;
}

void VertexBuffer::enqueue(Piece piece) {
  // A piece that is already queued keeps its place, so that every piece is rebuilt even while a slider keeps moving.
  const auto covers = [](const Piece& outer, const Piece& inner) {
    return outer.chunk == inner.chunk && inner.rect.within(outer.rect) == inner.rect;
  };
  if (std::ranges::any_of(stale_, [&](const Piece& waiting) { return covers(waiting, piece); })) return;
  std::erase_if(stale_, [&](const Piece& waiting) { return covers(piece, waiting); });
  stale_.push_back(piece);
}

void VertexBuffer::rebuild(Composite& composite, std::chrono::milliseconds limit) {
  if (shared_ && isStale()) rebuildShared(composite);
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (isStale()) {
    rebuildByCopy(composite, stale_.front());
    stale_.pop_front();
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  relief_.finish();
  if (isStale()) return;
  spentSeconds_ = 0;
  builtCells_ = 0;
}

void VertexBuffer::rebuildShared(Composite& composite) {
  Backend& backend = composite.backend();
  shared_->whileMapped([&](std::span<void* const> vertices) {
    std::size_t cells = 0;
    const double seconds = backend.secondsFor([&] {
      for (const auto& [chunk, rect] : stale_) {
        composite.buildVertices(rect, Field<float6>::over(chunks_[chunk].rect, static_cast<float6*>(vertices[chunk])));
        cells += rect.size().cells();
      }
    });
    noteKernelTime(seconds, cells);
  });
  std::vector<Relief::Change> changes(stale_.size());
  std::ranges::transform(stale_, changes.begin(), [&](Piece piece) { return changeOf(piece); });
  relief_.update(changes);
  stale_.clear();
}

void VertexBuffer::rebuildByCopy(Composite& composite, Piece piece) {
  Backend& backend = composite.backend();
  const Rect rect = piece.rect;
  const auto built = Field<float6>::over(rect, staging_.data());
  noteKernelTime(backend.secondsFor([&] { composite.buildVertices(rect, built); }), rect.size().cells());
  if (backend.device() == Device::cpu) {
    upload(piece, staging_.data());
  } else {
    const Buffer<float6> onHost(cpuBackend(), rect.size().cells());
    backend.copy(std::as_bytes(staging_.span().first(onHost.size())), reinterpret_cast<std::byte*>(onHost.data()));
    upload(piece, onHost.data());
  }
  relief_.update(std::array{changeOf(piece)});
}

Relief::Change VertexBuffer::changeOf(Piece piece) const {
  return {bufferOf(piece.chunk), chunks_[piece.chunk].rect, piece.rect};
}

void VertexBuffer::upload(Piece piece, const float6* vertices) const {
  const Rect chunk = chunks_[piece.chunk].rect;
  const Size size = piece.rect.size();
  const int rowsAtOnce = size.width == chunk.size().width ? size.height : 1;
  for (int row = 0; row < size.height; row += rowsAtOnce) {
    const GLintptr first = (piece.rect.top + row - chunk.top) * chunk.size().width + piece.rect.left - chunk.left;
    glNamedBufferSubData(bufferOf(piece.chunk), first * GLintptr{sizeof(float6)},
                         rowsAtOnce * size.width * GLsizeiptr{sizeof(float6)}, vertices + row * size.width);
  }
}

double VertexBuffer::heightAt(Point ground) const {
  if (!(ground.x >= 0 && ground.y >= 0 && ground.x <= grid_.eastWest() && ground.y <= grid_.northSouth()))
    return voidHeight;
  double height = 0;
  for (const auto& [cell, weight] : cornersAround({ground.x, ground.y}, grid_)) {
    if (weight > 0) height += weight * heightOfCell(cell.column, cell.row);
  }
  return height;
}

float VertexBuffer::heightOfCell(int column, int row) const {
  const auto chunk = std::ranges::find_if(
      chunks_, [&](const Chunk& each) { return each.rect.meets({column, row, column + 1, row + 1}); });
  const std::size_t index = (row - chunk->rect.top) * chunk->rect.size().width + column - chunk->rect.left;
  float6 vertex{};
  gl::download(bufferOf(chunk - chunks_.begin()), index, std::span(&vertex, 1));
  return vertex.pos.z;
}

void VertexBuffer::noteKernelTime(double seconds, std::size_t cells) {
  spentSeconds_ += seconds;
  builtCells_ += cells;
  kernelSeconds_ = spentSeconds_ * static_cast<double>(grid_.size.cells()) / static_cast<double>(builtCells_);
}

}  // namespace heightstack

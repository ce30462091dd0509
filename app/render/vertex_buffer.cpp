#include "app/render/vertex_buffer.hpp"

#include <algorithm>

#include "app/render/rects.hpp"

namespace heightstack {
namespace {

/// Rows that are built and copied in one go, which on a CPU takes a few milliseconds.
constexpr int pieceRows = 256;

HeightRange heightsOf(Backend& backend, const float6* vertices, Rect rect) {
  const float* firstHeight = reinterpret_cast<const float*>(vertices) + 2;
  return backend.heightRange(firstHeight, rect.size().cells(), sizeof(float6) / sizeof(float));
}

}  // namespace

VertexBuffer::VertexBuffer(const Terrain& terrain, Route preferred) : grid_(terrain.grid()) {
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

  if (terrain.backend().device() == Device::cpu) {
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
      Buffer<float6>(terrain.backend(), Size{chunks_.front().rect.right, std::min(size.height, pieceRows)}.cells());
}

void VertexBuffer::invalidate(Rect cells) {
  for (std::size_t i = 0; i < chunks_.size(); ++i) {
    const Rect part = rects::common(cells, chunks_[i].rect);
    if (part.empty()) continue;
    const int rows = shared_ ? part.size().height : pieceRows;
    for (int top = part.top; top < part.bottom; top += rows) {
      enqueue({i, {part.left, top, part.right, std::min(top + rows, part.bottom)}});
    }
  }
}

void VertexBuffer::enqueue(Piece piece) {
  // A piece that already waits keeps its turn, so that every part is reached while a slider is still moving.
  const auto covers = [](const Piece& outer, const Piece& inner) {
    return outer.chunk == inner.chunk && rects::holds(outer.rect, inner.rect);
  };
  if (std::ranges::any_of(stale_, [&](const Piece& waiting) { return covers(waiting, piece); })) return;
  std::erase_if(stale_, [&](const Piece& waiting) { return covers(piece, waiting); });
  stale_.push_back(piece);
}

void VertexBuffer::rebuild(const Terrain& terrain, std::chrono::milliseconds limit) {
  if (shared_ && isStale()) rebuildShared(terrain);
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (isStale()) {
    rebuildByCopy(terrain, stale_.front());
    stale_.pop_front();
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  if (isStale()) return;
  spentSeconds_ = 0;
  builtCells_ = 0;
}

void VertexBuffer::rebuildShared(const Terrain& terrain) {
  Backend& backend = terrain.backend();
  shared_->whileMapped([&](std::span<float6* const> vertices) {
    std::size_t cells = 0;
    const double seconds = backend.secondsFor([&] {
      for (const auto& [chunk, rect] : stale_) {
        terrain.buildVertices(rect, Field<float6>::over(chunks_[chunk].rect, vertices[chunk]));
        cells += rect.size().cells();
      }
    });
    noteKernelTime(seconds, cells);
    for (const Piece& piece : stale_) {
      Chunk& chunk = chunks_[piece.chunk];
      chunk = {chunk.rect, heightsOf(backend, vertices[piece.chunk], chunk.rect), true};
    }
  });
  stale_.clear();
}

void VertexBuffer::rebuildByCopy(const Terrain& terrain, Piece piece) {
  Backend& backend = terrain.backend();
  const Rect rect = piece.rect;
  const auto built = Field<float6>::over(rect, staging_.data());
  noteKernelTime(backend.secondsFor([&] { terrain.buildVertices(rect, built); }), rect.size().cells());
  const auto unmap = [buffer = bufferOf(piece.chunk)](void* /*memory*/) { glUnmapNamedBuffer(buffer); };
  const std::unique_ptr<void, decltype(unmap)> mapped(glMapNamedBuffer(bufferOf(piece.chunk), GL_READ_WRITE), unmap);
  gl::check("map a vertex buffer");
  Chunk& chunk = chunks_[piece.chunk];
  const auto target = Field<float6>::over(chunk.rect, static_cast<float6*>(mapped.get()));
  for (int row = rect.top; row < rect.bottom; ++row) {
    backend.copy(std::as_bytes(std::span(built.at(rect.left, row), rect.size().width)),
                 reinterpret_cast<std::byte*>(target.at(rect.left, row)));
  }
  if (std::ranges::count(stale_, piece.chunk, &Piece::chunk) > 1) return;
  chunk = {chunk.rect, heightsOf(cpuBackend(), target.data, chunk.rect), true};
}

void VertexBuffer::noteKernelTime(double seconds, std::size_t cells) {
  spentSeconds_ += seconds;
  builtCells_ += cells;
  kernelSeconds_ = spentSeconds_ * static_cast<double>(grid_.size.cells()) / static_cast<double>(builtCells_);
}

HeightRange VertexBuffer::heights() const {
  HeightRange range;
  for (const Chunk& chunk : chunks_) range = range.joinedWith(chunk.heights);
  return range;
}

}  // namespace heightstack

#include "app/render/vertex_buffer.hpp"

#include <algorithm>

namespace heightstack {
namespace {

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
  staging_ = Buffer<float6>(terrain.backend(), chunks_.front().rect.size().cells());
}

void VertexBuffer::rebuild(const Terrain& terrain, std::chrono::milliseconds limit) {
  if (shared_ && isStale()) rebuildShared(terrain);
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (isStale()) {
    // Going round, and not from the first each time, reaches every chunk while a slider is still moving.
    rebuildByCopy(terrain, next_);
    next_ = (next_ + 1) % chunks_.size();
    --stale_;
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
}

void VertexBuffer::rebuildShared(const Terrain& terrain) {
  Backend& backend = terrain.backend();
  shared_->whileMapped([&](std::span<float6* const> vertices) {
    const double seconds = backend.secondsFor([&] {
      for (std::size_t i = 0; i < chunks_.size(); ++i) {
        terrain.buildVertices(chunks_[i].rect, Field<float6>::over(chunks_[i].rect, vertices[i]));
      }
    });
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      const Rect rect = chunks_[i].rect;
      chunks_[i] = {rect, heightsOf(backend, vertices[i], rect), seconds / static_cast<double>(chunks_.size()), true};
    }
  });
  stale_ = 0;
}

void VertexBuffer::rebuildByCopy(const Terrain& terrain, std::size_t index) {
  Backend& backend = terrain.backend();
  const Rect rect = chunks_[index].rect;
  const double seconds =
      backend.secondsFor([&] { terrain.buildVertices(rect, Field<float6>::over(rect, staging_.data())); });
  const std::span bytes = std::as_bytes(staging_.span().first(rect.size().cells()));
  const auto unmap = [buffer = bufferOf(index)](void* /*memory*/) { glUnmapNamedBuffer(buffer); };
  const std::unique_ptr<void, decltype(unmap)> mapped(
      glMapNamedBufferRange(bufferOf(index), 0, static_cast<GLsizeiptr>(bytes.size()),
                            GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT),
      unmap);
  gl::check("map a vertex buffer");
  backend.copy(bytes, static_cast<std::byte*>(mapped.get()));
  chunks_[index] = {rect, heightsOf(backend, staging_.data(), rect), seconds, true};
}

HeightRange VertexBuffer::heights() const {
  HeightRange range;
  for (const Chunk& chunk : chunks_) range = range.joinedWith(chunk.heights);
  return range;
}

double VertexBuffer::kernelSeconds() const {
  double seconds = 0;
  for (const Chunk& chunk : chunks_) seconds += chunk.kernelSeconds;
  return seconds;
}

}  // namespace heightstack

// A terrain's float6 vertices in GL buffers.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "app/render/gl.hpp"
#include "app/render/interop.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

class VertexBuffer {
 public:
  /// Cells along a chunk's side, which keeps it under the 128 MB that any GL can bind.
  static constexpr int chunkCells = 2048;

  enum class Route : std::uint8_t { interop, copy };

  /// Neighbouring chunks both hold the vertices on their border.
  struct Chunk {
    Rect rect;
    HeightRange heights;
    double kernelSeconds = 0;
    bool built = false;
  };

  /// Takes the preferred route where it can be had. Throws OutOfMemory.
  explicit VertexBuffer(const Terrain& terrain, Route preferred = Route::interop);

  /// Call this when the terrain has changed. Chunks keep their old vertices until they are rebuilt.
  void invalidate() { stale_ = chunks_.size(); }
  bool isStale() const { return stale_ > 0; }

  /// Rebuilds stale chunks. A window passes a time limit, so that a slow build spreads over frames.
  void rebuild(const Terrain& terrain, std::chrono::milliseconds limit = std::chrono::hours(1));

  const Grid& grid() const { return grid_; }
  const std::vector<Chunk>& chunks() const { return chunks_; }
  GLuint bufferOf(std::size_t chunk) const { return buffers_[chunk].name(); }
  HeightRange heights() const;

  /// Of buildTerrain alone, in the last build.
  double kernelSeconds() const;

  Route route() const { return shared_ ? Route::interop : Route::copy; }
  /// Why the vertices are copied.
  const std::string& copyReason() const { return copyReason_; }

 private:
  void rebuildShared(const Terrain& terrain);
  void rebuildByCopy(const Terrain& terrain, std::size_t index);

  Grid grid_;
  std::vector<Chunk> chunks_;
  std::vector<gl::Object> buffers_;
  std::unique_ptr<SharedBuffers> shared_;
  std::string copyReason_;
  Buffer<float6> staging_;
  std::size_t stale_ = 0;
  std::size_t next_ = 0;
};

}  // namespace heightstack

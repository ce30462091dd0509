// A terrain's float6 vertices in GL buffers.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "app/raster/georeference.hpp"
#include "app/render/gl.hpp"
#include "app/render/interop.hpp"
#include "app/render/relief.hpp"
#include "app/terrain/composite.hpp"

namespace heightstack {

class VertexBuffer {
 public:
  enum class Route : std::uint8_t { interop, copy };

  /// Neighbouring chunks both hold the vertices on their border.
  struct Chunk {
    Rect rect;
  };

  /// Takes the preferred route where it can be had. Throws OutOfMemory.
  explicit VertexBuffer(Composite& composite, Route preferred = Route::interop);

  /// Call one of these when the terrain has changed. Vertices keep their old values until they are rebuilt.
  void invalidate() { invalidate(Rect::of(grid_.size)); }
  /// The rectangle must include the cells whose normals changed. It may reach past the grid.
  void invalidate(Rect cells);
  bool isStale() const { return !stale_.empty(); }

  /// Rebuilds stale vertices. A window passes a time limit, so that a slow build spreads over frames.
  void rebuild(Composite& composite, std::chrono::milliseconds limit = std::chrono::hours(1));

  const Grid& grid() const { return grid_; }
  const std::vector<Chunk>& chunks() const { return chunks_; }
  GLuint bufferOf(std::size_t chunk) const { return buffers_[chunk].name(); }
  /// It follows the vertices, as they are rebuilt.
  const Relief& relief() const { return relief_; }
  HeightRange heights() const { return relief_.heights(); }
  /// Of the mesh at a point in ground metres, or a void outside it. It waits for GL.
  double heightAt(Point ground) const;

  /// A state of one buffer's vertices, for whatever else must follow them.
  struct Revision {
    std::uint64_t buffer = 0;
    std::size_t edits = 0;

    bool operator==(const Revision&) const = default;
  };
  Revision revision() const { return revision_; }
  /// At least the cells that were invalidated since then.
  Rect changedSince(Revision earlier) const;

  /// Of buildTerrain alone, for the whole grid at the pace of the last build.
  double kernelSeconds() const { return kernelSeconds_; }

  Route route() const { return shared_ ? Route::interop : Route::copy; }
  /// Why the vertices are copied.
  const std::string& copyReason() const { return copyReason_; }

 private:
  /// Stale cells of one chunk.
  struct Piece {
    std::size_t chunk = 0;
    Rect rect;
  };

  float heightOfCell(int column, int row) const;
  void enqueue(Piece piece);
  void rebuildShared(Composite& composite);
  void rebuildByCopy(Composite& composite, Piece piece);
  Relief::Change changeOf(Piece piece) const;
  void upload(Piece piece, const float6* vertices) const;
  void noteKernelTime(double seconds, std::size_t cells);

  Grid grid_;
  Relief relief_;
  std::vector<Chunk> chunks_;
  std::vector<gl::Object> buffers_;
  std::unique_ptr<SharedBuffers> shared_;
  std::string copyReason_;
  Buffer<float6> staging_;
  std::deque<Piece> stale_;
  Revision revision_;
  std::deque<Rect> lastEdits_;  ///< Newest first.
  double spentSeconds_ = 0;     ///< Since it was last whole, as is the next.
  std::size_t builtCells_ = 0;
  double kernelSeconds_ = 0;
};

}  // namespace heightstack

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

  /// Uses the preferred route if it is available, and otherwise copies. Throws OutOfMemory.
  explicit VertexBuffer(Composite& composite, Route preferred = Route::interop);

  /// Call invalidate() when the terrain has changed. Vertices keep their old values until they are rebuilt.
  void invalidate() { invalidate(Rect::of(grid_.size)); }
  /// The rectangle must include the cells whose normals changed. It may reach past the grid.
  void invalidate(Rect cells);
  bool isStale() const { return !stale_.empty(); }

  /// Rebuilds stale vertices. A window passes a time limit, so that a slow build spreads over frames.
  void rebuild(Composite& composite, std::chrono::milliseconds limit = std::chrono::hours(1));

  const Grid& grid() const { return grid_; }
  const std::vector<Chunk>& chunks() const { return chunks_; }
  GLuint bufferOf(std::size_t chunk) const { return buffers_[chunk].name(); }
  /// Returns the maps and the quadtree, which rebuild() keeps up to date.
  const Relief& relief() const { return relief_; }
  HeightRange heights() const { return relief_.heights(); }
  /// Returns the mesh's height at a point in ground metres, or a void outside the grid. It waits for GL.
  double heightAt(Point ground) const;

  /// Identifies a state of one buffer's vertices, so that data derived from them can tell when it is stale.
  struct Revision {
    std::uint64_t buffer = 0;
    std::size_t edits = 0;

    bool operator==(const Revision&) const = default;
  };
  Revision revision() const { return revision_; }
  /// Returns a rectangle that holds every cell invalidated since an earlier revision.
  Rect changedSince(Revision earlier) const;

  /// Returns the time that buildTerrain would take for the whole grid, at the rate of the last build.
  double kernelSeconds() const { return kernelSeconds_; }

  Route route() const { return shared_ ? Route::interop : Route::copy; }
  /// Returns the reason that the vertices are copied. It is empty with interop.
  const std::string& copyReason() const { return copyReason_; }

 private:
  /// A rectangle of stale cells in one chunk.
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
  std::deque<Rect> lastEdits_;  ///< The newest edit is first.
  double spentSeconds_ = 0;     ///< This and builtCells_ count from when no vertices were last stale.
  std::size_t builtCells_ = 0;
  double kernelSeconds_ = 0;
};

}  // namespace heightstack

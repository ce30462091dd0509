// What the renderer derives from the vertices: height and slope maps, and a quadtree of the errors of coarser meshes.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "app/render/pyramid.hpp"

namespace heightstack {

/// The number of cells along a side of a chunk. It keeps a chunk's vertices under 128 MB, which any GL can bind.
inline constexpr int chunkCells = 2048;
/// The number of quads along a side of a patch, which is the unit of drawing.
inline constexpr int patchQuads = 32;

class Relief {
 public:
  /// The quadtree's depth. A node of level n is one patch with every 2^(n+1)th vertex, and a root is a chunk.
  static constexpr int levels = 6;
  static constexpr int leafCells = 2 * patchQuads;
  /// A node's error is at least this many times a child's, so that each level finishes morphing before the next starts.
  static constexpr float errorGrowth = 1.4f;

  /// The statistics of a node. The layout must match Node in shaders/leaf_stats.comp.
  struct Node {
    float low = HeightRange::infinity;
    float high = -HeightRange::infinity;
    float sum = 0;  ///< The sum of the heights. In `sum` and `voids`, a cell on a border counts in only one leaf.
    std::uint32_t voids = 0;
    std::uint32_t touchesVoid = 0;  ///< This is 1 if any vertex is a void, including those on the border.
    /// For each level, this is the most metres by which that level's mesh misses a height in the node.
    std::array<float, levels> errors{};

    void include(const Node& other);
  };

  /// A rectangle of cells whose vertices have been rebuilt, within one chunk.
  struct Change {
    GLuint vertices = 0;  ///< The chunk's buffer.
    Rect chunk;
    Rect cells;
  };

  explicit Relief(Size grid);

  /// Queues the GL work that updates the maps and the leaves. Changes are cheaper together than one at a time.
  void update(std::span<const Change> changes);
  /// Waits for the leaves, and updates the nodes and the range of heights from them.
  void finish();

  Size nodeCount(int level) const { return counts_[level]; }
  const Node& node(int level, int x, int y) const { return nodes_[level][y * counts_[level].width + x]; }
  /// Returns the combined statistics of the leaves that hold some cells.
  Node around(Rect cells) const;
  HeightRange heights() const { return heights_; }
  double meanHeight() const { return meanHeight_; }

  const Pyramid& heightMap() const { return heightMap_; }
  /// The slope map holds rise over run, eastward and northward.
  const Pyramid& slopeMap() const { return slopeMap_; }

 private:
  struct Programs;

  void copyToMaps(const Change& change) const;
  void measureLeaves(const Change& change);
  void reduceMaps(std::span<const Change> changes) const;
  void gather(int level, int x, int y);

  std::shared_ptr<const Programs> programs_;
  Size grid_;
  Pyramid heightMap_;
  Pyramid slopeMap_;
  std::array<Size, levels> counts_;
  std::array<std::vector<Node>, levels> nodes_;
  gl::Object statsFromVertices_;  ///< This program is compiled only if the height map skips cells.
  gl::ReadbackBuffer leaves_;
  Rect unreadLeaves_;  ///< The leaves that are newer in leaves_ than in nodes_.
  HeightRange heights_;
  double meanHeight_ = 0;
};

}  // namespace heightstack

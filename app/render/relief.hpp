// What drawing needs to know of a grid of vertices: maps of height and slope, and how far coarser meshes stray.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "app/render/pyramid.hpp"

namespace heightstack {

/// Cells along the side of a chunk of vertices, which keeps it under the 128 MB that any GL can bind.
inline constexpr int chunkCells = 2048;
/// Quads along the side of a patch, the unit of drawing.
inline constexpr int patchQuads = 32;

class Relief {
 public:
  /// Levels of the quadtree. A node of level n is one patch with every 2^(n+1)th vertex, and a root is a chunk.
  static constexpr int levels = 6;
  static constexpr int leafCells = 2 * patchQuads;
  /// A node's error is at least this many times a child's, so that one has finished morphing when the next starts.
  static constexpr float errorGrowth = 1.4f;

  /// As shaders/leaf_stats.comp writes it.
  struct Node {
    float low = HeightRange::infinity;
    float high = -HeightRange::infinity;
    float sum = 0;  ///< Of heights. In this and the next, a cell counts in one leaf.
    std::uint32_t voids = 0;
    std::uint32_t touchesVoid = 0;  ///< Even at its border.
    /// For each level, the most metres by which its mesh misses a height here.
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
  /// The leaves that hold some cells, joined.
  Node around(Rect cells) const;
  HeightRange heights() const { return heights_; }
  double meanHeight() const { return meanHeight_; }

  const Pyramid& heightMap() const { return heightMap_; }
  /// Rise over run, eastward and northward.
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

// Greedy Delaunay meshing of one block: the sample that lies farthest from the surface becomes a vertex, again and
// again.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "app/mesh/delaunay.hpp"
#include "app/mesh/mesh.hpp"
#include "app/mesh/seams.hpp"
#include "app/mesh/worst_sample.hpp"

namespace heightstack {

struct BlockMesh {
  std::vector<Cell> vertices;  ///< The vertices are in row-major order.
  std::vector<Triangle> triangles;
  double error = 0;
};

/// Meshes one block at a time, and reuses its memory for the next.
class BlockMesher {
 public:
  /// This callback periodically receives the number of triangles that were just added, and returns whether to go on.
  using ProgressCallback = std::function<bool(std::size_t triangles)>;

  /// The pins are all the vertices of the block's border, and of the voids' edges. They may repeat.
  BlockMesh mesh(const GridHeights& heights, Rect block, const Pins& pins, double maxError,
                 const ProgressCallback& onProgress);

 private:
  void load(const GridHeights& heights, Rect block);
  void insertPins(const Pins& pins, Rect block);
  bool refine(double maxError, const ProgressCallback& onProgress);
  BlockMesh collect(Rect block);

  std::vector<float> samples_;
  BlockHeights heights_;
  Delaunay delaunay_;
  /// A bucket queue of faces, by the leading bits of their error. It is nearly sorted, at a constant cost for each
  /// face.
  std::array<std::vector<int>, 2048> buckets_;
};

}  // namespace heightstack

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
  std::vector<Cell> vertices;  ///< In reading order.
  std::vector<Triangle> triangles;
  double error = 0;
};

/// It keeps its memory from one block to the next.
class BlockMesher {
 public:
  /// Is told now and then how many more triangles the block is sure to have, and says whether to go on.
  using Watcher = std::function<bool(std::size_t triangles)>;

  /// The pins are all the vertices of the block's border, and of the voids' edges. They may repeat.
  BlockMesh mesh(const GridHeights& heights, Rect block, const Pins& pins, double maxError, const Watcher& watcher);

 private:
  void load(const GridHeights& heights, Rect block);
  void insertPins(const Pins& pins, Rect block);
  bool refine(double maxError, const Watcher& watcher);
  BlockMesh collect(Rect block);

  std::vector<float> samples_;
  BlockHeights heights_;
  Delaunay delaunay_;
  /// Faces by the leading bits of their error: near enough to a sorted queue, at a constant cost.
  std::array<std::vector<int>, 2048> ranks_;
};

}  // namespace heightstack

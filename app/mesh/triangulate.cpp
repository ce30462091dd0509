#include "app/mesh/triangulate.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "app/mesh/block_mesh.hpp"
#include "app/support/in_order.hpp"

namespace heightstack {
namespace {

/// The side of the smallest block, in cells. The faces of such a block stay in a core's cache.
constexpr int shortestBlock = 128;
/// Seams cost triangles, so blocks grow until they have about this many each.
constexpr double trianglesPerBlock = 500;

/// Halves the samples from `first` to `last` until no piece is longer than `longest`, and gives the ends of the pieces.
/// The cuts for a shorter length include those for a longer one.
std::vector<int> cutsOf(int first, int last, int longest) {
  const std::int64_t length = last - first;
  std::int64_t pieces = 1;
  while (pieces * longest < length) pieces *= 2;
  std::vector<int> cuts;
  for (std::int64_t i = 0; i <= pieces; ++i) cuts.push_back(first + static_cast<int>(length * i / pieces));
  return cuts;
}

/// A part cut into blocks, which share their border samples.
struct Blocks {
  std::vector<int> columns, rows;

  Blocks(Rect part, int longest)
      : columns(cutsOf(part.left, part.right - 1, longest)), rows(cutsOf(part.top, part.bottom - 1, longest)) {}

  std::size_t size() const { return (columns.size() - 1) * (rows.size() - 1); }
  Rect operator[](std::size_t index) const {
    const std::size_t x = index % (columns.size() - 1);
    const std::size_t y = index / (columns.size() - 1);
    return {columns[x], rows[y], columns[x + 1] + 1, rows[y + 1] + 1};
  }
};

Blocks blocksFor(const GridHeights& heights, Rect part, double maxError) {
  const double wanted = std::max(estimateTriangles(heights, part, maxError) / trianglesPerBlock, 1.0);
  int longest = shortestBlock;
  while (longest<longestBlock&& static_cast<double>(Blocks(part, longest).size())> wanted) longest *= 2;
  return {part, longest};
}

/// The tile beyond a border may have smaller blocks, so that border has a vertex wherever any block could end.
Pins pinsOf(const GridHeights& heights, Rect block, Rect part, const Blocks& smallest, double maxError) {
  Pins pins;
  const auto pinSide = [&](int first, int last, bool meetsTile, const std::vector<int>& cuts, const auto& cellAt) {
    while (first < last) {
      const int next = meetsTile ? *std::ranges::upper_bound(cuts, first) : last;
      pinSeam(heights, cellAt(first), cellAt(next), maxError, pins);
      first = next;
    }
  };
  for (const int y : {block.top, block.bottom - 1}) {
    const bool meetsTile = (y == part.top || y == part.bottom - 1) && y > 0 && y < heights.size.height - 1;
    pinSide(block.left, block.right - 1, meetsTile, smallest.columns, [y](int x) { return Cell{x, y}; });
  }
  for (const int x : {block.left, block.right - 1}) {
    const bool meetsTile = (x == part.left || x == part.right - 1) && x > 0 && x < heights.size.width - 1;
    pinSide(block.top, block.bottom - 1, meetsTile, smallest.rows, [x](int y) { return Cell{x, y}; });
  }
  pinVoidEdges(heights, block.grown(-1), pins);
  return pins;
}

/// The offsets of a block's vertices and triangles in the whole mesh.
struct BlockPlace {
  /// The indices in the whole mesh of the block's border vertices, in the block's order.
  std::vector<std::uint32_t> border;
  std::size_t firstInner = 0;
  std::size_t firstTriangle = 0;
};

void placeBlock(const BlockMesh& own, Rect block, const BlockPlace& place, Mesh& whole) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(own.vertices.size());
  auto border = place.border.begin();
  std::size_t inner = place.firstInner;
  for (const Cell cell : own.vertices) {
    if (isOnBorder(cell, block)) {
      numbers.push_back(*border++);
    } else {
      numbers.push_back(inner);
      whole.vertices.data()[inner++] = cell;
    }
  }
  std::ranges::transform(own.triangles, whole.triangles.data() + place.firstTriangle, [&](const auto& corners) {
    return Triangle{numbers[corners[0]], numbers[corners[1]], numbers[corners[2]]};
  });
}

std::optional<Mesh> joinBlocks(std::vector<BlockMesh> meshes, const Blocks& blocks, std::size_t limit) {
  std::vector<BlockPlace> places(blocks.size());
  std::unordered_map<std::uint64_t, std::uint32_t> onSeams;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Rect block = blocks[i];
    for (const Cell cell : meshes[i].vertices) {
      if (!isOnBorder(cell, block)) continue;
      const auto [entry, isNew] = onSeams.try_emplace(std::bit_cast<std::uint64_t>(cell), vertices);
      if (isNew) ++vertices;
      places[i].border.push_back(entry->second);
    }
    places[i].firstInner = std::exchange(vertices, vertices + meshes[i].vertices.size() - places[i].border.size());
    places[i].firstTriangle = std::exchange(triangles, triangles + meshes[i].triangles.size());
  }
  if (triangles > limit || vertices > mostTriangles) return std::nullopt;

  Mesh whole(vertices, triangles);
  whole.error = std::ranges::max_element(meshes, {}, &BlockMesh::error)->error;
  for (const auto& [cell, number] : onSeams) whole.vertices.data()[number] = std::bit_cast<Cell>(cell);
  tbb::parallel_for(std::size_t{0}, blocks.size(),
                    [&](std::size_t i) { placeBlock(std::exchange(meshes[i], {}), blocks[i], places[i], whole); });
  return whole;
}

}  // namespace

double estimateTriangles(const GridHeights& heights, Rect part, double maxError) {
  // A surface needs its vertices closer together than a profile through it does.
  constexpr double trianglesPerCrossing = 5;
  const Blocks blocks(part, 2 * shortestBlock);
  std::atomic<std::size_t> triangles = 0;
  tbb::parallel_for(std::size_t{0}, blocks.size(), [&](std::size_t i) {
    const Rect block = blocks[i];
    const Cell middle{std::midpoint(block.left, block.right - 1), std::midpoint(block.top, block.bottom - 1)};
    Pins across;
    Pins down;
    pinSeam(heights, {block.left, middle.row}, {block.right - 1, middle.row}, maxError, across);
    pinSeam(heights, {middle.column, block.top}, {middle.column, block.bottom - 1}, maxError, down);
    const auto crossings = static_cast<double>((across.cells.size() - 1) * (down.cells.size() - 1));
    triangles += std::min(static_cast<std::size_t>(trianglesPerCrossing * crossings), 2 * block.size().cells());
  });
  return static_cast<double>(triangles);
}

std::optional<Mesh> triangulate(const GridHeights& heights, Rect part, double maxError, std::size_t limit,
                                const ShareDone& done) {
  const Blocks smallest(part, shortestBlock);
  const Blocks blocks = blocksFor(heights, part, maxError);
  std::vector<BlockMesh> meshes(blocks.size());
  std::atomic<std::size_t> certain = 0;
  const BlockMesher::ProgressCallback isWithinLimit = [&](std::size_t triangles) {
    done(0);
    return (certain += triangles) <= limit;
  };
  tbb::enumerable_thread_specific<BlockMesher> meshers;
  forEachInOrder(blocks.size(), [&](std::size_t i) {
    if (certain > limit) return;
    const Pins pins = pinsOf(heights, blocks[i], part, smallest, maxError);
    meshes[i] = meshers.local().mesh(heights, blocks[i], pins, maxError, isWithinLimit);
    done(1.0 / static_cast<double>(blocks.size()));
  });
  if (certain > limit) return std::nullopt;
  meshers.clear();
  return joinBlocks(std::move(meshes), blocks, limit);
}

}  // namespace heightstack

#include "app/mesh/block_mesh.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

namespace heightstack {
namespace {

using Corners = std::array<Node, 3>;

/// Returns an error's bucket in the queue. There are eight buckets for each doubling.
int bucketOf(float error) { return static_cast<int>(std::bit_cast<std::uint32_t>(error) >> 20); }

std::uint64_t spreadBits(std::uint64_t bits) {
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

/// Returns a node's key in a biased randomised insertion order. Random rounds of growing size keep cavities small, and
/// Morton order within each round keeps walks short.
std::uint64_t insertionKeyOf(Node node) {
  const std::uint64_t morton = spreadBits(node.x) | spreadBits(node.y) << 1;
  std::uint64_t hash = (morton + 1) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
  return static_cast<std::uint64_t>(std::bit_width(hash) / 2) << 32 | morton;
}

/// Returns the triangle that a face adds to the mesh, if any. A face with one void corner is half a square. If the
/// square has no other void, one of its halves yields the triangle of ground, whichever way the diagonal runs.
std::optional<Corners> groundOf(Corners corners, const BlockHeights& heights) {
  const auto isVoid = [&](Node node) { return std::isnan(heights.at(node)); };
  const auto voids = std::ranges::count_if(corners, isVoid);
  if (voids == 0) return corners;
  if (voids > 1) return std::nullopt;
  std::ranges::rotate(corners, std::ranges::find_if(corners, isVoid));
  const auto [hole, opposite, beside] = corners;
  if (hole.x == opposite.x || hole.y == opposite.y) return std::nullopt;
  const Node fourth = Node::at(hole.x + opposite.x - beside.x, hole.y + opposite.y - beside.y);
  return isVoid(fourth) ? std::nullopt : std::optional(Corners{fourth, opposite, beside});
}

/// Numbers some of a block's samples in reading order, with a bit for each sample.
class Numbering {
 public:
  explicit Numbering(Size size) : wordsPerRow_(divideUp(size.width, wordBits)), words_(wordsPerRow_ * size.height) {}

  void add(Node node) { words_[wordOf(node)].bits |= bitOf(node); }

  /// Numbers the samples that were added, and returns their cells in the grid. No more may be added.
  std::vector<Cell> finish(Rect block) {
    std::vector<Cell> cells;
    for (int i = 0; i < std::ssize(words_); ++i) {
      words_[i].first = cells.size();
      const Cell first{block.left + i % wordsPerRow_ * wordBits, block.top + i / wordsPerRow_};
      for (std::uint32_t bits = words_[i].bits; bits != 0; bits &= bits - 1)
        cells.push_back({first.column + std::countr_zero(bits), first.row});
    }
    cells.shrink_to_fit();
    return cells;
  }

  std::uint32_t operator[](Node node) const {
    const Word word = words_[wordOf(node)];
    return word.first + std::popcount(word.bits & (bitOf(node) - 1));
  }

 private:
  static constexpr int wordBits = 32;
  struct Word {
    std::uint32_t bits = 0;
    std::uint32_t first = 0;  ///< The number of the lowest bit's sample.
  };

  int wordOf(Node node) const { return node.y * wordsPerRow_ + node.x / wordBits; }
  static std::uint32_t bitOf(Node node) { return 1U << (node.x % wordBits); }

  int wordsPerRow_;
  std::vector<Word> words_;
};

}  // namespace

/// Copies the block unless it is too large for the cache. Rows of the grid may lie a power of two apart, and would then
/// evict each other.
void BlockMesher::load(const GridHeights& heights, Rect block) {
  constexpr std::size_t mostCopied = 300'000;
  static_assert(mostCopied / (longestBlock + 1) >= BlockHeights::rowPadding, "the padding ends within the next row");
  const Size size = block.size();
  heights_ = {heights.cells.at(block.left, block.top), heights.cells.pitch, Node::at(size.width - 1, size.height - 1)};
  if (size.cells() <= mostCopied) {
    heights_.pitch = size.width + BlockHeights::rowPadding;
    samples_.resize(heights_.pitch * size.height);
    heights_.data = samples_.data();
    for (int y = 0; y < size.height; ++y)
      std::copy_n(heights.cells.at(block.left, block.top + y), size.width, &samples_[y * heights_.pitch]);
  }
  delaunay_.reset(heights_.farCorner);
}

void BlockMesher::insertPins(const Pins& pins, Rect block) {
  std::vector<std::pair<std::uint64_t, Node>> order;
  for (const Cell cell : pins.cells) {
    const Node node = Node::at(cell.column - block.left, cell.row - block.top);
    order.emplace_back(insertionKeyOf(node), node);
  }
  std::ranges::sort(order, {}, [](const auto& key) { return key.first; });
  int face = 0;
  for (const auto& [key, node] : order) {
    face = delaunay_.locate(node, face);
    if (!std::ranges::contains(delaunay_.faces()[face].corners, node)) delaunay_.insert(node, face);
  }
}

bool BlockMesher::refine(double maxError, const ProgressCallback& onProgress) {
  constexpr std::size_t insertionsPerReport = 256;
  int top = -1;
  const auto enqueue = [&](std::span<const int> made) {
    findWorstSamples(heights_, delaunay_.faces().data(), made);
    for (const int face : made) {
      if (const float error = delaunay_.faces()[face].error; error > maxError) {
        buckets_[bucketOf(error)].push_back(face);
        top = std::max(top, bucketOf(error));
      }
    }
  };
  for (std::vector<int>& bucket : buckets_) bucket.clear();
  std::vector<int> all(delaunay_.faces().size());
  std::ranges::iota(all, 0);
  enqueue(all);

  for (std::size_t insertions = 0; top >= 0;) {
    if (buckets_[top].empty()) {
      --top;
      continue;
    }
    const int index = buckets_[top].back();
    buckets_[top].pop_back();
    // Another face may have reused this index. It serves as well if it lies in the same bucket.
    const Face& face = delaunay_.faces()[index];
    if (bucketOf(face.error) != top || face.error <= maxError) continue;
    enqueue(delaunay_.insert(face.worst, index));
    if (++insertions % insertionsPerReport == 0 && !onProgress(2 * insertionsPerReport)) return false;
  }
  return true;
}

BlockMesh BlockMesher::collect(Rect block) {
  BlockMesh mesh;
  Numbering numbers(block.size());
  std::vector<Corners> ground;
  ground.reserve(delaunay_.faces().size());
  for (const Face& face : delaunay_.faces()) {
    if (const std::optional<Corners> corners = groundOf(face.corners, heights_)) {
      ground.push_back(*corners);
      for (const Node node : *corners) numbers.add(node);
      mesh.error = std::max<double>(mesh.error, face.error);
    }
  }
  mesh.vertices = numbers.finish(block);
  mesh.triangles.reserve(ground.size());
  // Rows run south, which mirrors the faces.
  for (const auto& [a, b, c] : ground) mesh.triangles.push_back({numbers[a], numbers[c], numbers[b]});
  return mesh;
}

BlockMesh BlockMesher::mesh(const GridHeights& heights, Rect block, const Pins& pins, double maxError,
                            const ProgressCallback& onProgress) {
  load(heights, block);
  insertPins(pins, block);
  if (!refine(maxError, onProgress)) return {};
  BlockMesh mesh = collect(block);
  mesh.error = std::max(mesh.error, pins.error);
  return mesh;
}

}  // namespace heightstack

#include "app/mesh/block_mesh.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

namespace heightstack {
namespace {

using Corners = std::array<Node, 3>;

/// Eight ranks for each doubling.
int rankOf(float error) { return static_cast<int>(std::bit_cast<std::uint32_t>(error) >> 20); }

std::uint64_t spreadBits(std::uint64_t bits) {
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

/// Rounds of growing size, drawn as if by lot, keep cavities small; a Z-shaped curve within each keeps walks short.
std::uint64_t turnOf(Node node) {
  const std::uint64_t alongCurve = spreadBits(node.x) | spreadBits(node.y) << 1;
  std::uint64_t lot = (alongCurve + 1) * 0x9e3779b97f4a7c15;
  lot = (lot ^ lot >> 32) * 0x9e3779b97f4a7c15;
  return static_cast<std::uint64_t>(std::bit_width(lot) / 2) << 32 | alongCurve;
}

/// What a face adds to the mesh. One with a void corner and two others is half a square. If the square has no other
/// void, one of its halves stands in for the triangle of ground, whichever way the diagonal happens to run.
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

}  // namespace

void BlockMesher::load(const Rows& heights, Rect block) {
  const Size size = block.size();
  const int pitch = size.width + BlockHeights::overreach;
  if (const std::size_t needed = Size{pitch, size.height}.cells(); samples_.size() < needed) {
    samples_ = {cpuBackend(), needed};
    numbers_ = {cpuBackend(), needed};
  }
  for (int y = 0; y < size.height; ++y) {
    float* end = std::copy_n(heights.row<float>(block.top + y) + block.left, size.width, samples_.data() + y * pitch);
    std::fill_n(end, BlockHeights::overreach, 0.0F);
  }
  heights_ = {samples_.data(), pitch, Node::at(size.width - 1, size.height - 1)};
  delaunay_.reset(heights_.farCorner);
}

void BlockMesher::insertPins(const Pins& pins, Rect block) {
  std::vector<std::pair<std::uint64_t, Node>> turns;
  for (const Cell cell : pins.cells) {
    const Node node = Node::at(cell.column - block.left, cell.row - block.top);
    turns.emplace_back(turnOf(node), node);
  }
  std::ranges::sort(turns, {}, [](const auto& turn) { return turn.first; });
  int face = 0;
  for (const auto& [turn, node] : turns) {
    face = delaunay_.locate(node, face);
    if (std::ranges::count(delaunay_.faces()[face].corners, node) == 0) delaunay_.insert(node, face);
  }
}

bool BlockMesher::refine(double maxError, const Watcher& watcher) {
  constexpr std::size_t insertionsPerLook = 256;
  const FindWorstSamples findWorstSamples = worstSampleFinder();
  int top = -1;
  const auto enqueue = [&](std::span<const int> made) {
    findWorstSamples(heights_, delaunay_.faces().data(), made);
    for (const int face : made) {
      if (const float error = delaunay_.faces()[face].error; error > maxError) {
        ranks_[rankOf(error)].push_back(face);
        top = std::max(top, rankOf(error));
      }
    }
  };
  for (std::vector<int>& rank : ranks_) rank.clear();
  std::vector<int> all(delaunay_.faces().size());
  std::iota(all.begin(), all.end(), 0);
  enqueue(all);

  for (std::size_t insertions = 0; top >= 0;) {
    if (ranks_[top].empty()) {
      --top;
      continue;
    }
    const int index = ranks_[top].back();
    ranks_[top].pop_back();
    // Another face may have taken this number since, and will do as well if it has the same rank.
    const Face& face = delaunay_.faces()[index];
    if (rankOf(face.error) != top || face.error <= maxError) continue;
    enqueue(delaunay_.insert(face.worst, index));
    if (++insertions % insertionsPerLook == 0 && !watcher(2 * insertionsPerLook)) return false;
  }
  return true;
}

BlockMesh BlockMesher::collect(Rect block) {
  constexpr std::uint32_t unnumbered = ~0U;
  BlockMesh mesh;
  const auto numberAt = [&](Node node) -> std::uint32_t& { return numbers_.data()[node.y * heights_.pitch + node.x]; };
  const auto cellOf = [&](Node node) { return Cell{block.left + node.x, block.top + node.y}; };
  const auto numberOf = [&](Node node) {
    if (numberAt(node) == unnumbered) {
      numberAt(node) = mesh.vertices.size();
      mesh.vertices.push_back(cellOf(node));
    }
    return numberAt(node);
  };
  std::vector<Corners> ground;
  ground.reserve(delaunay_.faces().size());
  for (const Face& face : delaunay_.faces()) {
    if (const std::optional<Corners> corners = groundOf(face.corners, heights_)) {
      ground.push_back(*corners);
      for (const Node node : *corners) numberAt(node) = unnumbered;
      mesh.error = std::max<double>(mesh.error, face.error);
    }
  }
  for (const Corners& corners : ground) {
    for (const Node node : corners) {
      if (isOnBorder(cellOf(node), block)) numberOf(node);
    }
  }
  mesh.onBorder = mesh.vertices.size();
  mesh.vertices.reserve((ground.size() + mesh.onBorder) / 2 + 1);
  mesh.triangles.reserve(ground.size());
  // Rows run south, which mirrors the faces.
  for (const auto& [a, b, c] : ground) mesh.triangles.push_back({numberOf(a), numberOf(c), numberOf(b)});
  return mesh;
}

BlockMesh BlockMesher::mesh(const Rows& heights, Rect block, const Pins& pins, double maxError,
                            const Watcher& watcher) {
  load(heights, block);
  insertPins(pins, block);
  if (!refine(maxError, watcher)) return {};
  BlockMesh mesh = collect(block);
  mesh.error = std::max(mesh.error, pins.error);
  return mesh;
}

}  // namespace heightstack

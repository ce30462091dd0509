#include "app/mesh/delaunay.hpp"

#include <algorithm>

namespace heightstack {
namespace {

constexpr std::array nextSide{1, 2, 0};
constexpr std::array previousSide{2, 0, 1};

bool isInCircle(Node node, const Face& face) {
  const auto& [a, b, c] = face.corners;
  const std::int64_t ax = a.x - node.x;
  const std::int64_t ay = a.y - node.y;
  const std::int64_t bx = b.x - node.x;
  const std::int64_t by = b.y - node.y;
  const std::int64_t cx = c.x - node.x;
  const std::int64_t cy = c.y - node.y;
  return (ax * ax + ay * ay) * (bx * cy - by * cx) + (bx * bx + by * by) * (cx * ay - cy * ax) +
             (cx * cx + cy * cy) * (ax * by - ay * bx) >
         0;
}

}  // namespace

void Delaunay::reset(Node farCorner) {
  faces_ = {{{Node{}, farCorner, {0, farCorner.y}}, {4, Face::outside, Face::outside}},
            {{farCorner, Node{}, {farCorner.x, 0}}, {0, Face::outside, Face::outside}}};
}

int Delaunay::locate(Node node, int from) const {
  for (int side = 0; side < 3;) {
    const Face& face = faces_[from];
    if (doubleArea(face.corners[side], face.corners[nextSide[side]], node) < 0) {
      from = face.across[side] / 4;
      side = 0;
    } else {
      ++side;
    }
  }
  return from;
}

/// Gathers the faces whose circumcircles hold the node. They form a tree, so a depth-first walk meets the cavity's
/// edges in order.
void Delaunay::openCavity(Node node, int face) {
  const auto edgeOf = [](const Face& of, int side) {
    return CavityEdge{of.corners[side], of.corners[nextSide[side]], of.across[side]};
  };
  cavityEdges_.clear();
  fan_.assign(1, face);
  for (const int side : {2, 1, 0}) pending_.push_back(edgeOf(faces_[face], side));
  while (!pending_.empty()) {
    CavityEdge edge = pending_.back();
    pending_.pop_back();
    while (edge.across != Face::outside && isInCircle(node, faces_[edge.across >> 2])) {
      const Face& removed = faces_[edge.across >> 2];
      fan_.push_back(edge.across >> 2);
      pending_.push_back(edgeOf(removed, previousSide[edge.across & 3]));
      edge = edgeOf(removed, nextSide[edge.across & 3]);
    }
    // A node on the rectangle's border splits that side, and leaves its fan open.
    if (edge.across != Face::outside || doubleArea(edge.from, edge.to, node) != 0) cavityEdges_.push_back(edge);
  }
}

std::span<const int> Delaunay::insert(Node node, int face) {
  openCavity(node, face);
  while (fan_.size() < cavityEdges_.size()) {
    fan_.push_back(static_cast<int>(faces_.size()));
    faces_.emplace_back();
  }
  for (std::size_t i = 0, before = cavityEdges_.size() - 1; i < cavityEdges_.size(); before = i++) {
    const CavityEdge& edge = cavityEdges_[i];
    Face& made = faces_[fan_[i]];
    made.corners = {edge.from, edge.to, node};
    made.across[0] = edge.across;
    if (edge.across != Face::outside) faces_[edge.across >> 2].across[edge.across & 3] = 4 * fan_[i];
    const bool touches = cavityEdges_[before].to == edge.from;
    made.across[2] = touches ? 4 * fan_[before] + 1 : Face::outside;
    faces_[fan_[before]].across[1] = touches ? 4 * fan_[i] + 2 : Face::outside;
  }
  return fan_;
}

}  // namespace heightstack

// A Delaunay triangulation of a rectangle's samples, in exact arithmetic, to which samples are added one by one.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace heightstack {

/// The most cells along a block's side. With it, areas fit in 32 bits and the in-circle test in 64.
inline constexpr int longestBlock = 8192;

/// A sample's place in its block.
struct alignas(4) Node {
  std::int16_t x = 0;
  std::int16_t y = 0;

  static constexpr Node at(int x, int y) { return {static_cast<std::int16_t>(x), static_cast<std::int16_t>(y)}; }
  bool operator==(const Node&) const = default;
};

/// Returns twice the area of the triangle, with a sign. It is positive for a face's corners.
constexpr int doubleArea(Node a, Node b, Node c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

struct alignas(32) Face {
  static constexpr int outside = -1;

  std::array<Node, 3> corners;
  /// Side i runs from corner i to the next. Across it lies `4 * face + side`, or the outside.
  std::array<int, 3> across{};
  Node worst;       ///< The sample that lies farthest above or below the face.
  float error = 0;  ///< The vertical distance of that sample from the face.
};

class Delaunay {
 public:
  /// Starts again, with two faces over the rectangle from (0, 0) to this corner.
  void reset(Node farCorner);

  /// Returns a face that holds the node, inside or on a side. It walks there from the face `from`.
  int locate(Node node, int from) const;
  /// Inserts a node that lies in `face` and is not yet a vertex. Returns the new faces, which reuse the indices of the
  /// faces that they replace.
  std::span<const int> insert(Node node, int face);

  std::span<Face> faces() { return faces_; }

 private:
  /// An edge of the cavity that a new node opens.
  struct CavityEdge {
    Node from, to;
    int across;
  };

  void openCavity(Node node, int face);

  std::vector<Face> faces_;
  std::vector<CavityEdge> pending_;
  std::vector<CavityEdge> cavityEdges_;
  std::vector<int> fan_;
};

}  // namespace heightstack

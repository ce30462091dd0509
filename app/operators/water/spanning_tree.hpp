// The minimum spanning tree of the passes between basins, by Boruvka's algorithm. Water leaves each basin by the first
// edge on its way to the root, and rises to the highest edge on that way.
#pragma once

#include <array>

#include "app/operators/water/parallel.hpp"

namespace heightstack::water {

struct Edge {
  std::uint64_t key;  ///< No two edges of a graph have the same key.
  float height;
  Index nodes[2];
  Index cells[2];
};

/// Twice an edge's number, plus the end by which water enters it.
using Exit = Index;

/// The nodes of a graph, with what Boruvka's rounds have made of them.
struct Nodes {
  static constexpr std::uint8_t neverMerged = 255;

  std::uint64_t* lowestKeys;
  Index* parents;        ///< The node that a node's component chose, in the round in which it was merged.
  Index* roots;          ///< The complement of the node that stood for its component after that round.
  std::uint8_t* rounds;  ///< That round.
  Exit* exits;
  float* levels;
  Index fixedCount;  ///< So many nodes, from the first, never choose an edge. Node 0 stands for all outlets.
};

/// The components that an edge joins.
struct alignas(8) Ends {
  Index nodes[2];
};

class SpanningTree {
 public:
  /// Merges every node into the component of a fixed one, as far as edges lead there.
  SpanningTree(MapPool& pool, Index nodeCount, Index fixedCount, const Array<Edge>& edges);

  /// The exits and levels of fixed nodes may be set before findExits and findLevels.
  const Nodes& nodes() const { return nodes_; }
  Index nodeCount() const { return roots_.count; }
  const Array<Edge>& edges() const { return edges_; }
  const Array<Ends>& ends() const { return ends_; }

  /// Turns the edges so that each leads towards the exit of its fixed node.
  void findExits() const;
  void findLevels() const;

 private:
  MapPool* pool_;
  Array<Edge> edges_;
  Array<Ends> ends_;
  Array<std::uint64_t> lowestKeys_;
  Array<Index> parents_;
  Array<Index> roots_;
  Array<std::uint8_t> rounds_;
  Array<Exit> exits_;
  Array<float> levels_;
  Nodes nodes_;
  int roundCount_ = 0;
};

struct StartNodes {
  Nodes nodes;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    nodes.roots[i] = ~i;
    nodes.rounds[i] = Nodes::neverMerged;
    nodes.exits[i] = none;
    nodes.levels[i] = -HeightRange::infinity;
  }
};

struct OfferEdges {
  Nodes nodes;
  const Edge* edges;
  Ends* ends;
  bool isFirstRound;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    Ends own = isFirstRound ? Ends{{edges[i].nodes[0], edges[i].nodes[1]}} : ends[i];
    if (own.nodes[0] == own.nodes[1] && !isFirstRound) return;
    for (Index& node : own.nodes) node = ~nodes.roots[node];
    ends[i] = own;
    if (own.nodes[0] == own.nodes[1]) return;
    for (const Index node : own.nodes) {
      if (node >= nodes.fixedCount) lowerShared(nodes.lowestKeys[node], edges[i].key);
    }
  }
};

struct MergeAlongEdges {
  Nodes nodes;
  const Edge* edges;
  const Ends* ends;
  std::uint8_t round;
  Index* hasMerged;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    const Ends own = ends[i];
    if (own.nodes[0] == own.nodes[1]) return;
    // Where both ends have chosen the edge, only one of them merges into the other.
    const int end = nodes.lowestKeys[own.nodes[0]] == edges[i].key ? 0 : 1;
    const Index node = end == 0 ? own.nodes[0] : own.nodes[1];
    if (nodes.lowestKeys[node] != edges[i].key) return;
    nodes.parents[node] = nodes.roots[node] = end == 0 ? own.nodes[1] : own.nodes[0];
    nodes.rounds[node] = round;
    nodes.exits[node] = 2 * i + end;
    nodes.levels[node] = edges[i].height;
    storeShared(*hasMerged, 1);
  }
};

/// Undoes one round. A component's exit may start in any of its parts, so the way from there to its root is reversed.
struct SplitComponents {
  Nodes nodes;
  const Edge* edges;
  std::uint8_t round;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index root) const {
    if (nodes.rounds[root] <= round || nodes.exits[root] == none) return;
    Exit exit = nodes.exits[root];
    Index part = edges[exit / 2].nodes[exit % 2];
    while (nodes.rounds[part] < round) part = ~nodes.roots[part];
    for (; part != root; part = nodes.parents[part]) {
      const Exit reversed = nodes.exits[part] ^ 1;
      nodes.exits[part] = exit;
      exit = reversed;
    }
    nodes.exits[root] = exit;
  }
};

/// The edges on the way from a node to its round's root only get lower, so the first of each round is all that counts.
struct RaiseLevels {
  Nodes nodes;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    float level = loadShared(nodes.levels[i]);
    for (Index node = i; nodes.rounds[node] != Nodes::neverMerged;) {
      node = ~nodes.roots[node];
      const float beyond = loadShared(nodes.levels[node]);
      level = beyond > level ? beyond : level;
    }
    storeShared(nodes.levels[i], level);
  }
};

}  // namespace heightstack::water

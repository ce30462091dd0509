#include "app/operators/water/spanning_tree.hpp"

#include "app/operators/water/forest.hpp"

namespace heightstack::water {

SpanningTree::SpanningTree(MapPool& pool, Index nodeCount, Index fixedCount, const Array<Edge>& edges)
    : pool_(&pool),
      edges_(edges),
      ends_(pool.takeArray<Ends>(edges.count)),
      lowestKeys_(pool.takeArray<std::uint64_t>(nodeCount)),
      parents_(pool.takeArray<Index>(nodeCount)),
      roots_(pool.takeArray<Index>(nodeCount)),
      rounds_(pool.takeArray<std::uint8_t>(nodeCount)),
      exits_(pool.takeArray<Exit>(nodeCount)),
      levels_(pool.takeArray<float>(nodeCount)),
      nodes_{lowestKeys_.data, parents_.data, roots_.data, rounds_.data, exits_.data, levels_.data, fixedCount} {
  Backend& backend = pool.backend();
  const Counter hasMerged(pool);
  forEachIndex(backend, nodeCount, StartNodes{nodes_});
  // Each round at least halves the number of components that are not fixed.
  for (;; ++roundCount_) {
    forEachIndex(backend, nodeCount, Fill<std::uint64_t>{nodes_.lowestKeys, UINT64_MAX});
    forEachIndex(backend, edges.count, OfferEdges{nodes_, edges.data, ends_.data, roundCount_ == 0});
    forEachIndex(
        backend, edges.count,
        MergeAlongEdges{nodes_, edges.data, ends_.data, static_cast<std::uint8_t>(roundCount_), hasMerged.reset()});
    if (hasMerged.read() == 0) break;
    resolveLinks(pool, roots_);
  }
}

void SpanningTree::findExits() const {
  for (int round = roundCount_; round-- > 0;)
    forEachIndex(pool_->backend(), nodeCount(), SplitComponents{nodes_, edges_.data, static_cast<std::uint8_t>(round)});
}

void SpanningTree::findLevels() const { forEachIndex(pool_->backend(), nodeCount(), RaiseLevels{nodes_}); }

}  // namespace heightstack::water

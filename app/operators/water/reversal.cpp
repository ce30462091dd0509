#include "app/operators/water/reversal.hpp"

#include <utility>

namespace heightstack::water {

void reversePaths(MapPool& pool, const SpanningTree& tree, const Array<Index>& receivers) {
  Backend& backend = pool.backend();
  const Index blocks = divideUp(receivers.count, cellsPerSplitter);
  // Linking the splitters visits every cell, which a CPU's few threads repay only on a way through much of the grid.
  const Index mostSteps = backend.device() == Device::cuda ? 1024 : receivers.count / 32;
  const Array<Index> entries = pool.takeArray<Index>(blocks);
  const Counter hasStopped(pool);
  forEachIndex(backend, blocks, Fill<Index>{entries.data, none});
  forEachIndex(
      backend, tree.nodeCount(),
      ReversePaths{tree.nodes().exits, tree.edges().data, receivers.data, mostSteps, entries.data, hasStopped.reset()});
  if (hasStopped.read() == 0) return;

  const Array<Index> firstSteps = pool.takeArray<Index>(blocks);
  const Array<Index> isOnWay = pool.takeArray<Index>(blocks);
  Array<Index> jumps = pool.takeArray<Index>(blocks);
  Array<Index> doubled = pool.takeArray<Index>(blocks);
  const Splitters splitters{entries.data, firstSteps.data, isOnWay.data};
  forEachIndex(backend, blocks, LinkSplitters{splitters, receivers.data, receivers.count, jumps.data});
  for (Index reach = 1; reach < blocks; reach *= 2) {
    forEachIndex(backend, blocks, MarkSplitters{splitters, jumps.data, doubled.data});
    std::swap(jumps, doubled);
  }
  forEachIndex(backend, blocks, ReverseStretches{splitters, receivers.data});
}

}  // namespace heightstack::water

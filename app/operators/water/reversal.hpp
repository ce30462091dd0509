// Reversing the way from each basin's exit down to its pit.
//
// One thread walks each way. A long one would hold up a GPU, so the rest of it is cut at splitters, which are one
// random cell in each block of numbers. Pointer jumping finds the splitters on the way, and each reverses its own
// stretch.
#pragma once

#include "app/operators/water/spanning_tree.hpp"

namespace heightstack::water {

void reversePaths(MapPool& pool, const SpanningTree& tree, const Array<Index>& receivers);

inline constexpr Index cellsPerSplitter = 64;

HEIGHTSTACK_HOST_DEVICE inline Index splitterOf(Index block) {
  std::uint32_t hash = static_cast<std::uint32_t>(block) * 0x9e3779b1U;
  hash = (hash ^ hash >> 15U) * 0x85ebca6bU;
  return block * cellsPerSplitter + static_cast<Index>(hash >> 26U);
}
HEIGHTSTACK_HOST_DEVICE inline bool isSplitter(Index cell) { return splitterOf(cell / cellsPerSplitter) == cell; }

struct ReversePaths {
  const Exit* exits;
  const Edge* edges;
  Index* receivers;
  Index mostSteps;
  Index* entries;  ///< For each splitter at which a walk stops, this gets the cell that it came from.
  Index* hasStopped;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index node) const {
    const Exit exit = exits[node];
    if (exit == none) return;
    Index receiver = edges[exit / 2].cells[1 - exit % 2];
    for (Index cell = edges[exit / 2].cells[exit % 2], steps = 0; cell != none; ++steps) {
      if (steps > mostSteps && isSplitter(cell)) {
        entries[cell / cellsPerSplitter] = receiver;
        return storeShared(*hasStopped, 1);
      }
      const Index next = receivers[cell];
      receivers[cell] = receiver;
      receiver = cell;
      cell = next;
    }
  }
};

/// Each list has one number for each splitter.
struct Splitters {
  const Index* entries;
  Index* firstSteps;  ///< The splitter's receiver before any stretch is reversed.
  Index* isOnWay;
};

struct LinkSplitters {
  Splitters splitters;
  const Index* receivers;
  Index cellCount;
  Index* jumps;  ///< This gets the next splitter downstream, or `none`.

  HEIGHTSTACK_HOST_DEVICE void operator()(Index block) const {
    Index cell = splitterOf(block) < cellCount ? receivers[splitterOf(block)] : none;
    splitters.firstSteps[block] = cell;
    splitters.isOnWay[block] = splitters.entries[block] != none ? 1 : 0;
    while (cell != none && !isSplitter(cell)) cell = receivers[cell];
    jumps[block] = cell == none ? none : cell / cellsPerSplitter;
  }
};

struct MarkSplitters {
  Splitters splitters;
  const Index* jumps;
  Index* doubledJumps;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index block) const {
    const Index jump = jumps[block];
    doubledJumps[block] = jump == none ? none : jumps[jump];
    if (jump != none && loadShared(splitters.isOnWay[block]) != 0) storeShared(splitters.isOnWay[jump], 1);
  }
};

struct ReverseStretches {
  Splitters splitters;
  Index* receivers;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index block) const {
    if (splitters.isOnWay[block] == 0) return;
    Index receiver = splitterOf(block);
    if (splitters.entries[block] != none) receivers[receiver] = splitters.entries[block];
    for (Index cell = splitters.firstSteps[block]; cell != none;) {
      const Index next = isSplitter(cell) ? none : receivers[cell];
      receivers[cell] = receiver;
      receiver = cell;
      cell = next;
    }
  }
};

}  // namespace heightstack::water

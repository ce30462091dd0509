// Sums over a forest, in which each node links to one other, in a number of steps that grows with the log of its depth.
#pragma once

#include "app/operators/water/parallel.hpp"

namespace heightstack::water {

/// A negative link is a label. This replaces every other link by the label that it leads to.
void resolveLinks(MapPool& pool, const Array<Index>& links);

/// How values meet on their way down a tree. They are whole numbers, so the order in which they meet does not matter.
enum class Combine : std::uint8_t { sum, least };

inline constexpr int valueBits = 56;
inline constexpr std::uint64_t valueMask = (std::uint64_t{1} << valueBits) - 1;

HEIGHTSTACK_HOST_DEVICE constexpr std::uint64_t identityOf(Combine how) { return how == Combine::sum ? 0 : valueMask; }
HEIGHTSTACK_HOST_DEVICE constexpr std::uint64_t combined(Combine how, std::uint64_t a, std::uint64_t b) {
  if (how == Combine::sum) return a + b;
  return a < b ? a : b;
}

/// Combines into each value those of all nodes that lead to it. The nodes are cells in rows of `width`, and each
/// receiver is a neighbour, or negative. Only the `valueMask` of each result counts.
void accumulate(MapPool& pool, const Array<Index>& receivers, Index width, const Array<std::uint64_t>& values,
                Combine how);
/// Does the same for any forest, with more work. It overwrites the receivers.
void accumulateByDoubling(MapPool& pool, const Array<Index>& receivers, const Array<std::uint64_t>& values,
                          Combine how);

struct FollowLinks {
  Index* links;
  Index* unfinished;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    Index link = loadShared(links[i]);
    if (link < 0) return;
    for (int step = 0; step < longestWalk && link >= 0; ++step) link = loadShared(links[link]);
    if (link >= 0) {
      storeShared(links[i], link);
      storeShared(*unfinished, 1);
      return;
    }
    for (int step = 0; step < longestWalk && i >= 0; ++step) {
      const Index next = loadShared(links[i]);
      if (next >= 0) storeShared(links[i], link);
      i = next;
    }
  }
};

/// The bits above a value count its donors, and those of them that have yet to arrive, so one atomic step does both.
inline constexpr std::uint64_t oneAwaited = std::uint64_t{1} << valueBits;
inline constexpr std::uint64_t oneDonor = oneAwaited << 4U;
inline constexpr std::uint64_t awaitedMask = oneDonor - oneAwaited;

struct CountDonors {
  const Index* receivers;
  std::uint64_t* values;
  Index count;
  Index width;

  HEIGHTSTACK_HOST_DEVICE std::uint32_t donorsOf(Index i, bool isInside) const {
    const auto gives = [&](Index other) {
      return (isInside || (other >= 0 && other < count)) && receivers[other] == i ? 1U : 0U;
    };
    return gives(i - width - 1) + gives(i - width) + gives(i - width + 1) + gives(i - 1) + gives(i + 1) +
           gives(i + width - 1) + gives(i + width) + gives(i + width + 1);
  }

  HEIGHTSTACK_HOST_DEVICE void operator()(Index begin, Index end) const {
    if (begin > width && end + width < count) {
      for (Index i = begin; i < end; ++i) values[i] += donorsOf(i, true) * (oneDonor + oneAwaited);
    } else {
      for (Index i = begin; i < end; ++i) values[i] += donorsOf(i, false) * (oneDonor + oneAwaited);
    }
  }
};

/// A walk starts at each leaf, and the last one to arrive at a node carries on from there.
struct WalkDown {
  const Index* receivers;
  std::uint64_t* values;
  Combine how;

  HEIGHTSTACK_HOST_DEVICE std::uint64_t arrive(std::uint64_t& target, std::uint64_t value) const {
    std::uint64_t old = loadShared(target);
    const auto after = [&] { return (old & ~valueMask) - oneAwaited + combined(how, old & valueMask, value); };
    // The only donor that is still awaited has the node to itself.
    if ((old & awaitedMask) == oneAwaited) {
      storeShared(target, after());
    } else if (how == Combine::sum) {
      old = Atomic<std::uint64_t>(target).fetch_add(value - oneAwaited, relaxed);
    } else {
      while (!Atomic<std::uint64_t>(target).compare_exchange_weak(old, after(), relaxed)) continue;
    }
    return after();
  }

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    std::uint64_t state = loadShared(values[i]);
    if (state >= oneDonor) return;
    for (int step = 0; receivers[i] >= 0; ++step) {
      if (step == longestWalk) return storeShared(values[i], state + oneAwaited);
      i = receivers[i];
      state = arrive(values[i], state & valueMask);
      if ((state & awaitedMask) != 0) return;
    }
  }
};

/// Lists the nodes that no walk has passed, and gives each its place in the list.
struct ListUnfinished {
  const std::uint64_t* values;
  Index* nodes;
  Index* places;

  HEIGHTSTACK_HOST_DEVICE bool isCandidate(Index i) const { return (values[i] & awaitedMask) != 0; }
  HEIGHTSTACK_HOST_DEVICE static Index countAt(Index /*i*/) { return 1; }
  HEIGHTSTACK_HOST_DEVICE Index emit(Index i, Index first) const {
    nodes[first] = i;
    places[i] = first;
    return 1;
  }
};

struct GatherUnfinished {
  const Index* nodes;
  const Index* places;
  const Index* receivers;
  const std::uint64_t* values;
  Index* ownReceivers;
  std::uint64_t* ownValues;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    const Index receiver = receivers[nodes[i]];
    ownReceivers[i] = receiver < 0 ? none : places[receiver];
    ownValues[i] = values[nodes[i]] & valueMask;
  }
};

struct ScatterFinished {
  const Index* nodes;
  const std::uint64_t* ownValues;
  std::uint64_t* values;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const { values[nodes[i]] = ownValues[i]; }
};

/// In round k, each node takes in what the last round sent it, and sends its total 2^k nodes down.
struct DoubleLinks {
  const Index* links;
  Index* nextLinks;
  std::uint64_t* values;
  std::uint64_t* arrived;
  std::uint64_t* sent;
  Combine how;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    const std::uint64_t value = values[i] = combined(how, values[i], arrived[i]);
    arrived[i] = identityOf(how);
    const Index link = links[i];
    nextLinks[i] = link < 0 ? none : links[link];
    if (link < 0) return;
    if (how == Combine::least) return lowerShared(sent[link], value);
    Atomic<std::uint64_t>(sent[link]).fetch_add(value, relaxed);
  }
};

}  // namespace heightstack::water

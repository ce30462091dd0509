#include "app/operators/water/forest.hpp"

#include <bit>
#include <utility>

namespace heightstack::water {

void resolveLinks(MapPool& pool, const Array<Index>& links) {
  const Counter unfinished(pool);
  for (bool goesOn = true; goesOn; goesOn = unfinished.read() != 0)
    forEachIndex(pool.backend(), links.count, FollowLinks{links.data, unfinished.reset()});
}

void accumulate(MapPool& pool, const Array<Index>& receivers, Index width, const Array<std::uint64_t>& values,
                Combine how) {
  Backend& backend = pool.backend();
  const Index count = receivers.count;
  // In narrower rows, some of the eight neighbours would be counted twice.
  forEachIndex(backend, count, CountDonors{receivers.data, values.data, count, std::max(width, 3)});
  forEachIndex(backend, count, WalkDown{receivers.data, values.data, how});
  if (backend.stream() == nullptr) return;

  // Short walks have finished all but the long rivers.
  const auto nodes = pool.takeArray<Index>(count);
  const auto places = pool.takeArray<Index>(count);
  const Index left = collect(pool, count, count, ListUnfinished{values.data, nodes.data, places.data});
  const auto ownReceivers = pool.takeArray<Index>(left);
  const auto ownValues = pool.takeArray<std::uint64_t>(left);
  forEachIndex(
      backend, left,
      GatherUnfinished{nodes.data, places.data, receivers.data, values.data, ownReceivers.data, ownValues.data});
  accumulateByDoubling(pool, ownReceivers, ownValues, how);
  forEachIndex(backend, left, ScatterFinished{nodes.data, ownValues.data, values.data});
}

void accumulateByDoubling(MapPool& pool, const Array<Index>& receivers, const Array<std::uint64_t>& values,
                          Combine how) {
  const Index count = receivers.count;
  const auto spare = pool.takeArray<Index>(count);
  const auto messages = pool.takeArray<std::uint64_t>(2 * count);
  forEachIndex(pool.backend(), messages.count, Fill<std::uint64_t>{messages.data, identityOf(how)});
  std::pair links{receivers.data, spare.data};
  std::pair boxes{messages.data, messages.data + count};
  for (auto rounds = std::bit_width(static_cast<unsigned>(count)) + 1; rounds > 0; --rounds) {
    forEachIndex(pool.backend(), count,
                 DoubleLinks{links.first, links.second, values.data, boxes.first, boxes.second, how});
    std::swap(links.first, links.second);
    std::swap(boxes.first, boxes.second);
  }
}

}  // namespace heightstack::water

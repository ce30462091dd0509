// Editing one list into another, at a cost that follows what differs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace heightstack {

/// One list becomes another when its [first, oldEnd) is replaced by the other's [first, newEnd).
struct Difference {
  std::size_t first = 0;
  std::size_t oldEnd = 0;
  std::size_t newEnd = 0;

  bool empty() const { return oldEnd == first && newEnd == first; }
};

/// Returns the span between the common prefix and the common suffix of two lists.
template <class List, class Equal = std::equal_to<>>
Difference differenceOf(const List& old, const List& now, Equal equal = {}) {
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(old, now, equal).in1 - old.begin());
  const auto same =
      std::mismatch(old.rbegin(), old.rend() - first, now.rbegin(), now.rend() - first, equal).first - old.rbegin();
  return {first, old.size() - same, now.size() - same};
}

/// Resizes the part [first, end) of a list to `count` values, which the caller must then overwrite.
template <class Value>
void resizeWithin(std::vector<Value>& values, std::size_t first, std::size_t end, std::size_t count) {
  const std::size_t size = values.size();
  if (first + count < end) values.erase(values.begin() + first + count, values.begin() + end);
  if (first + count <= end) return;
  values.resize(size + first + count - end);
  std::move_backward(values.begin() + end, values.begin() + size, values.end());
}

}  // namespace heightstack

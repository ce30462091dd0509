#pragma once

#include <numeric>
#include <vector>

namespace heightstack {

/// Union-find over the numbers from 0.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count = 0) : parents_(count) { std::ranges::iota(parents_, 0); }

  int rootOf(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// The joined set keeps the root of `other`. Returns whether the two were apart.
  bool join(int member, int other) {
    const int root = rootOf(member);
    parents_[root] = rootOf(other);
    return parents_[root] != root;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace heightstack

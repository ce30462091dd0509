// The results of operators over the whole grid, under a hash of the ground that they were made from. Undoing an edit,
// and exporting what the window shows, find their erosion here.
#pragma once

#include <list>
#include <mutex>

#include "app/operators/operators.hpp"

namespace heightstack {

/// Returns a hash of the grid and of every height.
std::size_t hashOf(const WholeGround& ground);

/// Any thread may use it.
class ResultCache {
 public:
  /// Beyond so many bytes, the results that have gone unused the longest are dropped.
  explicit ResultCache(std::size_t bytes) : bytes_(bytes) {}

  /// Returns std::monostate if there is no such result.
  WholeResult find(const AnyOperator& maker, std::size_t ground);
  /// Only maps in memory of their own are kept, since any other would hold on to a build's spill pool.
  void add(const AnyOperator& maker, std::size_t ground, const WholeResult& result);
  /// Returns how many searches have found nothing.
  std::size_t misses() const;

 private:
  struct Entry {
    AnyOperator maker;
    std::size_t ground;
    WholeMaps maps;
  };

  std::size_t bytes_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  ///< The entries, with the last used first.
  std::size_t misses_ = 0;
};

}  // namespace heightstack

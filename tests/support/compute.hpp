#pragma once

#include <optional>

#include "app/operators/stored_map.hpp"
#include "tests/support/processors.hpp"

namespace heightstack::test {

/// Contexts for operators over the whole grid, on the processor under test.
class ComputeTest : public ProcessorTest {
 protected:
  ComputeContext ample() { return {&pool(), &progress}; }
  /// This context has so little memory that it works in the smallest tiles, with every map on disk.
  ComputeContext tight() { return {&pool(), &progress, std::make_shared<SpillPool>(4096), 1000, 1000}; }

  Progress progress;

 private:
  MapPool& pool() { return pool_ ? *pool_ : pool_.emplace(backend()); }

  std::optional<MapPool> pool_;
};

}  // namespace heightstack::test

// Runs one suite on every back end, instruction set and layout.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace heightstack::test {

struct Processor {
  Device device = Device::cpu;
  Layout layout = Layout::table;
  std::int64_t instructionSet = 0;  ///< One of Highway's targets, or 0 for the best.
};

std::ostream& operator<<(std::ostream& out, const Processor& processor);

/// Returns both devices in both layouts.
std::vector<Processor> everyDevice();
/// Returns the CPU in each instruction set that it has.
std::vector<Processor> everyInstructionSet();
std::vector<Processor> everyProcessor();

std::string processorName(const testing::TestParamInfo<Processor>& info);

/// CUDA cases are skipped where there is no GPU, or fail if HEIGHTSTACK_TEST_CUDA is set.
class ProcessorTest : public testing::TestWithParam<Processor> {
 protected:
  void SetUp() override;
  void TearDown() override;

  static Backend& backend() { return GetParam().device == Device::cuda ? cudaBackend() : cpuBackend(); }
  static Layout layout() { return GetParam().layout; }
};

}  // namespace heightstack::test

#include "tests/support/processors.hpp"

#include <hwy/targets.h>

#include <cstdlib>

#include "app/stack/names.hpp"

namespace heightstack::test {

std::vector<Processor> everyDevice() {
  return {{Device::cpu, Layout::table},
          {Device::cpu, Layout::array},
          {Device::cuda, Layout::table},
          {Device::cuda, Layout::array}};
}

std::vector<Processor> everyInstructionSet() {
  std::vector<Processor> processors;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
    processors.push_back({.instructionSet = target});
#ifdef HEIGHTSTACK_SANITIZED
  // The widest vectors reach furthest past the end of a row, and the rest would double the time.
  processors.resize(std::min<std::size_t>(processors.size(), 2));
#endif
  return processors;
}

std::vector<Processor> everyProcessor() {
  std::vector<Processor> processors = everyDevice();
  const std::vector<Processor> sets = everyInstructionSet();
  processors.insert(processors.end(), sets.begin() + 1, sets.end());
  return processors;
}

std::ostream& operator<<(std::ostream& out, const Processor& processor) {
  if (processor.instructionSet != 0) return out << hwy::TargetName(processor.instructionSet);
  return out << nameOf(processor.device) << "_" << nameOf(processor.layout);
}

std::string processorName(const testing::TestParamInfo<Processor>& info) { return testing::PrintToString(info.param); }

void ProcessorTest::SetUp() {
  hwy::SetSupportedTargetsForTest(GetParam().instructionSet);
  try {
    backend();
  } catch (const CudaUnavailable& reason) {
    ASSERT_EQ(std::getenv("HEIGHTSTACK_TEST_CUDA"), nullptr) << reason.what();
    GTEST_SKIP() << "no CUDA: " << reason.what();
  }
}

void ProcessorTest::TearDown() { hwy::SetSupportedTargetsForTest(0); }

}  // namespace heightstack::test

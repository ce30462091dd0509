// libFuzzer's way in. It works in the current folder, whose name is the target.
#include <cstdint>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name for it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::filesystem::path folder = std::filesystem::current_path();
  heightstack::test::feedParser(folder.filename().string(), {reinterpret_cast<const char*>(data), size}, folder);
  return 0;
}

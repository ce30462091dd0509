#include "app/io/formats/deflate.hpp"

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <random>

namespace heightstack::test {
namespace {

std::vector<std::uint8_t> randomBytes(std::size_t count) {
  std::vector<std::uint8_t> bytes(count);
  std::ranges::generate(bytes, std::minstd_rand(count + 1));
  return bytes;
}

TEST(Deflate, ZlibReadsBackBlocksThatAreTinyOrDoNotShrink) {
  for (const std::size_t count : {1, 2, 11, 12, 13, 30, 65'536, 3'000'001}) {
    const auto bytes = randomBytes(count);
    const auto deflated = deflate(bytes, Deflated::zlib);
    std::vector<std::uint8_t> inflated(count + 1);
    uLongf size = inflated.size();
    ASSERT_EQ(uncompress(inflated.data(), &size, reinterpret_cast<const Bytef*>(deflated.data()), deflated.size()),
              Z_OK);
    inflated.resize(size);
    EXPECT_EQ(inflated, bytes) << count;
  }
}

TEST(Deflate, TheBytesDoNotDependOnWhereMemoryIsFound) {
  const auto phrase = randomBytes(60);
  std::vector<std::uint8_t> bytes;
  for (int repeat = 0; repeat < 3; ++repeat) bytes.insert(bytes.end(), phrase.begin(), phrase.end());
  const auto first = deflate(bytes, Deflated::zlib);
  std::vector<std::vector<std::byte>> spacers(2000);
  for (auto& spacer : spacers) {
    spacer.reserve(1 << 16);
    ASSERT_EQ(deflate(bytes, Deflated::zlib), first);
  }
}

}  // namespace
}  // namespace heightstack::test

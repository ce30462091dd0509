// Whatever has once broken a parser. Each file in findings/ has its target as its extension.
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace heightstack::test {
namespace {

TEST(FuzzFindingsTest, AreReadOrRefused) {
  int count = 0;
  for (const fs::path& finding : fs::directory_iterator(HEIGHTSTACK_SOURCE "/tests/fuzz/findings")) {
    const Scratch scratch;
    EXPECT_NO_THROW(feedParser(finding.extension().string().substr(1), readText(finding), scratch.path())) << finding;
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace heightstack::test

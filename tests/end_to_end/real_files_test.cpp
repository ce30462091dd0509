#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "app/io/inputs.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace heightstack::test {
namespace {

using nlohmann::json;

double meanOf(const std::vector<float>& heights, int width, Size part) {
  double sum = 0;
  for (int y = 0; y < part.height; ++y) {
    for (int x = 0; x < part.width; ++x) sum += heights[y * width + x];
  }
  return sum / static_cast<double>(part.cells());
}

TEST_F(RealFilesTest, ImagesGiveTheirPublishedHeights) {
  std::istringstream table(readText(data / "expected.tsv"));
  int checked = 0;
  for (std::string line; std::getline(table, line);) {
    std::istringstream fields(line);
    std::string file;
    fields >> file;
    if (!file.starts_with("single/png") && !file.ends_with(".r16")) continue;
    SCOPED_TRACE(file);
    Size size;
    std::array<double, 5> expected{};
    fields >> size.width >> size.height >> expected[0] >> expected[1] >> expected[2] >> expected[3] >> expected[4];
    const json report = runForJson({"build", data / file, "-o", scratch / "t.r32"});
    const std::vector<float> heights = readRaw<float>(scratch / "t.r32");
    ASSERT_EQ((Size{report["width"], report["height"]}), size);
    const std::array<double, 5> actual{report["voids"], std::ranges::min(heights), std::ranges::max(heights),
                                       meanOf(heights, size.width, size),
                                       meanOf(heights, size.width, {size.width / 2, size.height / 2})};
    for (std::size_t i = 0; i < actual.size(); ++i) EXPECT_NEAR(actual[i], expected[i], 1e-3) << "figure " << i;
    ++checked;
  }
  EXPECT_EQ(checked, 4);
}

TEST_F(RealFilesTest, GreyPngSuiteFilesEqualStbImage) {
  int checked = 0;
  for (const fs::path& file : fs::directory_iterator(data / "pngsuite")) {
    const std::string name = file.filename().string();
    if (file.extension() != ".png" || (name[4] != '0' && name[4] != '4')) continue;
    EXPECT_TRUE(planesOf(file)[0] == readPngFile(file).channel(0)) << name;
    ++checked;
  }
  EXPECT_GT(checked, 40);
}

}  // namespace
}  // namespace heightstack::test

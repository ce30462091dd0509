// Stack files of version 1 that use every key, with checksums of the heights that the first release built from them.
// A change to one of these numbers changes what people's saved stacks give, and needs a migration instead.
#include <zlib.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/io/inputs.hpp"
#include "tests/support/gdal_tools.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

/// Whole-number arithmetic makes the same inputs with any compiler and library.
int pinnedHill(int x, int y) { return (x * x * 3 + y * y * 5 + x * y * 2) % 50'021 + (x * 7 + y * 13) % 97; }

void writePinnedInputs(const Scratch& folder) {
  const Size size{97, 65};
  writePngFile(folder / "hills.png", Image::of(size, 16, pinnedHill));
  writePngFile(folder / "fine.png", Image::of({401, 301}, 16, pinnedHill));
  writePngFile(folder / "ramp.png", Image::of({49, 33}, 8, [](int x, int y) { return 40 + 3 * x + 2 * y; }));
  writeHeights(folder / "ridges.r32", size, [](int x, int y) {
    return x / 8 == 5 && y / 8 == 3 ? NAN : 100 + 4.25 * std::abs(x % 40 - 20) + 1.5 * y;
  });
  Image colours = Image::of(size, 8, [](int, int) { return 0; }, 3);
  Image cutout = Image::of(size, 8, [](int, int) { return 0; }, 2);
  std::vector<std::uint8_t> bigEndian;
  for (int i = 0; i < size.width * size.height; ++i) {
    const auto [y, x] = std::div(i, size.width);
    std::ranges::copy(std::array{128 + y / 32, 2 * x + y / 2, (x * y) % 256}, &colours.samples[3 * i]);
    std::ranges::copy(std::array{x + y, std::clamp(8 * (x - 30), 0, 255)}, &cutout.samples[2 * i]);
    bigEndian.insert(bigEndian.end(), {static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(y)});
  }
  writePngFile(folder / "colours.png", colours);
  writePngFile(folder / "cutout.png", cutout);
  writeRaw(folder / "big_endian.r16", bigEndian);
  writePngFile(folder / "tiles/t_x0_y0.png", Image::of({49, 65}, 16, pinnedHill));
  writePngFile(folder / "tiles/t_x1_y0.png",
               Image::of({49, 65}, 16, [](int x, int y) { return pinnedHill(x + 48, y); }));
  fs::copy(fs::path(HEIGHTSTACK_SOURCE) / "tests/pinned", folder.path());
}

std::uint32_t checksumOf(const std::vector<float>& heights) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(heights.data()), heights.size() * sizeof(float));
}

constexpr std::pair<const char*, std::uint32_t> pinnedChecksums[] = {
    {"noise_fbm.toml", 0x73d91408}, {"noise_ridged.toml", 0xc138563c}, {"noise_billow.toml", 0xafdb9de9},
    {"blends.toml", 0xc78ac783},    {"masks.toml", 0x6da7120d},        {"stamps.toml", 0x55b81b7d},
    {"reading.toml", 0x6f06eb75}};

using PinnedStacks = StackTest;

TEST_P(PinnedStacks, GiveTheHeightsOfTheFirstReleaseAlsoOnceSavedAgain) {
  writePinnedInputs(scratch);
  for (const auto& [name, checksum] : pinnedChecksums) {
    const Stack stack = stackOf({{scratch / name}});
    writeStackFile(stack, scratch / "saved.toml");
    for (const Stack& each : {stack, stackOf({{scratch / "saved.toml"}})}) {
      StreamedTerrain terrain = streamed(each);
      EXPECT_EQ(checksumOf(heightsOf(terrain)), checksum) << name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, PinnedStacks, testing::ValuesIn(everyDevice()), processorName);

using PinnedGisStack = GdalTest;

TEST_F(PinnedGisStack, GivesTheHeightsOfTheFirstRelease) {
  writePinnedInputs(scratch);
  const auto hill = [](Point at) { return pinnedHill((at.x - 500'000) / 5, (5'000'000 - at.y) / 5) / 128.0; };
  writeGrid("ground.tif", {{97, 65}, {500'000, 5'000'000}}, hill);
  writeGrid("coarse.tif", {{40, 30}, {499'990, 5'000'010}, 25}, hill);
  writeGrid("survey.tif", {{100, 80}, {500'300, 4'999'900}, 4}, [&](Point at) { return hill(at) / 2 + 30; });
  shell("gdal_translate -q -b 1 -b 1 ground.tif bands.tif && gdal_translate -q -b 1 -b 1 coarse.tif variables.nc");
  report("build georeferenced.toml -o out.r32");
  EXPECT_EQ(checksumOf(readRaw<float>(scratch / "out.r32")), 0x3679b2efU);
}

}  // namespace
}  // namespace heightstack::test

// Stack files of older versions give what they gave, also once they are saved as the current one.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

class MigrationTest : public GdalTest {
 protected:
  void writeLevel(const std::string& name, const std::string& crs) const {
    writeGrid(name, {{4, 3}, {500'000, 4'000'000}, 10, crs}, [](Point /*at*/) { return 1000; });
  }

  /// Of a stack of one layer, which must be the same after saving.
  float heightOf(const std::string& top, const std::string& layer) const {
    writeText(scratch / "old.toml", top + "\n[[layer]]\n" + layer);
    fs::remove(scratch / "new.toml");
    report("build old.toml -o new.toml");
    EXPECT_THAT(readText(scratch / "new.toml"), HasSubstr("version = 2\n"));
    const std::vector<float> heights = build("old.toml");
    EXPECT_EQ(build("new.toml"), heights);
    return heights[0];
  }
};

TEST_F(MigrationTest, AScaledLayerKeepsItsUnitAndItsSign) {
  writeLevel("state_plane.tif", "EPSG:2229");
  writeLevel("depths.tif", "EPSG:32633+5715");
  writeLevel("stated_feet.tif", "EPSG:32633+8228");
  for (const std::string top : {"", "version = 1"}) {
    EXPECT_FLOAT_EQ(heightOf(top, "file = 'state_plane.tif'\nscale = 0.3048"), 304.8f);
    EXPECT_EQ(heightOf(top, "file = 'depths.tif'\nscale = -1"), -1000);
    EXPECT_FLOAT_EQ(heightOf(top, "file = 'stated_feet.tif'\nscale = 2"), 609.6f);
    EXPECT_NEAR(heightOf(top, "file = 'state_plane.tif'"), 304.8006, 1e-3);
    EXPECT_EQ(heightOf(top, "file = 'depths.tif'"), -1000);
    EXPECT_EQ(heightOf(top, "file = 'depths.tif'\nscale = 1"), 1000);
  }
  EXPECT_NEAR(heightOf("version = 2", "file = 'state_plane.tif'\nscale = 2"), 609.6012, 1e-3);
  EXPECT_EQ(heightOf("version = 2", "file = 'depths.tif'\nscale = 2"), -2000);
}

TEST_F(MigrationTest, BoundsThatWereSavedInTheKilometresOfANetCdfFileBecomeMetres) {
  writeLevel("level.tif", "EPSG:32633");
  shell("gdal_translate -q level.tif level.nc");
  EXPECT_EQ(heightOf("version = 1\nsize = [4, 3]\nbounds = [500, 3999.97, 500.04, 4000]", "file = 'level.nc'"), 1000);
}

TEST_F(MigrationTest, APictureWithAWorldFileKeepsItsRangeWhereItWasScaledOrCannotBeMetres) {
  writeText(scratch / "t.wld", "10\n0\n0\n-10\n5\n995\n");
  writePngFile(scratch / "t.png", Image::of({4, 3}, 8, [](int, int) { return 255; }));
  EXPECT_EQ(heightOf("version = 1", "file = 't.png'"), 512);
  writePngFile(scratch / "t.png", Image::of({4, 3}, 16, [](int, int) { return 1000; }));
  EXPECT_EQ(heightOf("version = 1", "file = 't.png'"), 1000);
  EXPECT_NEAR(heightOf("version = 1", "file = 't.png'\nscale = 128"), 1000, 0.02);
}

}  // namespace
}  // namespace heightstack::test

// What `build` writes as a mesh, measured from the files.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/meshes.hpp"
#include "tests/support/program.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

/// Hills from 50 to 350 m around a hole, 3000 m by 1500 m.
class MeshFilesTest : public testing::Test {
 protected:
  static double hillsAt(int x, int y) {
    return std::hypot(x - 150, y - 40) < 12 ? voidHeight : 200 + 150 * std::sin(x * 0.05) * std::cos(y * 0.08);
  }

  void SetUp() override { writeHeights(scratch / "hills.r32", grid.size, hillsAt); }

  nlohmann::json build(const std::string& output, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"build", scratch / "hills.r32", "--extent", "3000", "-o", scratch / output});
    return runForJson(options);
  }

  std::vector<MeshFile> tilesOf(const std::string& extension) const {
    std::vector<MeshFile> tiles(6);
    for (int i = 0; i < 6; ++i) tiles[i] = readMeshFile(scratch / fmt::format("t_x{}_y{}{}", i % 3, i / 3, extension));
    return tiles;
  }

  double errorOf(const MeshFile& mesh) const {
    return trueError(mesh, rasterOf(grid.size, hillsAt), grid, Rect::of(grid.size));
  }

  Scratch scratch;
  Grid grid{{301, 151}, 10, 10};
};

TEST_F(MeshFilesTest, EachFormatIsWithinAThousandthOfTheReliefAndKeepsItsHole) {
  for (const char* name : {"t.glb", "t.obj", "t.stl"}) {
    const double reported = build(name)["error"];
    EXPECT_NEAR(errorOf(readMeshFile(scratch / name)), reported, 1e-4) << name;
    EXPECT_LE(reported, 0.3) << name;
  }
}

TEST_F(MeshFilesTest, TilesMeetAtAnErrorAndWithinABudget) {
  build("t.glb", {"--tiles", "3x2", "--max-error", "2"});
  EXPECT_LE(errorOf(welded(tilesOf(".glb"))), 2.0001);

  const double reported = build("t.obj", {"--tiles", "3x2", "--max-triangles", "6000"})["error"];
  const MeshFile whole = welded(tilesOf(".obj"));
  EXPECT_NEAR(errorOf(whole), reported, 1e-4);
  EXPECT_LE(whole.triangles.size(), 6000);
}

TEST_F(MeshFilesTest, TilesForPrintingAreEachClosedAndTogetherHaveTheSizeAsked) {
  build("t.stl", {"--solid", "--print-size", "150", "--exaggeration", "2", "--tiles", "3x2"});
  glm::vec3 low(HeightRange::infinity);
  glm::vec3 high(-HeightRange::infinity);
  for (const MeshFile& tile : tilesOf(".stl")) {
    EXPECT_GT(volumeOfSolid(tile), 0);
    for (const glm::vec3 position : tile.positions) {
      low = min(low, position);
      high = max(high, position);
    }
  }
  EXPECT_FLOAT_EQ(high.x - low.x, 150);
  EXPECT_FLOAT_EQ(high.y - low.y, 75);
  EXPECT_NEAR(high.z, 350 * 2 * 150.0 / 3000, 0.05);
}

}  // namespace
}  // namespace heightstack::test

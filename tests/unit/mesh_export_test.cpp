#include "app/mesh/mesh_export.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <random>

#include "app/mesh/writers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/program.hpp"

namespace heightstack::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr std::array meshFormats{MeshFormat::glb, MeshFormat::obj, MeshFormat::stl};
/// Of floats, over the few hundred metres of these terrains.
constexpr double meshRounding = 1e-4;

/// Waves of every length, from the terrain's down to a cell's.
Raster wavyGround(Size size, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> angle(0, 6.283);
  std::vector<glm::dvec3> terms;
  for (int i = 0; i < 12; ++i) {
    const double heading = angle(random);
    terms.emplace_back(glm::dvec2(std::cos(heading), std::sin(heading)) * 0.01 * std::pow(1.6, i), angle(random));
  }
  return rasterOf(size, [&](int x, int y) {
    double height = 0;
    for (const glm::dvec3 term : terms) height += 0.5 * std::sin(dot(term, {x, y, 1})) / std::hypot(term.x, term.y);
    return height;
  });
}

/// Waves as they are, in terraces, or with a flat sea; and with no voids, round ones, or scattered ones.
Raster awkwardGround(Size size, std::mt19937& random) {
  const Raster plain = wavyGround(size, random());
  const auto shape = random() % 3;
  const auto voids = random() % 4;
  const glm::dvec2 hole(random() % size.width, random() % size.height);
  const auto radius = static_cast<double>(random() % 60);
  return rasterOf(size, [&](int x, int y) -> double {
    if (voids == 1 && distance(hole, glm::dvec2(x, y)) < radius) return voidHeight;
    if (voids == 2 && random() % (x < hole.x ? 3 : 200) == 0) return voidHeight;
    const double height = plain.rows().row<float>(y)[x];
    return std::array{height, 10 * std::round(height / 10), std::max(height, 20.0)}[shape];
  });
}

/// Two by two.
std::array<Rect, 4> tilesAround(Cell middle, Size size) {
  const auto [x, y] = middle;
  return {
      {{0, 0, x + 1, y + 1}, {x, 0, size.width, y + 1}, {0, y, x + 1, size.height}, {x, y, size.width, size.height}}};
}

class MeshExportTest : public testing::Test {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  void use(Raster raster, double cellWidth = 2, double cellHeight = 0.7) {
    heights = std::move(raster);
    grid = {heights.size(), cellWidth, cellHeight};
  }

  fs::path write(const MeshSettings& settings, MeshFormat format = MeshFormat::glb, std::optional<Rect> part = {}) {
    OutputFile file(scratch / std::array{"t.glb", "t.obj", "t.stl"}[static_cast<int>(format)]);
    report = writeMesh(file, format, GridHeights(heights.rows()), grid, part.value_or(whole()), settings, progress);
    file.commit();
    return file.path();
  }

  Rect whole() const { return Rect::of(grid.size); }
  double errorOf(const MeshFile& mesh) const { return trueError(mesh, heights, grid, whole()); }

  MeshFile joinedTiles(std::span<const Rect> tiles, const MeshSettings& settings) {
    std::vector<MeshFile> meshes;
    for (const Rect tile : tiles) meshes.push_back(readMeshFile(write(settings, MeshFormat::glb, tile)));
    return welded(meshes);
  }

  Scratch scratch;
  Raster heights;
  Grid grid;
  Progress progress;
  MeshReport report;
};

TEST_F(MeshExportTest, KeepsEverySampleWithinTheErrorAndReportsTheTrueOne) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto side = [&] { return 4 + static_cast<int>(random() % std::array{4, 60, 300}[random() % 3]); };
    use(awkwardGround({side(), side()}, random));
    const double maxError = std::array{0.0, 0.3, 1.0, 5.0, 30.0}[random() % 5];
    if (const std::string failure = failureOf([&] { write({maxError}, meshFormats[seed % 3]); }); !failure.empty()) {
      ASSERT_THAT(failure, HasSubstr("nothing to mesh"));
      ASSERT_NO_THROW(errorOf({}));
      continue;
    }
    const MeshFile mesh = readMeshFile(scratch / std::array{"t.glb", "t.obj", "t.stl"}[seed % 3]);
    ASSERT_NEAR(errorOf(mesh), report.error, meshRounding);
    ASSERT_LE(report.error, maxError);
    ASSERT_EQ(mesh.triangles.size(), report.triangles);
    ASSERT_EQ(mesh.positions.size(), report.vertices);
  }
}

TEST_F(MeshExportTest, MeshesEveryPatternOfVoidsInNineSamples) {
  for (int pattern = 0; pattern < 512; ++pattern) {
    SCOPED_TRACE(pattern);
    use(rasterOf({4, 3}, [&](int x, int y) { return x == 3 || (pattern >> (3 * y + x) & 1) != 0 ? voidHeight : 1; }));
    const Rect tile{0, 0, 3, 3};
    ASSERT_EQ(trueError(readMeshFile(write({}, MeshFormat::glb, tile)), heights, grid, tile), 0);
  }
}

TEST_F(MeshExportTest, APlaneTakesTwoTrianglesWhateverItsSize) {
  for (const Size size : {Size{2, 2}, Size{2, 901}, Size{777, 2}, Size{1001, 613}}) {
    use(rasterOf(size, [](int x, int y) { return 3 * x - 2 * y; }));
    EXPECT_EQ(errorOf(readMeshFile(write({0.001}))), 0);
    EXPECT_EQ(report.triangles, 2);
    use(rasterOf(size, [](int, int) { return 123.456; }));
    write({0});
    EXPECT_EQ(report.triangles, 2);
  }
}

TEST_F(MeshExportTest, MeshesAStripLongerThanAnyBlock) {
  use(wavyGround({40000, 3}, 1), 1, 1);
  for (const double maxError : {1.0, 1000.0}) EXPECT_LE(errorOf(readMeshFile(write({maxError}))), maxError);
}

TEST_F(MeshExportTest, KeepsTheErrorOfACoarseMeshOfManySamples) {
  use(wavyGround({700, 650}, 13));
  const MeshFile mesh = readMeshFile(write({40}));
  EXPECT_NEAR(errorOf(mesh), report.error, meshRounding);
  EXPECT_LE(report.error, 40);
  EXPECT_LT(report.triangles, 1000) << "few enough for one block, which is too large to be copied";
}

// A bowl z = r² / 2 lies at most R² / 2 from a triangle whose circle has the radius R, and of those the equilateral one
// is largest, with an area of 1.3 R². No mesh has fewer triangles than that gives.
TEST_F(MeshExportTest, SpendsLittleMoreThanTwiceTheFewestTrianglesPossible) {
  use(rasterOf({600, 600}, [](int x, int y) { return (x * x + y * y) / 2.0; }));
  write({50});
  EXPECT_LT(report.triangles, 2.3 * 599 * 599 / (1.3 * 2 * 50));
}

TEST_F(MeshExportTest, TilesMeetWithNoCrackOrJunction) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    use(awkwardGround({420, 330}, random));
    const Cell middle{1 + static_cast<int>(random() % 418), 1 + static_cast<int>(random() % 328)};
    const double maxError = std::array{1.0, 4.0, 20.0}[seed % 3];
    ASSERT_LE(errorOf(joinedTiles(tilesAround(middle, grid.size), {maxError})), maxError + meshRounding);
  }
}

TEST_F(MeshExportTest, ARoughTileMeetsAFlatOne) {
  const Raster rough = wavyGround({601, 601}, 2);
  use(rasterOf(rough.size(), [&](int x, int y) { return x < 300 ? rough.rows().row<float>(y)[x] : 0; }));
  EXPECT_LE(errorOf(joinedTiles(tilesAround({300, 300}, grid.size), {0.5})), 0.5 + meshRounding);
}

TEST_F(MeshExportTest, TilesShareABudgetAndMeet) {
  use(wavyGround({400, 300}, 3));
  const auto tiles = tilesAround({120, 170}, grid.size);
  MeshSettings settings{.maxTriangles = 6000};
  settings.maxError = maxErrorForTiles(GridHeights(heights.rows()), tiles, settings, progress);
  const MeshFile mesh = joinedTiles(tiles, settings);
  EXPECT_LE(errorOf(mesh), settings.maxError + meshRounding);
  EXPECT_THAT(mesh.triangles.size(), testing::AllOf(testing::Le(6000), testing::Ge(5700)));
}

TEST_F(MeshExportTest, ABudgetBuysAboutTheErrorThatTakesAsManyTriangles) {
  use(wavyGround({400, 300}, 4));
  for (const double maxError : {0.3, 2.0, 10.0}) {
    write({maxError});
    const std::size_t budget = report.triangles;
    const MeshFile mesh = readMeshFile(write({.maxTriangles = budget}));
    EXPECT_LE(mesh.triangles.size(), budget);
    EXPECT_NEAR(errorOf(mesh), report.error, meshRounding);
    EXPECT_LT(report.error, 1.05 * maxError);
    write({maxError, 2 * budget});
    EXPECT_EQ(report.triangles, budget);
  }
}

TEST_F(MeshExportTest, ABudgetCountsWallsAndSaysWhenItIsTooSmall) {
  use(wavyGround({90, 70}, 5));
  for (const std::size_t budget : {12, 13, 50, 1000}) {
    EXPECT_LE(readMeshFile(write({0, budget, true, -500})).triangles.size(), budget);
    EXPECT_GE(report.triangles, budget * 3 / 4);
  }
  EXPECT_THAT(failureOf([&] { write({0, 11, true, -500}); }), HasSubstr("takes 12 triangles"));
  EXPECT_THAT(failureOf([&] { write({0, 1}); }), HasSubstr("takes 2 triangles"));
}

TEST_F(MeshExportTest, GivesTheSameFileOnAnyThreadsAndInstructions) {
  // Terraces are full of ties.
  const Raster smooth = wavyGround({500, 400}, 6);
  use(rasterOf(smooth.size(), [&](int x, int y) {
    return std::hypot(x - 250, y - 100) < 30 ? voidHeight : std::round(smooth.rows().row<float>(y)[x] / 10);
  }));
  for (const MeshSettings& settings : {MeshSettings{0.3}, MeshSettings{.maxTriangles = 20000}}) {
    const std::string expected = readText(write(settings));
    for (const int threads : {1, 5}) {
      const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
      tbb::task_arena(threads).execute([&] { EXPECT_TRUE(readText(write(settings)) == expected) << threads; });
    }
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(readText(write(settings)) == expected) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST_F(MeshExportTest, PutsEachFormatsAxesAndUnitsRight) {
  use(rasterOf({11, 6}, [](int x, int y) { return x == 8 && y == 1 ? 50 : 10; }), 30, 20);
  const MeshSettings settings{.scale = 0.5, .exaggeration = 3};
  EXPECT_THAT(readMeshFile(write(settings, MeshFormat::glb)).positions, testing::Contains(glm::vec3(120, 75, -40)));
  EXPECT_THAT(readMeshFile(write(settings, MeshFormat::obj)).positions, testing::Contains(glm::vec3(120, 75, -40)));
  EXPECT_THAT(readMeshFile(write(settings, MeshFormat::stl)).positions, testing::Contains(glm::vec3(120, 40, 75)));
}

TEST_F(MeshExportTest, NormalsFollowTheExaggeratedSlopeAndMapsLieOverTheWholeGrid) {
  // It rises by 0.1 eastward and by 0.25 northward.
  use(rasterOf({10, 8}, [](int x, int y) { return x == 6 && y == 3 ? voidHeight : 3 * x - 5 * y; }), 30, 20);
  for (const MeshFormat format : meshFormats) {
    const MeshFile mesh = readMeshFile(write({.exaggeration = 2}, format, Rect{4, 0, 10, 6}));
    const glm::vec3 expected = normalize(mesh.isYUp ? glm::vec3(-0.2, 1, 0.5) : glm::vec3(-0.2, -0.5, 1));
    ASSERT_EQ(mesh.normals.size(), mesh.isYUp ? report.vertices : report.triangles);
    for (const glm::vec3 normal : mesh.normals) EXPECT_LT(distance(normal, expected), 1e-6);
    for (std::size_t i = 0; mesh.isYUp && i < report.vertices; ++i) {
      const auto [x, y] = mesh.cellOf(i, grid);
      const int pixelRow = format == MeshFormat::glb ? y : 7 - y;
      EXPECT_LT(distance(mesh.textureCoordinates.at(i), glm::vec2((x + 0.5) / 10, (pixelRow + 0.5) / 8)), 1e-6);
    }
  }
}

TEST_F(MeshExportTest, SolidsAndTheirTilesAreClosedAndHoldTheGroundsVolume) {
  for (const Size size : {Size{3, 3}, Size{3, 40}, Size{57, 3}, Size{300, 170}}) {
    use(wavyGround(size, 7));
    const auto tiles = tilesAround({size.width / 2, size.height / 3}, size);
    for (std::size_t i = 0; i <= tiles.size(); ++i) {
      const Rect part = i < tiles.size() ? tiles[i] : whole();
      double area = 0;
      double volume = 0;
      for (int y = part.top; y + 1 < part.bottom; ++y) {
        for (int x = part.left; x + 1 < part.right; ++x) {
          const float* north = heights.rows().row<float>(y) + x;
          const float* south = heights.rows().row<float>(y + 1) + x;
          area += 1.4;
          volume += 1.4 * ((north[0] + north[1] + south[0] + south[1]) / 4 + 200);
        }
      }
      const MeshFile mesh = readMeshFile(write({0.5, {}, true, -200}, meshFormats[i % 3], part));
      EXPECT_NEAR(volumeOfSolid(mesh), volume, 0.5 * area);
    }
  }
}

TEST_F(MeshExportTest, AdmeshFindsNothingToRepairInASolid) {
  use(wavyGround({300, 210}, 8));
  const fs::path file = write({.maxError = 0.5, .solid = true, .baseHeight = -200, .scale = 0.25}, MeshFormat::stl);
  const Outcome admesh = runShell("admesh '" + file.string() + "'");
  ASSERT_EQ(admesh.status, 0) << admesh.err;
  EXPECT_THAT(admesh.out, ContainsRegex("Number of facets +: +" + std::to_string(report.triangles) + " "));
  EXPECT_THAT(admesh.out, ContainsRegex("Number of parts +: +1 "));
  for (const std::string fault : {"Total disconnected facets", "Degenerate facets", "Edges fixed", "Facets removed",
                                  "Facets added", "Facets reversed", "Backwards edges", "Normals fixed"}) {
    EXPECT_THAT(admesh.out, ContainsRegex(fault + " +: +0\\s"));
  }
}

TEST_F(MeshExportTest, KhronosValidatorFindsNoFault) {
  if (std::getenv("HEIGHTSTACK_TEST_GLTF_VALIDATOR") == nullptr) GTEST_SKIP() << "no HEIGHTSTACK_TEST_GLTF_VALIDATOR";
  use(wavyGround({200, 150}, 12));
  EXPECT_EQ(gltfFaultsOf(write({.maxError = 1, .solid = true, .baseHeight = -200, .scale = 0.37})), "none\n");
  for (int y = 20; y < 90; ++y) std::fill_n(heights.rows().row<float>(y), y, voidHeight);
  EXPECT_EQ(gltfFaultsOf(write({.maxError = 1, .exaggeration = 30, .name = "\"\n\xff"})), "none\n");
  EXPECT_EQ(gltfFaultsOf(write({}, MeshFormat::glb, Rect{0, 40, 20, 60})), "none\n");
}

TEST_F(MeshExportTest, ANameStaysText) {
  use(wavyGround({3, 3}, 9));
  const MeshSettings settings{.name = "Ötztal \"a\"\nv 1 2 3 #\\"};
  EXPECT_EQ(readMeshFile(write(settings)).name, settings.name);
  EXPECT_EQ(readMeshFile(write(settings, MeshFormat::obj)).name, "Ötztal_\"a\"_v_1_2_3___");
  EXPECT_EQ(readMeshFile(write({.name = "a\xff"})).name, "a\uFFFD");
}

TEST_F(MeshExportTest, RefusesWhatHasNoMesh) {
  const auto failureAt = [&](const MeshSettings& settings) { return failureOf([&] { write(settings); }); };
  use(wavyGround({1, 50}, 10));
  EXPECT_THAT(failureAt({}), HasSubstr("t.glb: a mesh needs at least 2 x 2 samples, and this has 1 x 50"));
  use(rasterOf({300, 200}, [](int, int) { return voidHeight; }));
  EXPECT_THAT(failureAt({}), HasSubstr("nothing to mesh"));
  EXPECT_THAT(failureAt({.solid = true}), HasSubstr("cannot have voids"));
  for (const MeshFormat format : meshFormats)
    EXPECT_TRUE(readMeshFile(write({}, format, Rect{0, 0, 150, 200})).triangles.empty());
  use(rasterOf({4, 4}, [](int, int) { return 1000; }));
  EXPECT_THAT(failureAt({.solid = true, .baseHeight = 999.999999}), HasSubstr("must lie below"));
  EXPECT_THAT(failureAt({.exaggeration = 1e38}), HasSubstr("do not fit"));
  EXPECT_THAT(failureAt({.scale = 1e-50}), HasSubstr("do not fit"));
  EXPECT_THAT(failureAt({.exaggeration = -1}), HasSubstr("above 0"));
  EXPECT_THAT(failureAt({std::nan("")}), HasSubstr("0 or more"));
}

TEST_F(MeshExportTest, RefusesAGlbOfFourGibibytes) {
  const Mesh untouched(80'000'000, 160'000'000);
  OutputFile file(scratch / "t.glb");
  Phase phase(progress, 1);
  EXPECT_THAT(failureOf([&] { writeGlb(file, {untouched, GridHeights(Rows{}), {}, {}}, phase); }),
              HasSubstr("takes 4.2 GiB"));
}

TEST_F(MeshExportTest, ProgressEndsAtOneAndCancellingLeavesNoFile) {
  use(wavyGround({300, 300}, 11));
  remove(write({.maxTriangles = 20000}));
  EXPECT_EQ(progress.fraction(), 1);
  progress.cancel();
  EXPECT_THROW(write({}), Cancelled);
  EXPECT_TRUE(is_empty(scratch.path()));
}

}  // namespace
}  // namespace heightstack::test

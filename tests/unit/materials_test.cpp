// Materials beside the masks of layers, through edits, and in the document.
#include <gmock/gmock.h>

#include <cstring>

#include "app/stack/material_sets.hpp"
#include "app/stack/stack_file.hpp"

#include "tests/support/ground.hpp"
#include "tests/support/random_edits.hpp"

namespace heightstack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The bytes of each cell, north row first.
struct Mixture {
  std::vector<std::vector<std::uint8_t>> weights;
  std::vector<std::array<std::uint8_t, 3>> colours;

  explicit Mixture(Terrain& terrain)
      : weights(terrain.usedMaterials().size(), std::vector<std::uint8_t>(terrain.grid().size.cells())),
        colours(terrain.grid().size.cells()) {
    Progress progress;
    terrain.forEachPiece(Rect::of(terrain.grid().size), progress, [&](Rect cells) { rebuild(terrain, cells); });
  }

  void rebuild(Terrain& terrain, Rect cells) {
    if (weights.empty()) return;
    const Piece heights = Piece::fresh(cells, SampleType::f32);
    const Piece colourWords = Piece::fresh(cells, SampleType::f32);
    std::vector<Piece> words;
    while (4 * words.size() < weights.size()) words.push_back(Piece::fresh(cells, SampleType::f32));
    terrain.composite().buildMaterials(heights, colourWords, words);
    for (int y = cells.top; y < cells.bottom; ++y) {
      for (int x = cells.left; x < cells.right; ++x) {
        const int cell = y * terrain.grid().size.width + x;
        std::memcpy(colours[cell].data(), colourWords.floats().at(x, y), 3);
        for (std::size_t i = 0; i < weights.size(); ++i)
          weights[i][cell] = reinterpret_cast<const std::uint8_t*>(words[i / 4].floats().at(x, y))[i % 4];
      }
    }
  }

  bool operator==(const Mixture&) const = default;
};

class MaterialsTest : public GroundTest {
 protected:
  static std::string layers() {
    return overGround(
        "filter = 'talus'\n[[layer]]\nshape = { type = 'road', points = [[10, 20], [290, 240]] }\n[[layer]]\nconstant "
        "= 0\n");
  }
};

TEST_P(MaterialsTest, EachCoversThoseBeforeItByTheWeightThatALayerWouldHave) {
  writePngFile(scratch / "mask.png", Image::rough({40, 30}, 8, 1));
  const std::vector<std::string> masks{
      "{ height = [900, 930], falloff = 0.4 }",
      "[{slope = [30, 50], falloff = 0.3}, {aspect = [300, 20], height = [0, 900], invert = true, slope = [0, 70]}]",
      "{ convexity = [1, 9], radius = 9, falloff = 0.2, noise = { wavelength = 50 } }",
      "{ occlusion = [0.3, 1], radius = 20 }",
      "{ flow = [300, 1e9] }",
      "[{ wear = [1, 99], falloff = 0.01 }, { deposit = [2, 99] }, { flow = [900, 1e9] }]",
      "{ file = 'mask.png', points = [[20, 20], [200, 40], [90, 250]], feather = 30 }",
      "{ layer = 'road' }"};
  std::string materials = "[[material]]\n";
  for (const std::string& mask : masks) materials += "[[material]]\nopacity = 0.7\nmask = " + mask + "\n";
  ResidentTerrain terrain = terrainOf(stackFrom(layers() + materials), Purpose::picture);
  EXPECT_TRUE(sameHeights(heightsOf(terrain), build(layers())));
  const Mixture mixture(terrain);

  std::vector<double> left(size.cells(), 255);
  for (std::size_t i = masks.size(); i > 0; --i) {
    SCOPED_TRACE(masks[i - 1]);
    ResidentTerrain masked = terrainOf(stackFrom(layers() + "opacity = 0.7\nmask = " + masks[i - 1]), Purpose::picture);
    const Piece expected = Piece::fresh(Rect::of(size), SampleType::f32);
    const Piece own = Piece::fresh(Rect::of(size), SampleType::f32);
    masked.composite().buildWeights(expected, 3);
    terrain.composite().buildWeights(own, 4 + i);
    EXPECT_GT(expected.range().high, 0.3);
    ASSERT_TRUE(sameHeights(own.own.samples<float>(), expected.own.samples<float>(), 1e-6));
    for (std::size_t cell = 0; cell < left.size(); ++cell) {
      const double share = left[cell] * expected.own.samples<float>()[cell];
      ASSERT_NEAR(mixture.weights[i][cell], share, 1.001);
      left[cell] -= share;
    }
  }
  for (std::size_t cell = 0; cell < left.size(); ++cell) {
    int sum = 0;
    for (const auto& weights : mixture.weights) sum += weights[cell];
    ASSERT_EQ(sum, 255);
  }
}

TEST_P(MaterialsTest, AColourIsItsOwnWhereItIsAloneAndTheSnowLineStaysPut) {
  const std::string materials =
      "[[material]]\ncolor = '#0180fe'\n[[material]]\ncolor = '#ffffff'\nmask = { height = [950, 9000] }\n";
  for (const int peak : {0, 3000}) {
    ResidentTerrain terrain = terrainOf(
        stackFrom(
            overGround(fmt::format("constant = {}\nplace = {{ x = 20, y = 20, width = 9 }}\n{}", peak, materials))),
        Purpose::picture);
    const std::vector<float> heights = heightsOf(terrain);
    const Mixture mixture(terrain);
    for (std::size_t cell = 0; cell < heights.size(); ++cell)
      ASSERT_THAT(mixture.colours[cell], heights[cell] >= 950 ? ElementsAre(255, 255, 255) : ElementsAre(1, 128, 254));
  }
}

TEST_P(MaterialsTest, ChangingOneRebuildsNoHeightAndRunsNoFilterAgain) {
  Stack stack = stackFrom(overGround(
      "filter = 'blur'\n[[material]]\n[[material]]\nmask = { convexity = [0, 9], height = [0, 900], layer = 'blur' }"));
  ResidentTerrain terrain = terrainOf(stack, Purpose::editing);
  const Mixture before(terrain);
  terrain.composite().takeChanges();
  const std::size_t operated = terrain.composite().cellsOperatedOn();
  stack.layers.back().masks[0].height = {0, 950};
  terrain.update(stack);
  EXPECT_FALSE(Mixture(terrain) == before);
  EXPECT_TRUE(terrain.composite().takeChanges().empty());
  EXPECT_EQ(terrain.composite().cellsOperatedOn(), operated);
}

class EditedMaterialsTest : public StackTest {};

TEST_P(EditedMaterialsTest, AnyEditsGiveThoseOfAFreshBuildInBandsOnTheCpu) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    RandomEdits edits(scratch, seed, seed == 4);
    edits.includeDrawing();
    Document document(edits.stack());
    document.stack().layout = layout();
    ResidentTerrain terrain = terrainOf(document.stack(), Purpose::editing);
    Mixture kept(terrain);
    for (int step = 0; step < 36; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      if (step % 3 != 2) edits.editMaterials(document);
      if (step % 3 != 0) edits.edit(document);
      terrain.update(document.stack());
      if (terrain.wantsLoading()) reload(terrain);
      if (kept.weights.size() != terrain.usedMaterials().size()) kept = Mixture(terrain);
      for (const Rect cells : terrain.composite().takeMaterialChanges()) kept.rebuild(terrain, cells);

      StreamedTerrain fresh(document.stack(), {Device::cpu, std::size_t{64} << (10 + step % 6)});
      fresh.includeMaterials();
      ASSERT_TRUE(kept == Mixture(fresh));
    }
  }
}

TEST(MaterialDocumentTest, MaterialsStayApartFromTheLayers) {
  const auto material = [](const char* name) { return LayerSettings{.name = name, .content = Material{}}; };
  Document document({.layers = {{.name = "a", .content = 1.0}, material("x"), material("y")}});
  const auto names = [&] {
    std::string all;
    for (const LayerSettings& layer : document.stack().layers) all += layer.name;
    return all;
  };
  document.select(2);
  document.add({{.name = "b", .content = 2.0}});
  document.add({material("z")});
  EXPECT_EQ(names(), "abxyz");
  document.raise(1);
  document.lower(2);
  document.move(4, 0);
  document.selectUpTo(2);
  document.groupSelection();
  EXPECT_EQ(names(), "abxyz");
  document.move(4, 3);
  EXPECT_EQ(names(), "abxzy");
  document.setShownCount(1);
  document.toggleSolo(4);
  EXPECT_THAT(document.shownLayers(), ElementsAre(true, false, true, false, true));
}

TEST(MaterialDocumentTest, EverySetIsSavedAndReadBackAndTooManyAreRefused) {
  const Scratch scratch;
  Stack stack{
      .layers = {{.name = "ground", .content = 1.0}, {.name = "erode", .content = Erode{}, .blend = Blend::replace}}};
  for (const MaterialSet set :
       {MaterialSet::temperate, MaterialSet::alpine, MaterialSet::desert, MaterialSet::island}) {
    for (const std::optional<double> water : {std::optional<double>(), std::optional(0.0)}) {
      stack.layers.resize(2);
      stack.layers.append_range(materialsOf(set, {{-40, 321}, 4000, water}, stack.layers));
      EXPECT_EQ(std::ranges::contains(stack.layers, "beach", &LayerSettings::name), water.has_value());
      writeStackFile(stack, scratch / "s.toml");
      EXPECT_TRUE(readStackFile(scratch / "s.toml") == stack) << readText(scratch / "s.toml");
    }
  }
  stack.layers.resize(2 + maxMaterials + 1, {.name = "more", .content = Material{}});
  writeStackFile(stack, scratch / "s.toml");
  EXPECT_THAT(failureOf([&] { readStackFile(scratch / "s.toml"); }), HasSubstr("32 materials at most"));
}

INSTANTIATE_TEST_SUITE_P(On, MaterialsTest, testing::ValuesIn(everyProcessor()), processorName);
INSTANTIATE_TEST_SUITE_P(On, EditedMaterialsTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test

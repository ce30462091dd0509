// What holds for any sequence of edits, and for files that change while they are open.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <future>

#include "app/stack/stack_file.hpp"
#include "tests/support/random_edits.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Vertices that are rebuilt only where the terrain says that they have changed, as the window's are.
class KeptVertices {
 public:
  explicit KeptVertices(Terrain& terrain)
      : whole_(Rect::of(terrain.grid().size)), buffer_(terrain.backend(), whole_.size().cells()) {
    terrain.composite().buildVertices(whole_, Field<float6>::over(whole_, buffer_.data()));
    terrain.composite().takeChanges();
  }

  void follow(Terrain& terrain) const {
    for (const Rect rect : terrain.composite().takeChanges()) {
      terrain.composite().buildVertices(rect, Field<float6>::over(whole_, buffer_.data()));
    }
  }

  /// One of the six floats of each.
  std::vector<float> part(int index) const {
    std::vector<float> values;
    for (const float6& vertex : buffer_.downloaded())
      values.push_back(std::bit_cast<std::array<float, 6>>(vertex)[index]);
    return values;
  }

 private:
  Rect whole_;
  Buffer<float6> buffer_;
};

class EditingTest : public StackTest {
 protected:
  ResidentTerrain open(const std::string& toml) const { return terrainOf(stackFrom(toml), Purpose::editing); }

  void compareEditsWithFreshBuilds(unsigned seed, bool hasWater, bool draws = false) {
    // The second of these caches has room for one map, and the third for none.
    constexpr std::size_t mapBudgets[] = {1 << 30, 200'000, 0};
    RandomEdits edits(scratch, seed, hasWater);
    if (draws) edits.includeDrawing();
    Document document(edits.stack());
    document.stack().layout = layout();
    ResidentTerrain terrain = terrainOf(document.stack(), Purpose::editing);
    terrain.setMapBudget(mapBudgets[seed % 3]);
    const KeptVertices kept(terrain);
    for (int step = 0; step < 50; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      edits.edit(document);
      if (step % 7 == 0) edits.edit(document);
      terrain.update(document.stack());
      if (step % 3 == 0) kept.follow(terrain);
      if (terrain.wantsLoading()) reload(terrain);
      ASSERT_FALSE(terrain.wantsLoading());
      kept.follow(terrain);
      if (step % 5 == 0) terrain.composite().prepareFor(step % 7, std::chrono::hours(1));

      TearDown();
      Progress progress;
      ResidentTerrain fresh(document.stack(), {Device::cpu}, Purpose::picture, progress, true);
      const KeptVertices expected(fresh);
      SetUp();
      ASSERT_TRUE(sameHeights(kept.part(2), expected.part(2)));
      for (const int normal : {3, 4}) ASSERT_TRUE(sameHeights(kept.part(normal), expected.part(normal), 1e-5));
    }
  }
};

TEST_P(EditingTest, AnyEditsGiveTheHeightsOfAFreshBuildOnTheCpu) {
  for (unsigned seed = 1; seed <= 6; ++seed) compareEditsWithFreshBuilds(seed, false);
}

TEST_P(EditingTest, SoDoEditsOfShapesAndPaint) {
  for (unsigned seed = 1; seed <= 4; ++seed) compareEditsWithFreshBuilds(seed, false, true);
}

class ErodedEditingTest : public EditingTest {};

TEST_P(ErodedEditingTest, AnyEditsGiveTheHeightsOfAFreshBuildOnTheCpu) {
  for (unsigned seed = 1; seed <= 3; ++seed) compareEditsWithFreshBuilds(seed, true);
}

TEST_P(ErodedEditingTest, OnlyAnEditBeneathAnErosionOrOfItsOwnSettingsRunsItAgain) {
  Stack stack = stackFrom(
      "size = [99, 80]\n[[layer]]\nnoise = {}\n[[layer]]\nfilter = 'erode'\n"
      "[[layer]]\nconstant = 1\nmask = { deposit = [1, 99] }");
  const Resources resources{.device = GetParam().device, .results = std::make_shared<ResultCache>(1 << 20)};
  Progress progress;
  ResidentTerrain terrain(stack, resources, Purpose::editing, progress);
  const std::vector<float> first = heightsOf(terrain);
  const auto runsAfter = [&](const std::function<void()>& edit) {
    edit();
    terrain.update(stack);
    heightsOf(terrain);
    return resources.results->misses();
  };
  const Stack original = stack;
  EXPECT_EQ(runsAfter([&] { stack.layers[2].opacity = 0.5; }), 1);
  EXPECT_EQ(runsAfter([&] { stack.layers[1].opacity = 0.5; }), 1);
  EXPECT_EQ(runsAfter([&] { stack.layers[0].scale = 2; }), 2);
  EXPECT_EQ(runsAfter([&] { stack.layers[1].content = AnyFilter(Erode{.seed = 1}); }), 3);
  EXPECT_EQ(runsAfter([&] { stack = original; }), 3);
  StreamedTerrain exported(stack, resources);
  EXPECT_EQ(heightsOf(exported), first);
  EXPECT_EQ(resources.results->misses(), 3);
}

TEST_P(ErodedEditingTest, SedimentIsAStratumAlsoWhereTheGroundEndsLower) {
  ResidentTerrain terrain =
      open("size = [129, 129]\n[[layer]]\nnoise = { wavelength = 1500 }\n[[layer]]\nfilter = 'erode'");
  const Piece deposit = Piece::fresh({0, 0, 129, 129}, SampleType::f32);
  terrain.composite().buildSoilMoved(deposit, 1, {.isWear = false});
  std::vector<Cell> cells(std::size_t{129} * 129);
  for (int i = 0; i < std::ssize(cells); ++i) cells[i] = {i % 129, i / 129};
  const auto heights = terrain.composite().profile(cells);
  const auto tops = terrain.composite().profile(cells, ProfileOf::strata);
  int refilled = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    ASSERT_NEAR(tops[1][i] - tops[0][i], *deposit.floats().at(cells[i].column, cells[i].row), 1e-3);
    refilled += heights[1][i] < heights[0][i] && tops[1][i] > tops[0][i] + 0.5 ? 1 : 0;
  }
  EXPECT_GT(refilled, 50);
}

INSTANTIATE_TEST_SUITE_P(On, ErodedEditingTest, testing::Values(Processor{Device::cpu}, Processor{Device::cuda}),
                         processorName);

TEST_P(EditingTest, AnEditChangesOnlyItsRectangleAndMovesNoSamples) {
  writePngFile(scratch / "a.png", Image::rough({401, 401}, 16, 1));
  ResidentTerrain terrain = open(
      "extent = 400\n[[layer]]\nfile = 'a.png'\n"
      "[[layer]]\nfile = 'a.png'\nplace = { x = 100, y = 300, width = 20 }\n"
      "[[layer]]\nconstant = 1\nplace = { x = 300, y = 100, width = 50 }\n[[layer]]\nconstant = 2");
  Document document(terrain.stack());
  const PlaneRef samples = terrain.recipeOf(1).value_or(LayerRecipe{}).heights.value_or(PlaneUse{}).plane;
  EXPECT_EQ(samples.shape().size, (Size{33, 33})) << "a stamp takes memory by its area";
  const auto changes = [&] {
    terrain.update(document.stack());
    EXPECT_FALSE(terrain.wantsLoading());
    return terrain.composite().takeChanges();
  };
  const Rect stamp{88, 88, 113, 113};
  changes();
  document.stack().layers[1].name = "renamed";
  EXPECT_THAT(changes(), IsEmpty());
  document.stack().layers[1].visible = false;
  EXPECT_THAT(changes(), ElementsAre(stamp));
  document.stack().layers[1].visible = true;
  changes();
  document.move(1, 3);
  EXPECT_THAT(changes(), ElementsAre(stamp));
  EXPECT_EQ(terrain.recipeOf(3).value_or(LayerRecipe{}).heights.value_or(PlaneUse{}).plane, samples);
}

TEST_P(EditingTest, AFilterRunsAgainOnlyWithinItsHaloOfAnEditBeneathIt) {
  ResidentTerrain terrain = open(
      "size = [1025, 1025]\nextent = 1024\n[[layer]]\nnoise = {}\n"
      "[[layer]]\nconstant = 9\nplace = { x = 500, y = 500, width = 10 }\n"
      "[[layer]]\nfilter = { type = 'blur', radius = 2 }\n[[layer]]\nconstant = 1\n"
      "[[layer]]\nblend = 'add'\n[[layer.layer]]\nnoise = {}\n[[layer.layer]]\nfilter = 'despike'");
  Stack stack = terrain.stack();
  const KeptVertices kept(terrain);
  std::size_t before = 0;
  const auto cellsFiltered = [&] {
    terrain.update(stack);
    kept.follow(terrain);
    return terrain.composite().cellsOperatedOn() - std::exchange(before, terrain.composite().cellsOperatedOn());
  };
  EXPECT_EQ(cellsFiltered(), 2 * 1025 * 1025);
  stack.layers[3].content = 2.0;
  EXPECT_EQ(cellsFiltered(), 0) << "above the one filter, and outside the group of the other";
  stack.layers[2].opacity = 0.5;
  EXPECT_EQ(cellsFiltered(), 0) << "its weight is no part of its map";
  stack.layers[1].content = 5.0;
  EXPECT_THAT(cellsFiltered(), testing::AllOf(testing::Gt(0), testing::Le(64 * 64)));
  stack.layers[2].content = Terrace{};
  EXPECT_EQ(cellsFiltered(), 0) << "a filter of one cell is part of buildTerrain";
  EXPECT_EQ(terrain.composite().graph().passOf(3), 0);
}

TEST_P(EditingTest, AStackWhoseMaskNamesADeletedLayerStillOpensAndSaysSo) {
  ResidentTerrain terrain =
      open("size = [9, 9]\n[[layer]]\nconstant = 1\n[[layer]]\nconstant = 2\nmask.layer = 'gone'");
  EXPECT_THAT(terrain.plan().layers[1].conflict, HasSubstr("no layer has that name"));
  EXPECT_THAT(heightsOf(terrain), Each(1));
  EXPECT_THAT(failureOf([&] { streamed(terrain.stack()); }), HasSubstr("stack.toml:4: "));
}

TEST_P(EditingTest, APreviewIsTheSameGroundOnFewerCells) {
  const auto wave = [](int side) {
    return [side](int x, int y) { return 100 * std::sin(4.0 * x / (side - 1)) + 50.0 * y / (side - 1); };
  };
  writeHeights(scratch / "whole.r32", {257, 257}, wave(257));
  writeHeights(scratch / "small.r32", {129, 129}, wave(129));
  ResidentTerrain terrain = open(
      "[[layer]]\nfile = 'whole.r32'\n[[layer]]\nfile = 'small.r32'\n[[layer]]\nnoise = {}\n"
      "[[layer]]\nfile = 'small.r32'\nfeather = 300\nplace = { x = 1000, y = 3000, width = 1500, rotate = 20 }");
  const std::vector<float> exact = heightsOf(terrain);
  Composite& preview = terrain.preview(65);
  ASSERT_EQ(preview.grid(), (Grid{{65, 65}, 64, 64}));
  const Buffer<float> coarse(backend(), 65 * 65);
  preview.buildHeights(Rect::of({65, 65}), 4, Field<float>::over(Rect::of({65, 65}), coarse.data()));
  const std::vector<float> heights = coarse.downloaded();
  for (int i = 0; i < 65 * 65; ++i) ASSERT_NEAR(heights[i], exact[i / 65 * 4 * 257 + i % 65 * 4], 2) << i;
}

TEST_P(EditingTest, AFileThatIsHalfWrittenOrMissingKeepsItsLastGoodSamples) {
  const auto write = [&](const std::string& name, int grey) {
    writePngFile(scratch / name, Image::of({64, 64}, 8, [&](int /*x*/, int /*y*/) { return grey; }));
  };
  write("a.png", 10);
  ResidentTerrain terrain =
      open("[[layer]]\nfile = 'a.png'\nrange = [0, 255]\n[[layer]]\nfile = 'late.png'\nrange = [0, 255]");
  const auto problem = [&](int layer) { return terrain.plan().layers[layer].problem; };
  EXPECT_THAT(heightsOf(terrain), Each(10));
  EXPECT_THAT(problem(1), HasSubstr("No such file"));

  const std::string whole = readText(scratch / "a.png");
  for (const std::size_t kept : {whole.size() - 30, std::size_t{10}}) {
    writeText(scratch / "a.png", whole.substr(0, kept));
    reload(terrain);
    EXPECT_THAT(problem(0), HasSubstr("truncated"));
    EXPECT_THAT(heightsOf(terrain), Each(10));
  }
  fs::remove(scratch / "a.png");
  write("late.png", 1);
  reload(terrain);
  EXPECT_THAT(problem(0), HasSubstr("No such file"));
  EXPECT_THAT(heightsOf(terrain), Each(11));
  EXPECT_FALSE(terrain.wantsLoading());

  write("next.png", 20);
  fs::rename(scratch / "next.png", scratch / "a.png");
  reload(terrain);
  EXPECT_EQ(problem(0) + problem(1), "");
  EXPECT_THAT(heightsOf(terrain), Each(21));
  terrain.composite().takeChanges();
  reload(terrain);
  EXPECT_THAT(terrain.composite().takeChanges(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(On, EditingTest, testing::ValuesIn(everyProcessor()), processorName);

TEST(DocumentTest, UndoAndRedoRestoreEveryStep) {
  const Scratch scratch;
  for (unsigned seed = 1; seed <= 20; ++seed) {
    RandomEdits edits(scratch, seed);
    Document document(edits.stack());
    std::vector states{document.stack()};
    while (states.size() < 40) {
      edits.edit(document);
      edits.edit(document);
      document.commit();
      if (document.stack() != states.back()) states.push_back(document.stack());
    }
    for (std::size_t i = states.size() - 1; i-- > 0;) {
      document.undo();
      ASSERT_TRUE(document.stack() == states[i]) << "seed " << seed << ", step " << i;
      ASSERT_LE(document.selected().value_or(0), states[i].layers.size() - 1);
    }
    EXPECT_FALSE(document.canUndo() || document.isModified());
    for (std::size_t i = 1; i < 20; ++i) {
      document.redo();
      ASSERT_TRUE(document.stack() == states[i]) << "seed " << seed << ", step " << i;
    }
    document.select(0);
    document.duplicateSelection();
    EXPECT_FALSE(document.canRedo());
  }
}

TEST(DocumentTest, SoloAndSelectionStayOnTheirLayers) {
  Document document(
      {.layers = {{.name = "a", .content = 1.0}, {.name = "b", .content = 2.0}, {.name = "c", .content = 3.0}}});
  const auto nameAt = [&](std::optional<std::size_t> index) {
    return index ? document.stack().layers[*index].name : "";
  };
  document.toggleSolo(1);
  document.move(2, 0);
  document.select(1);
  document.removeSelection();
  document.add({{.name = "d", .content = 4.0}});
  EXPECT_EQ(nameAt(document.solo()) + nameAt(document.selected()), "bd");
  EXPECT_THAT(document.shownLayers(), ElementsAre(false, false, true));
  document.undo();
  EXPECT_EQ(nameAt(document.solo()) + nameAt(document.selected()), "c");
}

TEST(DocumentTest, GroupsKeepTheirLayersThroughEveryEdit) {
  Document document;
  for (const char* name : {"a", "b", "c", "d"}) document.add({{.name = name, .content = 1.0}});
  const auto outline = [&] {
    std::string text;
    for (const LayerSettings& layer : document.stack().layers)
      text += std::string(layer.depth, '.') + layer.name[0] + " ";
    return text;
  };
  document.select(0);
  document.toggleSelected(2);
  document.groupSelection();
  EXPECT_EQ(outline(), "b .a .c g d ");
  EXPECT_EQ(document.selected(), 3);
  document.raise(0);
  EXPECT_EQ(outline(), ".b .a .c g d ");
  document.lower(4);
  EXPECT_EQ(outline(), ".b .a .c .d g ");
  document.lower(0);
  document.raise(3);
  EXPECT_EQ(outline(), "b .a .c g d ");
  document.stack().layers[3].folded = true;
  document.lower(4);
  EXPECT_EQ(outline(), "b d .a .c g ");
  document.move(4, 2);
  EXPECT_EQ(outline(), "b d .a .c g ") << "a group cannot go into itself";
  document.duplicateSelection();
  document.move(7, 2);
  EXPECT_EQ(outline(), "b d ..a ..c .g .a .c g ");
  document.ungroup(7);
  EXPECT_EQ(outline(), "b d .a .c g a c ");
  document.select(1);
  document.selectUpTo(4);
  document.removeSelection();
  EXPECT_EQ(outline(), "b a c ");
}

TEST(DocumentTest, MasksFollowALayerThatIsRenamed) {
  Document document({.layers = {{.name = "road", .content = 1.0}, {.content = 2.0, .masks = {{.layer = "road"}}}}});
  document.rename(0, "track");
  EXPECT_EQ(document.stack().layers[1].masks[0].layer, "track");
}

TEST(DocumentTest, SavingAndLoadingGivesTheSameStackAndTheSameText) {
  const Scratch scratch;
  for (unsigned seed = 1; seed <= 20; ++seed) {
    RandomEdits edits(scratch, seed);
    Document document(edits.stack());
    for (int round = 0; round < 8; ++round) {
      for (int step = 0; step < 8; ++step) edits.edit(document);
      const fs::path file = scratch / (round % 3 == 0 ? "elsewhere/stack.toml" : "stack.toml");
      writeStackFile(document.stack(), file);
      const std::string text = readText(file);
      const Stack loaded = readStackFile(file);
      ASSERT_TRUE(loaded == document.stack()) << text;
      writeStackFile(loaded, file);
      ASSERT_EQ(readText(file), text);
      document.replace(loaded);
    }
  }
}

TEST(FileWatcherTest, TellsOfAFileThatIsReplacedByARename) {
  const Scratch scratch;
  writeText(scratch / "a", "old");
  writeText(scratch / "b", "new");
  std::promise<void> woken;
  FileWatcher watcher([&] { woken.set_value(); });
  watcher.watch({WatchedFile::now(scratch / "a")});
  EXPECT_FALSE(watcher.takeChange());
  fs::rename(scratch / "b", scratch / "a");
  ASSERT_EQ(woken.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
  EXPECT_TRUE(watcher.takeChange());
}

}  // namespace
}  // namespace heightstack::test

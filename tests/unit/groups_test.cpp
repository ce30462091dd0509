// Groups beside the flat stacks and formulas that they stand for.
#include <gmock/gmock.h>

#include "tests/support/ground.hpp"

namespace heightstack::test {
namespace {

class GroupsTest : public GroundTest {
 protected:
  static std::string inside(const std::string& header) {
    return fmt::format(
        "\n[[{0}]]\nnoise = {{ wavelength = 60 }}\nrange = [0, 30]\n[[{0}]]\nfilter = {{ type = 'blur', radius = 5 "
        "}}\n",
        header);
  }
  std::vector<float> flat() const { return build(overGround("constant = 0" + inside("layer"))); }
  /// The same layers with no ground beneath them.
  std::vector<float> alone() const { return build(overGround("constant = 0\nblend = 'replace'" + inside("layer"))); }
};

TEST_P(GroupsTest, WithNoBlendItsLayersWorkOnTheGroundAndItWeighsTheirJointEffect) {
  const std::vector<float> whole = flat();
  EXPECT_TRUE(sameHeights(build(overGround(inside("layer.layer"))), whole));
  const auto expected = [&](int x, int y) {
    return std::lerp(at(ground, x, y), at(whole, x, y), at(ground, x, y) <= 920 ? 0.25 : 0);
  };
  EXPECT_TRUE(sameHeights(build(overGround("opacity = 0.5\n[[layer.layer]]\nopacity = 0.5\nmask.height = [0, 920]" +
                                           inside("layer.layer.layer"))),
                          mapOf(expected), 1e-3));
}

TEST_P(GroupsTest, WithABlendTheyMakeATerrainOfTheirOwn) {
  const std::vector<float> own = alone();
  EXPECT_TRUE(sameHeights(build(overGround("blend = 'subtract'\nscale = 2" + inside("layer.layer"))),
                          mapOf([&](int x, int y) { return at(ground, x, y) - 2 * at(own, x, y); }), 1e-3));
  EXPECT_TRUE(sameHeights(build(overGround("blend = 'replace'" + inside("layer.layer"))), own));
}

TEST_P(GroupsTest, StampsThatAreAddedAsAGroupNeedNotOverlap) {
  const auto stamps = [](const char* header) {
    return fmt::format(
        "\n[[{0}]]\nconstant = 8\nplace = {{ x = 50, y = 50, width = 40 }}\n[[{0}]]\nconstant = 16\nplace = {{ x = "
        "200, y = 90, width = 40 }}",
        header);
  };
  EXPECT_TRUE(sameHeights(build(overGround("blend = 'add'" + stamps("layer.layer"))),
                          build(overGround("constant = 0" + stamps("layer")))));
}

TEST_P(GroupsTest, TheBaseOfAGroupThatReplacesFadesToTheGroundAndNotToZero) {
  setGround([](int x, int /*y*/) { return 500 + x; });
  const std::string pad = "constant = 600\nfeather = 30\nplace = { x = 150, y = 120, width = 100 }\nblend = 'replace'";
  EXPECT_TRUE(sameHeights(build(overGround("blend = 'replace'\n[[layer.layer]]\n" + pad)), build(overGround(pad))));
}

TEST_P(GroupsTest, AFilterWithNoGroundBeneathItIsNotUsed) {
  StreamedTerrain terrain = streamed(stackFrom(overGround("blend = 'replace'\n[[layer.layer]]\nfilter = 'blur'")));
  EXPECT_TRUE(sameHeights(heightsOf(terrain), ground));
  EXPECT_THAT(terrain.notes(), testing::Contains(testing::HasSubstr("blur: it is not used")));
}

TEST_P(GroupsTest, HidingEmptyingAndTheLimitTakeAGroupWhole) {
  EXPECT_TRUE(sameHeights(build(overGround("visible = false" + inside("layer.layer"))), ground));
  EXPECT_TRUE(sameHeights(build(overGround("blend = 'replace'\nlayer = []")), ground));
  EXPECT_TRUE(
      sameHeights(build("layers = 2\n" + overGround(inside("layer.layer") + "[[layer]]\nconstant = 5")), flat()));
}

TEST_P(GroupsTest, AMaskClipsADifferenceInsideItAsItWouldTheDifference) {
  const std::string mask = "mask.height = [0, 920]\n";
  const std::string difference = "constant = 900\nblend = 'difference'\n";
  EXPECT_TRUE(
      sameHeights(build(overGround(mask + "[[layer.layer]]\n" + difference)), build(overGround(mask + difference))));
}

TEST_P(GroupsTest, EachLayerHasItsOwnHeightAndVolumeAndAGroupIsOneStratum) {
  setGround([](int /*x*/, int /*y*/) { return 100; });
  ResidentTerrain terrain = terrainOf(
      stackFrom(
          overGround("blend = 'add'\nopacity = 0.5\n[[layer.layer]]\nconstant = 8\n[[layer.layer]]\nconstant = -2")),
      Purpose::picture);
  Progress progress;
  EXPECT_THAT(terrain.heightsAt(3, 3, progress), testing::ElementsAre(100, 8, 6, 103));
  EXPECT_EQ(terrain.composite().profile(std::array{Cell{3, 3}}),
            (std::vector<std::vector<float>>{{100}, {100}, {100}, {103}}));
  const std::vector<Earthworks> volumes = terrain.earthworks(progress);
  const auto area = static_cast<double>(6 * size.cells());
  EXPECT_EQ((std::array{volumes[1].added, volumes[2].removed, volumes[3].added}),
            (std::array{8 * area, 2 * area, 3 * area}));
}

TEST_P(GroupsTest, AlignsAsOneLayer) {
  const std::string shifted =
      "blend = 'replace'\nalign = 'median'\n[[layer.layer]]\nfile = 'ground.r32'\n[[layer.layer]]\nconstant = 16";
  EXPECT_TRUE(sameHeights(build(overGround(shifted)), ground, 1e-3));
}

INSTANTIATE_TEST_SUITE_P(On, GroupsTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test

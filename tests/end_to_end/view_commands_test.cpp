// `render`'s options, and the volumes in `info`.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace heightstack::test {
namespace {

class ViewCommandsTest : public testing::Test {
 protected:
  /// 65 x 65 cells of 64 m, of which the second layer raises 10 columns by 3 m and lowers 5 by 2 m.
  void SetUp() override {
    std::vector<float> base;
    std::vector<float> works;
    for (int i = 0; i < 65 * 65; ++i) {
      base.push_back(100);
      works.push_back((i % 65 < 10 ? 3.0f : 0) - (i % 65 >= 60 ? 2.0f : 0));
    }
    writeRaw(scratch / "in/1_base.r32", base);
    writeRaw(scratch / "in/2_works.r32", works);
  }

  Outcome render(std::vector<std::string> options, const std::string& size = "96x64") const {
    options.insert(options.begin(), {"render", in, "-o", out, "--image-size", size});
    return run(options);
  }

  Scratch scratch;
  std::string in = scratch / "in";
  std::string out = scratch / "out/t.png";
};

TEST_F(ViewCommandsTest, InfoGivesTheVolumesOfEachLayerInUse) {
  const nlohmann::json layers = runForJson({"info", in})["layers"];
  EXPECT_EQ(layers[0]["volume_added"], 65 * 65 * 64 * 64 * 100.0);
  EXPECT_EQ(layers[1]["volume_added"], 10 * 65 * 64 * 64 * 3.0);
  EXPECT_EQ(layers[1]["volume_removed"], 5 * 65 * 64 * 64 * 2.0);
  EXPECT_THAT(run({"info", in}).out, testing::HasSubstr("adds 7987200 m³, removes 2662400 m³"));
  EXPECT_TRUE(runForJson({"info", in, "--layers", "1"})["layers"][1]["volume_added"].is_null());
  EXPECT_THAT(run({"info", in, "--size", "100000x100000"}).out, testing::HasSubstr("were not measured: "));
}

TEST_F(ViewCommandsTest, ADrapeLiesNorthUp) {
  Image quarters = Image::of({8, 8}, 8, [](int, int) { return 0; }, 3);
  for (int i = 0; i < 64; ++i) quarters.samples[3 * i + (i / 8 < 4 ? i % 8 / 4 : 2)] = 255;
  writePngFile(scratch / "drape.png", quarters);
  ASSERT_EQ(render({"--drape", scratch / "drape.png", "--camera", "top"}, "64x64").status, 0);
  const Image picture = readPngFile(out);
  const int pixels[] = {16 * 64 + 16, 16 * 64 + 48, 48 * 64 + 32};
  for (int channel = 0; channel < 3; ++channel) {
    for (int i = 0; i < 3; ++i) EXPECT_EQ(picture.channel(channel)[pixels[i]] > 128, i == channel) << i;
  }
}

TEST_F(ViewCommandsTest, RiversTakeACatchmentOrNone) {
  std::vector<float> valley(65 * 65);
  for (int i = 0; i < 65 * 65; ++i) valley[i] = 20 * std::abs(i % 65 - 32) + i / 65.0f;
  writeRaw(scratch / "valley.r32", valley);
  in = scratch / "valley.r32";
  const auto picture = [&](const std::vector<std::string>& options) {
    EXPECT_EQ(render(options).status, 0);
    return readPngFile(out).samples;
  };
  const std::vector<std::uint16_t> dry = picture({});
  EXPECT_NE(picture({"--rivers"}), dry);
  EXPECT_EQ(picture({"--rivers", "--quiet"}), picture({"--rivers", "20971.52"})) << "an 800th of the area";
  EXPECT_EQ(picture({"--rivers", "2e7"}), dry) << "more than the whole area";
}

TEST_F(ViewCommandsTest, ASectionAlongTheFarEdgeLeavesTheBlockWhole) {
  const auto picture = [&](const std::string& section) {
    EXPECT_EQ(render({"--section", section, "--camera", "180,40"}).status, 0);
    return readPngFile(out).samples;
  };
  // A cut along the near edge takes nothing away either. Only the line and the wall's lighting can differ.
  const std::vector<std::uint16_t> whole = picture("0,0,4096,0");
  const std::vector<std::uint16_t> far = picture("0,4096,4096,4096");
  std::size_t differing = 0;
  for (std::size_t i = 0; i < far.size(); ++i) differing += std::abs(far[i] - whole[i]) > 20 ? 1 : 0;
  EXPECT_LT(differing, far.size() / 20);
}

TEST_F(ViewCommandsTest, ATurntableIsNumberedFramesThatGoRound) {
  const nlohmann::json outputs = nlohmann::json::parse(
      render({"--frames", "4", "--camera", "180,40", "--color", "layer", "--json"}).out)["outputs"];
  ASSERT_EQ(outputs.size(), 4);
  EXPECT_EQ(outputs[3], (scratch / "out/t_0003.png").string());
  EXPECT_FALSE(fs::exists(out));
  // The upper layer's orange is twice as wide in the west, which is on the left and then on the right.
  const auto orangeOnTheLeft = [&](int frame) {
    const Image picture = readPngFile(outputs[frame].get<std::string>());
    int balance = 0;
    for (std::size_t i = 0; i < picture.size.cells(); ++i) {
      if (picture.samples[3 * i] > picture.samples[3 * i + 2] + 70) balance += i % 96 < 48 ? 1 : -1;
    }
    return balance;
  };
  EXPECT_GT(orangeOnTheLeft(0), 20);
  EXPECT_LT(orangeOnTheLeft(2), -20);
}

TEST_F(ViewCommandsTest, APictureMayBeWiderThanAnyGlDraws) {
  ASSERT_EQ(render({"--camera", "top"}, "40000x12").status, 0);
  const Image picture = readPngFile(out);
  ASSERT_EQ(picture.size, (Size{40000, 12}));
  const std::size_t middle = 6 * 40000 + 20000;
  EXPECT_GT(picture.channel(1)[middle], picture.channel(2)[middle] + 20) << "the meadow";
}

TEST_F(ViewCommandsTest, SaysWhatIsWrongWithALook) {
  const auto expectRefusal = [&](const std::vector<std::string>& options, int status, const std::string& words) {
    const Outcome outcome = render(options);
    EXPECT_EQ(outcome.status, status) << words;
    EXPECT_THAT(outcome.err, testing::HasSubstr(words));
    EXPECT_FALSE(fs::exists(out));
  };
  expectRefusal({"--section", "1,2,3"}, 2, "--section takes X0,Y0,X1,Y1");
  expectRefusal({"--section", "5,5,5,5"}, 2, "two different points");
  expectRefusal({"--section", "5000,0,6000,100"}, 2, "4096,4096");
  expectRefusal({"--thickness", "ice"}, 2, "1_base, 2_works");
  expectRefusal({"--color", "pink"}, 2, "height|slope|layer|plain");
  expectRefusal({"--frames", "0"}, 2, "--frames takes");
  expectRefusal({"--rivers", "-5"}, 2, "--rivers takes square metres above zero");
  expectRefusal({"--drape", scratch / "absent.png"}, 1, "absent.png: ");
  expectRefusal({"--drape", scratch / "in/1_base.r32"}, 1, "it holds heights");
  expectRefusal({"--image-size", "1000000x1000000"}, 1, "--image-size");
  writeRaw<float>(scratch / "lone.r32", {NAN, NAN, NAN, NAN, 7, NAN, NAN, NAN, NAN});
  in = scratch / "lone.r32";
  expectRefusal({}, 1, "nothing to draw");
}

}  // namespace
}  // namespace heightstack::test

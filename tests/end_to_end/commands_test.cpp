#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "app/stack/names.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/program.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class CommandsTest : public testing::Test {
 protected:
  CommandsTest() {
    writePngFile(scratch / "in/1_base.png", base);
    writeRaw(scratch / "in/2_hills.r16", hills.samples);
  }

  std::vector<float> sum(double white) const {
    std::vector<float> heights;
    heights.reserve(base.samples.size());
    for (std::size_t i = 0; i < base.samples.size(); ++i)
      heights.push_back((base.samples[i] / 255.0 + hills.samples[i] / 65535.0) * white);
    return heights;
  }

  Scratch scratch;
  std::string in = scratch / "in";
  Image base = Image::rough({65, 65}, 8, 1);
  Image hills = Image::rough({65, 65}, 16, 2);
};

TEST_F(CommandsTest, BuildSumsAFolderAndSaysWhatItAssumed) {
  const Outcome outcome = run({"build", in, "-o", scratch / "t.r32", "--range", "0,100"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("65 x 65, 64 m cells"));
  EXPECT_EQ(outcome.err, "1_base: base, 0 to 100 m\n2_hills: add, 0 to 100 m\n");
  EXPECT_TRUE(sameHeights(readRaw<float>(scratch / "t.r32"), sum(100), 1e-4));
  EXPECT_EQ(run({"build", in, "-o", scratch / "t.r32", "--quiet"}).err, "");
}

TEST_F(CommandsTest, BuildReportsInJson) {
  const json report =
      runForJson({"build", in, "-o", scratch / "t.png", "--extent", "640", "--layout", "array", "--device", "cpu"});
  EXPECT_EQ(report["width"], 65);
  EXPECT_EQ(report["cell_size"], json({10, 10}));
  EXPECT_NEAR(report["min_height"].get<double>(), std::ranges::min(sum(512)), 1e-3);
  EXPECT_NEAR(report["max_height"].get<double>(), std::ranges::max(sum(512)), 1e-3);
  EXPECT_EQ(report["device"], "cpu");
  EXPECT_EQ(report["layout"], "array");
  EXPECT_EQ(report["outputs"], json::array({scratch / "t.png"}));
}

TEST_F(CommandsTest, OneImageInGivesTheSameSamplesOut) {
  const Image everyGrey = Image::of({256, 256}, 16, [](int x, int y) { return 256 * y + x; });
  writePngFile(scratch / "greys.png", everyGrey);
  for (const char* range : {"0,512", "-430.5,8848.86", "1000,1300", "900,0"}) {
    runForJson({"build", scratch / "greys.png", "-o", scratch / "t.png", "--range", range});
    runForJson({"build", scratch / "t.png", "-o", scratch / "t.r16"});
    EXPECT_TRUE(readPngFile(scratch / "t.png").samples == everyGrey.samples) << range;
    EXPECT_TRUE(readRaw<std::uint16_t>(scratch / "t.r16") == everyGrey.samples) << range;
  }
}

TEST_F(CommandsTest, WhatItWritesReadsBackToTheSameMetres) {
  const std::vector<std::string> options{"--size", "90x33", "--extent", "178", "--range", "-0.25,0.25"};
  const auto build = [&](const std::string& name) {
    std::vector<std::string> arguments{"build", in, "-o", scratch / name};
    arguments.insert(arguments.end(), options.begin(), options.end());
    runForJson(arguments);
  };
  build("exact.r32");
  for (const std::string name : {"t.png", "t.r16", "t.raw", "t.r32"}) {
    build(name);
    EXPECT_EQ(runForJson({"build", scratch / name, "-o", scratch / "back.r32"})["cell_size"], json({2, 2})) << name;
    const double halfStep = name == "t.r32" ? 0 : 0.51 / 65535;
    EXPECT_TRUE(sameHeights(readRaw<float>(scratch / "back.r32"), readRaw<float>(scratch / "exact.r32"), halfStep))
        << name;
  }
}

TEST_F(CommandsTest, BuildNotesAChangedRangeAndFilledVoids) {
  runForJson({"build", in, "-o", scratch / "t.png", "--out-range", "0,2000"});
  EXPECT_THAT(run({"build", in, "-o", scratch / "t.png"}).err, HasSubstr("had 0 to 2000 m"));
  writePngFile(scratch / "holed.png", {{3, 1}, 8, 2, {0, 255, 9, 0, 255, 255}});
  EXPECT_THAT(run({"build", scratch / "holed.png", "-o", scratch / "t.r32"}).err, HasSubstr("filled 1 void cell"));
  EXPECT_TRUE(sameHeights(readRaw<float>(scratch / "t.r32"), std::vector{0.0f, 256.0f, 512.0f}, 1));
}

TEST_F(CommandsTest, BuildsFiveThousandFilesWithFewDescriptors) {
  for (int i = 0; i < 5000; ++i) writeRaw<float>(scratch / ("many/" + std::to_string(i) + ".r32"), {2, 3, 4, 5});
  ASSERT_EQ(run({"build", scratch / "many", "-o", scratch / "t.r32"}, "ulimit -n 256;").status, 0);
  EXPECT_THAT(readRaw<float>(scratch / "t.r32"), ElementsAre(10000, 15000, 20000, 25000));
}

TEST_F(CommandsTest, InfoTellsHowEachFileWasUnderstood) {
  const json info = runForJson({"info", in, "--layers", "1"});
  EXPECT_EQ(info["height"], 65);
  ASSERT_EQ(info["layers"].size(), 2);
  EXPECT_EQ(info["layers"][0]["sample_type"], "u8");
  EXPECT_EQ(info["layers"][1]["format"], "RAW");
  EXPECT_EQ(info["layers"][1]["used"], false);
  EXPECT_NEAR(info["layers"][1]["max_height"].get<double>(), std::ranges::max(hills.samples) * 512.0 / 65535, 1e-3);
  EXPECT_THAT(run({"info", in}).out, AllOf(HasSubstr("PNG, 65 x 65, 8-bit"), HasSubstr("add, 0 to 512 m (assumed")));
}

TEST_F(CommandsTest, InfoPointsOutSixteenBitsThatHoldOnlyEight) {
  writePngFile(scratch / "widened.png", Image::of({9, 9}, 16, [](int x, int y) { return 257 * (x + 9 * y); }));
  EXPECT_THAT(run({"info", scratch / "widened.png"}).out, HasSubstr("only 8 bits of levels (81)"));
  EXPECT_THAT(run({"info", in}).out, testing::Not(HasSubstr("only 8 bits")));
}

TEST_F(CommandsTest, CellSizeResamplesAnImageOverTheSameGround) {
  const json info = runForJson({"info", in, "--extent", "1000", "--cell-size", "2"});
  EXPECT_EQ(json({info["width"], info["cell_size"]}), json({501, {2, 2}}));
}

TEST_F(CommandsTest, ProbeGivesTheHeightAfterEachLayer) {
  const json layers = runForJson({"probe", in, "--at", "3,2"})["layers"];
  ASSERT_EQ(layers.size(), 2);
  EXPECT_EQ(layers[1]["name"], "2_hills");
  EXPECT_NEAR(layers[0]["height_after"].get<double>(), base.samples[2 * 65 + 3] * 512.0 / 255, 1e-3);
  EXPECT_NEAR(layers[1]["height_after"].get<double>(), sum(512)[2 * 65 + 3], 1e-3);
}

TEST_F(CommandsTest, NamesStayText) {
  fs::rename(scratch / "in/2_hills.r16", scratch / "in/2 \"%s{}\x1b[31m山\xff.r16");
  EXPECT_THAT(run({"info", in}).out, HasSubstr("2 \"%s{}?[31m山"));
  EXPECT_EQ(runForJson({"info", in})["layers"][1]["name"], "2 \"%s{}\x1b[31m山\ufffd");
}

TEST_F(CommandsTest, DoctorSaysWhatItFoundAndWhyNot) {
  const Outcome outcome = run({"doctor", "--json"}, "env -u DISPLAY -u WAYLAND_DISPLAY CUDA_VISIBLE_DEVICES=");
  const json report = json::parse(outcome.out);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(report["headless_gl"]["available"], true);
  for (const char* missing : {"cuda", "interop", "window_gl"}) {
    EXPECT_EQ(report[missing]["available"], false) << missing;
    EXPECT_NE(report[missing]["detail"], "") << missing;
  }
}

TEST_F(CommandsTest, FallsBackToTheCpuUnlessCudaWasAskedFor) {
  const std::string noGpu = "CUDA_VISIBLE_DEVICES=";
  EXPECT_EQ(
      json::parse(run({"render", in, "-o", scratch / "t.png", "--image-size", "64x64", "--json"}, noGpu).out)["device"],
      "cpu");
  const Outcome outcome = run({"build", in, "-o", scratch / "t.r32", "--device", "cuda"}, noGpu);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--device cpu"));
}

class DeviceCommandsTest : public ProcessorTest {
 protected:
  static json runOnDevice(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(),
                     {"--device", std::string(nameOf(GetParam().device)), "--layout", std::string(nameOf(layout()))});
    return runForJson(arguments);
  }

  Scratch scratch;
};

TEST_P(DeviceCommandsTest, BuildGivesTheBitsOfOneCpuThread) {
  writePngFile(scratch / "in/1.png", Image::rough({2049, 1025}, 16, 1));
  writePngFile(scratch / "in/2.png", Image::rough({300, 1500}, 8, 2, 4));
  writePngFile(scratch / "in/3.png", Image::rough({513, 77}, 16, 3));
  runForJson({"build", scratch / "in", "-o", scratch / "one.r32", "--device", "cpu", "--threads", "1"});
  EXPECT_EQ(runOnDevice({"build", scratch / "in", "-o", scratch / "t.r32"})["device"], nameOf(GetParam().device));
  EXPECT_TRUE(sameHeights(readRaw<float>(scratch / "t.r32"), readRaw<float>(scratch / "one.r32")));
}

TEST_P(DeviceCommandsTest, RenderDrawsAPicture) {
  writePngFile(scratch / "in.png", Image::rough({100, 100}, 16, 1));
  const json report = runOnDevice({"render", scratch / "in.png", "-o", scratch / "t.png", "--image-size", "321x200"});
  EXPECT_EQ(report["interop"], GetParam().device == Device::cuda);
  const Image picture = readPngFile(scratch / "t.png");
  ASSERT_EQ(picture.size, (Size{321, 200}));
  const std::vector<float> red = picture.channel(0);
  const std::vector<float> blue = picture.channel(2);
  EXPECT_GT(blue.front(), red.front()) << "the corner is sky";
  EXPECT_GT(std::inner_product(red.begin(), red.end(), blue.begin(), 0, std::plus(), std::greater()), 321 * 200 / 20)
      << "ground is warm";
}

INSTANTIATE_TEST_SUITE_P(On, DeviceCommandsTest, testing::ValuesIn(everyDevice()), processorName);

using BenchTest = ProcessorTest;

TEST_P(BenchTest, TimesBothLayoutsAndTypes) {
  const json report =
      runForJson({"bench", "--size", "300x200", "--layers", "3", "--device", std::string(nameOf(GetParam().device))});
  ASSERT_EQ(report["results"].size(), 4);
  const json& first = report["results"][0];
  EXPECT_NEAR(first["gb_per_second"].get<double>() * first["milliseconds"].get<double>() * 1e6,
              300 * 200 * (3 * 2 + 24), 1);
}

INSTANTIATE_TEST_SUITE_P(On, BenchTest, testing::Values(Processor{Device::cpu}, Processor{Device::cuda}),
                         processorName);

}  // namespace
}  // namespace heightstack::test

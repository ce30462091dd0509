#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfTiledRgbaFile.h>
#include <gmock/gmock.h>
#include <stb_image_write.h>

#include "app/io/open_raster.hpp"
#include "app/raster/shrink.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class ReadersTest : public testing::Test {
 protected:
  fs::path writeWithStb(const std::string& name, const Image& image) const {
    fs::path path = scratch / name;
    const auto [width, height] = image.size;
    stbi_write_tga_with_rle = name.starts_with("rle") ? 1 : 0;
    if (name.ends_with(".tga")) stbi_write_tga(path.c_str(), width, height, image.channels, image.bytes().data());
    if (name.ends_with(".bmp")) stbi_write_bmp(path.c_str(), width, height, image.channels, image.bytes().data());
    if (name.ends_with(".jpg")) stbi_write_jpg(path.c_str(), width, height, image.channels, image.bytes().data(), 100);
    return path;
  }

  Scratch scratch;
};

TEST_F(ReadersTest, ReadsPicturesNorthRowFirst) {
  for (const int channels : {1, 3}) {
    const Image image = Image::of({41, 30}, 8, [](int x, int y) { return x + 5 * y; }, channels);
    for (const std::string name : {"t.tga", "rle.tga", "t.bmp", "t.jpg"}) {
      EXPECT_TRUE(sameHeights(planesOf(writeWithStb(name, image))[0], image.channel(0), name == "t.jpg" ? 1.5 : 0))
          << name;
    }
  }
}

TEST_F(ReadersTest, NoticesTruncatedPictures) {
  for (const std::string name : {"t.tga", "rle.tga", "t.bmp", "t.jpg"}) {
    const fs::path path = writeWithStb(name, Image::rough({128, 30}, 8, 1));
    const std::string whole = readText(path);
    for (const std::size_t length : {std::size_t{10}, whole.size() / 2, whole.size() - 3}) {
      writeText(path, whole.substr(0, length));
      EXPECT_THAT(failureOf([&] { planesOf(path); }), HasSubstr(name + ": ")) << length;
    }
  }
}

TEST_F(ReadersTest, TakesATgaWithoutAlphaBitsAsOpaque) {
  const fs::path path = writeWithStb("t.tga", Image::of({2, 1}, 8, [](int x, int /*y*/) { return 9 * x; }, 4));
  EXPECT_EQ(planesOf(path).size(), 2);
  std::string bytes = readText(path);
  bytes[17] = 0;
  writeText(path, bytes);
  EXPECT_THAT(planesOf(path), ElementsAre(ElementsAre(0, 9)));
}

TEST_F(ReadersTest, TellsGreyFromColourAtFourPercent) {
  writePngFile(scratch / "t.png", {{2, 1}, 8, 3, {100, 110, 105, 0, 0, 0}});
  EXPECT_THAT(planesOf(scratch / "t.png")[0], ElementsAre(100, 0));
  writePngFile(scratch / "t.png", {{2, 1}, 8, 3, {0, 0, 0, 100, 111, 105}});
  EXPECT_THAT(failureOf([&] { planesOf(scratch / "t.png"); }), AllOf(HasSubstr("in colour"), HasSubstr("--exclude")));
}

TEST_F(ReadersTest, DecodesThePublishedColoursOfEncodedHeights) {
  writePngFile(scratch / "t.png", {{3, 1}, 8, 3, {1, 134, 160, 137, 219, 68, 0, 0, 0}});
  EXPECT_THAT(planesOf(scratch / "t.png", {.encoding = Encoding::terrainRgb})[0], ElementsAre(0, 893456.4f, -10000));
  EXPECT_TRUE(sameHeights(planesOf(scratch / "t.png", {.encoding = Encoding::terrarium})[0],
                          std::vector{-32377.375f, 2523.265625f, voidHeight}));
  writePngFile(scratch / "t.png", {{1, 1}, 8, 3, {9, 9, 9}});
  EXPECT_THAT(planesOf(scratch / "t.png", {.encoding = Encoding::terrarium})[0], ElementsAre(9));
}

TEST_F(ReadersTest, ReadsRunLengthBmp) {
  const auto write = [&](char bits, std::initializer_list<std::uint8_t> runs) {
    std::vector<std::uint8_t> bytes(54);
    for (const auto& [at, value] : {std::pair{0, 66},
                                    {1, 77},
                                    {10, 70},
                                    {14, 40},
                                    {18, 5},
                                    {22, 2},
                                    {26, 1},
                                    {28, bits},
                                    {30, bits == 8 ? 1 : 2}})
      bytes[at] = value;
    for (const int grey : {0, 10, 20, 30}) bytes.insert(bytes.end(), 4, grey);
    bytes.insert(bytes.end(), runs);
    writeRaw(scratch / "t.bmp", bytes);
    return planesOf(scratch / "t.bmp")[0];
  };
  EXPECT_THAT(write(8, {2, 3, 0, 3, 1, 2, 1, 0, 0, 0, 0, 2, 3, 0, 2, 2, 0, 1}),
              ElementsAre(0, 0, 0, 20, 20, 30, 30, 10, 20, 10));
  EXPECT_THAT(write(4, {5, 0x12, 0, 0, 0, 5, 0x32, 0x10, 0x30, 0, 0, 1}),
              ElementsAre(30, 20, 10, 0, 30, 10, 20, 10, 20, 10));
  EXPECT_THAT(failureOf([&] { write(8, {5, 1, 0, 0, 2, 1}); }), HasSubstr("truncated"));
}

TEST_F(ReadersTest, ReadsExrInTilesOfHalves) {
  const Image image = Image::rough({150, 601}, 8, 1);
  std::vector<Imf::Rgba> pixels;
  pixels.reserve(image.samples.size());
  for (const float grey : image.channel(0)) pixels.emplace_back(grey / 2, grey / 2, grey / 2, 0.5f);
  const fs::path path = scratch / "t.exr";
  {
    Imf::TiledRgbaOutputFile file(path.c_str(), 150, 601, 64, 48, Imf::ONE_LEVEL);
    file.setFrameBuffer(pixels.data(), 1, 150);
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
  }
  EXPECT_TRUE(planesOf(path) == (std::vector{image.channel(0), std::vector(pixels.size(), 0.5f)}));
  fs::resize_file(path, fs::file_size(path) / 2);
  EXPECT_THAT(failureOf([&] { planesOf(path); }), AllOf(HasSubstr("t.exr: "), HasSubstr("truncated")));
}

TEST_F(ReadersTest, ReadsExrOfOneFloatChannelAwayFromTheOrigin) {
  std::vector heights{-1.5f, 1234.5678f, 3.0f, 4.0f};
  const Imath::Box2i window({-5, 7}, {-4, 8});
  Imf::Header header(window, window);
  header.lineOrder() = Imf::DECREASING_Y;
  header.channels().insert("terrain", Imf::Channel(Imf::FLOAT));
  Imf::FrameBuffer frame;
  frame.insert("terrain", Imf::Slice::Make(Imf::FLOAT, heights.data(), window));
  {
    Imf::OutputFile file((scratch / "t.exr").c_str(), header);
    file.setFrameBuffer(frame);
    file.writePixels(2);
  }
  EXPECT_EQ(planesOf(scratch / "t.exr")[0], heights);
}

TEST_F(ReadersTest, GoesByContentsWhereTheExtensionIsWrong) {
  for (const char* name : {"t.jpg", "t.raw", "t"}) {
    writePngFile(scratch / name, {{2, 1}, 16, 1, {1, 60000}});
    EXPECT_THAT(planesOf(scratch / name)[0], ElementsAre(1, 60000)) << name;
  }
  writeText(scratch / "t.r16", std::string("BM\0\0\0\0\0\0", 8));
  EXPECT_THAT(planesOf(scratch / "t.r16")[0], ElementsAre(0x4d42, 0, 0, 0));
}

TEST_F(ReadersTest, InfersTheShapeOfSquareRawFiles) {
  writeRaw<std::uint16_t>(scratch / "16.raw", {1, 2, 3, 60000});
  writeRaw<std::uint8_t>(scratch / "8.RAW", {1, 2, 3, 4});
  writeRaw<float>(scratch / "t.r32", {-1.5, 2, 3, 4});
  EXPECT_THAT(planesOf(scratch / "16.raw")[0], ElementsAre(1, 2, 3, 60000));
  EXPECT_THAT(planesOf(scratch / "8.RAW")[0], ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(planesOf(scratch / "t.r32")[0], ElementsAre(-1.5, 2, 3, 4));
}

TEST_F(ReadersTest, TakesRawShapeAndByteOrderFromOptionsOverTheSidecar) {
  const fs::path path = scratch / "t.r16";
  writeRaw<std::uint16_t>(path, {0x100, 0x200, 0x300});
  EXPECT_THAT(failureOf([&] { planesOf(path); }), AllOf(HasSubstr("6 bytes"), HasSubstr("--raw-size")));
  writeText(scratch / "t.r16.json", R"({"width": 3, "height": 1, "byte_order": "big"})");
  EXPECT_THAT(planesOf(path)[0], ElementsAre(1, 2, 3));
  EXPECT_THAT(planesOf(path, {.byteOrder = std::endian::little})[0], ElementsAre(256, 512, 768));
  EXPECT_EQ(openRaster(path, {.rawSize = Size{1, 3}})->header().size, (Size{1, 3}));
  EXPECT_THAT(failureOf([&] { planesOf(path, {.rawSize = Size{2, 2}}); }), HasSubstr("take 8"));
}

TEST_F(ReadersTest, OpensASidecarOfVersionOne) {
  writeRaw<std::uint16_t>(scratch / "t.r16", {1, 2, 3, 4, 5, 6});
  writeText(scratch / "t.r16.json",
            "\xef\xbb\xbf{\r\n\"version\": 1, \"width\": 3, \"height\": 2,\r\n\"range\": [-10.5, 900.0], "
            "\"cell_size\": [2.0, 4.0]}\r\n");
  const RasterHeader header = openRaster(scratch / "t.r16", {})->header();
  EXPECT_EQ(header.size, (Size{3, 2}));
  EXPECT_EQ(header.range, (Range{-10.5, 900}));
  EXPECT_EQ(header.cellSize, (std::array{2.0, 4.0}));
}

TEST_F(ReadersTest, NamesWhatIsWrongWithASidecar) {
  writeRaw<std::uint16_t>(scratch / "t.r16", {1});
  const std::pair<std::string, std::string> cases[] = {{"{\"range\": [0, 9", "not valid JSON"},
                                                       {"[]", "one JSON object"},
                                                       {R"({"rnage": [0, 9]})", "\"rnage\""},
                                                       {R"({"range": [0]})", "\"range\" must be"},
                                                       {R"({"cell_size": 0})", "\"cell_size\" must"},
                                                       {R"({"width": 1})", "\"height\" must"},
                                                       {R"({"version": 2})", "version 1"},
                                                       {R"({"byte_order": 1})", "\"byte_order\" must"}};
  for (const auto& [text, cause] : cases) {
    writeText(scratch / "t.r16.json", text);
    EXPECT_THAT(failureOf([&] { planesOf(scratch / "t.r16"); }), AllOf(HasSubstr("t.r16.json: "), HasSubstr(cause)));
  }
}

TEST_F(ReadersTest, ShrinksByAveragingAroundEachSample) {
  writeRaw<float>(scratch / "t.r32", {0, 30, 60, 10, 40});
  const auto shrink = [&](int width) {
    return planesOf(*shrunk(openRaster(scratch / "t.r32", {.rawSize = Size{5, 1}}), {width, 1}))[0];
  };
  EXPECT_THAT(shrink(3), ElementsAre(10, 40, 30));
  EXPECT_THAT(shrink(1), ElementsAre(28));
  writeRaw<float>(scratch / "t.r32", {5, NAN, 60, 30, NAN});
  EXPECT_TRUE(sameHeights(shrink(3), std::vector{5.0f, 50.0f, voidHeight}));
}

TEST_F(ReadersTest, ShrinksAcrossBands) {
  writePngFile(scratch / "t.png", Image::of({1001, 1001}, 16, [](int x, int y) { return 3 * x + 50 * y; }));
  const std::vector<float> small = planesOf(*shrunk(openRaster(scratch / "t.png", {}), {101, 251}))[0];
  for (int y = 1; y < 250; ++y) ASSERT_NEAR(small[y * 101 + 50], 3 * 500 + 50 * 4 * y, 0.01) << y;
}

}  // namespace
}  // namespace heightstack::test

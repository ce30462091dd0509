#include "app/io/formats/png.hpp"

#include <gmock/gmock.h>

#include "app/io/open_raster.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

class PngTest : public ProcessorTest {
 protected:
  void expectReadsBack(const Image& image, PngOptions options) const {
    SCOPED_TRACE(testing::Message() << image.size.width << " x " << image.size.height << ", " << image.depth
                                    << " bits, " << image.channels << " channels, filter " << options.filter);
    writePngFile(path, image, options);
    const Image reference = readPngFile(path);
    ASSERT_TRUE(reference.samples == image.samples);
    const std::vector<std::vector<float>> planes = planesOf(path);
    ASSERT_EQ(planes.size(), image.channels % 2 == 0 ? 2 : 1);
    EXPECT_TRUE(planes[0] == reference.channel(0));
    EXPECT_TRUE(planes.size() == 1 || planes[1] == reference.channel(image.channels - 1));
  }

  Scratch scratch;
  fs::path path = scratch / "t.png";
};

TEST_P(PngTest, UndoesEveryFilterAsStbImageDoes) {
  for (const int depth : {8, 16}) {
    for (int filter = -1; filter <= 4; ++filter)
      expectReadsBack(Image::rough({211, 150}, depth, 1), {.filter = filter});
  }
}

TEST_P(PngTest, ReadsEveryShapeAndChannelCount) {
  for (const Size size : {Size{1, 1}, {1, 200}, {200, 1}, {2, 65}, {64, 64}, {33, 129}, {5000, 70}}) {
    for (const int depth : {8, 16}) {
      for (int channels = 1; channels <= 4; ++channels) expectReadsBack(Image::rough(size, depth, 2, channels), {});
    }
  }
  expectReadsBack(Image::rough({2, 100000}, 16, 3), {});
  expectReadsBack(Image::rough({100000, 2}, 16, 3), {});
  expectReadsBack(Image::rough({45, 31}, 16, 4, 2), {.interlaced = true});
}

TEST_P(PngTest, WritesWhatStbImageReads) {
  // Smooth bands take another filter, and terraces another compressor, whose parts end at any bit of a byte.
  const auto smooth = [](int x, int y) { return x * x / 900 + y * y / 400 + x * y / 700; };
  const auto terraced = [&](int x, int y) { return y < 500 ? smooth(x, y) : (x / 7 + y * y) % 5 * 1000; };
  for (Image image : {Image::rough({1, 1}, 16, 5), Image::rough({2, 3}, 16, 5), Image::rough({1031, 700}, 16, 5),
                      Image::of({3000, 2500}, 16, terraced)}) {
    const Size size = image.size;
    const Rows rows{reinterpret_cast<std::byte*>(image.samples.data()), size, SampleType::u16, 2UL * size.width};
    OutputFile file(path);
    const WriterPointer writer = openPngWriter(file, {.size = size, .type = SampleType::u16});
    if (size.height > 1) writer->write(rows.band(0, size.height / 2));
    writer->write(rows.band(size.height / 2, size.height - size.height / 2));
    file.commit();
    EXPECT_TRUE(readPngFile(path).samples == image.samples);
    EXPECT_TRUE(planesOf(path)[0] == image.channel(0)) << "its checksums must hold too";
  }
}

TEST_P(PngTest, NoticesEveryCutAndEveryFlippedBit) {
  for (const bool interlaced : {false, true}) {
    writePngFile(path, Image::rough({9, 7}, 16, 6), {.interlaced = interlaced});
    const std::string whole = readText(path);
    const std::size_t gamma = whole.find("gAMA");
    for (std::size_t i = 0; i < whole.size(); ++i) {
      writeText(path, whole.substr(0, i));
      EXPECT_THAT(failureOf([&] { planesOf(path); }), HasSubstr("t.png: ")) << "cut at " << i;
      if (i >= gamma && i < gamma + 12) continue;  // No sample depends on that chunk.
      std::string damaged = whole;
      damaged[i] ^= 4;
      writeText(path, damaged);
      EXPECT_THAT(failureOf([&] { planesOf(path); }), HasSubstr("t.png: ")) << "flipped at " << i;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, PngTest, testing::ValuesIn(everyInstructionSet()), processorName);

}  // namespace
}  // namespace heightstack::test

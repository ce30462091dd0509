#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>

#include "app/io/open_raster.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class TextRastersTest : public testing::Test {
 protected:
  std::vector<float> read(const std::string& name, const std::string& bytes) {
    writeText(scratch / name, bytes);
    const ReaderPointer reader = openRaster(scratch / name, {});
    header = reader->header();
    return planesOf(*reader)[0];
  }

  Scratch scratch;
  RasterHeader header;
};

TEST_F(TextRastersTest, ReadsPgmOfAnyMaxval) {
  EXPECT_THAT(read("t.pgm", "P2\r\n# made by hand\r\n3 1 # size\r\n1000\r\n0 500\r\n1000"), ElementsAre(0, 500, 1000));
  EXPECT_EQ(header.white, 1000);
  EXPECT_THAT(read("t.pgm", "P5 2 1 4095\n\x0f\xff\x0a\x20"), ElementsAre(4095, 0x0a20));
  EXPECT_THAT(read("t.pgm", "P5\n2 1\n15\n\n\x00"s), ElementsAre(10, 0));
  EXPECT_THAT(read("t.pgm", "P5\r\n2 1\r\n255\r\n\x01\x02"), ElementsAre(1, 2));
  EXPECT_THAT(failureOf([&] { read("t.pgm", "P5 2 2 255\n\x01\x02\x03"); }), HasSubstr("truncated"));
  EXPECT_THAT(failureOf([&] { read("t.pgm", "P2 2 1 255\n1\n256"); }), HasSubstr("line 3: 256"));
}

TEST_F(TextRastersTest, ReadsEsriAsciiAsPeopleSaveIt) {
  const char* fromEurope =
      "\xef\xbb\xbfNCOLS\t2\r\nNROWS\t2\r\nXLLCENTER\t101,25\r\nYLLCENTER\t51,25\r\nCELLSIZE\t2,5\r\n"
      "NODATA_VALUE\t-1,0\r\n\r\n1,5\t-1\r\n-20\t+4";
  for (const char* text :
       {"ncols 2\nnrows 2\nxllcorner 100\nyllcorner 50\ncellsize 2.5\nNODATA_value -1\n1.5 -1\n-2e1 4\n", fromEurope,
        "\nnrows 2\rncols 2\rdx 2.5\rdy 2.5\rxllcorner 100\ryllcorner 50\r 1.50 -9999 -20\r4\r\x1a",
        "ncols 2 nrows 2 xllcorner 100 yllcorner 50 cellsize 2.5 nodata_value nan 1.5 NaN -20 4",
        "ncols 2 nrows 2 xllcorner 100 yllcorner 50 cellsize 2.5 nodata_value null 1.5 1.#QNAN -20 4",
        "ncols 2 nrows 2 xllcorner 100 yllcorner 50 cellsize 2.5 1.5 -1.7976931348623157e308 -20 4"}) {
    SCOPED_TRACE(text);
    EXPECT_TRUE(sameHeights(read("t.asc", text), std::vector{1.5f, voidHeight, -20.0f, 4.0f}));
    EXPECT_EQ(header.georeference, Georeference{Affine::northUp({100, 55}, 2.5, 2.5)});
  }
}

TEST_F(TextRastersTest, NamesWhatIsWrongWithEsriAscii) {
  const std::string head = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\n";
  const std::pair<std::string, std::string> cases[] = {
      {"1 2 3 4", "no valid cellsize"},
      {"cellsize 1\n1 2\n3", "fewer values"},
      {"cellsize 1\n1 2\n3 4 5", "more values"},
      {"cellsize 1\n1 2\n1,234.5 4", "line 7: \"1,234.5\" is not a number"}};
  for (const auto& [rest, cause] : cases) {
    const std::string text = head + rest;
    EXPECT_THAT(failureOf([&] { read("t.asc", text); }), HasSubstr(cause));
  }
}

TEST_F(TextRastersTest, ReadsXyzInAnyOrderWithVoidsForMissingPoints) {
  for (const char* text : {"105 55 0\n115 55 100\n135 55 3\n105 45 4\n",
                           "# a comment\n105\t45\t4\n135\t55\t3\n\n105\t55\t0\n115\t55\t100\n105\t55\t0",
                           "\xef\xbb\xbfX,Y,Z\r\n105,55,0\r\n105,45,4\r\n115,55,100\r\n135,55,3\r\n",
                           "id;\"Northing\";\"Easting\";h\n1;55,0;105,0;0\n2;55;115;1e2\n3;55;135;3,0\n4;45;105;4\n",
                           "105, 55, 0, 9\n115, 55, 100, 9\n135, 55, 3, 9\n105, 45, 4, 9\n125, 45, NaN, 9\n"}) {
    for (const char* name : {"t.xyz", "t.csv"}) {
      SCOPED_TRACE(text);
      const float none = voidHeight;
      EXPECT_TRUE(sameHeights(read(name, text), std::vector<float>{0, 100, none, 3, 4, none, none, none}));
      EXPECT_EQ(header.georeference, Georeference{Affine::northUp({100, 60}, 10, 10)});
    }
  }
}

TEST_F(TextRastersTest, ReadsXyzWithRoundedDegreesInMemoryAndSpilled) {
  constexpr Size size{600, 20};
  std::vector<float> expected(size.cells());
  std::ranges::iota(expected, 0);
  for (const int decimals : {6, 4}) {
    std::string text;
    for (int x = 0; x < size.width; ++x) {
      for (int y = 0; y < size.height; ++y)
        text +=
            fmt::format("{1:.{0}f} {2:.{0}f} {3}\n", decimals, 10 + x / 1200.0, 50 - y / 1200.0, y * size.width + x);
    }
    EXPECT_TRUE(sameHeights(read("t.xyz", text), expected));
    EXPECT_NEAR(header.place().transform.cellWidth(), 1 / 1200.0, 1e-7);
  }
  const ReaderPointer spilled = openRaster(scratch / "t.xyz", {});
  spilled->prepare({.spillPool = std::make_shared<SpillPool>(1000)});
  EXPECT_TRUE(sameHeights(planesOf(*spilled)[0], expected));
}

TEST_F(TextRastersTest, NamesWhatIsWrongWithXyz) {
  const std::pair<std::string, std::string> cases[] = {{"0 0 1\n10 0 1\n24 0 1\n", "no regular grid"},
                                                       {"0 0 1\n1 1 1\n700 900 1\n", "no regular grid"},
                                                       {"0 0 1\n1 0 1\n0 0 2\n", "line 3: an earlier line"},
                                                       {"0 0 1\n1 0", "line 2: it lacks"},
                                                       {"2\nwater\nO 0 0 0\nH 1 0 0\n", "not the x, y and z"}};
  for (const auto& [text, cause] : cases) {
    const std::string bytes = text;
    EXPECT_THAT(failureOf([&] { read("t.xyz", bytes); }), HasSubstr(cause));
  }
}

TEST_F(TextRastersTest, ReadsTokensAcrossItsBuffer) {
  std::string text = "ncols 1000 nrows 100 xllcorner 0 yllcorner 0 cellsize 1";
  std::vector<float> expected;
  for (int i = 0; i < 100'000; ++i)
    text.append(" ").append(std::to_string(expected.emplace_back(static_cast<float>(i) / 8)));
  EXPECT_TRUE(sameHeights(read("t.asc", text), expected));
}

TEST_F(TextRastersTest, CarriesWhatASentinelIsDownALevelFloor) {
  EXPECT_THAT(read("t.asc", "ncols 1 nrows 3 xllcorner 0 yllcorner 0 cellsize 1 -9998 -9999 -9999"),
              ElementsAre(-9998, -9999, -9999));
}

TEST_F(TextRastersTest, TakesSentinelsAsVoidsUnlessTheGroundIsThatDeep) {
  const auto grid = [&](const std::string& values) {
    return read("t.asc", "ncols 3 nrows 2 xllcorner 0 yllcorner 0 cellsize 1 " + values);
  };
  const float none = voidHeight;
  EXPECT_TRUE(
      sameHeights(grid("-32768 -32767 -9999 -99999 3e38 -9998"), std::vector{none, none, none, none, none, -9998.0f}));
  EXPECT_TRUE(sameHeights(grid("-9900 -9999 -10100 -32768 -9999 -9950"),
                          std::vector{-9900.0f, -9999.0f, -10100.0f, none, -9999.0f, -9950.0f}));
  EXPECT_TRUE(sameHeights(grid("-9998 -9998 -9998 -9999 -9999 -9999"),
                          std::vector{-9998.0f, -9998.0f, -9998.0f, -9999.0f, -9999.0f, -9999.0f}));
  EXPECT_TRUE(sameHeights(grid("-6000 -6000 -6000 -6000 -9999 -6000"),
                          std::vector{-6000.0f, -6000.0f, -6000.0f, -6000.0f, none, -6000.0f}));
}

}  // namespace
}  // namespace heightstack::test

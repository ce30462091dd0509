// GeoTIFF tags as the program reads them itself, beside what GDAL makes of them.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/gis/common_crs.hpp"
#include "app/gis/gis.hpp"
#include "app/gis/ground.hpp"
#include "tests/support/gdal_tools.hpp"

namespace heightstack::test {
namespace {

using GeoTiffTest = GdalTest;

TEST_F(GeoTiffTest, EverySystemThatIsSpeltOutIsTheOneInProjsDatabase) {
  int count = 0;
  for (int code = 0; code < 65536; ++code) {
    const Crs ours = commonCrs(code).value_or(Crs{});
    if (!ours.known()) continue;
    const Crs theirs = gis().crsFrom(ours.code);
    EXPECT_TRUE(gis().areSame(ours, theirs)) << code;
    EXPECT_EQ(ours.name, theirs.name);
    EXPECT_NEAR(ours.flattening, theirs.flattening, 1e-15);
    ++count;
  }
  EXPECT_EQ(count, 1 + 60 + 60 + 23 + 10);
}

TEST_F(GeoTiffTest, TrueNorthInAUtmZoneIsWhereProjPutsIt) {
  for (const int code : {32633, 32719, 26910}) {
    const Crs zone = commonCrs(code).value_or(Crs{});
    for (const Point corner : {Point{170'000, 1e6}, {500'000, 5e6}, {720'000, 5e6}, {1'200'000, 2e6}, {420'000, 9e6}}) {
      const Affine transform = Affine::northUp(corner, 10, 10);
      EXPECT_NEAR(trueNorthOn({transform, zone}, {9, 9}), trueNorthOn({transform, gis().crsFrom(zone.code)}, {9, 9}),
                  1e-5)
          << code << ": " << corner.x << ", " << corner.y;
    }
  }
}

TEST_F(GeoTiffTest, AFileMeansTheSameWhoeverReadsItsTags) {
  writeGrid("a.tif", {{9, 7}, {400'000.5, 5'000'000.25}, 0.3}, [](Point at) { return at.x < 400'001 ? -5 : 900; });
  for (const char* options :
       {"", "-a_srs EPSG:26910 -mo AREA_OR_POINT=Point -a_nodata -5", "-a_srs EPSG:4326 -a_ullr 1 2 1.1 1.9 -ot Int16",
        "-a_srs EPSG:25832 -a_scale 0.1 -a_offset 7 -stats", "-a_srs EPSG:26910+6360", "-a_srs EPSG:2263 -of COG",
        "-a_srs EPSG:2193", "-a_srs EPSG:4979 -a_ullr 1 2 1.1 1.9", "-a_srs EPSG:3857",
        "-a_srs EPSG:4807 -a_ullr 1 2 1.1 1.9", "-a_srs '+proj=laea +lat_0=50 +ellps=intl +towgs84=1,2,3'",
        "-a_srs EPSG:32633 -a_ullr 2e6 100 2000009 93",
        "-a_srs EPSG:32733 -mask 1 --config GDAL_TIFF_INTERNAL_MASK YES"}) {
    // Notes beside a file send it to GDAL. On one thread, the last file follows one like it.
    shell(
        fmt::format("rm -f [bcd].*; gdal_translate -q {} a.tif b.tif; cp b.tif c.tif; cp b.tif d.tif;"
                    "echo '<PAMDataset/>' >b.tif.aux.xml",
                    options));
    const auto readingOf = [&](const std::string& files) {
      nlohmann::json info = report("info --threads 1 " + files);
      info["layers"] = info["layers"].back();
      for (const char* own : {"name", "file"}) info["layers"].erase(own);
      info.erase("notes");
      return info;
    };
    EXPECT_EQ(readingOf("c.tif d.tif"), readingOf("b.tif b.tif")) << options;
    report("build c.tif -o d.tif");
    for (const char* key : {"crs", "vertical_datum"})
      EXPECT_EQ(readingOf("d.tif")[key], readingOf("b.tif")[key]) << options;
  }
}

}  // namespace
}  // namespace heightstack::test

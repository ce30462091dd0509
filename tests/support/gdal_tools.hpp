// GDAL's own programs make the files that tests read, and read the files that tests write.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace heightstack::test {

struct GridFile {
  Size size;
  Point corner;  ///< The north-west corner.
  double cell = 10;
  std::string crs = "EPSG:32633";
};

/// These tests are skipped in a build without GDAL. Files are named relative to the test's own folder.
class GdalTest : public testing::Test {
 protected:
  void SetUp() override { skipWithoutGdal(); }
  static void skipWithoutGdal();

  /// Runs a line of shell in the test's folder, and throws unless it succeeds.
  std::string shell(const std::string& command) const;
  /// Runs the program in the test's folder, with arguments as a shell splits them.
  Outcome heightstack(const std::string& arguments) const;
  nlohmann::json report(const std::string& arguments) const;

  /// Writes a float32 GeoTIFF that holds `heightAt` of each sample's coordinates.
  void writeGrid(const std::string& name, const GridFile& grid, const std::function<double(Point)>& heightAt,
                 const std::string& options = "") const;

  /// Returns the heights as GDAL reads them, with NaN for nodata.
  std::vector<float> heightsByGdal(const std::string& name) const;
  nlohmann::json infoByGdal(const std::string& name) const;
  /// Builds `out.tif`, and gives its heights as GDAL reads them.
  std::vector<float> build(const std::string& arguments) const;
  /// Runs the program, which must fail with this status, and gives its message.
  std::string refusalOf(const std::string& arguments, int status = 1) const;

  Scratch scratch;
};

}  // namespace heightstack::test

#include "tests/support/gdal_tools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace heightstack::test {

void GdalTest::skipWithoutGdal() {
  if (HEIGHTSTACK_HAS_GDAL == 0) GTEST_SKIP() << "built without GDAL";
}

std::string GdalTest::shell(const std::string& command) const {
  const Outcome outcome = runShell(fmt::format("cd '{}' && {}", scratch.path().string(), command));
  if (outcome.status != 0) throw std::runtime_error(command + ": " + outcome.err);
  return outcome.out;
}

Outcome GdalTest::heightstack(const std::string& arguments) const {
  return runShell(
      fmt::format("cd '{}' && no_proxy=127.0.0.1 '{}' {}", scratch.path().string(), programPath().string(), arguments));
}

nlohmann::json GdalTest::report(const std::string& arguments) const {
  return nlohmann::json::parse(shell(fmt::format("'{}' {} --json", programPath().string(), arguments)));
}

void GdalTest::writeGrid(const std::string& name, const GridFile& grid, const std::function<double(Point)>& heightAt,
                         const std::string& options) const {
  std::vector<float> heights;
  for (int y = 0; y < grid.size.height; ++y) {
    for (int x = 0; x < grid.size.width; ++x)
      heights.push_back(
          static_cast<float>(heightAt({grid.corner.x + (x + 0.5) * grid.cell, grid.corner.y - (y + 0.5) * grid.cell})));
  }
  writeRaw(scratch / ".made.flt", heights);
  writeText(
      scratch / ".made.hdr",
      fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\nbyteorder lsbfirst\n", grid.size.width,
                  grid.size.height, grid.corner.x, grid.corner.y - grid.size.height * grid.cell, grid.cell));
  shell(fmt::format("gdal_translate -q {} {} .made.flt '{}'", grid.crs.empty() ? "" : "-a_srs " + grid.crs, options,
                    (scratch / name).string()));
}

std::vector<float> GdalTest::heightsByGdal(const std::string& name) const {
  shell(fmt::format("gdal_translate -q -of ENVI -ot Float32 -unscale -b 1 '{}' .read.bin", name));
  std::vector<float> heights = readRaw<float>(scratch / ".read.bin");
  const std::string header = readText(scratch / ".read.hdr");
  const std::string key = "data ignore value =";
  const float nodata = !header.contains(key) ? voidHeight : std::stof(header.substr(header.find(key) + key.size()));
  std::ranges::replace_if(heights, [&](float height) { return height == nodata || std::isnan(height); }, voidHeight);
  return heights;
}

nlohmann::json GdalTest::infoByGdal(const std::string& name) const {
  return nlohmann::json::parse(shell("gdalinfo -json '" + name + "'"));
}

std::vector<float> GdalTest::build(const std::string& arguments) const {
  report("build -o out.tif " + arguments);
  return heightsByGdal("out.tif");
}

std::string GdalTest::refusalOf(const std::string& arguments, int status) const {
  const Outcome outcome = heightstack(arguments);
  EXPECT_EQ(outcome.status, status) << arguments << ": " << outcome.err;
  return outcome.err;
}

}  // namespace heightstack::test

#include "app/gis/gdal/band_unit.hpp"

#include <tiffio.h>

#include <sstream>

#include "app/gis/gdal/crs.hpp"
#include "app/gis/gdal/dataset.hpp"
#include "app/gis/gis.hpp"
#include "app/raster/units.hpp"

namespace heightstack::gdal {
namespace {

/// Reads the TIFF through GDAL's file layer, since it may lie in an archive. GDAL has registered the GeoTIFF tags.
std::optional<int> verticalUnitCodeIn(const char* name) {
  const VsiFile file = openVsiFile(name);
  if (!file) return std::nullopt;
  const auto read = [](void* self, void* data, tmsize_t bytes) -> tmsize_t {
    return VSIFReadL(data, 1, bytes, static_cast<VSILFILE*>(self));
  };
  const auto seek = [](void* self, toff_t offset, int whence) -> toff_t {
    VSIFSeekL(static_cast<VSILFILE*>(self), offset, whence);
    return VSIFTellL(static_cast<VSILFILE*>(self));
  };
  const auto size = [](void* /*self*/) -> toff_t { return INT64_MAX; };
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(
      TIFFClientOpen(
          name, "rmO", file.get(), read, read, seek, [](void* /*self*/) { return 0; }, size, nullptr, nullptr),
      TIFFClose);
  constexpr std::uint32_t keyDirectory = 34735;
  constexpr int verticalUnitsKey = 4099;
  const TIFFField* field = tiff ? TIFFFindField(tiff.get(), keyDirectory, TIFF_SHORT) : nullptr;
  std::uint16_t count = 0;
  const std::uint16_t* first = nullptr;
  if (field == nullptr || TIFFFieldReadCount(field) != TIFF_VARIABLE ||
      TIFFGetField(tiff.get(), keyDirectory, &count, &first) == 0)
    return std::nullopt;
  return GeoKeys{{first, first + count}}.valueOf(verticalUnitsKey);
}

/// Reads VerticalUnitsGeoKey, which GDAL ignores when the keys also name a vertical system.
std::optional<double> metresInGeoKeys(GDALDataset& dataset) {
  const std::optional<int> code = verticalUnitCodeIn(dataset.GetDescription());
  if (code == 9002) return metresInFoot;
  return code == 9003 ? std::optional(metresInSurveyFoot) : std::nullopt;
}

std::optional<Crs> crsInProjectionFileOf(GDALDataset& dataset) {
  const CPLStringList files(dataset.GetFileList());
  for (int i = 0; i < files.size(); ++i) {
    if (!hasExtensionAmong(files[i], ".prj prj.adf")) continue;
    try {
      return crsFrom(headOf(files[i], 1 << 20));
    } catch (const std::invalid_argument&) {
      return std::nullopt;
    }
  }
  return std::nullopt;
}

/// Returns the value of the label's `UNIT` keyword, such as "KILOMETER".
std::string unitInPdsLabel(GDALDataset& dataset) {
  std::istringstream lines(headOf(dataset.GetDescription(), 1 << 16));
  for (std::string line, key, equals, value; std::getline(lines, line);) {
    if (std::istringstream(line) >> key >> equals >> value && key == "UNIT" && equals == "=") return value;
  }
  return {};
}

}  // namespace

void resolveUnitOf(GDALDataset& dataset, GDALRasterBand& band, RasterHeader& header) {
  const std::string_view driver = dataset.GetDriverName();
  const std::string_view named = band.GetUnitType();
  resolveUnit(header, named);
  // A BAG holds elevations, though its vertical system is nearly always one of depths. S-102 holds depths.
  if (driver == "BAG" || driver == "S102") header.unit.isDepth = std::string_view(band.GetDescription()) == "depth";
  std::optional<double> metres;
  if (driver == "GTiff") {
    if (named.empty() || named == "metre") metres = metresInGeoKeys(dataset);
  } else if (!header.unit.isKnown && driver == "PDS") {
    metres = metresIn(unitInPdsLabel(dataset));
  } else if (!header.unit.isKnown && driver != "VRT") {
    const Crs beside = crsInProjectionFileOf(dataset).value_or(Crs{});
    if (beside.verticalUnit > 0) metres = beside.verticalUnit;
    header.unit.isDepth = header.unit.isDepth || beside.countsDepth;
  }
  if (!metres || (header.unit.isKnown && header.unit.metres == *metres)) return;
  const bool isDepth = header.unit.isDepth;
  header.unit = heightUnitOf(*metres);
  header.unit.isDepth = isDepth;
}

}  // namespace heightstack::gdal

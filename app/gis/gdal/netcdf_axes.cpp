#include "app/gis/gdal/netcdf_axes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gis/common_crs.hpp"
#include "app/raster/units.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack::gdal {
namespace {

struct Axis {
  double first;
  double last;
  double step;
  std::string name;
  std::string unit;

  bool isNorthing() const {
    return unit.find("_n") != std::string::npos || name.starts_with("lat") || name == "y" || name == "northing";
  }
};

std::optional<Axis> axisOf(const GDALDimension& dimension, const std::filesystem::path& path) {
  const std::shared_ptr<GDALMDArray> variable = dimension.GetIndexingVariable();
  const std::size_t count = dimension.GetSize();
  if (!variable || variable->GetDimensionCount() != 1 || count < 2) return std::nullopt;
  std::vector<double> places(count);
  const GUInt64 start = 0;
  if (!variable->Read(&start, &count, nullptr, nullptr, GDALExtendedDataType::Create(GDT_Float64), places.data()))
    return std::nullopt;
  for (double& place : places) place = place * variable->GetScale() + variable->GetOffset();

  Axis axis{places.front(), places.back(), (places.back() - places.front()) / static_cast<double>(count - 1),
            lowerCase(dimension.GetName()), lowerCase(variable->GetUnit())};
  // Axes are often stored as 32-bit floats.
  const double tolerance = 0.1 * std::abs(axis.step) + 2e-7 * std::max(std::abs(axis.first), std::abs(axis.last));
  for (std::size_t i = 0; i < count; ++i) {
    if (!(std::abs(places[i] - axis.first - static_cast<double>(i) * axis.step) <= tolerance)) {
      throw FileError(path, fmt::format("its axis {} is not evenly spaced; resample it to a regular grid first",
                                        dimension.GetName()));
    }
  }
  return axis;
}

}  // namespace

void placeByAxes(const std::filesystem::path& path, GDALDataset& dataset, RasterHeader& header) {
  const char* name = dataset.GetRasterBand(1)->GetMetadataItem("NETCDF_VARNAME");
  const GDALDatasetUniquePtr file(
      GDALDataset::Open(absolute(path).string().c_str(), GDAL_OF_MULTIDIM_RASTER | GDAL_OF_INTERNAL));
  const std::shared_ptr<GDALMDArray> array =
      file && name != nullptr ? file->GetRootGroup()->OpenMDArray(name) : nullptr;
  if (!array || array->GetDimensionCount() < 2) return;
  const char* positive = dataset.GetRasterBand(1)->GetMetadataItem("positive");
  if (positive != nullptr && lowerCase(positive) == "down")
    header.assumptions.emplace_back("its values are depths, and are taken as they are, not negated");

  const auto& dimensions = array->GetDimensions();
  const std::optional<Axis> across = axisOf(*dimensions.back(), path);
  const std::optional<Axis> down = axisOf(*dimensions[dimensions.size() - 2], path);
  if (!across || !down) return;
  if (!header.georeference) {
    // With no transform to go by, GDAL gives the rows last first.
    header.georeference = Georeference{
        {{across->first - across->step / 2, across->step, 0, down->last + down->step / 2, 0, -down->step}}};
  }
  Georeference& place = *header.georeference;
  std::array<double, 6>& terms = place.transform.terms;
  if (across->isNorthing() && !down->isNorthing()) std::ranges::rotate(terms, terms.begin() + 3);
  if (!place.crs.known())
    place.crs = across->unit.starts_with("degree") ? wgs84() : Crs{.unit = metresIn(across->unit).value_or(1)};
}

}  // namespace heightstack::gdal

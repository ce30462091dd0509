#include "app/gis/gdal/netcdf_conventions.hpp"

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
    return unit.contains("_n") || name.starts_with("lat") || name == "y" || name == "northing";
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

std::string textOf(const GDALMDArray& array, const char* attribute) {
  const std::shared_ptr<GDALAttribute> found = array.GetAttribute(attribute);
  const char* text = found ? found->ReadAsString() : nullptr;
  return text ? lowerCase(text) : "";
}

std::vector<double> numbersOf(const GDALMDArray& array, const char* attribute) {
  const std::shared_ptr<GDALAttribute> found = array.GetAttribute(attribute);
  return found ? found->ReadAsDoubleArray() : std::vector<double>();
}

/// A variable in GDAL's multidimensional interface, which alone gives its axes and the types of its attributes.
struct Variable {
  GDALDatasetUniquePtr file;
  std::shared_ptr<GDALMDArray> array;  ///< This is null if the variable is not found.
};

Variable variableOf(GDALDataset& dataset) {
  const char* name = dataset.GetRasterBand(1)->GetMetadataItem("NETCDF_VARNAME");
  const CPLStringList files(dataset.GetFileList());
  if (name == nullptr || files.empty()) return {};
  Variable variable{GDALDatasetUniquePtr(GDALDataset::Open(files[0], GDAL_OF_MULTIDIM_RASTER | GDAL_OF_INTERNAL))};
  if (variable.file) variable.array = variable.file->GetRootGroup()->ResolveMDArray(name, "");
  return variable;
}

bool isPacked(GDALRasterBand& band) {
  return GDALDataTypeIsInteger(band.GetRasterDataType()) != 0 && (band.GetScale() != 1 || band.GetOffset() != 0);
}

/// CF gives the limits of packed integers as packed integers. Limits that are floats are unpacked, as NCEP writes them.
bool hasFloatLimits(const GDALMDArray& array) {
  return std::ranges::any_of(std::array{"valid_range", "valid_min", "valid_max"}, [&](const char* name) {
    const std::shared_ptr<GDALAttribute> limit = array.GetAttribute(name);
    return limit && GDALDataTypeIsFloating(limit->GetDataType().GetNumericDataType()) != 0;
  });
}

/// Returns the intervals of stored numbers that lie outside the valid limits, unless GDAL applies those itself.
std::vector<Range> invalidRangesOf(const GDALMDArray& array, GDALRasterBand& band) {
  const std::vector<double> least = numbersOf(array, "valid_min");
  const std::vector<double> most = numbersOf(array, "valid_max");
  const std::vector<double> both = numbersOf(array, "valid_range");
  Range valid{least.empty() ? -HUGE_VAL : least[0], most.empty() ? HUGE_VAL : most[0]};
  if (isPacked(band) && hasFloatLimits(array)) {
    if (both.size() == 2) valid = {both[0], both[1]};
    const auto pack = [&](double value) { return std::round((value - band.GetOffset()) / band.GetScale()); };
    valid = {std::min(pack(valid.low), pack(valid.high)), std::max(pack(valid.low), pack(valid.high))};
  } else if (!least.empty() && !most.empty()) {
    return {};
  }
  std::vector<Range> invalid;
  if (std::isfinite(valid.low)) invalid.push_back({-HUGE_VAL, std::nextafterf(valid.low, -HUGE_VALF)});
  if (std::isfinite(valid.high)) invalid.push_back({std::nextafterf(valid.high, HUGE_VALF), HUGE_VAL});
  return invalid;
}

NetCdfValues valuesOf(const GDALMDArray& array, GDALRasterBand& band) {
  NetCdfValues values{invalidRangesOf(array, band)};
  for (const double missing : numbersOf(array, "missing_value")) {
    if (missing != band.GetNoDataValue() && !std::isnan(missing)) values.voids.push_back({missing, missing});
  }

  const std::string name = textOf(array, "standard_name");
  if (name == "depth" || name.starts_with("sea_floor_depth")) values.isDepth = true;
  if (const std::string positive = textOf(array, "positive"); !positive.empty()) values.isDepth = positive == "down";
  return values;
}

/// The axes of a rotated grid look like degrees, but would place it thousands of kilometres from where it lies.
void refuseRotatedPole(const std::filesystem::path& path, GDALDataset& dataset, const Axis& across, const Crs& crs) {
  const char* mapping = dataset.GetRasterBand(1)->GetMetadataItem("grid_mapping");
  const char* kind = mapping ? dataset.GetMetadataItem(fmt::format("{}#grid_mapping_name", mapping).c_str()) : nullptr;
  const bool isRotated = (kind != nullptr && lowerCase(kind).starts_with("rotated")) || across.name == "rlon";
  if (!isRotated || crs.wkt.contains("DERIVINGCONVERSION")) return;
  throw FileError(path,
                  "it lies on a grid with a rotated pole, which GDAL cannot place; remap it to plain longitude "
                  "and latitude first, as cdo remapbil can");
}

/// Converts axes in kilometres or feet to the CRS's unit, or to metres if there is no CRS.
void convertAxisUnit(const Axis& across, Georeference& place) {
  const std::optional<double> metres = metresIn(across.unit);
  const bool isAsStored =
      std::abs(std::hypot(place.transform.terms[1], place.transform.terms[4]) / std::abs(across.step) - 1) < 0.01;
  if (!metres || place.crs.geographic || !isAsStored) return;
  // A file may say "feet" where its CRS has survey feet.
  if (const double factor = *metres / place.crs.unit; std::abs(factor - 1) > 1e-3) {
    for (double& term : place.transform.terms) term *= factor;
  }
}

void placeByAxes(const std::filesystem::path& path, GDALDataset& dataset, const GDALMDArray& array,
                 RasterHeader& header) {
  const auto& dimensions = array.GetDimensions();
  const std::optional<Axis> across = axisOf(*dimensions.back(), path);
  const std::optional<Axis> down = axisOf(*dimensions[dimensions.size() - 2], path);
  if (!across || !down) return;
  refuseRotatedPole(path, dataset, *across, header.place().crs);
  if (!header.georeference) {
    // With no transform to go by, GDAL gives the rows last first.
    header.georeference = Georeference{
        {{across->first - across->step / 2, across->step, 0, down->last + down->step / 2, 0, -down->step}}};
  }
  Georeference& place = *header.georeference;
  std::array<double, 6>& terms = place.transform.terms;
  if (across->isNorthing() && !down->isNorthing()) std::ranges::rotate(terms, terms.begin() + 3);
  if (!place.crs.known()) place.crs = across->unit.starts_with("degree") ? wgs84() : Crs{};
  convertAxisUnit(*across, place);
}

}  // namespace

NetCdfValues applyNetCdfConventions(const std::filesystem::path& path, GDALDataset& dataset, RasterHeader& header) {
  const Variable variable = variableOf(dataset);
  if (!variable.array || variable.array->GetDimensionCount() < 2) return {};
  placeByAxes(path, dataset, *variable.array, header);
  return valuesOf(*variable.array, *dataset.GetRasterBand(1));
}

bool hasUnpackedValidRange(GDALDataset& dataset) {
  if (dataset.GetRasterCount() == 0 || !isPacked(*dataset.GetRasterBand(1))) return false;
  const Variable variable = variableOf(dataset);
  return variable.array && hasFloatLimits(*variable.array);
}

}  // namespace heightstack::gdal

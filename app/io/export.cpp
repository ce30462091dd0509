#include "app/io/export.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "app/gis/gis.hpp"
#include "app/io/formats.hpp"
#include "app/io/formats/esri_ascii.hpp"
#include "app/raster/fill_voids.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr double white = whiteOf(SampleType::u16);

/// Heights within half a step of the range round to its ends like any others.
bool fits(const HeightRange& heights, Range range) {
  const auto [low, high] = std::minmax(range.low, range.high);
  const double slack = std::max((high - low) / white / 2, std::max(-low, high) * 0x1p-23);
  return low < high && heights.low >= low - slack && heights.high <= high + slack;
}

Range rangeFor(const HeightRange& heights, const ExportSettings& settings) {
  if (settings.range && !fits(heights, *settings.range)) {
    throw FileError(settings.file,
                    fmt::format("the range {},{} would clip heights from {} to {} m; use --out-range {},{} or wider",
                                settings.range->low, settings.range->high, heights.low, heights.high,
                                std::floor(heights.low), std::ceil(heights.high)));
  }
  if (settings.range) return *settings.range;
  if (settings.preferredRange && fits(heights, *settings.preferredRange)) return *settings.preferredRange;
  return {heights.low, heights.high > heights.low ? heights.high : heights.low + 1.0};
}

Raster quantised(const Rows& heights, Range range) {
  Raster greys(heights.size, SampleType::u16);
  const double stepsPerMetre = white / (range.high - range.low);
  tbb::parallel_for(0, heights.size.height, [&](int y) {
    const float* row = heights.row<float>(y);
    std::transform(row, row + heights.size.width, greys.rows().row<std::uint16_t>(y), [=](float height) {
      // Rounds by truncating what is never negative, since lround does not vectorise.
      const double steps = std::min(std::max((height - range.low) * stepsPerMetre + 0.5, 0.0), white);
      return static_cast<std::uint16_t>(steps);
    });
  });
  return greys;
}

std::optional<Range> rangeOfExisting(const std::filesystem::path& file) {
  try {
    return exists(file) ? readSidecarOf(file).value_or(Sidecar{}).range : std::nullopt;
  } catch (const FileError&) {
    return std::nullopt;  // A damaged sidecar is about to be replaced.
  }
}

/// A file beside the raster. With no text it is removed, since it would describe the file that is replaced.
struct Beside {
  std::filesystem::path path;
  std::string text;
};

/// Every file of one name shares a `.prj`, so another's must not be changed.
Beside projectionFor(const std::filesystem::path& file, const Crs& crs) {
  Beside projection{projectionPathOf(file), crs.known() ? gisFor(file, "write a CRS").esriWktOf(crs) : ""};
  if (!exists(projection.path) || InputFile(projection.path).head(1 << 20) == projection.text) return projection;
  for (const char* extension : {".bil", ".flt", ".shp", ".txt", ".BIL", ".FLT", ".SHP"}) {
    if (const std::filesystem::path other = std::filesystem::path(file).replace_extension(extension); exists(other)) {
      throw FileError(file, "writing it would change " + projection.path.string() + ", which " + other.string() +
                                " needs; choose another name");
    }
  }
  return projection;
}

/// The first is the format's companion. GDAL would trust its own notes and overviews over the new file.
std::vector<Beside> filesBeside(const std::filesystem::path& file, Companion companion, Sidecar sidecar,
                                const std::optional<Georeference>& place) {
  std::vector<Beside> files{
      {sidecarPathOf(file)}, {file.string() + ".aux.xml"}, {file.string() + ".ovr"}, {file.string() + ".msk"}};
  if (companion == Companion::projection) files.insert(files.begin(), projectionFor(file, place ? place->crs : Crs{}));
  if (companion != Companion::sidecar) return files;
  if (place) sidecar.transform = place->transform;
  if (place && place->crs.known()) sidecar.crs = gisFor(file, "write a CRS").wktOf(place->crs);
  files.front().text = textOf(sidecar);
  return files;
}

Georeference placeAtOrigin(const Grid& grid) {
  return {Affine::northUp({-grid.cellWidth / 2, (grid.size.height - 0.5) * grid.cellHeight}, grid.cellWidth,
                          grid.cellHeight)};
}

}  // namespace

void checkExport(const ExportSettings& settings) {
  if (outputFormatOf(settings.file).type != SampleType::u16 && settings.range) {
    throw UsageError(settings.file.string() + " holds metres as they are, and takes no --out-range");
  }
  checkWritable(settings.file);
  checkWritable(sidecarPathOf(settings.file));
}

ExportReport exportHeights(const Raster& heights, const Grid& grid, const std::optional<Georeference>& place,
                           const ExportSettings& settings) {
  const OutputFormat& format = outputFormatOf(settings.file);
  ExportReport report{.heights = cpuBackend().heightRange(heights.samples<float>().data(), grid.size.cells(), 1)};
  if (report.heights.empty()) throw FileError(settings.file, "there is nothing to write: every cell is a void");
  if (std::isinf(report.heights.low) || std::isinf(report.heights.high)) {
    throw FileError(settings.file, "the heights overflow 32-bit floats; check the layers' ranges");
  }
  if (report.heights.voids > 0 && !format.holdsVoids) {
    fillVoids(heights);
    report.notes.push_back(fmt::format("filled {} smoothly, since {} files have no voids",
                                       counted(report.heights.voids, "void cell"), settings.file.extension().string()));
  }

  Raster greys;
  if (format.type == SampleType::u16) {
    const Range range = rangeFor(report.heights, settings);
    if (const std::optional<Range> old = rangeOfExisting(settings.file); old && *old != range) {
      report.notes.push_back(
          fmt::format("the range is now {:g} to {:g} m, where the file it replaces had {:g} to {:g} m; "
                      "--out-range pins it",
                      range.low, range.high, old->low, old->high));
    }
    greys = quantised(heights.rows(), range);
    report.range = range;
  }

  const Sidecar sidecar{.size = grid.size, .range = report.range, .cellSize = {{grid.cellWidth, grid.cellHeight}}};
  const std::vector<Beside> beside = filesBeside(settings.file, format.companion, sidecar, place);
  OutputFile file(settings.file);
  format.open(file, {grid.size, place.value_or(placeAtOrigin(grid)), report.heights})
      ->write(report.range ? greys.rows() : heights.rows());
  file.close();
  std::optional<OutputFile> companion;
  if (!beside.front().text.empty()) {
    companion.emplace(beside.front().path).write(beside.front().text);
    companion->close();
    report.sidecar = beside.front().path;
  }
  file.commit();
  if (companion) companion->commit();
  for (const Beside& other : beside) {
    if (other.text.empty()) remove(other.path);
  }
  return report;
}

}  // namespace heightstack

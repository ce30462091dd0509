#include "app/io/export.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/io/companions.hpp"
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
  return exists(file) ? readSidecarOf(file).value_or(Sidecar{}).range : std::nullopt;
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
  if (outputFormatOf(settings.file).companion != Companion::sidecar) return;
  checkWritable(sidecarPathOf(settings.file));
  try {
    readSidecarOf(settings.file);
  } catch (const FileError& reason) {
    throw FileError(settings.file,
                    fmt::format("its sidecar would replace a file that is none; move that away ({})", reason.what()));
  }
}

Exporter::Exporter(ExportSettings settings, const Grid& grid, std::optional<Georeference> place)
    : settings_(std::move(settings)), format_(&outputFormatOf(settings_.file)), grid_(grid), place_(std::move(place)) {
  if (format_->takesBands) {
    startWriting();
  } else {
    heights_ = Raster(grid.size, SampleType::f32);
  }
}

Exporter::~Exporter() noexcept {
  try {
    writing_.wait();
  } catch (...) {
    return;  // Only another failure leaves a band unfinished, and that one is reported.
  }
}

void Exporter::startWriting() {
  file_ = std::make_unique<OutputFile>(settings_.file);
  writer_ = format_->open(*file_, {grid_.size, place_.value_or(placeAtOrigin(grid_)), report_.heights});
}

Rows Exporter::roomFor(int firstRow, int rowCount) {
  if (!format_->takesBands) return heights_.rows().band(firstRow, rowCount);
  if (heights_.size().height < rowCount) heights_ = Raster({grid_.size.width, rowCount}, SampleType::f32);
  return heights_.rows().band(0, rowCount);
}

void Exporter::take(const Rows& heights) {
  report_.heights =
      report_.heights.joinedWith(cpuBackend().heightRange(heights.row<float>(0), heights.size.cells(), 1));
  if (!format_->takesBands) return;
  writing_.wait();
  std::swap(heights_, written_);
  writing_.run([this, heights] { writer_->write(heights); });
}

void Exporter::writeWhole() {
  if (report_.heights.voids > 0 && !format_->holdsVoids) {
    fillVoids(heights_);
    report_.notes.push_back(fmt::format("filled {} smoothly, since {} files have no voids",
                                        counted(report_.heights.voids, "void cell"),
                                        settings_.file.extension().string()));
  }
  if (format_->type == SampleType::u16) {
    const Range range = rangeFor(report_.heights, settings_);
    if (const std::optional<Range> old = rangeOfExisting(settings_.file); old && *old != range) {
      report_.notes.push_back(fmt::format(
          "the range is now {:g} to {:g} m, where the file it replaces had {:g} to {:g} m; --out-range pins it",
          range.low, range.high, old->low, old->high));
    }
    heights_ = quantised(heights_.rows(), range);
    report_.range = range;
  }
  startWriting();
  writer_->write(heights_.rows());
}

ExportReport Exporter::finish() {
  writing_.wait();
  if (report_.heights.empty()) throw FileError(settings_.file, "there is nothing to write: every cell is a void");
  if (std::isinf(report_.heights.low) || std::isinf(report_.heights.high)) {
    throw FileError(settings_.file, "the heights overflow 32-bit floats; check the layers' ranges");
  }
  if (!format_->takesBands) writeWhole();
  writer_.reset();
  const Sidecar sidecar{.size = grid_.size, .range = report_.range, .cellSize = {{grid_.cellWidth, grid_.cellHeight}}};
  report_.sidecar = commitWithCompanion(*file_, format_->companion, sidecar, place_);
  return report_;
}

}  // namespace heightstack

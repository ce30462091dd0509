#include "app/io/raster_file.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "app/support/errors.hpp"

namespace heightstack {

void checkRasterWritable(const std::filesystem::path& path) {
  const OutputFormat& format = outputFormatOf(path);
  checkWritable(path);
  if (format.companion != Companion::sidecar) return;
  checkWritable(sidecarPathOf(path));
  try {
    readSidecarOf(path);
  } catch (const FileError& reason) {
    throw FileError(path,
                    fmt::format("its sidecar would replace a file that is none; move that away ({})", reason.what()));
  }
}

Georeference placeOfPart(const Grid& grid, const std::optional<Georeference>& place, Rect part) {
  const Point corner{-grid.cellWidth / 2, (grid.size.height - 0.5) * grid.cellHeight};
  Georeference whole = place.value_or(Georeference{Affine::northUp(corner, grid.cellWidth, grid.cellHeight)});
  whole.transform = whole.transform.from({1.0 * part.left, 1.0 * part.top});
  return whole;
}

Raster quantised(const Rows& heights, Range range) {
  constexpr double white = whiteOf(SampleType::u16);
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

RasterFile::RasterFile(const std::filesystem::path& path, const OutputHeader& header, std::optional<Sidecar> sidecar,
                       bool isGeoreferenced)
    : file_(path),
      writer_(outputFormatOf(path).open(file_, header)),
      rowsLeft_(header.size.height),
      companion_(outputFormatOf(path).companion),
      place_(isGeoreferenced ? std::optional(header.place) : std::nullopt) {
  if (sidecar) sidecar_ = std::move(*sidecar);
  if (!sidecar && companion_ == Companion::sidecar) companion_ = Companion::none;
}

void RasterFile::write(const Rows& rows) {
  for (int first = 0; first < rows.size.height;) {
    const int atOnce = std::min(writer_->rowsAtOnce(), rowsLeft_);
    int count = rows.size.height - first;
    if (pendingRows_ == 0 && count >= atOnce) {
      if (count < rowsLeft_) count -= count % atOnce;
      pass(rows.band(first, count));
    } else {
      if (pending_.size() == Size{}) pending_ = Raster({rows.size.width, atOnce}, rows.type);
      count = std::min(count, atOnce - pendingRows_);
      copySamples(rows.band(first, count), pending_.rows().band(pendingRows_, count));
      pendingRows_ = (pendingRows_ + count) % atOnce;
      if (pendingRows_ == 0) pass(pending_.rows().band(0, atOnce));
    }
    first += count;
  }
}

void RasterFile::pass(const Rows& rows) {
  writer_->write(rows);
  rowsLeft_ -= rows.size.height;
  if (rowsLeft_ > 0) return;
  writer_.reset();
  pending_ = {};
  file_.close();
}

}  // namespace heightstack

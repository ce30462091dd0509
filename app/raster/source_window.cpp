#include "app/raster/source_window.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "app/raster/spilled_readers.hpp"
#include "app/raster/warp_sampling.hpp"

namespace heightstack {
namespace {

/// Fills one row of the planes. `samples` are those of `cells`, and every other cell is a void.
void takeRow(const RasterHeader& header, Planes samples, Rect cells, int row, const std::vector<Piece>& planes) {
  const bool isOn = row >= cells.top && row < cells.bottom;
  for (const Piece& plane : planes) {
    const Field<float> floats = plane.floats();
    std::fill(floats.at(plane.cells.left, row), floats.at(isOn ? cells.left : cells.right, row), voidHeight);
    std::fill(floats.at(cells.right, row), floats.at(plane.cells.right, row), voidHeight);
  }
  if (!isOn) return;
  rowAsFloats(header, samples, row - cells.top, planes[0].floats().at(cells.left, row),
              planes.back().floats().at(cells.left, row));
}

}  // namespace

SourceWindow::SourceWindow(RasterReader& source, const ReadScope& scope, int mostRows)
    : source_(&source), cells_(scope.cells) {
  const RasterHeader& header = source.header();
  // The window holds half as many rows again as it needs, so that rows are seldom moved.
  const int rows = std::min(mostRows + mostRows / 2, cells_.size().height) + bandRowsOf(header);
  const Rect window = cells_.withRows(0, rows).grown(samplingBorder);
  const std::size_t bytes = window.size().cells() * sizeof(float) * header.planeCount();
  if (scope.spillPool) claim_ = scope.spillPool->claim(bytes);
  // Vector gathers use 32-bit offsets, which limits the window's size.
  if ((scope.spillPool && !claim_) || window.size().cells() > INT_MAX) {
    claim_ = nullptr;
    spilled_ = spillableCopyOf(source, scope);
    return;
  }
  source.prepare(scope);
  for (int i = 0; i < header.planeCount(); ++i) planes_.push_back(Piece::fresh(window, SampleType::f32));
}

void SourceWindow::slide(int top, int bottom) {
  if (planes_.empty()) return;
  top -= samplingBorder;
  bottom += samplingBorder;
  end_ = std::max(end_, top);
  // The rows that stay are moved only when the buffer is full.
  for (Piece& plane : planes_) {
    if (bottom + bandRowsOf(source_->header()) <= plane.cells.bottom) break;
    if (end_ > top)
      std::memmove(plane.rows.data, plane.rows.row(top - plane.cells.top), (end_ - top) * plane.rows.pitch);
    plane.cells = plane.cells.moved(0, top - plane.cells.top);
  }
  while (end_ < bottom) extend();
}

void SourceWindow::extend() {
  const RasterHeader& header = source_->header();
  const bool isOn = end_ >= cells_.top && end_ < cells_.bottom;
  const Rect band = cells_.withRows(end_, isOn ? std::min(roundUp(end_ + 1, bandRowsOf(header)), cells_.bottom) : end_);
  std::vector<Rows> samples;
  if (isOn) {
    samples = buffer_.bufferFor(header, band.size().height);
    source_->read(end_, samples);
    samples = partOf(samples, band.moved(0, -end_));
  }
  end_ = std::max(band.bottom, end_ + 1);
  tbb::parallel_for(band.top, end_, [&](int row) { takeRow(header, samples, band, row, planes_); });
}

std::vector<Piece> SourceWindow::around(Rect cells) const {
  std::vector<Piece> planes;
  planes.reserve(source_->header().planeCount());
  for (const Piece& plane : planes_) planes.push_back({plane.cells, plane.rows});
  if (spilled_.empty()) return planes;

  const Rect bordered = cells.grown(samplingBorder);
  const Rect held = bordered.within(cells_);
  std::vector<Piece> stored;
  std::vector<Rows> samples;
  for (const SpillableRaster& plane : spilled_) {
    samples.push_back(stored.emplace_back(plane.read(held)).rows);
    planes.push_back(Piece::fresh(bordered, SampleType::f32));
  }
  for (int row = bordered.top; row < bordered.bottom; ++row) takeRow(source_->header(), samples, held, row, planes);
  return planes;
}

}  // namespace heightstack

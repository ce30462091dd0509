#include "app/terrain/feed.hpp"

#include <algorithm>
#include <utility>

#include "app/io/open_raster.hpp"
#include "app/raster/mask.hpp"
#include "app/raster/shrink.hpp"

namespace heightstack {

Feed::Feed(const Stack& stack, std::size_t layer, bool isMask, RasterHeader header, Size grid)
    : layer_(layer),
      isMask_(isMask),
      file_(isMask ? stack.layers[layer].mask.value_or("") : stack.layers[layer].file),
      hints_(stack.layers[layer].hints),
      header_(std::move(header)) {
  shape_.size = {std::min(header_.size.width, grid.width), std::min(header_.size.height, grid.height)};
  shape_.type = shape_.size == header_.size ? header_.type : SampleType::f32;
}

bool Feed::canBand(Size grid) const {
  return header_.streams && shape_.size == grid && (isMask_ || header_.kind != RasterKind::floats);
}

void Feed::claimPlanes(std::vector<PlaneShape>& shapes) {
  plane_ = shapes.size();
  shapes.insert(shapes.end(), isMask_ ? 1 : header_.planeCount(), shape_);
}

ReaderPointer Feed::open() {
  ReaderPointer reader = openRaster(file_, hints_);
  if (reader->header() != header_) throw FileError(file_, "it changed while it was being read");
  if (isMask_) {
    reader = asMask(std::move(reader));
  } else if (header_.kind == RasterKind::floats || header_.hasAlpha) {
    reader = surveyed(std::move(reader), survey_);
  }
  return shape_.size == header_.size ? std::move(reader) : shrunk(std::move(reader), shape_.size);
}

void Feed::readAhead() { reader_ = preloaded(*open()); }

void Feed::write(PlaneStore& store, int top, Progress& progress) {
  if (!reader_ || top != nextRow_) reader_ = open();
  const bool hasAlpha = reader_->header().hasAlpha;
  store.slide(plane_, top);
  if (hasAlpha) store.slide(plane_ + 1, top);

  const int end = std::min(top + shape_.held().height, shape_.size.height);
  const int step = bandRowsOf(reader_->header());
  for (int first = top; first < end; first += step) {
    const int count = std::min(step, end - first);
    store.write(plane_, first, count, [&](const Rows& samples) {
      if (hasAlpha) {
        store.write(plane_ + 1, first, count,
                    [&](const Rows& alpha) { reader_->read(first, std::array{samples, alpha}); });
      } else {
        reader_->read(first, std::array{samples});
      }
    });
    progress.advance(Size{shape_.size.width, count}.cells());
  }
  nextRow_ = end;
  if (end == shape_.size.height) reader_.reset();
}

}  // namespace heightstack

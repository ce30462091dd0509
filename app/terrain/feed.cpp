#include "app/terrain/feed.hpp"

#include <algorithm>
#include <utility>

#include "app/gis/reproject.hpp"
#include "app/raster/mask.hpp"
#include "app/raster/shrink.hpp"

namespace heightstack {

Feed::Feed(const Plan& plan, std::size_t layer, bool isMask, bool wantsSurvey) : layer_(layer), isMask_(isMask) {
  const std::optional<SourcePlan>& mask = plan.layers[layer].mask;
  source_ = isMask && mask ? &*mask : &plan.layers[layer].heights;
  header_ = source_->header;
  const Size grid = plan.grid.size;
  if (plan.place && header_.georeference) {
    place_ = plan.place;
    header_ = reprojectedHeader(header_, *plan.place, grid);
  }
  needsWhole_ = isMask ? header_.kind == RasterKind::measured : header_.kind == RasterKind::floats;
  if (needsWhole_ || (!isMask && (wantsSurvey || header_.hasAlpha))) sighting_ = {{}, header_.size};
  const Size held{std::min(header_.size.width, grid.width), std::min(header_.size.height, grid.height)};
  if (held != std::exchange(header_.size, held)) header_.holdFloats();
  shape_ = {held, header_.type};
}

bool Feed::canBand(Size grid) const { return header_.streams && shape_.size == grid && !needsWhole_; }

void Feed::claimPlanes(std::vector<PlaneShape>& shapes) {
  plane_ = shapes.size();
  shapes.insert(shapes.end(), isMask_ ? 1 : header_.planeCount(), shape_);
}

ReaderPointer Feed::open() {
  ReaderPointer reader = openSource(*source_);
  if (isMask_) reader = asMask(std::move(reader));
  if (place_) reader = reprojected(std::move(reader), *place_, shape_.size);
  if (sighting_) reader = surveyed(std::move(reader), sighting_->survey = {});
  return reader->header().size == shape_.size ? std::move(reader) : shrunk(std::move(reader), shape_.size);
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

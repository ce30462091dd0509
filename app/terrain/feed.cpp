#include "app/terrain/feed.hpp"

#include <algorithm>
#include <utility>

#include "app/gis/reproject.hpp"
#include "app/raster/mask.hpp"
#include "app/raster/rim_distance.hpp"
#include "app/raster/shrink.hpp"

namespace heightstack {
namespace {

/// Corner sample on corner sample, as `shrunk` is, but without averaging.
ReaderPointer thinned(ReaderPointer source, Size size, Filter filter) {
  const Size from = source->header().size;
  const Point step{stepOf(from.width, size.width), stepOf(from.height, size.height)};
  return warped(std::move(source), size, stepping(step), filter);
}

}  // namespace

Feed::Feed(std::shared_ptr<const SourcePlan> source, const Fitting& fitting, const Site& site)
    : source_(std::move(source)), raster_(std::make_shared<HeldRaster>(HeldRaster{fitting, source_->header})) {
  RasterHeader& header = raster_->header;
  if (fitting.borrowedPlace) header.georeference = fitting.borrowedPlace;
  if (fitting.isReprojected && site.place) {
    const Rect window = fitting.window.value_or(Rect{});
    place_ = {site.place->transform.from({1.0 * window.left, 1.0 * window.top}), site.place->crs};
    header = reprojectedHeader(header, *place_, fitting.size);
  }
  if (fitting.isMask) header.hasAlpha = false;
  surveyedSize_ = std::exchange(header.size, fitting.size);
  needsWhole_ = header.kind == (fitting.isMask ? RasterKind::measured : RasterKind::floats);
  if (needsWhole_ || header.hasAlpha) wantSurvey();
  if (surveyedSize_ != fitting.size) header.holdFloats();
  shape_ = {fitting.size, header.type};
}

void Feed::wantSurvey() { raster_->sighting = {{}, surveyedSize_}; }

bool Feed::canBand(Size grid) const {
  return raster_->header.streams && shape_.size == grid && !needsWhole_ && raster_->fitting.rimAspect == 0;
}

void Feed::claimPlanes(std::vector<PlaneShape>& shapes) {
  const auto claim = [&](const PlaneShape& shape) {
    shapes.push_back(shape);
    return PlaneRef{nullptr, shapes.size() - 1};
  };
  raster_->samples = claim(shape_);
  if (raster_->header.hasAlpha) raster_->alpha = claim(shape_);
  if (raster_->fitting.rimAspect > 0) raster_->rim = claim({shape_.size, SampleType::f32});
}

ReaderPointer Feed::open() {
  const Fitting& fitting = raster_->fitting;
  ReaderPointer reader = openSource(*source_);
  if (fitting.isMask) reader = asMask(std::move(reader));
  if (fitting.borrowedPlace) {
    RasterHeader header = reader->header();
    header.georeference = fitting.borrowedPlace;
    reader = relabelled(std::move(reader), std::move(header));
  }
  if (place_) reader = reprojected(std::move(reader), *place_, shape_.size, fitting.filter);
  if (auto& sighting = raster_->sighting) reader = surveyed(std::move(reader), sighting->survey = {});
  if (reader->header().size == shape_.size) return reader;
  if (fitting.filter) return thinned(std::move(reader), shape_.size, fitting.filter.value_or(Filter{}));
  return shrunk(std::move(reader), shape_.size);
}

void Feed::readAhead() { reader_ = preloaded(*open()); }

void Feed::write(const std::shared_ptr<PlaneStore>& store, int top, Progress& progress) {
  if (!reader_ || top != nextRow_) reader_ = open();
  for (PlaneRef* plane : raster_->planes()) {
    plane->store = store;
    store->slide(plane->index, top);
  }
  const Raster rim = raster_->rim ? Raster(shape_.size, SampleType::f32) : Raster();
  const int end = std::min(top + shape_.held().height, shape_.size.height);
  const int step = bandRowsOf(reader_->header());
  for (int first = top; first < end; first += step) {
    const int count = std::min(step, end - first);
    writeRows(*store, first, count, rim);
    progress.advance(Size{shape_.size.width, count}.cells());
  }
  writeRim(*store, rim);
  nextRow_ = end;
  if (end == shape_.size.height) reader_.reset();
}

void Feed::writeRows(PlaneStore& store, int first, int count, const Raster& rim) {
  const auto read = [&](Planes planes) {
    reader_->read(first, planes);
    for (int y = 0; y < count && raster_->rim; ++y)
      rowAsFloats(raster_->header, planes, y, rim.rows().row<float>(first + y));
  };
  store.write(raster_->samples.index, first, count, [&](const Rows& samples) {
    if (!raster_->alpha) return read(std::array{samples});
    store.write(raster_->alpha->index, first, count, [&](const Rows& alpha) { read(std::array{samples, alpha}); });
  });
}

void Feed::writeRim(PlaneStore& store, const Raster& rim) {
  std::optional<PlaneRef>& held = raster_->rim;
  if (!held) return;
  const std::size_t plane = held->index;
  if (cpuBackend().heightRange(rim.samples<float>().data(), rim.size().cells(), 1).voids == 0) {
    held.reset();
    return;
  }
  measureFromRim(rim, raster_->fitting.rimAspect);
  const int step = rowsPerBand(rim.rows().pitch);
  for (int first = 0; first < rim.size().height; first += step) {
    const Rows band = rim.rows().band(first, std::min(step, rim.size().height - first));
    store.write(plane, first, band.size.height, [&](const Rows& rows) { copySamples(band, rows); });
  }
}

}  // namespace heightstack

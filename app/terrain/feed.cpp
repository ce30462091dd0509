#include "app/terrain/feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/gis/reproject.hpp"
#include "app/raster/mask.hpp"
#include "app/raster/rim_distance.hpp"
#include "app/raster/sheet_readers.hpp"
#include "app/raster/shrink.hpp"
#include "app/terrain/ambiguity.hpp"
#include "app/terrain/fitting.hpp"
#include "app/terrain/notes.hpp"

namespace heightstack {
namespace {

/// Corner sample on corner sample, as `shrunk` is, but without averaging.
ReaderPointer thinned(ReaderPointer source, Size size, Filter filter) {
  const Size from = source->header().size;
  const Point step{stepOf(from.width, size.width), stepOf(from.height, size.height)};
  return warped(std::move(source), size, stepping(step), filter);
}

class WatchedReader final : public CellwiseReader {
 public:
  WatchedReader(ReaderPointer source, Progress& progress) : CellwiseReader(std::move(source)), progress_(&progress) {}

  void read(int firstRow, Planes planes) override {
    source_->read(firstRow, planes);
    progress_->advance(wantedOf(planes).size().cells());
  }

 private:
  Progress* progress_;
};

}  // namespace

Feed::Feed(HeldSource& source, const Fitting& fitting, const Site& site)
    : source_(&source),
      plan_(source.plan),
      raster_(std::make_shared<HeldRaster>(HeldRaster{fitting, plan_->header})),
      workingBytes_(plan_->header.workingBytes) {
  source.isInUse = true;
  RasterHeader& header = raster_->header;
  if (fitting.borrowedPlace) header.georeference = fitting.borrowedPlace;
  bool isResampled = header.size != fitting.size;
  if (fitting.isReprojected && site.place) {
    const Rect window = fitting.window.value_or(Rect{});
    place_ = {site.place->transform.from({1.0 * window.left, 1.0 * window.top}), site.place->crs};
    isResampled = isResampled || !alignedPlace(*place_, header.place(), header.size);
    header = reprojectedHeader(header, *place_, fitting.size);
  }
  if (isResampled) workingBytes_ += bytesForWarping(plan_->header, fitting.size);
  if (fitting.isMask) header.hasAlpha = false;
  const bool gainsCoverage = fitting.voidRule == VoidRule::coverage;
  header.hasAlpha = header.hasAlpha || gainsCoverage;
  seen_.size = std::exchange(header.size, fitting.size);
  needsWhole_ = !fitting.isMask && header.kind == RasterKind::floats;
  wantsSurvey_ = needsWhole_ || header.hasAlpha || (!fitting.isMask && header.kind == RasterKind::placedImage);
  if (seen_.size != fitting.size || gainsCoverage || (fitting.isMask && header.biased)) header.holdFloats();
}

void Feed::claimPlanes(std::vector<PlaneShape>& shapes) {
  firstPlane_ = shapes.size();
  const RasterHeader& header = raster_->header;
  shapes.insert(shapes.end(), header.planeCount(), {header.size, header.type});
  if (hasRim()) shapes.push_back({header.size, SampleType::f32});
}

std::size_t Feed::bytes() const {
  const RasterHeader& header = raster_->header;
  return header.size.height * (header.rowBytes() + (hasRim() ? header.size.width * sizeof(float) : 0));
}

ReaderPointer Feed::openOnGrid() {
  const Fitting& fitting = raster_->fitting;
  ReaderPointer reader = openSource(*plan_);
  if (fitting.isMask) {
    if (!hasSoughtOutline_) outlineId_ = outlineIdOf(*asMask(openSource(*plan_)));
    hasSoughtOutline_ = true;
    reader = asMask(std::move(reader));
  }
  if (fitting.borrowedPlace) {
    RasterHeader header = reader->header();
    header.georeference = fitting.borrowedPlace;
    reader = relabelled(std::move(reader), std::move(header));
  }
  if (place_) reader = reprojected(std::move(reader), *place_, fitting.size, fitting.filter, fitting.voidRule);
  if (!wantsSurvey_ || seen_.isWhole()) return reader;
  // What it has seen of the samples stays true, but the counts start again.
  seen_.survey.cells = seen_.survey.samples.voids = 0;
  return surveyed(std::move(reader), seen_.survey);
}

ReaderPointer Feed::open() {
  const Fitting& fitting = raster_->fitting;
  ReaderPointer reader = openOnGrid();
  if (reader->header().size == fitting.size && (place_ || fitting.voidRule == VoidRule::majority)) return reader;
  if (fitting.filter) return thinned(std::move(reader), fitting.size, fitting.filter.value_or(Filter{}));
  return shrunk(std::move(reader), fitting.size, fitting.voidRule);
}

bool Feed::isSettled() const {
  if (!needsWhole_ || seen_.isWhole()) return true;
  const Survey& survey = seen_.survey;
  const RasterHeader& header = raster_->header;
  return header.kind == RasterKind::placedImage ? !survey.canBeWholeMetres(header)
                                                : survey.kindOf(header) == RasterKind::measured;
}

void Feed::settle(int mostRows, const std::shared_ptr<Room>& room, Progress& progress) {
  if (isSettled()) return;
  const ReaderPointer reader = openOnGrid();
  const Rect cells = Rect::of(seen_.size).withRows(0, std::min(mostRows, seen_.size.height));
  reader->prepare({cells, room});
  PlaneBuffer buffer;
  forEachStep(reader->header(), cells, [&](Rect band) {
    if (!isSettled()) reader->read(band.top, buffer.roomFor(reader->header(), band.size().height));
    progress.advance(0);
  });
}

void Feed::start(const ReadScope& scope) {
  scope_ = scope;
  reader_.reset();
  if (!aside_.empty() && !aside_[0].cells().holds(scope.cells)) aside_.clear();
}

void Feed::setAside(Progress& progress) {
  if (!aside_.empty()) return;
  const ReadScope scope{hasRim() ? all() : scope_.cells, scope_.room};
  progress.expect(scope.cells.size().cells());
  WatchedReader reader(open(), progress);
  aside_ = sheetsOf(reader, scope);
  if (hasRim()) measureRim();
}

void Feed::readAhead(const std::shared_ptr<Room>& room, Progress& progress) {
  constexpr std::size_t mostBytes = 128 << 20;
  if (bytes() > mostBytes || !room->has(bytes())) return;
  start({all(), room});
  setAside(progress);
}

void Feed::measureRim() {
  const Sheet rim(all(), SampleType::f32, scope_.room);
  std::size_t voids = 0;
  forEachBand(all(), rowsPerBand(all().right * sizeof(float)), [&](Rect band) {
    std::vector<Piece> pieces;
    std::vector<Rows> planes(aside_.size());
    for (std::size_t i = 0; i < aside_.size(); ++i) planes[i] = pieces.emplace_back(aside_[i].read(band)).rows;
    const Piece floats = rim.roomFor(band);
    for (int y = 0; y < band.size().height; ++y) rowAsFloats(raster_->header, planes, y, floats.rows.row<float>(y));
    voids += floats.range().voids;
    rim.write(band, floats.rows);
  });
  hasVoids_ = voids > 0;
  if (!hasVoids_) return;
  measureFromRim(rim, raster_->fitting.rimAspect);
  aside_.push_back(rim);
}

void Feed::write(PlaneStore& store, Rect samples, Progress& progress) {
  if (hasRim()) setAside(progress);
  const int left = store.shapes()[firstPlane_].held().left;
  const auto writePlane = [&](std::size_t plane, Rect band, const std::function<void(const Rows&)>& fill) {
    store.write(firstPlane_ + plane, band.top, band.size().height,
                [&](const Rows& rows) { fill(rows.part(band.moved(-left, -band.top))); });
  };
  if (!aside_.empty()) {
    forEachBand(samples, 4 * rowsPerBand(raster_->header.rowBytes()), [&](Rect band) {
      for (std::size_t i = 0; i < aside_.size(); ++i)
        writePlane(i, band, [&](const Rows& rows) { aside_[i].read(band, rows); });
      progress.advance(band.size().cells());
    });
    return;
  }
  if (!reader_ || samples.top < nextRow_) (reader_ = open())->prepare(scope_);
  forEachStep(reader_->header(), samples, [&](Rect band) {
    writePlane(0, band, [&](const Rows& values) {
      if (!raster_->header.hasAlpha) return readCells(*reader_, band, std::array{values}, spare_);
      writePlane(1, band, [&](const Rows& alpha) { readCells(*reader_, band, std::array{values, alpha}, spare_); });
    });
    progress.advance(band.size().cells());
  });
  nextRow_ = samples.bottom;
  if (nextRow_ >= scope_.cells.within(all()).bottom) release();
}

void Feed::release() {
  reader_.reset();
  spare_ = {};
  aside_.clear();
}

void Feed::show(const std::shared_ptr<const PlaneStore>& store) {
  HeldRaster& raster = *raster_;
  raster.samples = {store, firstPlane_};
  if (raster.header.hasAlpha) raster.alpha = {store, firstPlane_ + 1};
  raster.rim.reset();
  if (hasRim() && hasVoids_) raster.rim = {store, firstPlane_ + planeCount() - 1};
  showSurvey();
}

void Feed::showSurvey() {
  if (wantsSurvey_) raster_->sighting = seen_;
  raster_->outlineId = outlineId_;
}

HostShares sharesFor(const std::vector<Feed>& feeds, const Resources& resources) {
  HostShares shares(resources);
  for (const Feed& feed : feeds) shares.admit(feed.source().plan->header, feed.workingBytes(), feed.path());
  return shares;
}

std::vector<Feed> feedsOf(const Stack& stack, const Site& site, Sources& sources, bool onlyUsed) {
  std::vector<Feed> feeds;
  std::multimap<const HeldSource*, std::size_t> feedsOfSource;
  const auto feedFor = [&](const HeldSource& source, const Fitting& fitting) -> Feed& {
    for (auto [match, end] = feedsOfSource.equal_range(&source); match != end; ++match) {
      if (feeds[match->second].raster()->fitting == fitting) return feeds[match->second];
    }
    feedsOfSource.emplace(&source, feeds.size());
    return feeds.emplace_back(*sources.find(source.key), fitting, site);
  };
  const std::size_t base = stack.base();
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (onlyUsed && !stack.uses(i)) continue;
    const LayerFiles files(stack.layers[i], i == base, sources, site);
    for (const LayerFile* file : {&files.heights, &files.mask}) {
      if (!file->fitting || !file->source->problem.empty() || file->source->rasterFor(*file->fitting)) continue;
      Feed& feed = feedFor(*file->source, *file->fitting);
      feed.isPlaced = feed.isPlaced || stack.layers[i].place;
      if (file == &files.heights && deservesSurvey(stack.layers[i])) feed.wantSurvey();
      if (file == &files.heights && isTakenAsWholeMetres(stack.layers[i], file->source->plan->header))
        feed.wantSettling();
      if (!feed.isPlaced || feed.all().size().cells() * sizeof(float) < maxStampBytes) continue;
      throw OutOfMemory(fmt::format("{}: a placed layer can take {} at most; make it smaller", feed.path().string(),
                                    describeBytes(maxStampBytes)));
    }
  }
  return feeds;
}

}  // namespace heightstack

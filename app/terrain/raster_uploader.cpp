#include "app/terrain/raster_uploader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/gis/reproject.hpp"
#include "app/raster/mask.hpp"
#include "app/raster/rim_distance.hpp"
#include "app/raster/shrink.hpp"
#include "app/raster/spilled_readers.hpp"
#include "app/stack/tree.hpp"
#include "app/terrain/ambiguity.hpp"
#include "app/terrain/notes.hpp"
#include "app/terrain/resample_spec.hpp"

namespace heightstack {
namespace {

/// Maps corner sample to corner sample, as `shrunk` does, but without averaging.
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

RasterUploader::RasterUploader(LoadedSource& source, const ResampleSpec& resampling, const GridSpec& gridSpec)
    : source_(&source),
      plan_(source.plan),
      raster_(std::make_shared<ResidentRaster>(ResidentRaster{resampling, plan_->header})),
      workingBytes_(plan_->header.workingBytes) {
  source.isInUse = true;
  RasterHeader& header = raster_->header;
  if (resampling.borrowedPlace) header.georeference = resampling.borrowedPlace;
  bool isResampled = header.size != resampling.size;
  if (resampling.isReprojected && gridSpec.place) {
    const Rect window = resampling.window.value_or(Rect{});
    place_ = {gridSpec.place->transform.from({1.0 * window.left, 1.0 * window.top}), gridSpec.place->crs};
    isResampled = isResampled || !alignedPlace(*place_, header.place(), header.size);
    header = reprojectedHeader(header, *place_, resampling.size);
  }
  if (isResampled) workingBytes_ += bytesForWarping(plan_->header, resampling.size);
  if (resampling.isMask) header.hasAlpha = false;
  const bool gainsCoverage = resampling.voidRule == VoidRule::coverage;
  header.hasAlpha = header.hasAlpha || gainsCoverage;
  seen_.size = std::exchange(header.size, resampling.size);
  needsWhole_ = !resampling.isMask && header.kind == RasterKind::floats;
  wantsStats_ = needsWhole_ || header.hasAlpha || (!resampling.isMask && header.kind == RasterKind::placedImage);
  if (seen_.size != resampling.size || gainsCoverage || (resampling.isMask && header.biased)) header.holdFloats();
}

void RasterUploader::claimPlanes(std::vector<PlaneShape>& shapes) {
  firstPlane_ = shapes.size();
  const RasterHeader& header = raster_->header;
  shapes.insert(shapes.end(), header.planeCount(), {header.size, header.type});
  if (hasRim()) shapes.push_back({header.size, SampleType::f32});
}

std::size_t RasterUploader::bytes() const {
  const RasterHeader& header = raster_->header;
  return header.size.height * (header.rowBytes() + (hasRim() ? header.size.width * sizeof(float) : 0));
}

ReaderPointer RasterUploader::openOnGrid() {
  const ResampleSpec& resampling = raster_->resampling;
  ReaderPointer reader = openSource(*plan_);
  if (resampling.isMask) {
    if (!hasSoughtOutline_) outlineId_ = outlineIdOf(*asMask(openSource(*plan_)));
    hasSoughtOutline_ = true;
    reader = asMask(std::move(reader));
  }
  if (resampling.borrowedPlace) {
    RasterHeader header = reader->header();
    header.georeference = resampling.borrowedPlace;
    reader = relabelled(std::move(reader), std::move(header));
  }
  if (place_) reader = reprojected(std::move(reader), *place_, resampling.size, resampling.filter, resampling.voidRule);
  if (!wantsStats_ || seen_.isWhole()) return reader;
  // What is known of the samples stays true, but the counts start again.
  seen_.stats.cells = seen_.stats.samples.voids = 0;
  return withStats(std::move(reader), seen_.stats);
}

ReaderPointer RasterUploader::open() {
  const ResampleSpec& resampling = raster_->resampling;
  ReaderPointer reader = openOnGrid();
  if (reader->header().size == resampling.size && (place_ || resampling.voidRule == VoidRule::majority)) return reader;
  if (resampling.filter) return thinned(std::move(reader), resampling.size, resampling.filter.value_or(Filter{}));
  return shrunk(std::move(reader), resampling.size, resampling.voidRule);
}

bool RasterUploader::isSettled() const {
  if (!needsWhole_ || seen_.isWhole()) return true;
  const RasterStats& stats = seen_.stats;
  const RasterHeader& header = raster_->header;
  return header.kind == RasterKind::placedImage ? !stats.canBeWholeMetres(header)
                                                : stats.kindOf(header) == RasterKind::measured;
}

void RasterUploader::settle(int mostRows, const std::shared_ptr<SpillPool>& spillPool, Progress& progress) {
  if (isSettled()) return;
  const ReaderPointer reader = openOnGrid();
  const Rect cells = Rect::of(seen_.size).withRows(0, std::min(mostRows, seen_.size.height));
  reader->prepare({cells, spillPool});
  PlaneBuffer buffer;
  forEachStep(reader->header(), cells, [&](Rect band) {
    if (!isSettled()) reader->read(band.top, buffer.bufferFor(reader->header(), band.size().height));
    progress.advance(0);
  });
}

void RasterUploader::start(const ReadScope& scope) {
  scope_ = scope;
  reader_.reset();
  if (!spilled_.empty() && !spilled_[0].cells().holds(scope.cells)) spilled_.clear();
}

void RasterUploader::spill(Progress& progress) {
  if (!spilled_.empty()) return;
  const ReadScope scope{hasRim() ? all() : scope_.cells, scope_.spillPool};
  progress.expect(scope.cells.size().cells());
  WatchedReader reader(open(), progress);
  spilled_ = spillableCopyOf(reader, scope);
  if (hasRim()) measureRim();
}

void RasterUploader::readAhead(const std::shared_ptr<SpillPool>& spillPool, Progress& progress) {
  constexpr std::size_t mostBytes = 128 << 20;
  if (bytes() > mostBytes || !spillPool->has(bytes())) return;
  start({all(), spillPool});
  spill(progress);
}

void RasterUploader::measureRim() {
  const SpillableRaster rim(all(), SampleType::f32, scope_.spillPool);
  std::size_t voids = 0;
  forEachBand(all(), rowsPerBand(all().right * sizeof(float)), [&](Rect band) {
    std::vector<Piece> pieces;
    std::vector<Rows> planes(spilled_.size());
    for (std::size_t i = 0; i < spilled_.size(); ++i) planes[i] = pieces.emplace_back(spilled_[i].read(band)).rows;
    const Piece floats = rim.bufferFor(band);
    for (int y = 0; y < band.size().height; ++y) rowAsFloats(raster_->header, planes, y, floats.rows.row<float>(y));
    voids += floats.range().voids;
    rim.write(band, floats.rows);
  });
  hasVoids_ = voids > 0;
  if (!hasVoids_) return;
  measureFromRim(rim, raster_->resampling.rimAspect);
  spilled_.push_back(rim);
}

void RasterUploader::write(PlaneStore& store, Rect samples, Progress& progress) {
  if (hasRim()) spill(progress);
  const int left = store.shapes()[firstPlane_].held().left;
  const auto writePlane = [&](std::size_t plane, Rect band, const std::function<void(const Rows&)>& fill) {
    store.write(firstPlane_ + plane, band.top, band.size().height,
                [&](const Rows& rows) { fill(rows.part(band.moved(-left, -band.top))); });
  };
  if (!spilled_.empty()) {
    forEachBand(samples, 4 * rowsPerBand(raster_->header.rowBytes()), [&](Rect band) {
      for (std::size_t i = 0; i < spilled_.size(); ++i)
        writePlane(i, band, [&](const Rows& rows) { spilled_[i].read(band, rows); });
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

void RasterUploader::release() {
  reader_.reset();
  spare_ = {};
  spilled_.clear();
}

void RasterUploader::show(const std::shared_ptr<const PlaneStore>& store) {
  ResidentRaster& raster = *raster_;
  raster.samples = {store, firstPlane_};
  if (raster.header.hasAlpha) raster.alpha = {store, firstPlane_ + 1};
  raster.rim.reset();
  if (hasRim() && hasVoids_) raster.rim = {store, firstPlane_ + planeCount() - 1};
  publishStats();
}

void RasterUploader::publishStats() {
  if (wantsStats_) raster_->observed = seen_;
  raster_->outlineId = outlineId_;
}

HostBudget sharesFor(const std::vector<RasterUploader>& uploaders, const Resources& resources) {
  HostBudget shares(resources);
  for (const RasterUploader& uploader : uploaders)
    shares.admit(uploader.source().plan->header, uploader.workingBytes(), uploader.path());
  return shares;
}

namespace {

/// Tells an uploader what one more layer needs of it.
void addUse(RasterUploader& uploader, const LayerSettings& layer, bool isHeights) {
  uploader.isPlaced = uploader.isPlaced || layer.isStamp();
  if (isHeights && needsStats(layer)) uploader.wantStats();
  if (isHeights && isTakenAsWholeMetres(layer, uploader.source().plan->header)) uploader.wantSettling();
  if (!uploader.isPlaced || uploader.all().size().cells() * sizeof(float) < maxStampBytes) return;
  throw OutOfMemory(fmt::format("{}: a placed layer can take {} at most; make it smaller", uploader.path().string(),
                                describeBytes(maxStampBytes)));
}

}  // namespace

std::vector<RasterUploader> uploadersOf(const Stack& stack, const GridSpec& gridSpec, Sources& sources, bool onlyUsed) {
  std::vector<RasterUploader> uploaders;
  std::multimap<const LoadedSource*, std::size_t> uploadersOfSource;
  const auto uploaderFor = [&](const LoadedSource& source, const ResampleSpec& resampling) -> RasterUploader& {
    for (auto [match, end] = uploadersOfSource.equal_range(&source); match != end; ++match) {
      if (uploaders[match->second].raster()->resampling == resampling) return uploaders[match->second];
    }
    uploadersOfSource.emplace(&source, uploaders.size());
    return uploaders.emplace_back(*sources.find(source.key), resampling, gridSpec);
  };
  const std::vector<LayerRole> roles = rolesOf(stack);
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (onlyUsed && !roles[i].isUsed) continue;
    const LayerFiles files(stack.layers[i], roles[i].isBase, sources, gridSpec);
    for (const LayerFile* file : files.readable()) {
      if (!file->resampling || !file->source->problem.empty() || file->source->rasterFor(*file->resampling)) continue;
      addUse(uploaderFor(*file->source, *file->resampling), stack.layers[i], file == &files.heights);
    }
  }
  return uploaders;
}

}  // namespace heightstack

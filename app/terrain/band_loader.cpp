#include "app/terrain/band_loader.hpp"

#include <algorithm>
#include <utility>

#include "app/support/background.hpp"
#include "app/support/in_order.hpp"

#include "app/stack/tree.hpp"
#include "app/terrain/resample_spec.hpp"

namespace heightstack {
namespace {

// These are the costs of one cell on a CPU, in octaves of noise.
constexpr double enlarging = 0.7;
constexpr double placing = 5.5;
constexpr double filtering = 2;
constexpr double occluding = 15;

double workOfLayer(const LayerSettings& layer, const Grid& grid) {
  const std::optional<Placement> place = layer.stampPlace();
  const int copies = layer.scatter ? layer.scatter->count : 1;
  const double cells = place ? place->width * place->width / (grid.cellWidth * grid.cellHeight) : 1e18;
  double perCell =
      (layer.noise() != nullptr ? layer.noise()->octaves : 0) + (place && layer.file() != nullptr ? placing : 0);
  double perCellOfGrid = 0;
  if (const AnyFilter* filter = layer.filter()) (readsWholeGrid(*filter) ? perCellOfGrid : perCell) += workOf(*filter);
  for (const MaskSettings& mask : layer.masks) {
    perCell +=
        (mask.noise ? mask.noise->octaves : 0) + (mask.convexity ? filtering : 0) + (mask.occlusion ? occluding : 0);
    perCellOfGrid += mask.flow ? routingOctaves : 0;
  }
  const auto all = static_cast<double>(grid.size.cells());
  return perCell * copies * std::min(cells, all) + perCellOfGrid * all;
}

JobSize jobSizeOf(const Stack& stack, const GridSpec& gridSpec, const Sources& sources, double share) {
  JobSize demand{Purpose::heights};
  const std::vector<LayerRole> roles = rolesOf(stack);
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (!roles[i].isUsed) continue;
    const LayerSettings& layer = stack.layers[i];
    demand.octaves += workOfLayer(layer, gridSpec.grid);
    const LayerFiles files(layer, roles[i].isBase, sources, gridSpec);
    for (const LayerFile* file : files.readable()) {
      const std::optional<ResampleSpec>& resampling = file->resampling;
      if (resampling && !layer.isStamp() && !resampling->window && resampling->size != gridSpec.grid.size)
        demand.octaves += enlarging * static_cast<double>(gridSpec.grid.size.cells());
    }
  }
  demand.octaves *= share;
  return demand;
}

}  // namespace

BandLoader::BandLoader(const Stack& stack, const GridSpec& gridSpec, Sources& sources, const Resources& resources)
    : stack_(stack),
      gridSpec_(gridSpec),
      resources_(resources),
      uploaders_(uploadersOf(stack, gridSpec, sources, true)),
      shares_(sharesFor(uploaders_, resources)),
      spillPool_(std::make_shared<SpillPool>(shares_.spillPool)) {
  for (RasterUploader& uploader : uploaders_) uploader.claimPlanes(shapes_);
  const JobSize demand = jobSizeOf(stack, gridSpec, sources, resources.shareOfGrid);
  choice_ = startChoosing(resources, demand, [resources, demand] { return chooseBackend(resources, demand); });

  // Where each layer lies on its planes can be worked out over a store that holds nothing.
  std::vector<PlaneShape> hollow = shapes_;
  for (PlaneShape& shape : hollow) shape.part = Rect{};
  const auto store = std::make_shared<PlaneStore>(cpuBackend(), stack.layout, gridSpec.grid.size, std::move(hollow));
  for (RasterUploader& uploader : uploaders_) {
    uploader.show(store);
    uploader.source().rasters.push_back(uploader.raster());
  }
}

void BandLoader::planFor(std::span<const SharedLayer> layers) {
  plan_ = std::make_unique<BandPlan>(uploaders_, std::move(shapes_), gridSpec_.grid, stack_.layout, layers);
}

void BandLoader::moveToCpu(const std::string& reason) {
  choice_ = std::async(std::launch::deferred, [reason] { return BackendChoice{&cpuBackend(), reason}; });
  store_.reset();
}

void BandLoader::forEachUploader(const std::function<void(std::size_t)>& work) {
  forEachInOrder(uploaders_.size(), work, shares_.readersAtOnce());
}

void BandLoader::settle(Progress& progress) {
  forEachUploader([&](std::size_t i) {
    uploaders_[i].settle(maxSide, spillPool_, progress);
    uploaders_[i].publishStats();
  });
}

void BandLoader::allocate(Progress& progress) {
  if (store_) return;
  // Heights are seldom all near zero, so the first rows settle most rasters that do not hold greys.
  forEachUploader([&](std::size_t i) {
    if (uploaders_[i].gainsByStreaming()) uploaders_[i].settle(8, spillPool_, progress);
  });
  Backend& backend = *choice().backend;
  if (!isPlanned_) {
    plan_->fit(shares_, std::min(shares_.store, budgetOn(backend, resources_)));
  }
  store_ = std::make_shared<PlaneStore>(backend, stack_.layout, gridSpec_.grid.size,
                                        plan_->shapesFor(std::vector<BandRegion>(uploaders_.size())),
                                        plan_->bytesForParts());
  loaded_.assign(uploaders_.size(), {});
  isPlanned_ = true;
}

Size BandLoader::bandSize(Progress& progress) {
  allocate(progress);
  return plan_->bandSize();
}

/// Does the reading that cannot go band by band.
void BandLoader::prepare(Rect area, Progress& progress) {
  std::vector<Rect> wanted(uploaders_.size());
  const std::vector<BandRegion> needs = plan_->needsOf(area);
  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    // A whole build reads every file to its end, where damage may show.
    const bool takesAll =
        area == Rect::of(gridSpec_.grid.size) || (!needs[i].samples.empty() && !uploaders_[i].isSettled());
    wanted[i] = takesAll ? uploaders_[i].all() : needs[i].samples;
    if (plan_->residencyOf(i) != Residency::resident) continue;
    if (loaded_[i].holds(wanted[i])) wanted[i] = {};
    progress.expect(wanted[i].size().cells());
  }
  forEachUploader([&](std::size_t i) {
    RasterUploader& uploader = uploaders_[i];
    if (wanted[i].empty()) return;
    uploader.start({wanted[i], spillPool_});
    if (plan_->residencyOf(i) == Residency::spill) uploader.spill(progress);
    if (plan_->residencyOf(i) == Residency::resident) {
      loaded_[i] = {};
      uploader.write(*store_, wanted[i], progress);
      uploader.release();
      loaded_[i] = wanted[i];
    }
    uploader.settle(maxSide, spillPool_, progress);
  });
}

BandLoader::Band BandLoader::load(Rect cells, const Band& last, Progress& progress) {
  Band band{plan_->needsOf(cells)};
  band.store = last.store->withParts(plan_->shapesFor(band.needs));
  forEachInOrder(uploaders_.size(), [&](std::size_t i) {
    RasterUploader& uploader = uploaders_[i];
    Rect samples = band.needs[i].samples;
    if (plan_->residencyOf(i) == Residency::resident || samples.empty()) return;
    // Neighbouring bands share a few rows, which a file cannot give twice.
    const BandRegion had = last.needs[i];
    const Rect shared = samples.within(had.samples);
    if (!shared.empty() && shared == samples.withRows(samples.top, shared.bottom) &&
        had.part.withRows(0, 0) == band.needs[i].part.withRows(0, 0)) {
      for (std::size_t plane = uploader.firstPlane(); plane < uploader.firstPlane() + uploader.planeCount(); ++plane)
        band.store->copy({last.store, plane}, plane, shared.top, shared.size().height);
      samples.top = shared.bottom;
    }
    if (!samples.empty()) uploader.write(*band.store, samples, progress);
  });
  return band;
}

void BandLoader::runStrip(const std::vector<Rect>& strip, Progress& progress, const std::function<void(Rect)>& run) {
  const std::vector<BandRegion> needs = plan_->needsOf(strip.front().joinedWith(strip.back()));
  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    if (plan_->residencyOf(i) == Residency::resident) continue;
    uploaders_[i].start({needs[i].samples, spillPool_});
    progress.expect(needs[i].samples.size().cells());
  }
  Band next = load(strip.front(), {std::vector<BandRegion>(uploaders_.size()), store_}, progress);
  for (std::size_t n = 0; n < strip.size(); ++n) {
    const Band band = std::exchange(next, {});
    for (RasterUploader& uploader : uploaders_) uploader.show(band.store);
    Background reading;
    if (n + 1 < strip.size()) reading.start([&] { next = load(strip[n + 1], band, progress); });
    run(strip[n]);
    choice().backend->finish();
    reading.wait();
  }
}

void BandLoader::forEachBand(Rect area, std::size_t layers, Progress& progress, const std::function<void(Rect)>& run) {
  if (area.empty()) return;
  if (area == Rect::of(gridSpec_.grid.size) && !store_) {
    forEachUploader([&](std::size_t i) {
      if (isStarting(choice_)) uploaders_[i].readAhead(spillPool_, progress);
    });
  }
  allocate(progress);
  plan_->useLayers(layers);
  prepare(area, progress);
  if (std::ranges::equal(loaded_, uploaders_, {}, {}, &RasterUploader::all)) plan_->needEverything();
  for (const std::vector<Rect>& strip : plan_->stripsOf(area)) runStrip(strip, progress, run);
}

}  // namespace heightstack

#include "app/terrain/loader.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <future>
#include <set>
#include <utility>

#include "app/stack/names.hpp"
#include "app/support/in_order.hpp"
#include "app/terrain/fitting.hpp"
#include "app/terrain/notes.hpp"

namespace heightstack {
namespace {

bool isReady(const std::shared_future<BackendChoice>& task, std::chrono::milliseconds patience) {
  return task.wait_for(patience) == std::future_status::ready;
}

/// Whether building a band of the grid needs heights outside it.
bool looksAround(const LayerSettings& layer) { return layer.align != Align::none || layer.mask.slope; }

/// Roughly, in enlarged cells.
double workOf(const LayerSettings& layer, const Grid& grid) {
  const double cells =
      layer.place ? layer.place->width * layer.place->width / (grid.cellWidth * grid.cellHeight) : 1e18;
  const double perCell = (layer.noise ? 0.5 * layer.noise->octaves : 0) + (layer.place && layer.file ? 4 : 0);
  return perCell * std::min(cells, static_cast<double>(grid.size.cells()));
}

}  // namespace

Loader::Loader(const Stack& stack, const Site& site, Sources& sources, const Sources* known, Purpose purpose)
    : stack_(stack),
      site_(site),
      sources_(sources),
      known_(known),
      purpose_(purpose),
      bandRows_(site.grid.size.height) {
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (purpose == Purpose::editing || stack.uses(i)) want(i);
  }
}

void Loader::want(std::size_t layer) {
  const LayerSettings& settings = stack_.layers[layer];
  const LayerFiles files(settings, sources_, site_);
  for (const LayerFile* file : {&files.heights, &files.mask}) {
    if (!file->fitting || !file->source->problem.empty() || file->source->rasterFor(*file->fitting)) continue;
    const Fitting& fitting = *file->fitting;
    auto [match, end] = wantedOf_.equal_range(file->source);
    while (match != end && wanted_[match->second].feed.raster()->fitting != fitting) ++match;
    if (match == end) {
      match = wantedOf_.emplace(file->source, wanted_.size());
      wanted_.push_back({sources_.find(file->source->key), Feed(file->source->plan, fitting, site_)});
    }
    Wanted& wanted = wanted_[match->second];
    wanted.isPlaced = wanted.isPlaced || settings.place;
    if (file == &files.heights && deservesSurvey(stack_, site_, layer)) wanted.feed.wantSurvey();
  }
}

BackendChoice Loader::load(const Resources& resources, Backend* backend, Progress& progress) {
  for (const Wanted& wanted : wanted_) progress.expect(wanted.feed.shape().size.cells());
  Demand demand = claimPlanes();
  const bool startsCuda = backend == nullptr && wantsCuda(resources, demand);
  if (purpose_ == Purpose::heights && !startsCuda) {
    chooseBands();
    demand = claimPlanes();
  }

  // While CUDA starts there is nowhere to upload to, so the first files wait in host memory. Where there is no GPU
  // the answer comes at once.
  const std::shared_future<BackendChoice> allocated = std::async(
      startsCuda ? std::launch::async : std::launch::deferred, [&] { return allocate(resources, backend, demand); });
  if (!startsCuda || isReady(allocated, std::chrono::milliseconds(5))) allocated.get();
  forEachInOrder(wanted_.size(), [&](std::size_t i) {
    constexpr std::size_t mostCellsToHold = 32 << 20;
    Feed& feed = wanted_[i].feed;
    try {
      if (!isReady(allocated, {}) && feed.shape().size.cells() <= mostCellsToHold) feed.readAhead();
      allocated.get();
      feed.write(store_, 0, progress);
    } catch (const OutOfMemory&) {
      throw;
    } catch (const std::runtime_error& failure) {
      if (purpose_ != Purpose::editing || progress.isCancelled()) throw;
      wanted_[i].problem = failure.what();
    }
  });

  for (const Wanted& wanted : wanted_) {
    if (wanted.problem.empty()) wanted.source->rasters.push_back(wanted.feed.raster());
  }
  for (const Wanted& wanted : wanted_) {
    if (!wanted.problem.empty()) Sources::fail(*wanted.source, wanted.problem, known_);
  }
  if (purpose_ == Purpose::editing) {
    dropUnwanted();
    gather(*allocated.get().backend, resources);
  }
  return allocated.get();
}

// For a single build, fresh memory for whole layers can cost more than decoding them.
void Loader::chooseBands() {
  constexpr std::size_t mostOpenFiles = 200;
  constexpr std::size_t leastCells = 1 << 20;
  constexpr int rowsOfATile = 256;
  const Size grid = site_.grid.size;
  const int rows = roundUp(static_cast<int>(divideUp<std::size_t>(leastCells, grid.width)), rowsOfATile);
  if (2 * rows > grid.height || std::ranges::any_of(stack_.layers, looksAround)) return;
  bandRows_ = rows;
  for (Wanted& wanted : wanted_) {
    if (wanted.isPlaced || !wanted.feed.canBand(grid) || banded_.size() == mostOpenFiles) continue;
    wanted.feed.setBandRows(rows);
    banded_.push_back(&wanted.feed);
  }
}

Demand Loader::claimPlanes() {
  const Size grid = site_.grid.size;
  Demand demand{purpose_, grid.cells()};
  shapes_.clear();
  for (Wanted& wanted : wanted_) {
    wanted.feed.claimPlanes(shapes_);
    const Fitting& fitting = wanted.feed.raster()->fitting;
    if (wanted.isPlaced && fitting.size.cells() * sizeof(float) >= maxStampBytes) {
      throw OutOfMemory(fmt::format("{}: a placed layer can take {} at most; make it smaller",
                                    wanted.feed.source().path.string(), describeBytes(maxStampBytes)));
    }
    if (!wanted.isPlaced && !fitting.window && fitting.size != grid)
      demand.enlargedCells += static_cast<double>(grid.cells());
  }
  for (std::size_t i = 0; i < stack_.layers.size(); ++i) {
    if (stack_.uses(i)) demand.enlargedCells += workOf(stack_.layers[i], site_.grid);
  }
  demand.layerBytes = PlaneStore::bytesNeeded(stack_.layout, grid, shapes_);
  return demand;
}

BackendChoice Loader::allocate(const Resources& resources, Backend* backend, const Demand& demand) {
  BackendChoice choice = backend ? BackendChoice{backend} : chooseBackend(resources, demand);
  for (const Backend* holder : {choice.backend, &cpuBackend()}) {
    // A terrain that is open already has its room for the result.
    const Demand added{demand.purpose, backend ? 0 : demand.cells, demand.layerBytes};
    const std::size_t needed = added.bytesOn(holder->device(), choice.backend->device());
    const std::size_t budget = budgetOn(*holder, resources);
    if (needed <= budget) continue;
    const auto largest =
        std::ranges::max_element(wanted_, {}, [](const Wanted& one) { return one.feed.shape().size.cells(); });
    throw OutOfMemory(
        fmt::format("{}not enough {} memory: a grid of {} x {} with {} needs {}, and {} {}; try a smaller --size or "
                    "fewer --layers{}",
                    largest == wanted_.end() ? "" : largest->feed.source().path.string() + ": ",
                    holder->device() == Device::cuda ? "device" : "host", site_.grid.size.width, site_.grid.size.height,
                    counted(wanted_.size(), "file"), describeBytes(needed),
                    budget == resources.memory ? "--memory allows" : "there is only", describeBytes(budget),
                    stack_.layout == Layout::array ? ", or --layout table" : ""));
  }
  if (!shapes_.empty()) store_ = std::make_shared<PlaneStore>(*choice.backend, stack_.layout, site_.grid.size, shapes_);
  return choice;
}

void Loader::dropUnwanted() {
  std::set<const HeldRaster*> inUse;
  for (const LayerSettings& layer : stack_.layers) {
    const LayerFiles files(layer, sources_, site_);
    for (const LayerFile* file : {&files.heights, &files.mask}) {
      if (file->fitting) inUse.insert(file->source->rasterFor(*file->fitting).get());
    }
  }
  for (HeldSource& source : sources_.all()) {
    if (source.problem.empty())
      std::erase_if(source.rasters, [&](const auto& raster) { return !inUse.contains(raster.get()); });
  }
}

/// The table may point into many allocations, and the array is one.
void Loader::gather(Backend& backend, const Resources& resources) {
  std::set<const PlaneStore*> stores;
  for (const HeldSource& source : sources_.all()) {
    for (const auto& raster : source.rasters) stores.insert(raster->samples.store.get());
  }
  const auto isLaidOut = [&](const PlaneStore* store) { return store->layout() == stack_.layout; };
  if (std::ranges::all_of(stores, isLaidOut) && (stack_.layout == Layout::table || stores.size() < 2)) return;

  std::vector<PlaneRef*> planes;
  for (HeldSource& source : sources_.all()) {
    for (std::shared_ptr<const HeldRaster>& raster : source.rasters) {
      const auto moved = std::make_shared<HeldRaster>(*raster);
      std::ranges::copy(moved->planes(), std::back_inserter(planes));
      raster = moved;
    }
  }
  std::vector<PlaneShape> shapes(planes.size());
  std::ranges::transform(planes, shapes.begin(), &PlaneRef::shape);
  const std::size_t needed = PlaneStore::bytesNeeded(stack_.layout, site_.grid.size, shapes);
  if (const std::size_t room = budgetOn(backend, resources); needed > room) {
    throw OutOfMemory(fmt::format("not enough memory for the {} layout: it needs {}, and there is room for {}",
                                  nameOf(stack_.layout), describeBytes(needed), describeBytes(room)));
  }
  const auto store = std::make_shared<PlaneStore>(backend, stack_.layout, site_.grid.size, shapes);
  tbb::parallel_for(std::size_t{0}, planes.size(), [&](std::size_t i) {
    store->copy(*planes[i], i);
    *planes[i] = {store, i};
  });
}

bool Loader::moveTo(int top, Progress& progress) {
  if (top == std::exchange(top_, top) || banded_.empty()) return false;
  forEachInOrder(banded_.size(), [&](std::size_t i) { banded_[i]->write(store_, top, progress); });
  return true;
}

}  // namespace heightstack

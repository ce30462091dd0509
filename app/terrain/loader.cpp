#include "app/terrain/loader.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <future>
#include <set>
#include <utility>

#include "app/stack/names.hpp"
#include "app/support/in_order.hpp"
#include "app/support/text.hpp"
#include "app/terrain/fitting.hpp"

namespace heightstack {

Loader::Loader(const Stack& stack, const Site& site, Sources& sources, const Sources* known, Purpose purpose)
    : stack_(stack),
      site_(site),
      sources_(sources),
      known_(known),
      purpose_(purpose),
      feeds_(feedsOf(stack, site, sources, purpose != Purpose::editing)) {
  for (Feed& feed : feeds_) feed.claimPlanes(shapes_);
}

BackendChoice Loader::load(const Resources& resources, Backend* backend, Progress& progress) {
  // A terrain that is open already has its room for the result.
  const Demand demand{purpose_, backend ? 0 : site_.grid.size.cells(),
                      PlaneStore::bytesNeeded(stack_.layout, site_.grid.size, shapes_)};
  const std::shared_future<BackendChoice> allocated = startChoosing(
      backend ? Resources{Device::cpu} : resources, demand, [&] { return allocate(resources, backend, demand); });
  for (const Feed& feed : feeds_) progress.expect(feed.all().size().cells());
  const HostShares shares = sharesFor(feeds_, resources);
  const auto room = std::make_shared<Room>(shares.room);
  std::vector<std::string> problems(feeds_.size());
  const auto read = [&](std::size_t i) {
    Feed& feed = feeds_[i];
    try {
      if (isStarting(allocated)) feed.readAhead(room, progress);
      feed.start({feed.all(), room});
      allocated.get();
      feed.write(*store_, feed.all(), progress);
      feed.release();
      feed.show(store_);
    } catch (const OutOfMemory&) {
      throw;
    } catch (const DeviceFailure&) {
      throw;
    } catch (const std::runtime_error& failure) {
      if (purpose_ != Purpose::editing || progress.isCancelled()) throw;
      problems[i] = failure.what();
    }
  };
  forEachInOrder(feeds_.size(), read, shares.readersAtOnce());

  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    if (problems[i].empty()) feeds_[i].source().rasters.push_back(feeds_[i].raster());
  }
  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    if (!problems[i].empty()) Sources::fail(feeds_[i].source(), problems[i], known_);
  }
  if (purpose_ == Purpose::editing) {
    dropUnwanted();
    gather(*allocated.get().backend, resources);
  }
  return allocated.get();
}

BackendChoice Loader::allocate(const Resources& resources, Backend* backend, const Demand& demand) {
  BackendChoice choice = backend ? BackendChoice{backend} : chooseBackend(resources, demand);
  // What an open terrain holds is no longer free, but still counts against --memory.
  const Demand whole{purpose_, site_.grid.size.cells(), demand.layerBytes + sources_.bytesResident()};
  const std::size_t budget = budgetOn(*choice.backend, resources);
  if (demand.bytes() > budget || whole.bytes() > resources.memory.value_or(SIZE_MAX)) {
    throw OutOfMemory(fmt::format("not enough {} memory: a grid of {} x {} with {} needs {}, and {}",
                                  choice.backend->device() == Device::cuda ? "device" : "host", site_.grid.size.width,
                                  site_.grid.size.height, counted(stack_.layers.size(), "layer"),
                                  describeBytes(whole.bytes()), describeBudget(budget, resources)));
  }
  if (!shapes_.empty()) store_ = std::make_shared<PlaneStore>(*choice.backend, stack_.layout, site_.grid.size, shapes_);
  return choice;
}

void Loader::dropUnwanted() {
  std::set<const HeldRaster*> inUse;
  const LayerSettings* base = stack_.layers.data() + stack_.base();
  for (const LayerSettings& layer : stack_.layers) {
    const LayerFiles files(layer, &layer == base, sources_, site_);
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

}  // namespace heightstack

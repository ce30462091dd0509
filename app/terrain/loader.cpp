#include "app/terrain/loader.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <future>
#include <set>
#include <utility>

#include "app/stack/names.hpp"
#include "app/stack/tree.hpp"
#include "app/support/in_order.hpp"
#include "app/support/text.hpp"
#include "app/terrain/resample_spec.hpp"

namespace heightstack {

Loader::Loader(const Stack& stack, const GridSpec& gridSpec, Sources& sources, const Sources* known, Purpose purpose)
    : stack_(stack),
      gridSpec_(gridSpec),
      sources_(sources),
      known_(known),
      purpose_(purpose),
      uploaders_(uploadersOf(stack, gridSpec, sources, purpose != Purpose::editing)) {
  for (RasterUploader& uploader : uploaders_) uploader.claimPlanes(shapes_);
}

BackendChoice Loader::load(const Resources& resources, Backend* backend, Progress& progress) {
  // A terrain that is already open has allocated its result.
  const JobSize demand{purpose_, backend ? 0 : gridSpec_.grid.size.cells(),
                       PlaneStore::bytesNeeded(stack_.layout, gridSpec_.grid.size, shapes_)};
  const std::shared_future<BackendChoice> allocated = startChoosing(
      backend ? Resources{Device::cpu} : resources, demand, [&] { return allocate(resources, backend, demand); });
  for (const RasterUploader& uploader : uploaders_) progress.expect(uploader.all().size().cells());
  const HostBudget shares = sharesFor(uploaders_, resources);
  const auto spillPool = std::make_shared<SpillPool>(shares.spillPool);
  std::vector<std::string> problems(uploaders_.size());
  const auto read = [&](std::size_t i) {
    RasterUploader& uploader = uploaders_[i];
    try {
      if (isStarting(allocated)) uploader.readAhead(spillPool, progress);
      uploader.start({uploader.all(), spillPool});
      allocated.get();
      uploader.write(*store_, uploader.all(), progress);
      uploader.release();
      uploader.show(store_);
    } catch (const OutOfMemory&) {
      throw;
    } catch (const DeviceFailure&) {
      throw;
    } catch (const std::runtime_error& failure) {
      if (purpose_ != Purpose::editing || progress.isCancelled()) throw;
      problems[i] = failure.what();
    }
  };
  forEachInOrder(uploaders_.size(), read, shares.readersAtOnce());

  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    if (problems[i].empty()) uploaders_[i].source().rasters.push_back(uploaders_[i].raster());
  }
  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    if (!problems[i].empty()) Sources::fail(uploaders_[i].source(), problems[i], known_);
  }
  if (purpose_ == Purpose::editing) {
    dropUnwanted();
    gather(*allocated.get().backend, resources);
  }
  return allocated.get();
}

BackendChoice Loader::allocate(const Resources& resources, Backend* backend, const JobSize& demand) {
  BackendChoice choice = backend ? BackendChoice{backend} : chooseBackend(resources, demand);
  // What an open terrain holds is no longer free, but still counts against --memory.
  const JobSize whole{purpose_, gridSpec_.grid.size.cells(), demand.layerBytes + sources_.bytesResident()};
  const std::size_t budget = budgetOn(*choice.backend, resources);
  if (demand.bytes() > budget || whole.bytes() > resources.memory.value_or(SIZE_MAX)) {
    throw OutOfMemory(fmt::format("not enough {} memory: a grid of {} x {} with {} needs {}, and {}",
                                  choice.backend->device() == Device::cuda ? "device" : "host",
                                  gridSpec_.grid.size.width, gridSpec_.grid.size.height,
                                  counted(stack_.layers.size(), "layer"), describeBytes(whole.bytes()),
                                  describeBudget(budget, resources)));
  }
  if (!shapes_.empty())
    store_ = std::make_shared<PlaneStore>(*choice.backend, stack_.layout, gridSpec_.grid.size, shapes_);
  return choice;
}

void Loader::dropUnwanted() {
  std::set<const ResidentRaster*> inUse;
  const std::vector<LayerRole> roles = rolesOf(stack_);
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const LayerFiles files(stack_.layers[i], roles[i].isBase, sources_, gridSpec_);
    for (const LayerFile* file : files.readable()) {
      if (file->resampling) inUse.insert(file->source->rasterFor(*file->resampling).get());
    }
  }
  for (LoadedSource& source : sources_.all()) {
    if (source.problem.empty())
      std::erase_if(source.rasters, [&](const auto& raster) { return !inUse.contains(raster.get()); });
  }
}

/// The table layout may point into many allocations, but the array layout must be a single one.
void Loader::gather(Backend& backend, const Resources& resources) {
  std::set<const PlaneStore*> stores;
  for (const LoadedSource& source : sources_.all()) {
    for (const auto& raster : source.rasters) stores.insert(raster->samples.store.get());
  }
  const auto isLaidOut = [&](const PlaneStore* store) { return store->layout() == stack_.layout; };
  if (std::ranges::all_of(stores, isLaidOut) && (stack_.layout == Layout::table || stores.size() < 2)) return;

  std::vector<PlaneRef*> planes;
  for (LoadedSource& source : sources_.all()) {
    for (std::shared_ptr<const ResidentRaster>& raster : source.rasters) {
      const auto moved = std::make_shared<ResidentRaster>(*raster);
      std::ranges::copy(moved->planes(), std::back_inserter(planes));
      raster = moved;
    }
  }
  std::vector<PlaneShape> shapes(planes.size());
  std::ranges::transform(planes, shapes.begin(), &PlaneRef::shape);
  const std::size_t needed = PlaneStore::bytesNeeded(stack_.layout, gridSpec_.grid.size, shapes);
  if (const std::size_t room = budgetOn(backend, resources); needed > room) {
    throw OutOfMemory(fmt::format("not enough memory for the {} layout: it needs {}, and there is room for {}",
                                  nameOf(stack_.layout), describeBytes(needed), describeBytes(room)));
  }
  const auto store = std::make_shared<PlaneStore>(backend, stack_.layout, gridSpec_.grid.size, shapes);
  tbb::parallel_for(std::size_t{0}, planes.size(), [&](std::size_t i) {
    store->copy(*planes[i], i);
    *planes[i] = {store, i};
  });
}

}  // namespace heightstack

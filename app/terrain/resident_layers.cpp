#include "app/terrain/resident_layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

#include "app/support/in_order.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

bool isReady(const std::shared_future<void>& task, std::chrono::milliseconds patience) {
  return task.wait_for(patience) == std::future_status::ready;
}

/// Black is 0 and white is 1.
PlaneUse fractionsOf(const Feed& feed, std::size_t plane) {
  return {plane, {.scale = static_cast<float>(1 / feed.header().white)}};
}

/// A georeferenced mask counts as it is, unless it holds greys: unsigned numbers that go past 1.
PlaneUse maskOf(const Feed& feed) {
  const RasterHeader& file = feed.source().header;
  const bool isUnsigned = file.white == whiteOf(SampleType::u8) || file.white == whiteOf(SampleType::u16);
  const bool holdsGreys =
      file.kind == RasterKind::image || (isUnsigned && file.meaning.scale == 1 && feed.survey().samples.high > 1);
  PlaneUse mask = holdsGreys ? fractionsOf(feed, feed.plane()) : PlaneUse{feed.plane(), feed.header().meaning};
  mask.meaning.voidCode = feed.header().meaning.voidCode;
  return mask;
}

/// Alpha that has been opaque so far is left out, so that its layer is a plain sum.
std::optional<PlaneUse> coverageOf(const Feed& feed) {
  return feed.survey().opaque ? std::nullopt : std::optional(fractionsOf(feed, feed.plane() + 1));
}

}  // namespace

ResidentLayers::ResidentLayers(const Stack& stack, const Resources& resources, Purpose purpose, Progress& progress)
    : plan_(planOf(stack)), bandRows_(plan_.grid.size.height), recipes_(stack.layers.size()) {
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (purpose != Purpose::editing && !stack.uses(i)) continue;
    feeds_.emplace_back(plan_, i, false, deservesSurvey(stack, plan_, i));
    if (plan_.layers[i].mask) feeds_.emplace_back(plan_, i, true, false);
  }
  for (const Feed& feed : feeds_) progress.expect(feed.shape().size.cells());

  Demand demand = claimPlanes(stack, purpose);
  const bool startsCuda = wantsCuda(resources, demand);
  if (purpose == Purpose::heights && !startsCuda) {
    chooseBands();
    demand = claimPlanes(stack, purpose);
  }

  // While CUDA starts there is nowhere to upload to, so the first files wait in host memory. Where there is no GPU
  // the answer comes at once.
  const std::shared_future<void> allocated =
      std::async(startsCuda ? std::launch::async : std::launch::deferred, [&] { allocate(stack, resources, demand); });
  if (!startsCuda || isReady(allocated, std::chrono::milliseconds(5))) allocated.get();
  forEachInOrder(feeds_.size(), [&](std::size_t i) {
    constexpr std::size_t mostCellsToHold = 32 << 20;
    if (!isReady(allocated, {}) && feeds_[i].shape().size.cells() <= mostCellsToHold) feeds_[i].readAhead();
    allocated.get();
    feeds_[i].write(*store_, 0, progress);
  });
  allocated.get();
  for (const Feed& feed : feeds_) addToRecipe(stack, feed);
}

// For a single build, fresh memory for whole layers can cost more than decoding them.
void ResidentLayers::chooseBands() {
  constexpr std::size_t mostOpenFiles = 200;
  constexpr std::size_t leastCells = 1 << 20;
  constexpr int rowsOfATile = 256;
  const Size grid = plan_.grid.size;
  const int rows = roundUp(static_cast<int>(divideUp<std::size_t>(leastCells, grid.width)), rowsOfATile);
  if (2 * rows > grid.height) return;
  bandRows_ = rows;
  for (Feed& feed : feeds_) {
    if (!feed.canBand(grid) || banded_.size() == mostOpenFiles) continue;
    feed.setBandRows(rows);
    banded_.push_back(&feed);
  }
}

Demand ResidentLayers::claimPlanes(const Stack& stack, Purpose purpose) {
  shapes_.clear();
  for (Feed& feed : feeds_) feed.claimPlanes(shapes_);
  const Size grid = plan_.grid.size;
  const std::size_t enlarged =
      std::ranges::count_if(shapes_, [&](const PlaneShape& shape) { return shape.size != grid; });
  return {purpose, grid.cells(), PlaneStore::bytesNeeded(stack.layout, grid, shapes_), enlarged};
}

void ResidentLayers::allocate(const Stack& stack, const Resources& resources, const Demand& demand) {
  auto [backend, fallbackReason] = chooseBackend(resources, demand);
  for (const Backend* holder : {backend, &cpuBackend()}) {
    const std::size_t needed = demand.bytesOn(holder->device(), backend->device());
    const std::size_t budget = budgetOn(*holder, resources);
    if (needed <= budget) continue;
    const auto largest =
        std::ranges::max_element(feeds_, {}, [](const Feed& feed) { return feed.header().size.cells(); });
    throw OutOfMemory(
        fmt::format("{}: not enough {} memory: a grid of {} x {} with {} needs {}, and {} {}; try a smaller --size or "
                    "fewer --layers{}",
                    (largest == feeds_.end() ? stack.layers.front().source.path : largest->source().path).string(),
                    holder->device() == Device::cuda ? "device" : "host", plan_.grid.size.width, plan_.grid.size.height,
                    counted(feeds_.size(), "file"), describeBytes(needed),
                    budget == resources.memory ? "--memory allows" : "there is only", describeBytes(budget),
                    stack.layout == Layout::array ? ", or --layout table" : ""));
  }
  store_ = std::make_unique<PlaneStore>(*backend, stack.layout, plan_.grid.size, shapes_);
  fallbackReason_ = std::move(fallbackReason);
}

void ResidentLayers::addToRecipe(const Stack& stack, const Feed& feed) {
  std::optional<LayerRecipe>& slot = recipes_[feed.layer()];
  LayerRecipe& recipe = slot ? *slot : slot.emplace();
  if (feed.isMask()) {
    recipe.mask = maskOf(feed);
    return;
  }
  settleRange(plan_, stack, feed.layer(), feed.survey());
  recipe.heights = {feed.plane(), meaningOf(plan_.layers[feed.layer()], feed.header())};
  recipe.blend = stack.layers[feed.layer()].blend;
  recipe.coverage = coverageOf(feed);
}

std::vector<std::string> ResidentLayers::notes(const Stack& stack) const {
  std::vector<std::optional<Sighting>> sightings(stack.layers.size());
  for (const Feed& feed : feeds_) {
    if (!feed.isMask()) sightings[feed.layer()] = feed.sighting();
  }
  return notesOn(stack, plan_, sightings);
}

bool ResidentLayers::moveTo(int top, Progress& progress) {
  if (top == std::exchange(top_, top) || banded_.empty()) return false;
  forEachInOrder(banded_.size(), [&](std::size_t i) { banded_[i]->write(*store_, top, progress); });
  for (const Feed* feed : banded_) {
    std::optional<LayerRecipe>& recipe = recipes_[feed->layer()];
    if (recipe && !feed->isMask()) recipe->coverage = coverageOf(*feed);
  }
  return true;
}

}  // namespace heightstack

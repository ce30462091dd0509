#include "app/terrain/band_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr std::size_t usualBandBytes = 32 << 20;

/// Whole rows of the usual TIFF tiles, and enough cells to keep every core busy.
int usualRowsFor(int width) {
  constexpr int leastCells = 1 << 20;
  return roundUp(divideUp(leastCells, width), 256);
}

}  // namespace

BandPlan::BandPlan(std::span<const Feed> feeds, std::vector<PlaneShape> shapes, const Grid& grid, Layout layout,
                   std::vector<LayerRecipe> layers)
    : feeds_(feeds),
      shapes_(std::move(shapes)),
      layout_(layout),
      layers_(std::move(layers)),
      table_(cpuBackend(), grid) {
  for (std::size_t i = 0; i < feeds.size(); ++i) feedOfPlane_.insert(feedOfPlane_.end(), feeds[i].planeCount(), i);
}

void BandPlan::fit(const HostShares& shares, std::size_t storeBytes, bool readTwice) {
  useLayers(layers_.size());
  const Size grid = table_.grid().size;
  band_ = {grid.width, usualRowsFor(grid.width)};
  const bool isSmall = PlaneStore::bytesNeeded(layout_, grid, shapes_) <= usualBandBytes;
  const std::size_t left = choosePassages(shares, storeBytes, readTwice || isSmall);
  if (std::cmp_equal(std::ranges::count(passages_, Passage::resident), feeds_.size())) band_ = grid;
  chooseBand(left, shares);
}

std::size_t BandPlan::choosePassages(const HostShares& shares, std::size_t storeBytes, bool prefersResident) {
  constexpr std::size_t filesForOutputs = 128;
  std::size_t files = std::max(mostOpenFiles(), 2 * filesForOutputs) - filesForOutputs;
  std::size_t forResidents = storeBytes / 2;
  std::size_t forReaders = shares.readers;
  const auto take = [](std::size_t& left, std::size_t wanted) { return wanted <= left && (left -= wanted, true); };
  const std::size_t widest = bytesOf(widestOf(shapes_));
  const auto takeResident = [&](const Feed& feed) {
    const std::size_t widened = feed.all().size().cells() * widest * feed.planeCount();
    return take(forResidents, layout_ == Layout::array ? widened : feed.bytes());
  };

  // Touching fresh memory for whole layers can cost more than decoding them, so most are better streamed.
  passages_.assign(feeds_.size(), Passage::setAside);
  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    const Feed& feed = feeds_[i];
    if ((prefersResident || !feed.gainsByStreaming() || !feed.isSettled()) && takeResident(feed))
      passages_[i] = Passage::resident;
  }
  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    const Feed& feed = feeds_[i];
    if (passages_[i] == Passage::resident) continue;
    if (feed.streams() && feed.workingBytes() <= forReaders && take(files, feed.openFiles())) {
      forReaders -= feed.workingBytes();
      passages_[i] = Passage::streamed;
    } else if (takeResident(feed)) {
      passages_[i] = Passage::resident;
    }
  }
  return storeBytes - storeBytes / 2 + forResidents;
}

void BandPlan::chooseBand(std::size_t bytes, const HostShares& shares) {
  // One band is built while the next is read, through buffers as large again.
  const std::size_t most = std::max<std::size_t>(bytes / 3, 8 << 20);
  bytesForParts_ = bytesOfBands(band_);
  const auto takeIfUnder = [&](double share, Size band) {
    const std::size_t needed = band == band_ ? bytesForParts_ : bytesOfBands(band);
    if (static_cast<double>(needed) >= share * static_cast<double>(bytesForParts_)) return false;
    band_ = band;
    bytesForParts_ = needed;
    return true;
  };
  band_.height = std::min(band_.height, table_.grid().size.height);
  int blockRows = 1;
  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    if (passages_[i] == Passage::streamed) blockRows = std::max(blockRows, feeds_[i].raster()->header.blockRows);
  }
  // Each band costs each layer a little, however few its cells.
  const std::size_t usual = std::max(usualBandBytes, feeds_.size() * (128 << 10));
  // A band that cuts a file's blocks costs a copy of them.
  while (bytesForParts_ > std::min(bytes / 3, (band_.height > blockRows ? 1 : 4) * usual)) {
    const Size shorter{band_.width, divideUp(band_.height, 2)};
    if (takeIfUnder(0.75, shorter)) continue;
    if (bytesForParts_ <= most) return;
    // Narrower bands come last, since each strip of them goes through its files again.
    if (takeIfUnder(0.9, {roundUp(divideUp(band_.width, 2), windowAlignment), band_.height})) continue;
    if (takeIfUnder(1, shorter)) continue;
    throw OutOfMemory(
        fmt::format("not enough memory: even a few cells of {} need {}, and {}; allow more, or use fewer "
                    "--layers{}",
                    counted(feeds_.size(), "file"), describeBytes(8 * bytesForParts_), shares.limit,
                    layout_ == Layout::array ? ", or --layout table" : ""));
  }
}

std::size_t BandPlan::bytesOfBands(Size band) const {
  std::size_t most = 0;
  for (const std::vector<Rect>& strip : stripsOf(Rect::of(table_.grid().size), band)) {
    for (const Rect cells : strip) most = std::max(most, PlaneStore::bytesForParts(layout_, shapesFor(needsOf(cells))));
  }
  return most;
}

std::vector<std::vector<Rect>> BandPlan::stripsOf(Rect area, Size band) {
  std::vector<std::vector<Rect>> strips;
  for (int left = area.left / band.width * band.width; left < area.right; left += band.width) {
    std::vector<Rect>& strip = strips.emplace_back();
    for (int top = area.top / band.height * band.height; top < area.bottom; top += band.height)
      strip.push_back(area.within({left, top, left + band.width, top + band.height}));
  }
  return strips;
}

std::vector<Need> BandPlan::needsOf(Rect cells) const {
  std::vector<Need> needs(feeds_.size());
  table_.forEachPlaneRead(cells, [&](const PlaneRef& plane, Rect needed, Rect touched) {
    const std::size_t feed = feedOfPlane_[plane.index];
    touched.left = touched.left / windowAlignment * windowAlignment;
    touched.right = std::min(roundUp(touched.right, windowAlignment), feeds_[feed].all().right);
    needs[feed] = {needs[feed].samples.joinedWith(needed), needs[feed].part.joinedWith(touched)};
  });
  return needs;
}

std::vector<PlaneShape> BandPlan::shapesFor(const std::vector<Need>& needs) const {
  std::vector<PlaneShape> shapes = shapes_;
  for (std::size_t plane = 0; plane < shapes.size(); ++plane) {
    if (passages_[feedOfPlane_[plane]] != Passage::resident) shapes[plane].part = needs[feedOfPlane_[plane]].part;
  }
  return shapes;
}

}  // namespace heightstack

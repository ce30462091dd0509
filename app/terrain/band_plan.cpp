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

BandPlan::BandPlan(std::span<const RasterUploader> uploaders, std::vector<PlaneShape> shapes, const Grid& grid,
                   Layout layout, std::vector<LayerRecipe> layers)
    : uploaders_(uploaders),
      shapes_(std::move(shapes)),
      layout_(layout),
      layers_(std::move(layers)),
      table_(cpuBackend(), grid) {
  for (std::size_t i = 0; i < uploaders.size(); ++i)
    uploaderOfPlane_.insert(uploaderOfPlane_.end(), uploaders[i].planeCount(), i);
}

void BandPlan::fit(const HostShares& shares, std::size_t storeBytes, bool readTwice) {
  useLayers(layers_.size());
  const Size grid = table_.grid().size;
  band_ = {grid.width, usualRowsFor(grid.width)};
  const bool isSmall = PlaneStore::bytesNeeded(layout_, grid, shapes_) <= usualBandBytes;
  const std::size_t left = chooseResidencies(shares, storeBytes, readTwice || isSmall);
  if (std::cmp_equal(std::ranges::count(residencies_, Residency::resident), uploaders_.size())) band_ = grid;
  chooseBand(left, shares);
}

std::size_t BandPlan::chooseResidencies(const HostShares& shares, std::size_t storeBytes, bool prefersResident) {
  constexpr std::size_t filesForOutputs = 128;
  std::size_t files = std::max(mostOpenFiles(), 2 * filesForOutputs) - filesForOutputs;
  std::size_t forResidents = storeBytes / 2;
  std::size_t forReaders = shares.readers;
  const auto take = [](std::size_t& left, std::size_t wanted) { return wanted <= left && (left -= wanted, true); };
  const std::size_t widest = bytesOf(widestOf(shapes_));
  const auto takeResident = [&](const RasterUploader& uploader) {
    const std::size_t widened = uploader.all().size().cells() * widest * uploader.planeCount();
    return take(forResidents, layout_ == Layout::array ? widened : uploader.bytes());
  };

  // Touching fresh memory for whole layers can cost more than decoding them, so most are better streamed.
  residencies_.assign(uploaders_.size(), Residency::spill);
  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    const RasterUploader& uploader = uploaders_[i];
    if ((prefersResident || !uploader.gainsByStreaming() || !uploader.isSettled()) && takeResident(uploader))
      residencies_[i] = Residency::resident;
  }
  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    const RasterUploader& uploader = uploaders_[i];
    if (residencies_[i] == Residency::resident) continue;
    if (uploader.streams() && uploader.workingBytes() <= forReaders && take(files, uploader.openFiles())) {
      forReaders -= uploader.workingBytes();
      residencies_[i] = Residency::streamed;
    } else if (takeResident(uploader)) {
      residencies_[i] = Residency::resident;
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
  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    if (residencies_[i] == Residency::streamed)
      blockRows = std::max(blockRows, uploaders_[i].raster()->header.blockRows);
  }
  // Each band costs each layer a little, however few its cells.
  const std::size_t usual = std::max(usualBandBytes, uploaders_.size() * (128 << 10));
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
                    counted(uploaders_.size(), "file"), describeBytes(8 * bytesForParts_), shares.limit,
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
  std::vector<Need> needs(uploaders_.size());
  table_.forEachPlaneRead(cells, [&](const PlaneRef& plane, Rect needed, Rect touched) {
    const std::size_t uploader = uploaderOfPlane_[plane.index];
    touched.left = touched.left / windowAlignment * windowAlignment;
    touched.right = std::min(roundUp(touched.right, windowAlignment), uploaders_[uploader].all().right);
    needs[uploader] = {needs[uploader].samples.joinedWith(needed), needs[uploader].part.joinedWith(touched)};
  });
  return needs;
}

std::vector<PlaneShape> BandPlan::shapesFor(const std::vector<Need>& needs) const {
  std::vector<PlaneShape> shapes = shapes_;
  for (std::size_t plane = 0; plane < shapes.size(); ++plane) {
    if (residencies_[uploaderOfPlane_[plane]] != Residency::resident)
      shapes[plane].part = needs[uploaderOfPlane_[plane]].part;
  }
  return shapes;
}

}  // namespace heightstack

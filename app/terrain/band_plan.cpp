#include "app/terrain/band_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr std::size_t usualBandBytes = 32 << 20;

/// Returns a count that makes whole rows of the usual TIFF tiles, and enough cells to keep every core busy.
int usualRowsFor(int width) {
  constexpr int leastCells = 1 << 20;
  return roundUp(divideUp(leastCells, width), 256);
}

}  // namespace

BandPlan::BandPlan(std::span<const RasterUploader> uploaders, std::vector<PlaneShape> shapes, const Grid& grid,
                   Layout layout, std::span<const SharedLayer> layers)
    : uploaders_(uploaders),
      shapes_(std::move(shapes)),
      layout_(layout),
      grid_(grid.size),
      graph_(std::make_unique<PassGraph>(cpuBackend(), grid)),
      layerCount_(layers.size()) {
  graph_->replace(0, 0, layers);
  for (std::size_t i = 0; i < uploaders.size(); ++i)
    uploaderOfPlane_.insert(uploaderOfPlane_.end(), uploaders[i].planeCount(), i);
}

void BandPlan::fit(const HostBudget& shares, std::size_t storeBytes) {
  useLayers(graph_->layers().size());
  const Size grid = grid_;
  band_ = {grid.width, usualRowsFor(grid.width)};
  storeBytes -= std::min(choosePiece(storeBytes / 2, shares), storeBytes / 2);
  const bool isSmall = PlaneStore::bytesNeeded(layout_, grid, shapes_) <= usualBandBytes;
  const bool isReadTwice = std::ranges::any_of(graph_->layers(), &StackedLayer::needsMeasuring);
  const std::size_t left = chooseResidencies(shares, storeBytes, isReadTwice || isSmall);
  if (std::cmp_equal(std::ranges::count(residencies_, Residency::resident), uploaders_.size()))
    band_.height = grid.height;
  chooseBand(left, shares);
}

std::size_t BandPlan::choosePiece(std::size_t bytes, const HostBudget& shares) {
  const Size grid = grid_;
  const auto bytesOf = [&](Size piece) {
    const Cell corner{(grid.width - piece.width) / 2, (grid.height - piece.height) / 2};
    return graph_->workingBytes(Rect::of(piece).moved(corner.column, corner.row).within(Rect::of(grid)));
  };
  // With so many rows, halos add a quarter to the work at most.
  Size piece{grid.width, std::min(std::max(band_.height, roundUp(8 * graph_->haloRows(), 256)), grid.height)};
  if (bytesOf(piece) == 0) return 0;
  // The program may exceed its budget by a little, which lets a small budget run most filters.
  const std::size_t most = std::max<std::size_t>(bytes, 48 << 20);
  while (bytesOf(piece) > most) {
    const Size shorter{piece.width, divideUp(piece.height, 2)};
    const Size narrower{roundUp(divideUp(piece.width, 2), windowAlignment), piece.height};
    const bool isLow = piece.height < 4 * graph_->haloRows() && bytesOf(narrower) < bytesOf(shorter);
    const Size next = isLow ? narrower : shorter;
    if (20 * bytesOf(next) > 19 * bytesOf(piece)) {
      // The maps then take what is meant for readers, since their estimate is a generous one.
      if (bytesOf(piece) <= shares.whole / 4 * 3) break;
      throw OutOfMemory(
          fmt::format("not enough memory: filters and masks that look {} rows around each cell need {}, and {}; allow "
                      "more, or give them a smaller radius",
                      graph_->haloRows(), describeBytes(4 * bytesOf(piece) / 3), shares.limit));
    }
    piece = next;
  }
  band_ = piece;
  rowsPerPiece_ = piece.height;
  return bytesOf(piece);
}

std::size_t BandPlan::chooseResidencies(const HostBudget& shares, std::size_t storeBytes, bool prefersResident) {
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

void BandPlan::chooseBand(std::size_t bytes, const HostBudget& shares) {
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
  band_.height = std::min(band_.height, grid_.height);
  int blockRows = 1;
  for (std::size_t i = 0; i < uploaders_.size(); ++i) {
    if (residencies_[i] == Residency::streamed)
      blockRows = std::max(blockRows, uploaders_[i].raster()->header.blockRows);
  }
  // Each band costs each layer a little, however few its cells.
  const std::size_t usual = std::max(usualBandBytes, uploaders_.size() * (128 << 10));
  // A band that cuts a file's blocks costs a copy of them.
  const auto wanted = [&] {
    const bool isMostlyHalo = band_.height < 16 * graph_->haloRows();
    return isMostlyHalo ? bytes / 3 : std::min(bytes / 3, (band_.height > blockRows ? 1 : 4) * usual);
  };
  while (bytesForParts_ > wanted()) {
    const Size shorter{band_.width, divideUp(band_.height, 2)};
    if (takeIfUnder(0.75, shorter)) continue;
    if (bytesForParts_ <= most) return;
    // Narrower bands come last, since each strip of them goes through its files again.
    if (takeIfUnder(0.9, {roundUp(divideUp(band_.width, 2), windowAlignment), band_.height})) continue;
    if (takeIfUnder(1, shorter)) continue;
    throw OutOfMemory(
        fmt::format("not enough memory: even a few cells of {} need {}, and {}; allow more, or use fewer "
                    "⟨layers⟩{}",
                    counted(uploaders_.size(), "file"), describeBytes(8 * bytesForParts_), shares.limit,
                    layout_ == Layout::array ? ", or ⟨layout⟩ table" : ""));
  }
}

std::size_t BandPlan::bytesOfBands(Size band) const {
  std::size_t most = 0;
  for (const std::vector<Rect>& strip : stripsOf(Rect::of(grid_), band)) {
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

std::vector<BandRegion> BandPlan::needsOf(Rect cells) const {
  std::vector<BandRegion> needs(uploaders_.size());
  if (!graph_) {
    for (std::size_t i = 0; i < needs.size(); ++i) needs[i] = {uploaders_[i].all(), uploaders_[i].all()};
    return needs;
  }
  graph_->forEachPlaneRead(cells, layerCount_, [&](const PlaneRef& plane, Rect needed, Rect touched) {
    const std::size_t uploader = uploaderOfPlane_[plane.index];
    touched.left = touched.left / windowAlignment * windowAlignment;
    touched.right = std::min(roundUp(touched.right, windowAlignment), uploaders_[uploader].all().right);
    needs[uploader] = {needs[uploader].samples.joinedWith(needed), needs[uploader].part.joinedWith(touched)};
  });
  return needs;
}

std::vector<PlaneShape> BandPlan::shapesFor(const std::vector<BandRegion>& needs) const {
  std::vector<PlaneShape> shapes = shapes_;
  for (std::size_t plane = 0; plane < shapes.size(); ++plane) {
    if (residencies_[uploaderOfPlane_[plane]] != Residency::resident)
      shapes[plane].part = needs[uploaderOfPlane_[plane]].part;
  }
  return shapes;
}

}  // namespace heightstack

#include "app/raster/spillable_raster.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {

HeightRange Piece::range() const {
  const int run = rows.rowsWithoutGap();
  HeightRange range;
  for (int y = 0; y < rows.size.height; y += run)
    range = range.joinedWith(cpuBackend().heightRange(rows.row<float>(y), Size{rows.size.width, run}.cells(), 1));
  return range;
}

SpillableRaster::SpillableRaster(Rect cells, SampleType type, std::shared_ptr<SpillPool> spillPool)
    : cells_(cells.empty() ? Rect{} : cells), type_(type), spillPool_(std::move(spillPool)) {
  const std::size_t bytes = cells_.size().cells() * bytesOf(type);
  if (spillPool_) claim_ = spillPool_->claim(bytes);
  if (claim_ || !spillPool_) {
    memory_ = std::make_shared<Raster>(cells_.size(), type);
  } else {
    claim_ = spillPool_->claimOnDisk(bytes, position_);
  }
}

Piece SpillableRaster::bufferFor(Rect cells) const {
  return isOnDisk() ? Piece::fresh(cells, type_) : Piece{cells, memory_->rows().part(cells.countedIn(cells_))};
}

Piece SpillableRaster::read(Rect cells) const {
  Piece piece = bufferFor(cells);
  if (isOnDisk()) read(cells, piece.rows);
  return piece;
}

void SpillableRaster::forEachStretch(Rect cells, const Rows& rows,
                                     const std::function<void(std::uint64_t, std::span<std::byte>)>& transfer) const {
  const std::size_t pitch = cells_.size().width * bytesOf(type_);
  const std::uint64_t first =
      position_ + (cells.top - cells_.top) * pitch + (cells.left - cells_.left) * bytesOf(type_);
  const int run = rows.pitch == pitch && rows.rowBytes() == pitch ? rows.size.height : 1;
  for (int y = 0; y < rows.size.height; y += run) transfer(first + y * pitch, {rows.row(y), run * rows.rowBytes()});
}

void SpillableRaster::read(Rect cells, const Rows& target) const {
  const Piece piece = isOnDisk() && target.type == type_ ? Piece{cells, target} : bufferFor(cells);
  if (isOnDisk())
    forEachStretch(cells, piece.rows,
                   [&](std::uint64_t at, std::span<std::byte> bytes) { spillPool_->read(at, bytes); });
  if (piece.rows.data != target.data) copySamples(piece.rows, target);
}

void SpillableRaster::write(Rect cells, const Rows& samples) const {
  const Piece piece = isOnDisk() && samples.type == type_ ? Piece{cells, samples} : bufferFor(cells);
  if (piece.rows.data != samples.data) copySamples(samples, piece.rows);
  if (isOnDisk())
    forEachStretch(cells, piece.rows,
                   [&](std::uint64_t at, std::span<std::byte> bytes) { spillPool_->write(at, bytes); });
}

void SpillableRaster::readPadded(Rect cells, const Rows& target, float outside) const {
  for (int y = 0; y < target.size.height && !cells_.holds(cells); ++y)
    std::fill_n(target.row<float>(y), target.size.width, outside);
  if (const Rect held = cells.within(cells_); !held.empty()) read(held, target.part(held.countedIn(cells)));
}

int SpillableRaster::bandRows() const {
  const Size size = cells_.size();
  const std::size_t rows = isOnDisk() ? spillPool_->pieceBytes() / (size.width * sizeof(float)) : size.height;
  return static_cast<int>(std::max<std::size_t>(rows, 1));
}

SpillableRaster SpillableRaster::copy() const {
  SpillableRaster twin(cells_, type_, spillPool_);
  forEachBand(cells_, bandRows(), [&](Rect band) { twin.write(band, read(band).rows); });
  return twin;
}

void forEachBand(Rect cells, int rows, const std::function<void(Rect)>& use) {
  for (int top = cells.top; top < cells.bottom && !cells.empty(); top += rows)
    use(cells.withRows(top, std::min(top + rows, cells.bottom)));
}

}  // namespace heightstack

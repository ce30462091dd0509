#include "app/raster/sheet.hpp"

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

Sheet::Sheet(Rect cells, SampleType type, std::shared_ptr<Room> room)
    : cells_(cells.empty() ? Rect{} : cells), type_(type), room_(std::move(room)) {
  const std::size_t bytes = cells_.size().cells() * bytesOf(type);
  if (room_) claim_ = room_->claim(bytes);
  if (claim_ || !room_) {
    memory_ = std::make_shared<Raster>(cells_.size(), type);
  } else {
    claim_ = room_->claimOnDisk(bytes, position_);
  }
}

Piece Sheet::roomFor(Rect cells) const {
  return isOnDisk() ? Piece::fresh(cells, type_) : Piece{cells, memory_->rows().part(cells.countedIn(cells_))};
}

Piece Sheet::read(Rect cells) const {
  Piece piece = roomFor(cells);
  if (isOnDisk()) read(cells, piece.rows);
  return piece;
}

void Sheet::forEachStretch(Rect cells, const Rows& rows,
                           const std::function<void(std::uint64_t, std::span<std::byte>)>& transfer) const {
  const std::size_t pitch = cells_.size().width * bytesOf(type_);
  const std::uint64_t first =
      position_ + (cells.top - cells_.top) * pitch + (cells.left - cells_.left) * bytesOf(type_);
  const int run = rows.pitch == pitch && rows.rowBytes() == pitch ? rows.size.height : 1;
  for (int y = 0; y < rows.size.height; y += run) transfer(first + y * pitch, {rows.row(y), run * rows.rowBytes()});
}

void Sheet::read(Rect cells, const Rows& target) const {
  const Piece piece = isOnDisk() && target.type == type_ ? Piece{cells, target} : roomFor(cells);
  if (isOnDisk())
    forEachStretch(cells, piece.rows, [&](std::uint64_t at, std::span<std::byte> bytes) { room_->read(at, bytes); });
  if (piece.rows.data != target.data) copySamples(piece.rows, target);
}

void Sheet::write(Rect cells, const Rows& samples) const {
  const Piece piece = isOnDisk() && samples.type == type_ ? Piece{cells, samples} : roomFor(cells);
  if (piece.rows.data != samples.data) copySamples(samples, piece.rows);
  if (isOnDisk())
    forEachStretch(cells, piece.rows, [&](std::uint64_t at, std::span<std::byte> bytes) { room_->write(at, bytes); });
}

void Sheet::readPadded(Rect cells, const Rows& target, float outside) const {
  for (int y = 0; y < target.size.height && !cells_.holds(cells); ++y)
    std::fill_n(target.row<float>(y), target.size.width, outside);
  if (const Rect held = cells.within(cells_); !held.empty()) read(held, target.part(held.countedIn(cells)));
}

int Sheet::bandRows() const {
  const Size size = cells_.size();
  const std::size_t rows = isOnDisk() ? room_->pieceBytes() / (size.width * sizeof(float)) : size.height;
  return static_cast<int>(std::max<std::size_t>(rows, 1));
}

Sheet Sheet::copy() const {
  Sheet twin(cells_, type_, room_);
  forEachBand(cells_, bandRows(), [&](Rect band) { twin.write(band, read(band).rows); });
  return twin;
}

void forEachBand(Rect cells, int rows, const std::function<void(Rect)>& use) {
  for (int top = cells.top; top < cells.bottom && !cells.empty(); top += rows)
    use(cells.withRows(top, std::min(top + rows, cells.bottom)));
}

}  // namespace heightstack

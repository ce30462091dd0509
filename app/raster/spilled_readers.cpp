#include "app/raster/spilled_readers.hpp"

#include <utility>

namespace heightstack {
namespace {

class SpilledReader final : public RasterReader {
 public:
  SpilledReader(RasterHeader header, std::vector<SpillableRaster> planes) : planes_(std::move(planes)) {
    header_ = std::move(header);
    header_.blockRows = 1;
  }

  void read(int firstRow, Planes planes) override {
    const Rect wanted = Rect::of(planes[0].size).moved(0, firstRow);
    const Rect held = wanted.within(planes_[0].cells()).within(scope_.cells);
    for (std::size_t i = 0; i < planes.size() && !held.empty(); ++i)
      planes_[i].read(held, planes[i].part(held.countedIn(wanted)));
  }

 private:
  std::vector<SpillableRaster> planes_;
};

class FlippedReader final : public RasterReader {
 public:
  explicit FlippedReader(ReaderPointer source) : source_(std::move(source)) { header_ = source_->header(); }

  void read(int firstRow, Planes planes) override {
    const int height = header_.size.height;
    if (!std::exchange(loaded_, true)) {
      const Rect cells = scope_.cells.withRows(height - scope_.cells.bottom, height - scope_.cells.top);
      source_ = readerOver(header_, spillableCopyOf(*source_, {cells, scope_.spillPool}));
    }
    for (int y = 0; y < planes[0].size.height; ++y) source_->read(height - 1 - firstRow - y, bandOf(planes, y, 1));
  }

 private:
  ReaderPointer source_;
  bool loaded_ = false;
};

}  // namespace

std::vector<SpillableRaster> spillableCopyOf(RasterReader& reader, const ReadScope& scope) {
  const RasterHeader& header = reader.header();
  const Rect cells = scope.cells.within(Rect::of(header.size));
  reader.prepare(scope);
  std::vector<SpillableRaster> copies;
  copies.reserve(header.planeCount());
  for (int i = 0; i < header.planeCount(); ++i) copies.emplace_back(cells, header.type, scope.spillPool);
  PlaneBuffer spare;
  forEachStep(header, cells, [&](Rect band) {
    std::vector<Piece> pieces;
    std::vector<Rows> planes(copies.size());
    for (std::size_t i = 0; i < copies.size(); ++i) planes[i] = pieces.emplace_back(copies[i].bufferFor(band)).rows;
    readCells(reader, band, planes, spare);
    for (std::size_t i = 0; i < copies.size(); ++i) copies[i].write(band, planes[i]);
  });
  return copies;
}

ReaderPointer readerOver(RasterHeader header, std::vector<SpillableRaster> planes) {
  return std::make_unique<SpilledReader>(std::move(header), std::move(planes));
}

ReaderPointer flipped(ReaderPointer source) { return std::make_unique<FlippedReader>(std::move(source)); }

}  // namespace heightstack

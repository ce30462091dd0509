#include "app/raster/mosaic.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "app/raster/spilled_readers.hpp"
#include "app/support/in_order.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

/// Returns how many pieces of one mosaic may stay open. Any others in a row are read whole and spilled.
std::size_t mostOpenPieces() {
  static const std::size_t most = std::clamp<std::size_t>(mostOpenFiles() / 64, 16, 256);
  return most;
}

class MosaicReader final : public RasterReader {
 public:
  MosaicReader(RasterHeader header, std::vector<MosaicPiece> pieces) {
    header_ = std::move(header);
    for (MosaicPiece& piece : pieces) pieces_.push_back({std::move(piece)});
  }

  void read(int firstRow, Planes planes) override {
    const int end = firstRow + planes[0].size.height;
    const Rect cells = scope_.cells.within({0, firstRow, header_.size.width, end});
    if (cells.empty()) return;
    std::vector<Member*> met;
    for (Member& piece : pieces_) {
      if (piece.place.meets(cells)) met.push_back(&piece);
    }
    const ReadScope scope{scope_.cells.within(Rect::of(header_.size)), scope_.spillPool};
    forEachInOrder(met.size(), [&](std::size_t i) { met[i]->fetch(cells, scope, i < mostOpenPieces()); });
    tbb::enumerable_thread_specific<std::vector<float>> scratch;
    tbb::parallel_for(cells.top, cells.bottom, [&](int row) {
      const Rect line = cells.withRows(row, row + 1);
      merge(met, line, partOf(planes, line.moved(0, -firstRow)), scratch.local());
    });
    for (Member* piece : met) {
      if (piece->place.bottom <= end) piece->release();
    }
  }

 private:
  struct Member : MosaicPiece {
    ReaderPointer reader;
    PlaneBuffer buffer;
    std::vector<Rows> band;
    int bandTop = 0;

    void fetch(Rect cells, ReadScope scope, bool mayStayOpen) {
      if (!reader) {
        scope.cells = scope.cells.within(place).countedIn(place);
        reader = open();
        if (mayStayOpen) reader->prepare(scope);
        if (!mayStayOpen) reader = readerOver(reader->header(), spillableCopyOf(*reader, scope));
      }
      bandTop = std::max(cells.top, place.top);
      band = buffer.bufferFor(reader->header(), std::min(cells.bottom, place.bottom) - bandTop);
      reader->read(bandTop - place.top, band);
    }

    void release() { *this = {MosaicPiece{place}}; }
  };

  /// Copies a piece's alpha where no earlier piece has given a value. A piece without alpha is opaque.
  void takeAlpha(Planes part, const float* values, float* alpha, std::vector<float>& scratch) const {
    std::ranges::fill(scratch, header_.white);
    if (part.size() > 1) copySamples(part[1], rowOver(scratch));
    for (std::size_t x = 0; x < scratch.size(); ++x) alpha[x] = std::isnan(values[x]) ? scratch[x] : alpha[x];
  }

  void merge(const std::vector<Member*>& pieces, Rect line, Planes target, std::vector<float>& scratch) const {
    const int width = line.size().width;
    const float none = header_.meaning.voidCode.value_or(0);
    const float bias = header_.biased ? header_.meaning.offset : 0;
    std::vector<float> values(width, voidHeight);
    std::vector<float> alpha(header_.hasAlpha ? width : 0);
    for (const Member* piece : pieces) {
      const Rect shared = piece->place.within(line);
      if (shared.empty()) continue;
      const int left = shared.left - line.left;
      const std::vector<Rows> part = partOf(piece->band, shared.moved(-piece->place.left, -piece->bandTop));
      scratch.resize(shared.size().width);
      if (header_.hasAlpha) takeAlpha(part, &values[left], &alpha[left], scratch);
      rowAsFloats(piece->reader->header(), part, 0, scratch.data());
      std::ranges::transform(scratch, std::span(values).subspan(left), &values[left],
                             [](float given, float held) { return std::isnan(held) ? given : held; });
    }
    if (header_.type != SampleType::f32) {
      std::ranges::transform(values, values.begin(),
                             [&](float value) { return std::isnan(value) ? none : value - bias; });
    }
    copySamples(rowOver(values), target[0]);
    if (header_.hasAlpha) copySamples(rowOver(alpha), target[1]);
  }

  std::vector<Member> pieces_;
};

class RescaledReader final : public CellwiseReader {
 public:
  RescaledReader(ReaderPointer source, double scale, double offset, double white)
      : CellwiseReader(std::move(source)), scale_(scale), offset_(offset) {
    header_.holdFloats();
    header_.white = white;
  }

  void read(int firstRow, Planes planes) override {
    const RasterHeader& from = source_->header();
    const std::vector<Rows> band = buffer_.bufferFor(from, planes[0].size.height);
    source_->read(firstRow, band);
    if (from.hasAlpha) copySamples(band[1], planes[1]);
    for (int y = 0; y < planes[0].size.height; ++y) {
      rowAsFloats(from, band, y, planes[0].row<float>(y));
      rescale(planes[0], y, scale_, offset_);
      if (from.hasAlpha) rescale(planes[1], y, header_.white / from.white, 0);
    }
  }

 private:
  static void rescale(const Rows& rows, int y, double scale, double offset) {
    for (float& value : std::span(rows.row<float>(y), rows.size.width))
      value = static_cast<float>(value * scale + offset);
  }

  PlaneBuffer buffer_;
  double scale_;
  double offset_;
};

}  // namespace

void describeAsMosaic(RasterHeader& header, std::span<const Rect> places, std::size_t bytesOfAPiece) {
  // A sweep over the pieces' tops and bottoms finds the most that any row meets.
  std::map<int, int> changes;
  for (const Rect place : places) {
    ++changes[place.top];
    --changes[place.bottom];
  }
  int across = 0;
  int met = 0;
  for (const auto& [row, change] : changes) across = std::max(across, met += change);
  header.streams = true;
  header.blockRows = 256;
  header.openFiles = std::min(across, static_cast<int>(mostOpenPieces()) + tbb::this_task_arena::max_concurrency());
  header.workingBytes = header.openFiles * bytesOfAPiece + bandRowsOf(header) * header.rowBytes();
}

ReaderPointer mosaicOf(RasterHeader header, std::vector<MosaicPiece> pieces) {
  return std::make_unique<MosaicReader>(std::move(header), std::move(pieces));
}

ReaderPointer rescaled(ReaderPointer source, double scale, double offset, double white) {
  return std::make_unique<RescaledReader>(std::move(source), scale, offset, white);
}

ReaderPointer asFloats(ReaderPointer source) {
  if (source->header().type == SampleType::f32) return source;
  const double white = source->header().white;
  return rescaled(std::move(source), 1, 0, white);
}

}  // namespace heightstack

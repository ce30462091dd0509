#include "app/raster/mosaic.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/support/in_order.hpp"

namespace heightstack {
namespace {

class MosaicReader final : public RasterReader {
 public:
  MosaicReader(RasterHeader header, std::vector<MosaicPiece> pieces) {
    header_ = std::move(header);
    for (MosaicPiece& piece : pieces) {
      if (piece.place.right > 0 && piece.place.left < header_.size.width) pieces_.push_back({std::move(piece)});
    }
  }

  void read(int firstRow, Planes planes) override {
    const int end = firstRow + planes[0].size.height;
    std::vector<Piece*> met;
    for (Piece& piece : pieces_) {
      if (piece.place.top < end && piece.place.bottom > firstRow) met.push_back(&piece);
    }
    constexpr std::size_t mostOpenFiles = 16;
    forEachInOrder(met.size(), [&](std::size_t i) { met[i]->fetch(firstRow, end, i < mostOpenFiles); });
    tbb::enumerable_thread_specific<std::vector<float>> scratch;
    tbb::parallel_for(firstRow, end,
                      [&](int row) { merge(met, row, bandOf(planes, row - firstRow, 1), scratch.local()); });
    for (Piece* piece : met) {
      if (piece->place.bottom <= end) piece->release();
    }
  }

 private:
  struct Piece : MosaicPiece {
    ReaderPointer reader;
    PlaneBuffer buffer;
    std::vector<Rows> band;
    int bandTop = 0;

    void fetch(int firstRow, int end, bool mayStayOpen) {
      if (!reader) reader = mayStayOpen ? open() : preloaded(*open());
      bandTop = std::max(firstRow, place.top);
      band = buffer.roomFor(reader->header(), std::min(end, place.bottom) - bandTop);
      reader->read(bandTop - place.top, band);
    }

    void release() { *this = {MosaicPiece{place}}; }
  };

  /// Where no piece has given a value yet. A piece without alpha is opaque.
  void takeAlpha(Planes part, const float* values, float* alpha, std::vector<float>& scratch) const {
    std::ranges::fill(scratch, header_.white);
    if (part.size() > 1) copySamples(part[1], rowOver(scratch));
    for (std::size_t x = 0; x < scratch.size(); ++x) alpha[x] = std::isnan(values[x]) ? scratch[x] : alpha[x];
  }

  void merge(const std::vector<Piece*>& pieces, int row, Planes target, std::vector<float>& scratch) const {
    const int width = header_.size.width;
    const float none = header_.meaning.voidCode.value_or(0);
    const float bias = header_.biased ? header_.meaning.offset : 0;
    std::vector<float> values(width, voidHeight);
    std::vector<float> alpha(header_.hasAlpha ? width : 0);
    for (const Piece* piece : pieces) {
      const Rect place = piece->place;
      if (row < place.top || row >= place.bottom) continue;
      const int left = std::max(place.left, 0);
      const int count = std::min(place.right, width) - left;
      const std::vector<Rows> part = partOf(
          piece->band, {left - place.left, row - piece->bandTop, left - place.left + count, row - piece->bandTop + 1});
      scratch.resize(count);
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

  std::vector<Piece> pieces_;
};

class RescaledReader final : public RasterReader {
 public:
  RescaledReader(ReaderPointer source, double scale, double offset, double white)
      : source_(std::move(source)), scale_(scale), offset_(offset) {
    header_ = source_->header();
    header_.holdFloats();
    header_.white = white;
  }

  void read(int firstRow, Planes planes) override {
    const RasterHeader& from = source_->header();
    const std::vector<Rows> band = buffer_.roomFor(from, planes[0].size.height);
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

  ReaderPointer source_;
  PlaneBuffer buffer_;
  double scale_;
  double offset_;
};

}  // namespace

ReaderPointer mosaicOf(RasterHeader header, std::vector<MosaicPiece> pieces) {
  return std::make_unique<MosaicReader>(std::move(header), std::move(pieces));
}

ReaderPointer rescaled(ReaderPointer source, double scale, double offset, double white) {
  return std::make_unique<RescaledReader>(std::move(source), scale, offset, white);
}

}  // namespace heightstack

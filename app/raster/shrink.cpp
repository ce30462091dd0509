#include "app/raster/shrink.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/layer.hpp"

namespace heightstack {
namespace {

/// The stretch of source samples that one target sample stands for. Sample i covers [i, i + 1).
struct Footprint {
  double start;
  double end;

  int first() const { return static_cast<int>(start); }
  int last() const { return static_cast<int>(std::ceil(end)) - 1; }
  double length() const { return end - start; }
  double shareOf(int sample) const { return std::min(end, sample + 1.0) - std::max<double>(start, sample); }
};

Footprint footprintOf(int target, int targetSide, int sourceSide) {
  if (targetSide == 1) return {0, static_cast<double>(sourceSide)};
  const auto edge = [&](int index) {
    return std::clamp((index - 0.5) * (sourceSide - 1) / (targetSide - 1) + 0.5, 0.0, static_cast<double>(sourceSide));
  };
  return {edge(target), edge(target + 1)};
}

class ShrunkReader final : public RasterReader {
 public:
  ShrunkReader(ReaderPointer source, Size size, VoidRule rule)
      : source_(std::move(source)), from_(source_->header()), rule_(rule) {
    header_ = from_;
    header_.size = size;
    header_.blockRows = 1;
    header_.hasAlpha = from_.hasAlpha || rule == VoidRule::coverage;
    header_.holdFloats();
  }

  void prepare(const ReadScope& scope) override {
    const Rect cells = (scope_ = scope).cells.within(Rect::of(header_.size));
    const Size size = header_.size;
    for (int x = cells.left; x < cells.right; ++x) columns_.push_back(footprintOf(x, size.width, from_.size.width));
    needed_ = {columns_.front().first(), footprintOf(cells.top, size.height, from_.size.height).first(),
               columns_.back().last() + 1, footprintOf(cells.bottom - 1, size.height, from_.size.height).last() + 1};
    source_->prepare({needed_, scope.spillPool});
    values_.resize(needed_.size().width);
    alpha_.assign(values_.size(), static_cast<float>(from_.white));
  }

  void read(int firstRow, Planes planes) override {
    if (columns_.empty()) prepare({});
    const std::vector<Rows> target = partOf(planes, wantedOf(planes));
    for (int row = 0; row < planes[0].size.height; ++row) {
      const Footprint down = footprintOf(firstRow + row, header_.size.height, from_.size.height);
      for (std::vector<double>* sums : {&valueSums_, &alphaSums_, &weights_}) sums->assign(values_.size(), 0);
      for (int y = down.first(); y <= down.last(); ++y) addRow(y, down.shareOf(y));
      averageAcross(down.length(), target[0].row<float>(row), header_.hasAlpha ? target[1].row<float>(row) : nullptr);
    }
  }

 private:
  void addRow(int row, double share) {
    if (row >= bandEnd_) {
      band_ = buffer_.bufferFor(from_, std::min(roundUp(row + 1, bandRowsOf(from_)), from_.size.height) - row);
      source_->read(row, band_);
      band_ = partOf(band_, needed_.withRows(0, band_[0].size.height));
      bandStart_ = row;
      bandEnd_ = row + band_[0].size.height;
    }
    rowAsFloats(from_, band_, row - bandStart_, values_.data());
    if (from_.hasAlpha) copySamples(band_[1].band(row - bandStart_, 1), rowOver(alpha_));
    for (std::size_t x = 0; x < values_.size(); ++x) {
      if (std::isnan(values_[x])) continue;
      valueSums_[x] += share * values_[x];
      alphaSums_[x] += share * alpha_[x];
      weights_[x] += share;
    }
  }

  void averageAcross(double rows, float* values, float* alphas) const {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const Footprint& across = columns_[column];
      double value = 0;
      double alpha = 0;
      double weight = 0;
      for (int x = across.first(); x <= across.last(); ++x) {
        const double share = across.shareOf(x);
        value += share * valueSums_[x - needed_.left];
        alpha += share * alphaSums_[x - needed_.left];
        weight += share * weights_[x - needed_.left];
      }
      const double share = weight / (rows * across.length());
      const double counted = rule_ == VoidRule::coverage ? share : static_cast<double>(share >= leastShareOfHeights);
      const CoveredValue cell =
          withShare(static_cast<float>(value / weight), static_cast<float>(alpha / weight), counted);
      values[column] = cell.value;
      if (alphas) alphas[column] = cell.alpha;
    }
  }

  ReaderPointer source_;
  RasterHeader from_;
  VoidRule rule_;
  std::vector<Footprint> columns_;  ///< The footprints of the target columns that are in scope.
  Rect needed_;                     ///< The cells of the source that are read.
  PlaneBuffer buffer_;
  std::vector<Rows> band_;
  int bandStart_ = 0;
  int bandEnd_ = 0;
  std::vector<float> values_, alpha_;
  std::vector<double> valueSums_, alphaSums_, weights_;  ///< These sum down each source column, for one target row.
};

}  // namespace

ReaderPointer shrunk(ReaderPointer source, Size size, VoidRule rule) {
  return std::make_unique<ShrunkReader>(std::move(source), size, rule);
}

}  // namespace heightstack

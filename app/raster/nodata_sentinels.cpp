#include "app/raster/nodata_sentinels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/raster/fill_values.hpp"
#include "app/raster/mosaic.hpp"
#include "app/raster/stored_samples.hpp"

namespace heightstack {
namespace {

constexpr float shallowestSentinel = -9999;
constexpr float largestHeight = 1e30f;
constexpr int longestRunOfGround = 256;

bool isSentinel(float value) { return value == -9999 || value == -32767 || value == -32768 || value == -99999; }

/// Returns whether the sentinels in [first, end) of a row are real ground. They are if most of the heights beside and
/// above them are within 5%.
bool isGround(std::span<const float> row, std::span<const float> above, int first, int end) {
  if (end - first > longestRunOfGround) return false;
  int heights = 0;
  int deep = 0;
  const auto weigh = [&](float value) {
    if (std::isnan(value) || isSentinel(value)) return;
    ++heights;
    deep += std::abs(value - row[first]) <= -0.05f * row[first] ? 1 : 0;
  };
  if (first > 0) weigh(row[first - 1]);
  if (std::cmp_less(end, row.size())) weigh(row[end]);
  std::ranges::for_each(above.subspan(first, end - first), weigh);
  // With no height nearby, the run follows the verdict on the same sentinel above it.
  if (heights == 0) return above[first] == row[first];
  // One deep neighbour does not make ground of a wide margin.
  return deep > (end - first > 8 ? 1 : 0) && 2 * deep >= heights;
}

class SentinelReader final : public CellwiseReader {
 public:
  SentinelReader(ReaderPointer source, ReaderFactory reopen)
      : CellwiseReader(std::move(source)), reopen_(std::move(reopen)) {}

  void prepare(const ReadScope& scope) override {
    // A run of sentinels is judged by the row above it, and by its ends.
    const Rect cells = scope.cells;
    CellwiseReader::prepare(
        {{cells.left - longestRunOfGround, cells.top - 1, cells.right + longestRunOfGround, cells.bottom},
         scope.spillPool});
  }

  void read(int firstRow, Planes planes) override {
    const Rect wanted = wantedOf(planes);
    above_.resize(wanted.size().width, voidHeight);
    values_.resize(above_.size());
    // The verdict on a sentinel depends on the row above it, and must not depend on where reading starts.
    if (firstRow > nextRow_) {
      const PlaneBuffer skipped(header_, 1);
      source_->read(firstRow - 1, skipped.band(0, 1));
      const Rows row = skipped.band(0, 1)[0].part(wanted.withRows(0, 1));
      std::ranges::fill(above_, voidHeight);
      clean(row, 0);
      take(row, 0, above_);
    }
    source_->read(firstRow, planes);
    const Rows rows = planes[0].part(wanted);
    for (int y = 0; y < rows.size.height; ++y) {
      if (!isSuspect(rows, y)) continue;
      if (y > 0) take(rows, y - 1, above_);
      clean(rows, y);
    }
    take(rows, rows.size.height - 1, above_);
    nextRow_ = firstRow + rows.size.height;
  }

 private:
  bool isSuspect(const Rows& rows, int y) const {
    int suspects = 0;
    if (header_.biased) {
      constexpr auto sentinel = static_cast<std::uint16_t>(shallowestSentinel + int16Bias);
      for (const std::uint16_t sample : std::span(rows.row<std::uint16_t>(y), rows.size.width)) {
        suspects |= static_cast<int>(sample == 1) | static_cast<int>(sample == sentinel);
      }
    } else {
      for (const float value : std::span(rows.row<float>(y), rows.size.width)) {
        suspects |= static_cast<int>(value <= shallowestSentinel) | static_cast<int>(value > leastFillMagnitude);
      }
    }
    return suspects != 0;
  }

  void take(const Rows& rows, int y, std::vector<float>& values) const {
    if (header_.biased) {
      std::transform(rows.row<std::uint16_t>(y), rows.row<std::uint16_t>(y) + values.size(), values.begin(),
                     [](float sample) { return sample - int16Bias; });
    } else {
      std::transform(rows.row<float>(y), rows.row<float>(y) + values.size(), values.begin(),
                     [](float value) { return std::abs(value) > largestHeight ? voidHeight : value; });
    }
  }

  void clean(const Rows& rows, int y) {
    take(rows, y, values_);
    if (!header_.biased) std::ranges::copy(values_, rows.row<float>(y));
    for (int first = 0, end = 1; first < rows.size.width; first = end++) {
      if (!isSentinel(values_[first])) continue;
      while (end < rows.size.width && values_[end] == values_[first]) ++end;
      if (isGround(values_, above_, first, end)) continue;
      if (header_.biased) {
        std::fill_n(rows.row<std::uint16_t>(y) + first, end - first, 0);
      } else {
        std::fill_n(rows.row<float>(y) + first, end - first, voidHeight);
      }
    }
    if (reopen_ && !header_.biased) voidFills({rows.row<float>(y), values_.size()});
  }

  /// Most files have no value so large, and are never read a second time.
  void voidFills(std::span<float> row) {
    if (std::ranges::none_of(row, [](float value) { return std::abs(value) > leastFillMagnitude; })) return;
    if (!fills_) fills_ = fillValuesIn(*withSentinelsAsVoids(reopen_(), {}));
    for (const float fill : *fills_) std::ranges::replace(row, fill, voidHeight);
  }

  ReaderFactory reopen_;
  std::optional<std::vector<float>> fills_;
  std::vector<float> above_, values_;  ///< These rows hold the numbers as the file stores them.
  int nextRow_ = 0;
};

class NodataReader final : public CellwiseReader {
 public:
  NodataReader(ReaderPointer source, float sample) : CellwiseReader(std::move(source)), nodata_(sample) {
    if (header_.type != SampleType::f32 && !header_.meaning.voidCode) header_.meaning.voidCode = nodata_;
  }

  void read(int firstRow, Planes planes) override {
    source_->read(firstRow, planes);
    const float code = header_.meaning.voidCode.value_or(voidHeight);
    if (code == nodata_) return;
    withSampleType(header_.type, [&]<class Sample>(Sample) {
      for (int y = 0; y < planes[0].size.height; ++y) {
        const std::span row(planes[0].row<Sample>(y), planes[0].size.width);
        std::ranges::replace_if(row, [&](float sample) { return sample == nodata_; }, static_cast<Sample>(code));
      }
    });
  }

 private:
  float nodata_;
};

}  // namespace

ReaderPointer withNodata(ReaderPointer source, double nodata) {
  // A nodata value that the sample type cannot hold marks nothing.
  const RasterHeader& header = source->header();
  const double sample = nodata + (header.biased ? int16Bias : 0);
  if (header.type != SampleType::f32 && sample != std::clamp(std::round(sample), 0.0, whiteOf(header.type)))
    return source;
  return std::make_unique<NodataReader>(std::move(source), static_cast<float>(sample));
}

ReaderPointer withSentinelsAsVoids(ReaderPointer source, ReaderFactory reopen) {
  const RasterHeader& header = source->header();
  // Unsigned samples have no number to spare for voids that only turn up while they are read.
  if (reopen && header.type == SampleType::u16 && !header.biased) source = asFloats(std::move(source));
  if (source->header().type != SampleType::f32 && !source->header().biased) return source;
  return std::make_unique<SentinelReader>(std::move(source), std::move(reopen));
}

}  // namespace heightstack

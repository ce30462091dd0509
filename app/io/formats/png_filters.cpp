#include "app/io/formats/png_filters.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/io/formats/png_filters.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heightstack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using ByteTag = hn::CappedTag<std::uint8_t, 64>;
using Bytes = hn::Vec<ByteTag>;
constexpr int vectorBytes = static_cast<int>(hn::MaxLanes(ByteTag()));

/// Returns whichever of left, above and corner is nearest to left + above - corner. It needs only 8-bit arithmetic.
template <class V>
HWY_INLINE V paeth(V left, V above, V corner) {
  const V low = hn::Min(left, above);
  const V high = hn::Max(left, above);
  const V fromLow = hn::SaturatedSub(high, corner);
  const V fromHigh = hn::SaturatedSub(corner, low);
  const auto takeLow = hn::Min(fromLow, hn::SaturatedSub(fromHigh, fromLow)) == fromLow;
  const auto takeHigh = hn::Min(fromHigh, hn::SaturatedSub(fromLow, fromHigh)) == fromHigh;
  return hn::IfThenElse(takeLow, low, hn::IfThenElse(takeHigh, high, corner));
}

template <class Tag>
HWY_INLINE void filterVector(Tag tag, const std::uint8_t* row, const std::uint8_t* above, int pixelBytes,
                             std::uint8_t* target) {
  const auto predicted =
      paeth(hn::LoadU(tag, row - pixelBytes), hn::LoadU(tag, above), hn::LoadU(tag, above - pixelBytes));
  hn::StoreU(hn::LoadU(tag, row) - predicted, tag, target);
}

void applyPaethFilter(const std::uint8_t* row, const std::uint8_t* above, std::size_t count, int pixelBytes,
                      std::uint8_t* target) {
  std::size_t i = 0;
  for (; i + vectorBytes <= count; i += vectorBytes)
    filterVector(ByteTag(), row + i, above + i, pixelBytes, target + i);
  for (; i < count; ++i) filterVector(hn::CappedTag<std::uint8_t, 1>(), row + i, above + i, pixelBytes, target + i);
}

#if HWY_TARGET == HWY_SCALAR

void unfilterRows(const Rows& /*rows*/, const std::uint8_t* /*filters*/) {}

#else

// Shuffles are cheap only within blocks of 16 bytes, so each block of a vector works on its own rows. Each lane holds
// one row, a sample behind the row above. A block trails the one before it by enough to load that block's last row from
// memory.
constexpr int blockBytes = 16;
constexpr int blockLag = 4 * blockBytes;

template <class Tag>
HWY_INLINE hn::Vec<Tag> loadBlocks(Tag tag, const std::uint8_t* first, std::ptrdiff_t stride) {
  constexpr int blocks = hn::MaxLanes(Tag()) / blockBytes;
  if constexpr (blocks == 1) {
    return hn::LoadU(tag, first);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, loadBlocks(half, first + blocks / 2 * stride, stride), loadBlocks(half, first, stride));
  }
}

template <class Tag>
HWY_INLINE void storeBlocks(hn::Vec<Tag> bytes, Tag tag, std::uint8_t* first, std::ptrdiff_t stride) {
  constexpr int blocks = hn::MaxLanes(Tag()) / blockBytes;
  if constexpr (blocks == 1) {
    hn::StoreU(bytes, tag, first);
  } else {
    const hn::Half<Tag> half;
    storeBlocks(hn::LowerHalf(half, bytes), half, first, stride);
    storeBlocks(hn::UpperHalf(half, bytes), half, first + blocks / 2 * stride, stride);
  }
}

/// Swaps rows and columns of the square of samples in each block.
template <class Sample, int Side>
HWY_INLINE void transpose(Bytes (&square)[Side]) {
  const hn::Repartition<Sample, ByteTag> tag;
  HWY_UNROLL(4)
  for (int round = 1; round < Side; round *= 2) {
    Bytes shuffled[Side];
    HWY_UNROLL(8)
    for (int i = 0; i < Side / 2; ++i) {
      const auto a = hn::BitCast(tag, square[i]);
      const auto b = hn::BitCast(tag, square[i + Side / 2]);
      shuffled[2 * i] = hn::BitCast(ByteTag(), hn::InterleaveLower(tag, a, b));
      shuffled[2 * i + 1] = hn::BitCast(ByteTag(), hn::InterleaveUpper(tag, a, b));
    }
    HWY_UNROLL(16)
    for (int i = 0; i < Side; ++i) square[i] = shuffled[i];
  }
}

/// Applies each lane's own filter. None, Sub and Up are Paeth with some neighbours taken as zero.
class Predictor {
 public:
  HWY_INLINE Predictor(const std::uint8_t* filters, int sampleBytes) {
    std::uint8_t byLane[vectorBytes];
    for (int i = 0; i < vectorBytes; ++i) byLane[i] = filters[i / sampleBytes];
    const Bytes filter = hn::LoadU(ByteTag(), byLane);
    usesCorner_ = is(filter, paethFilter);
    usesLeft_ = hn::Or(usesCorner_, is(filter, 1));
    usesAbove_ = hn::Or(usesCorner_, is(filter, 2));
    averages_ = is(filter, 3);
  }

  HWY_INLINE Bytes operator()(Bytes left, Bytes above, Bytes corner) const {
    const Bytes mean = hn::AverageRound(left, above) - hn::And(hn::Xor(left, above), hn::Set(ByteTag(), 1));
    return hn::Or(hn::And(mean, averages_),
                  paeth(hn::And(left, usesLeft_), hn::And(above, usesAbove_), hn::And(corner, usesCorner_)));
  }

 private:
  static HWY_INLINE Bytes is(Bytes filter, std::uint8_t type) {
    return hn::VecFromMask(ByteTag(), filter == hn::Set(ByteTag(), type));
  }

  Bytes usesLeft_, usesAbove_, usesCorner_, averages_;
};

template <class Sample>
void unfilterDiagonally(const Rows& rows, const std::uint8_t* filters) {
  constexpr int sampleBytes = sizeof(Sample);
  constexpr int side = blockBytes / sampleBytes;
  const ByteTag tag;
  const Predictor predict(filters, sampleBytes);
  const auto pitch = static_cast<std::ptrdiff_t>(rows.pitch);
  const std::ptrdiff_t rowStride = pitch - sampleBytes;
  const std::ptrdiff_t blockStride = side * pitch - blockLag;
  const Bytes reversal =
      hn::Xor(hn::And(hn::Iota(tag, 0), hn::Set(tag, blockBytes - 1)), hn::Set(tag, blockBytes - sampleBytes));

  Bytes left = hn::Zero(tag);
  Bytes corner = hn::Zero(tag);
  auto* first = rows.row<std::uint8_t>(0);
  const std::uint8_t* end = first + rows.rowBytes() + (vectorBytes / blockBytes - 1) * blockLag + blockBytes;
  for (; first < end; first += blockBytes) {
    Bytes square[side];
    HWY_UNROLL(16)
    for (int i = 0; i < side; ++i) square[i] = loadBlocks(tag, first + i * rowStride, blockStride);
    transpose<Sample>(square);
    Bytes rowAbove = hn::TableLookupBytes(loadBlocks(tag, first - pitch, blockStride), reversal);
    HWY_UNROLL(16)
    for (Bytes& diagonal : square) {
      const Bytes above = hn::CombineShiftRightBytes<blockBytes - sampleBytes>(tag, left, rowAbove);
      rowAbove = hn::ShiftLeftBytes<sampleBytes>(tag, rowAbove);
      diagonal = left = diagonal + predict(left, above, corner);
      corner = above;
    }
    transpose<Sample>(square);
    HWY_UNROLL(16)
    for (int i = 0; i < side; ++i) storeBlocks(square[i], tag, first + i * rowStride, blockStride);
  }
}

void unfilterRows(const Rows& rows, const std::uint8_t* filters) {
  if (rows.type == SampleType::u8) {
    unfilterDiagonally<std::uint8_t>(rows, filters);
  } else {
    unfilterDiagonally<std::uint16_t>(rows, filters);
  }
}

#endif

template <class Sample, int Channels>
void takeChannel(const std::uint8_t* pixels, int width, std::uint8_t* HWY_RESTRICT target) {
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    std::memcpy(target + x * sizeof(Sample), pixels + x * Channels * sizeof(Sample), sizeof(Sample));
  }
}

/// The count of channels is a constant in each loop, which lets the compiler use shuffles.
template <class Sample>
void takeChannel(const std::uint8_t* pixels, int width, int channels, std::uint8_t* target) {
  if (channels == 1) takeChannel<Sample, 1>(pixels, width, target);
  if (channels == 2) takeChannel<Sample, 2>(pixels, width, target);
  if (channels == 3) takeChannel<Sample, 3>(pixels, width, target);
  if (channels == 4) takeChannel<Sample, 4>(pixels, width, target);
}

void unfilterChannel(const std::uint8_t* filtered, int channels, int channel, const Rows& rows) {
  std::uint8_t filters[vectorBytes] = {};
  for (int y = 0; y < rows.size.height; ++y, filtered += 1 + channels * rows.rowBytes()) {
    filters[y] = filtered[0];
    const std::uint8_t* first = filtered + 1 + channel * bytesOf(rows.type);
    if (rows.type == SampleType::u8) {
      takeChannel<std::uint8_t>(first, rows.size.width, channels, rows.row<std::uint8_t>(y));
    } else {
      takeChannel<std::uint16_t>(first, rows.size.width, channels, rows.row<std::uint8_t>(y));
    }
  }
  unfilterRows(rows, filters);
}

void copySwapped(const Rows& source, const Rows& target) {
  for (int y = 0; y < target.size.height; ++y) {
    const auto* from = source.row<std::uint16_t>(y);
    auto* HWY_RESTRICT to = target.row<std::uint16_t>(y);
    for (int x = 0; x < target.size.width; ++x) to[x] = static_cast<std::uint16_t>(from[x] << 8 | from[x] >> 8);
  }
}

int bytesInVector() { return vectorBytes; }

}  // namespace
}  // namespace heightstack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {
namespace {

/// Rows are padded on both sides for the lanes that trail. An odd number of cache lines spreads rows over the cache's
/// sets.
constexpr int paddingBytes = 256;
constexpr int cacheLine = 64;

HWY_EXPORT(applyPaethFilter);
HWY_EXPORT(unfilterChannel);
HWY_EXPORT(copySwapped);
HWY_EXPORT(bytesInVector);

}  // namespace

void applyPaethFilter(const std::uint8_t* row, const std::uint8_t* above, std::size_t count, int pixelBytes,
                      std::uint8_t* target) {
  HWY_DYNAMIC_DISPATCH(applyPaethFilter)(row, above, count, pixelBytes, target);
}

bool PngUnfilter::isAvailable() { return HWY_DYNAMIC_DISPATCH(bytesInVector)() > 1; }

PngUnfilter::PngUnfilter(int width, SampleType type)
    : capacity_(HWY_DYNAMIC_DISPATCH(bytesInVector)() / static_cast<int>(bytesOf(type))) {
  const int pitch = (roundUp(width * static_cast<int>(bytesOf(type)), cacheLine) + 2 * paddingBytes) | cacheLine;
  padded_ = Raster({pitch, 1 + capacity_}, SampleType::u8);
  std::ranges::fill(padded_.samples<std::uint8_t>(), 0);
  rows_ = {padded_.rows().row(1) + paddingBytes, {width, capacity_}, type, static_cast<std::size_t>(pitch)};
}

void PngUnfilter::unfilter(const std::uint8_t* filtered, int rowCount, int channels, int channel) {
  if (lastRow_ >= 0) std::memcpy(rows_.data - rows_.pitch, rows_.row(lastRow_), rows_.rowBytes());
  HWY_DYNAMIC_DISPATCH(unfilterChannel)(filtered, channels, channel, rows_.band(0, rowCount));
  lastRow_ = rowCount - 1;
}

void PngUnfilter::copyRows(int firstRow, const Rows& target) const {
  const Rows source = rows_.band(firstRow, target.size.height);
  if (source.type == SampleType::u8) {
    copySamples(source, target);
  } else {
    HWY_DYNAMIC_DISPATCH(copySwapped)(source, target);
  }
}

}  // namespace heightstack
#endif

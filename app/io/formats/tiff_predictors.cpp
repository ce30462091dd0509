#include "app/io/formats/tiff_predictors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/io/formats/tiff_predictors.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heightstack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Number>
void runningSum(std::byte* row, std::size_t count) {
  auto* numbers = reinterpret_cast<Number*>(row);
  std::size_t i = 1;
#if HWY_TARGET != HWY_SCALAR
  constexpr int bytes = sizeof(Number);
  constexpr std::size_t lanes = 16 / bytes;
  const hn::Full128<Number> tag;
  const hn::Full128<std::uint8_t> byteTag;
  const auto lastLane =
      hn::Or(hn::And(hn::Iota(byteTag, 0), hn::Set(byteTag, bytes - 1)), hn::Set(byteTag, 16 - bytes));
  auto carried = hn::Zero(tag);
  for (i = 0; i + lanes <= count; i += lanes) {
    auto sums = hn::LoadU(tag, numbers + i);
    if constexpr (bytes <= 1) sums += hn::ShiftLeftBytes<1>(tag, sums);
    if constexpr (bytes <= 2) sums += hn::ShiftLeftBytes<2>(tag, sums);
    if constexpr (bytes <= 4) sums += hn::ShiftLeftBytes<4>(tag, sums);
    sums += hn::ShiftLeftBytes<8>(tag, sums);
    hn::StoreU(sums + carried, tag, numbers + i);
    carried += hn::BitCast(tag, hn::TableLookupBytes(sums, lastLane));
  }
#endif
  for (i = HWY_MAX(i, 1); i < count; ++i) numbers[i] += numbers[i - 1];
}

void undoDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes) {
  if (sampleBytes == 1) runningSum<std::uint8_t>(row, count);
  if (sampleBytes == 2) runningSum<std::uint16_t>(row, count);
  if (sampleBytes == 4) runningSum<std::uint32_t>(row, count);
  if (sampleBytes == 8) runningSum<std::uint64_t>(row, count);
}

// The row holds every sample's most significant byte, then every sample's next, and so on.
void undoFloatDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes, std::byte* target) {
  runningSum<std::uint8_t>(row, count * sampleBytes);
  const hn::ScalableTag<std::uint8_t> tag;
  const auto* planes = reinterpret_cast<const std::uint8_t*>(row);
  std::size_t i = 0;
  for (; sampleBytes == 4 && i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    hn::StoreInterleaved4(hn::LoadU(tag, planes + 3 * count + i), hn::LoadU(tag, planes + 2 * count + i),
                          hn::LoadU(tag, planes + count + i), hn::LoadU(tag, planes + i), tag,
                          reinterpret_cast<std::uint8_t*>(target) + 4 * i);
  }
  for (; i < count; ++i) {
    for (std::size_t n = 0; n < sampleBytes; ++n) target[i * sampleBytes + n] = row[(sampleBytes - 1 - n) * count + i];
  }
}

}  // namespace
}  // namespace heightstack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {

HWY_EXPORT(undoDifferences);
HWY_EXPORT(undoFloatDifferences);

void undoDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes) {
  HWY_DYNAMIC_DISPATCH(undoDifferences)(row, count, sampleBytes);
}

void undoFloatDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes, std::byte* target) {
  HWY_DYNAMIC_DISPATCH(undoFloatDifferences)(row, count, sampleBytes, target);
}

}  // namespace heightstack
#endif

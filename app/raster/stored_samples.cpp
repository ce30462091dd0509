#include "app/raster/stored_samples.hpp"

#include <cmath>
#include <limits>
#include <type_traits>

namespace heightstack {
namespace {

template <class Visitor>
decltype(auto) withStoredType(StoredType type, const Visitor& visit) {
  switch (type) {
    case StoredType::u8: return visit(std::uint8_t{});
    case StoredType::i8: return visit(std::int8_t{});
    case StoredType::u16: return visit(std::uint16_t{});
    case StoredType::i16: return visit(std::int16_t{});
    case StoredType::u32: return visit(std::uint32_t{});
    case StoredType::i32: return visit(std::int32_t{});
    case StoredType::f32: return visit(float{});
    default: return visit(double{});
  }
}

/// Returns the nodata value in the file's own type, if that type can hold it.
template <class Stored>
std::optional<Stored> nodataAs(std::optional<double> nodata) {
  using Limits = std::numeric_limits<Stored>;
  if (!nodata || !(*nodata >= Limits::lowest() && *nodata <= Limits::max())) return std::nullopt;
  if (Limits::is_integer && *nodata != std::floor(*nodata)) return std::nullopt;
  return static_cast<Stored>(*nodata);
}

template <class Stored, class Sample, class Convert>
void convertEach(const Stored* stored, std::size_t stride, int count, Sample* target, const Convert& convert) {
  if (stride == 1) {
    std::transform(stored, stored + count, target, convert);
  } else {
    for (int i = 0; i < count; ++i) target[i] = convert(stored[i * stride]);
  }
}

}  // namespace

std::size_t bytesOf(StoredType type) {
  return withStoredType(type, [](auto sample) { return sizeof(sample); });
}

void Storage::describeIn(RasterHeader& header) const {
  withStoredType(type, [&]<class Stored>(Stored) {
    constexpr bool isFloat = std::is_floating_point_v<Stored>;
    constexpr bool isUnsigned = std::is_unsigned_v<Stored>;
    header.depth = std::to_string(8 * sizeof(Stored)) + "-bit" + (isFloat ? " float" : "") +
                   (isFloat || isUnsigned ? "" : " signed");
    header.white = isFloat ? 1 : static_cast<double>(std::numeric_limits<Stored>::max());
    header.kind = isFloat ? RasterKind::floats : RasterKind::image;
    if (header.georeference || !(isFloat || isUnsigned) || scale != 1 || offset != 0 || header.unit.toHeight() != 1)
      header.kind = RasterKind::measured;
    header.type = SampleType::f32;
    header.meaning = {static_cast<float>(scale), static_cast<float>(offset)};

    if constexpr (isUnsigned && sizeof(Stored) <= 2) {
      header.type = sizeof(Stored) == 1 ? SampleType::u8 : SampleType::u16;
      if (const std::optional<Stored> code = nodataAs<Stored>(nodata)) header.meaning.voidCode = *code;
    }
  });
  // Under any other scale or offset, taking the bias off again would round.
  header.biased = type == StoredType::i16 && scale == 1 && offset == 0 && header.planeCount() == 1;
  if (header.biased) {
    header.type = SampleType::u16;
    header.meaning = {1, -int16Bias, 0};
  }
}

void Storage::convert(const std::byte* stored, std::size_t stride, const Rows& target) const {
  withStoredType(type, [&]<class Stored>(Stored) {
    const auto* samples = reinterpret_cast<const Stored*>(stored);
    const std::optional<Stored> declared = nodataAs<Stored>(nodata);
    const bool hasNodata = declared.has_value();
    const Stored code = declared.value_or(0);
    const int count = target.size.width;
    if (target.type == SampleType::f32) {
      const float atCode = hasNodata ? voidHeight : 0;
      convertEach(samples, stride, count, target.row<float>(0), [=](Stored sample) {
        const auto value = static_cast<float>(sample);
        return sample == code ? atCode : value;
      });
    } else if constexpr (std::is_same_v<Stored, std::int16_t>) {
      const std::uint16_t atCode = hasNodata ? 0 : 0x8000;
      convertEach(samples, stride, count, target.row<std::uint16_t>(0),
                  [=](Stored sample) { return sample == code ? atCode : static_cast<std::uint16_t>(sample ^ 0x8000); });
    } else {
      convertEach(samples, stride, count, target.row<Stored>(0), [](Stored sample) { return sample; });
    }
  });
}

}  // namespace heightstack

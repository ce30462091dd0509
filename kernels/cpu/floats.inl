// A vector of floats, and the operations that cell maths uses. Included once for each instruction set, inside its
// namespace.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Bits = hn::Vec<BitsTag>;
using Mask = hn::Mask<FloatTag>;

inline constexpr int lanes = static_cast<int>(hn::MaxLanes(FloatTag()));

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats countFrom(int first) { return splat(static_cast<float>(first)) + hn::Iota(FloatTag(), 0); }
HWY_INLINE Floats select(Mask condition, Floats yes, Floats no) { return hn::IfThenElse(condition, yes, no); }
HWY_INLINE Mask isVoid(Floats value) { return hn::IsNaN(value); }
HWY_INLINE Floats minimum(Floats a, Floats b) { return hn::Min(a, b); }
HWY_INLINE Floats maximum(Floats a, Floats b) { return hn::Max(a, b); }
HWY_INLINE Mask both(Mask a, Mask b) { return hn::And(a, b); }
HWY_INLINE Mask unless(Mask holds, Mask exception) { return hn::AndNot(exception, holds); }
HWY_INLINE bool anyOf(Mask mask) { return !hn::AllFalse(FloatTag(), mask); }
HWY_INLINE Floats absolute(Floats value) { return hn::Abs(value); }
HWY_INLINE Floats roundDown(Floats value) { return hn::Floor(value); }
/// Clamps a value to the range from 0 to 1. NaN gives 0.
HWY_INLINE Floats saturated(Floats value) { return hn::IfThenElseZero(value > splat(0), hn::Min(value, splat(1))); }
HWY_INLINE Floats squareRoot(Floats value) { return hn::Sqrt(value); }
HWY_INLINE Floats inverseSquareRoot(Floats value) { return splat(1) / hn::Sqrt(value); }
HWY_INLINE void store(Floats values, float* target) { hn::StoreU(values, FloatTag(), target); }

HWY_INLINE Bits splatBits(std::uint32_t value) { return hn::Set(BitsTag(), value); }
HWY_INLINE Bits bitsOf(Floats value) { return hn::BitCast(BitsTag(), value); }
HWY_INLINE Floats floatsOf(Bits bits) { return hn::BitCast(FloatTag(), bits); }
template <int Places>
HWY_INLINE Bits shiftedRight(Bits bits) {
  return hn::ShiftRight<Places>(bits);
}

template <class Sample>
HWY_INLINE Floats loadSamples(const Sample* first) {
  const auto samples = hn::LoadU(hn::Rebind<Sample, FloatTag>(), first);
  if constexpr (std::is_floating_point_v<Sample>) {
    return samples;
  } else {
    return hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), samples));
  }
}

/// Holds, for each lane, Count samples from column x of row y on. The lanes must lie within 2 GiB of each other.
template <class Sample, int Count>
class Gathered {
 public:
  HWY_INLINE Gathered(const Sample* first, int pitch, Floats x, Floats y) {
    const auto rows = hn::ConvertTo(IntTag(), y);
    const int row = hn::GetLane(rows);
    const auto index = (rows - hn::Set(IntTag(), row)) * hn::Set(IntTag(), pitch) + hn::ConvertTo(IntTag(), x);
    const auto offsets = hn::ShiftLeft<sizeof(Sample) / 2>(index);
    const auto* start = reinterpret_cast<const std::uint32_t*>(first + static_cast<std::ptrdiff_t>(row) * pitch);
    for (int n = 0; n < wordCount; ++n) words_[n] = hn::GatherOffset(BitsTag(), start + n, offsets);
  }

  HWY_INLINE Floats operator[](int n) const {
    if constexpr (std::is_floating_point_v<Sample>) {
      return floatsOf(words_[n]);
    } else {
      const Bits word = hn::ShiftRightSame(words_[n / perWord], n % perWord * 8 * sizeof(Sample));
      return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), word & splatBits(std::numeric_limits<Sample>::max())));
    }
  }

 private:
  /// A gather costs the same whatever it fetches, so narrow samples come several to a word.
  static constexpr int perWord = 4 / sizeof(Sample);
  static constexpr int wordCount = divideUp(Count, perWord);
  Bits words_[wordCount];
};

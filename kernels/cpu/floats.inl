// A vector of floats, and the operations that cell maths uses. Included once for each instruction set, inside its
// namespace.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Mask = hn::Mask<FloatTag>;

inline constexpr int lanes = static_cast<int>(hn::MaxLanes(FloatTag()));

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats countFrom(int first) { return splat(static_cast<float>(first)) + hn::Iota(FloatTag(), 0); }
HWY_INLINE Floats select(Mask condition, Floats yes, Floats no) { return hn::IfThenElse(condition, yes, no); }
HWY_INLINE Mask isVoid(Floats value) { return hn::IsNaN(value); }
HWY_INLINE Floats minimum(Floats a, Floats b) { return hn::Min(a, b); }
HWY_INLINE Floats maximum(Floats a, Floats b) { return hn::Max(a, b); }
HWY_INLINE Floats inverseSquareRoot(Floats value) { return splat(1) / hn::Sqrt(value); }
HWY_INLINE void store(Floats values, float* target) { hn::StoreU(values, FloatTag(), target); }

template <class Sample>
HWY_INLINE Floats loadSamples(const Sample* first) {
  const auto samples = hn::LoadU(hn::Rebind<Sample, FloatTag>(), first);
  if constexpr (std::is_floating_point_v<Sample>) {
    return samples;
  } else {
    return hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), samples));
  }
}

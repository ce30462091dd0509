#include "app/mesh/worst_sample.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/mesh/worst_sample.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heightstack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, BlockHeights::rowPadding> floatTag;
constexpr hn::RebindToSigned<decltype(floatTag)> intTag;
using Floats = hn::Vec<decltype(floatTag)>;
using Ints = hn::Vec<decltype(intTag)>;
constexpr int runLength = static_cast<int>(hn::MaxLanes(floatTag));

/// A corner's barycentric weight, times twice the face's area. It is an integer, and negative beyond the opposite side.
struct CornerWeight {
  int perColumn, perRow, atOrigin;

  HWY_INLINE CornerWeight(Node from, Node to)
      : perColumn(from.y - to.y), perRow(to.x - from.x), atOrigin(from.x * to.y - from.y * to.x) {}

  HWY_INLINE int at(int x, int y) const { return perColumn * x + perRow * y + atOrigin; }
  HWY_INLINE Ints alongRun(int x, int y) const {
    return hn::Set(intTag, at(x, y)) + hn::Iota(intTag, 0) * hn::Set(intTag, perColumn);
  }
};

/// Measures runs of samples against one face. Errors stay multiplied by twice its area, so that they are exactly 0 at
/// its corners and on level ground.
class FaceScan {
 public:
  HWY_INLINE FaceScan(const BlockHeights& heights, const Face& face)
      : heights_(heights),
        ofB_(face.corners[2], face.corners[0]),
        ofC_(face.corners[0], face.corners[1]),
        area_(doubleArea(face.corners[0], face.corners[1], face.corners[2])),
        heightA_(hn::Set(floatTag, heights.at(face.corners[0]))),
        riseB_(hn::Set(floatTag, heights.at(face.corners[1])) - heightA_),
        riseC_(hn::Set(floatTag, heights.at(face.corners[2])) - heightA_) {}

  /// Later runs, which may start again from the top, lose ties to all earlier ones.
  HWY_INLINE void startSecondRound() { round_ = secondRound; }

  /// Measures one run from column x in each of these rows.
  HWY_INLINE void takeRuns(int x, int top, int bottom) {
    Ints weightB = ofB_.alongRun(x, top);
    Ints weightC = ofC_.alongRun(x, top);
    Ints place = hn::Iota(intTag, 0) + hn::Set(intTag, round_ | top << 16 | x);
    const Ints beforeBorder = hn::Set(intTag, heights_.farCorner.x - 1 - x) - hn::Iota(intTag, 0);
    const float* run = heights_.data + top * heights_.pitch + x;
    for (int y = top; y <= bottom; ++y, run += heights_.pitch) {
      const Ints weightA = hn::Set(intTag, area_) - weightB - weightC;
      const Ints signs = hn::Or(hn::Or(weightA, beforeBorder), hn::Or(weightB, weightC));
      const Floats plane = riseB_ * hn::ConvertTo(floatTag, weightB) + riseC_ * hn::ConvertTo(floatTag, weightC);
      const Floats ground = (hn::LoadU(floatTag, run) - heightA_) * hn::Set(floatTag, static_cast<float>(area_));
      const Floats error =
          hn::Or(hn::Abs(ground - plane), hn::And(hn::BitCast(floatTag, signs), hn::SignBit(floatTag)));
      const auto isWorse = error > errors_;
      errors_ = hn::IfThenElse(isWorse, error, errors_);
      places_ = hn::IfThenElse(hn::RebindMask(intTag, isWorse), place, places_);
      weightB += hn::Set(intTag, ofB_.perRow);
      weightC += hn::Set(intTag, ofC_.perRow);
      place += hn::Set(intTag, 1 << 16);
    }
  }

  /// Stores the worst sample in the face. Of equal errors, the first that was measured wins.
  HWY_INLINE void report(Face& face) const {
    const Floats greatest = hn::MaxOfLanes(floatTag, errors_);
    const Ints never = hn::Set(intTag, std::numeric_limits<int>::max());
    const Ints candidates = hn::IfThenElse(hn::RebindMask(intTag, errors_ == greatest), places_, never);
    const int place = hn::GetLane(hn::MinOfLanes(intTag, candidates));
    face.worst = Node::at(place & 0xffff, (place & ~secondRound) >> 16);
    face.error = hn::GetLane(greatest) / static_cast<float>(area_);
  }

 private:
  static constexpr int secondRound = 1 << 30;

  const BlockHeights& heights_;
  CornerWeight ofB_, ofC_;
  int area_;
  int round_ = 0;
  Floats heightA_, riseB_, riseC_;
  Floats errors_ = hn::Zero(floatTag);
  Ints places_ = hn::Zero(intTag);
};

/// Scans each row only between the face's sides, since a long, thin face fills little of its bounding box.
HWY_INLINE void scanWideFace(FaceScan& scan, const Face& face, int left, int top, int right, int bottom) {
  const auto& [a, b, c] = face.corners;
  const std::array<CornerWeight, 3> sides{{{a, b}, {b, c}, {c, a}}};
  for (int y = top; y <= bottom; ++y) {
    int first = left;
    int last = right;
    for (const CornerWeight& side : sides) {
      if (side.perColumn > 0) first = std::max(first, -side.at(0, y) / side.perColumn);
      if (side.perColumn < 0) last = std::min(last, -side.at(0, y) / side.perColumn);
    }
    for (int x = first; x <= last; x += runLength) scan.takeRuns(x, y, y);
  }
}

void findWorstSamples(const BlockHeights& heights, Face* faces, std::span<const int> chosen) {
  for (const int index : chosen) {
    Face& face = faces[index];
    const auto [a, b, c] = face.corners;
    const int left = std::max<int>(std::min({a.x, b.x, c.x}), 1);
    const int right = std::max({a.x, b.x, c.x});
    const int top = std::max<int>(std::min({a.y, b.y, c.y}), 1);
    const int bottom = std::min<int>(std::max({a.y, b.y, c.y}), heights.farCorner.y - 1);
    FaceScan scan(heights, face);
    if (right - left < runLength) {
      scan.takeRuns(left, top, bottom);
    } else {
      // On terraces many errors are equal. A vertex from the middle halves the face, while one from the top only trims
      // it. Narrow faces start from the top, so that every instruction set gives the same result.
      const int middle = right - left < BlockHeights::rowPadding ? top : (top + bottom + 1) / 2;
      scanWideFace(scan, face, left, middle, right, bottom);
      scan.startSecondRound();
      scanWideFace(scan, face, left, top, right, middle - 1);
    }
    scan.report(face);
  }
}

}  // namespace
}  // namespace heightstack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {

HWY_EXPORT(findWorstSamples);

void findWorstSamples(const BlockHeights& heights, Face* faces, std::span<const int> chosen) {
  HWY_DYNAMIC_DISPATCH(findWorstSamples)(heights, faces, chosen);
}

}  // namespace heightstack
#endif

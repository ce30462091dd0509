#include "app/shapes/regression.hpp"

#include <algorithm>
#include <cmath>

namespace heightstack {
namespace {

/// The derivative of the least cost so far, by the height of the last station. It is piecewise linear and rising, and
/// is kept as the kinks on either side of its zero, with the nearest last.
class CostDerivative {
 public:
  double zero() const { return zero_; }

  /// Lets the next station differ by up to `limit`, which opens a level stretch around the zero.
  void widen(double limit) {
    for (Side& side : sides_) {
      side.shift += side.sign * limit;
      side.kinks.push_back({zero_ + side.sign * limit - side.shift, slope_});
    }
    slope_ = 0;
  }

  void add(double target, double weight) {
    slope_ += weight;
    double value = weight * (zero_ - target);
    Side& ahead = sides_[value > 0 ? 0 : 1];
    Side& behind = sides_[value > 0 ? 1 : 0];
    while (!ahead.kinks.empty()) {
      const double place = ahead.kinks.back().place + ahead.shift;
      const double there = value + slope_ * (place - zero_);
      if (there * ahead.sign >= 0) break;
      const double change = ahead.kinks.back().change;
      ahead.kinks.pop_back();
      behind.kinks.push_back({place - behind.shift, -change});
      slope_ = std::max(slope_ + change, weight);
      zero_ = place;
      value = there;
    }
    zero_ -= value / slope_;
  }

 private:
  struct Kink {
    double place;
    double change;  ///< What the slope gains on passing it, away from the zero.
  };
  struct Side {
    double sign;
    double shift = 0;  ///< What has yet to be added to each place.
    std::vector<Kink> kinks;
  };

  std::array<Side, 2> sides_{{{-1}, {1}}};
  double zero_ = 0;
  double slope_ = 0;
};

}  // namespace

bool fillGaps(std::span<const Station> stations, std::vector<double>& values) {
  std::optional<std::size_t> last;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    const std::size_t from = last.value_or(i);
    for (std::size_t gap = last ? from + 1 : 0; gap < i; ++gap) {
      const double run = stations[i].distance - stations[from].distance;
      values[gap] =
          std::lerp(values[from], values[i], run > 0 ? (stations[gap].distance - stations[from].distance) / run : 0);
    }
    last = i;
  }
  if (last) std::fill(values.begin() + static_cast<std::ptrdiff_t>(*last), values.end(), double{values[*last]});
  return last.has_value();
}

std::vector<double> smoothed(std::span<const Station> stations, std::vector<double> values, double length,
                             bool keepsNodes) {
  // This is one implicit step of diffusion, whose tridiagonal system is solved by elimination.
  std::vector<double> ofNext(values.size());
  for (std::size_t i = 1; i + 1 < values.size(); ++i) {
    if (keepsNodes && stations[i].node >= 0) continue;
    const double before = stations[i].distance - stations[i - 1].distance;
    const double after = stations[i + 1].distance - stations[i].distance;
    const double pull = 2 * length * length / (before + after);
    const double pivot = 1 + pull / before * (1 - ofNext[i - 1]) + pull / after;
    ofNext[i] = pull / after / pivot;
    values[i] = (values[i] + pull / before * values[i - 1]) / pivot;
  }
  for (std::size_t i = values.size(); i-- > 1;) values[i - 1] += ofNext[i - 1] * values[i];
  return values;
}

std::vector<double> limitedFit(std::span<const double> targets, std::span<const double> weights,
                               std::span<const double> limits) {
  // The best height of each station, given those before it, is then held to the one after it.
  std::vector<double> values(targets.size());
  CostDerivative derivative;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i > 0) derivative.widen(limits[i]);
    derivative.add(targets[i], weights[i]);
    values[i] = derivative.zero();
  }
  for (std::size_t i = values.size(); i-- > 1;)
    values[i - 1] = std::clamp(values[i - 1], values[i] - limits[i], values[i] + limits[i]);
  return values;
}

}  // namespace heightstack

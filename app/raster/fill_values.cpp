#include "app/raster/fill_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace heightstack {
namespace {

/// Tracks the three greatest distinct values, greatest first, and how often each occurs.
class GreatestValues {
 public:
  void add(float value) {
    if (!(value >= values_.back().value)) return;
    auto* const place = std::ranges::find_if(values_, [&](const Counted& held) { return held.value <= value; });
    if (place->value != value) {
      std::shift_right(place, values_.end(), 1);
      *place = {value};
    }
    ++place->count;
  }

  void addFillsTo(std::vector<float>& fills, float sign) const {
    for (std::size_t i = 0; i + 1 < values_.size(); ++i) {
      const auto [value, count] = values_[i];
      if (value <= leastFillMagnitude || count < 2 || values_[i + 1].value >= value / 2) return;
      fills.push_back(sign * value);
    }
  }

 private:
  struct Counted {
    float value = -HeightRange::infinity;
    std::size_t count = 0;
  };

  std::array<Counted, 3> values_;
};

}  // namespace

std::vector<float> fillValuesIn(RasterReader& reader) {
  GreatestValues highest;
  GreatestValues lowest;
  scanRows(reader, [&](std::span<const float> row) {
    for (const float value : row) {
      highest.add(value);
      lowest.add(-value);
    }
    return true;
  });
  std::vector<float> fills;
  highest.addFillsTo(fills, 1);
  lowest.addFillsTo(fills, -1);
  return fills;
}

}  // namespace heightstack

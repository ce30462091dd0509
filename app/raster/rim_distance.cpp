// Felzenszwalb and Huttenlocher's distance transform: down each column, and then the lower envelope along each row.
#include "app/raster/rim_distance.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace heightstack {
namespace {

constexpr float noVoid = HeightRange::infinity;

void countRowsToVoids(const Rows& rows) {
  const int width = rows.size.width;
  for (int y = 0; y < rows.size.height; ++y) {
    auto* row = rows.row<float>(y);
    const float* above = rows.row<float>(std::max(y - 1, 0));
    for (int x = 0; x < width; ++x) {
      const float fromAbove = y > 0 ? above[x] + 1 : noVoid;
      row[x] = std::isnan(row[x]) ? 0 : fromAbove;
    }
  }
  for (int y = rows.size.height - 1; y-- > 0;) {
    auto* row = rows.row<float>(y);
    const float* below = rows.row<float>(y + 1);
    for (int x = 0; x < width; ++x) row[x] = std::min(row[x], below[x] + 1);
  }
}

/// The squared distance to one column's nearest void, as it varies along a row.
struct Parabola {
  double column;
  double lift;
  double lowestFrom;
};

void measureRow(std::span<float> row, double aspect, std::vector<Parabola>& envelope) {
  envelope.clear();
  for (std::size_t x = 0; x < row.size(); ++x) {
    if (row[x] == noVoid) continue;
    Parabola next{static_cast<double>(x), (aspect * row[x]) * (aspect * row[x]), -noVoid};
    while (!envelope.empty()) {
      const Parabola& last = envelope.back();
      next.lowestFrom = ((next.lift - last.lift) / (next.column - last.column) + next.column + last.column) / 2;
      if (next.lowestFrom > last.lowestFrom) break;
      envelope.pop_back();
    }
    envelope.push_back(next);
  }
  const auto step = static_cast<float>(std::max(aspect, 1.0));
  auto lowest = envelope.begin();
  for (std::size_t x = 0; x < row.size(); ++x) {
    while (lowest + 1 != envelope.end() && lowest[1].lowestFrom <= static_cast<double>(x)) ++lowest;
    const double across = static_cast<double>(x) - lowest->column;
    row[x] = std::max(std::sqrt(static_cast<float>(across * across + lowest->lift)) - step, 0.0f);
  }
}

}  // namespace

void measureFromRim(const Raster& samples, double aspect) {
  const auto [width, height] = samples.size();
  using Span = tbb::blocked_range<int>;
  tbb::parallel_for(Span(0, width, 1024), [&](const Span& columns) {
    countRowsToVoids(samples.rows().part({columns.begin(), 0, columns.end(), height}));
  });
  tbb::parallel_for(Span(0, height), [&](const Span& rows) {
    std::vector<Parabola> envelope;
    for (int y = rows.begin(); y < rows.end(); ++y) {
      measureRow({samples.rows().row<float>(y), static_cast<std::size_t>(width)}, aspect, envelope);
    }
  });
}

}  // namespace heightstack

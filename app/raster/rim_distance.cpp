// Felzenszwalb and Huttenlocher's distance transform scans each column, and then takes the lower envelope along each
// row.
#include "app/raster/rim_distance.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace heightstack {
namespace {

constexpr float noVoid = HeightRange::infinity;

/// Counts rows to the nearest void, downward or upward. `last` carries the counts from one band of rows to the next.
void countRowsToVoids(const Rows& rows, bool downward, std::vector<float>& last) {
  tbb::parallel_for(tbb::blocked_range(0, rows.size.width, 1024), [&](const tbb::blocked_range<int>& columns) {
    for (int n = 0; n < rows.size.height; ++n) {
      auto* row = rows.row<float>(downward ? n : rows.size.height - 1 - n);
      for (int x = columns.begin(); x < columns.end(); ++x) {
        const float nearest = downward ? last[x] + 1 : std::min(row[x], last[x] + 1);
        last[x] = row[x] = std::isnan(row[x]) ? 0 : nearest;
      }
    }
  });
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

void measureFromRim(const SpillableRaster& samples, double aspect) {
  const Rect all = samples.cells();
  std::vector<float> last(all.size().width, noVoid);
  std::vector<Rect> bands;
  forEachBand(all, samples.bandRows(), [&](Rect band) {
    const Piece piece = samples.read(bands.emplace_back(band));
    countRowsToVoids(piece.rows, true, last);
    samples.write(band, piece.rows);
  });
  std::ranges::fill(last, noVoid);
  std::ranges::reverse(bands);
  for (const Rect band : bands) {
    const Piece piece = samples.read(band);
    countRowsToVoids(piece.rows, false, last);
    tbb::parallel_for(tbb::blocked_range(0, piece.rows.size.height), [&](const tbb::blocked_range<int>& rows) {
      std::vector<Parabola> envelope;
      for (int y = rows.begin(); y < rows.end(); ++y)
        measureRow({piece.rows.row<float>(y), last.size()}, aspect, envelope);
    });
    samples.write(band, piece.rows);
  }
}

}  // namespace heightstack

// Solves Laplace's equation from coarse to fine. Each level starts from the coarser one, and so needs few sweeps.
#include "app/raster/fill_voids.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace heightstack {
namespace {

/// A run of voids in columns [first, end) of one row.
struct Gap {
  int first;
  int end;
};
using GapsByRow = std::vector<std::vector<Gap>>;

GapsByRow gapsIn(const Rows& heights) {
  GapsByRow gaps(heights.size.height);
  tbb::parallel_for(0, heights.size.height, [&](int y) {
    const float* row = heights.row<float>(y);
    for (int x = 0; x < heights.size.width; ++x) {
      if (!std::isnan(row[x])) continue;
      if (gaps[y].empty() || gaps[y].back().end != x) gaps[y].push_back({x, x});
      ++gaps[y].back().end;
    }
  });
  return gaps;
}

/// Halves a raster. Each cell is the mean of those of its four samples that are not voids.
void halve(const Rows& fine, const Rows& coarse) {
  tbb::parallel_for(0, coarse.size.height, [&](int y) {
    const float* north = fine.row<float>(2 * y);
    const float* south = fine.row<float>(std::min(2 * y + 1, fine.size.height - 1));
    for (int x = 0; x < coarse.size.width; ++x) {
      const int west = 2 * x;
      const int east = std::min(west + 1, fine.size.width - 1);
      double sum = 0;
      int count = 0;
      for (const float height : {north[west], north[east], south[west], south[east]}) {
        sum += std::isnan(height) ? 0 : height;
        count += std::isnan(height) ? 0 : 1;
      }
      coarse.row<float>(y)[x] = count > 0 ? static_cast<float>(sum / count) : voidHeight;
    }
  });
}

SpillableRaster halved(const SpillableRaster& fine) {
  const Rect all = fine.cells();
  SpillableRaster coarse({0, 0, divideUp(all.right, 2), divideUp(all.bottom, 2)}, SampleType::f32, fine.spillPool());
  forEachBand(all, roundUp(std::min(fine.bandRows(), 2 * coarse.bandRows()), 2), [&](Rect band) {
    const Piece piece = coarse.bufferFor(coarse.cells().withRows(band.top / 2, divideUp(band.bottom, 2)));
    halve(fine.read(band).rows, piece.rows);
    coarse.write(piece.cells, piece.rows);
  });
  return coarse;
}

void startFrom(const SpillableRaster& level, const GapsByRow& gaps, const Piece& fine) {
  const Rect all = level.cells();
  const Piece coarse = level.read(all.withRows(fine.cells.top / 2 - 1, fine.cells.bottom / 2 + 2).within(all));
  const auto beside = [](int index, int side) {
    return std::clamp(index / 2 + (index % 2 == 0 ? -1 : 1), 0, side - 1);
  };
  tbb::parallel_for(0, fine.rows.size.height, [&](int y) {
    const float* near = coarse.floats().at(0, (fine.cells.top + y) / 2);
    const float* far = coarse.floats().at(0, beside(fine.cells.top + y, all.bottom));
    for (const Gap& gap : gaps[y]) {
      for (int x = gap.first; x < gap.end; ++x) {
        const int other = beside(x, all.right);
        fine.rows.row<float>(y)[x] =
            std::lerp(std::lerp(near[x / 2], near[other], 0.25f), std::lerp(far[x / 2], far[other], 0.25f), 0.25f);
      }
    }
  });
}

/// Relaxes the red or the black cells. Each colour depends only on the other, so any thread count gives the same bits.
void relax(const Rows& heights, const GapsByRow& gaps, int colour) {
  const int lastColumn = heights.size.width - 1;
  tbb::parallel_for(0, heights.size.height, [&](int y) {
    const float* north = heights.row<float>(std::max(y - 1, 0));
    const float* south = heights.row<float>(std::min(y + 1, heights.size.height - 1));
    auto* row = heights.row<float>(y);
    for (const Gap& gap : gaps[y]) {
      for (int x = gap.first + (gap.first + y + colour) % 2; x < gap.end; x += 2) {
        row[x] = 0.25f * ((north[x] + south[x]) + (row[std::max(x - 1, 0)] + row[std::min(x + 1, lastColumn)]));
      }
    }
  });
}

void fillLevel(const SpillableRaster& level, const SpillableRaster& coarser, int sweeps) {
  // The error at a band's edge spreads one row in each half sweep, so with this margin the result does not depend on
  // the bands.
  const int margin = 2 * sweeps;
  // A band is written only once the next has read its margin.
  Piece filled;
  Rect inner;
  forEachBand(level.cells(), std::max(level.bandRows(), 2 * margin), [&](Rect band) {
    Piece piece = level.read(band.grown(margin).within(level.cells()));
    if (!inner.empty()) level.write(inner, filled.part(inner));
    filled = std::move(piece);
    const GapsByRow gaps = gapsIn(filled.rows);
    inner = std::ranges::all_of(gaps, &std::vector<Gap>::empty) ? Rect{} : band;
    if (inner.empty()) return;
    startFrom(coarser, gaps, filled);
    for (int half = 0; half < margin; ++half) relax(filled.rows, gaps, (half + filled.cells.top) % 2);
  });
  if (!inner.empty()) level.write(inner, filled.part(inner));
}

}  // namespace

void fillVoids(const SpillableRaster& heights) {
  std::vector<SpillableRaster> levels{heights};
  while (levels.back().cells().size().cells() > 1) levels.push_back(halved(levels.back()));
  for (std::size_t level = levels.size() - 1; level-- > 0; levels.pop_back())
    fillLevel(levels[level], levels[level + 1], 8 << std::min<std::size_t>(level, 3));
}

}  // namespace heightstack

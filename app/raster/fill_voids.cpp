// Laplace's equation, solved from coarse to fine: each level starts from the one below it and needs few sweeps.
#include "app/raster/fill_voids.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace heightstack {
namespace {

/// Columns [first, end) of one row.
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

/// Half the size, each cell the mean of the heights among its four.
Raster halved(const Rows& fine) {
  Raster coarse({divideUp(fine.size.width, 2), divideUp(fine.size.height, 2)}, SampleType::f32);
  tbb::parallel_for(0, coarse.size().height, [&](int y) {
    const float* north = fine.row<float>(2 * y);
    const float* south = fine.row<float>(std::min(2 * y + 1, fine.size.height - 1));
    for (int x = 0; x < coarse.size().width; ++x) {
      const int west = 2 * x;
      const int east = std::min(west + 1, fine.size.width - 1);
      double sum = 0;
      int count = 0;
      for (const float height : {north[west], north[east], south[west], south[east]}) {
        sum += std::isnan(height) ? 0 : height;
        count += std::isnan(height) ? 0 : 1;
      }
      coarse.rows().row<float>(y)[x] = count > 0 ? static_cast<float>(sum / count) : voidHeight;
    }
  });
  return coarse;
}

void startFrom(const Rows& coarse, const GapsByRow& gaps, const Rows& fine) {
  const auto beside = [](int index, int side) {
    return std::clamp(index / 2 + (index % 2 == 0 ? -1 : 1), 0, side - 1);
  };
  tbb::parallel_for(0, fine.size.height, [&](int y) {
    const float* near = coarse.row<float>(y / 2);
    const float* far = coarse.row<float>(beside(y, coarse.size.height));
    for (const Gap& gap : gaps[y]) {
      for (int x = gap.first; x < gap.end; ++x) {
        const int other = beside(x, coarse.size.width);
        fine.row<float>(y)[x] =
            std::lerp(std::lerp(near[x / 2], near[other], 0.25f), std::lerp(far[x / 2], far[other], 0.25f), 0.25f);
      }
    }
  });
}

/// Sweeps one colour of a chessboard, whose cells depend only on the other, so any thread count gives the same bits.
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

}  // namespace

void fillVoids(const Raster& heights) {
  std::vector<Raster> coarser;
  std::vector<Rows> levels{heights.rows()};
  while (levels.back().size.cells() > 1) levels.push_back(coarser.emplace_back(halved(levels.back())).rows());

  for (std::size_t level = levels.size() - 1; level-- > 0;) {
    const GapsByRow gaps = gapsIn(levels[level]);
    startFrom(levels[level + 1], gaps, levels[level]);
    const int sweeps = 8 << std::min<std::size_t>(level, 3);
    for (int half = 0; half < 2 * sweeps; ++half) relax(levels[level], gaps, half % 2);
  }
}

}  // namespace heightstack

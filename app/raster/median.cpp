// Finds a median by radix selection on the high and then the low 16 bits of each float, so that no value is copied.
#include "app/raster/median.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

namespace heightstack {
namespace {

using Counts = std::vector<std::size_t>;
constexpr std::uint32_t halfValues = 1 << 16;
constexpr std::uint32_t signBit = 1U << 31;

/// Returns an integer key that sorts as the floats do.
std::uint32_t keyOf(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return bits >= signBit ? ~bits : bits | signBit;
}

float floatOfKey(std::uint32_t key) { return std::bit_cast<float>(key >= signBit ? key ^ signBit : ~key); }

/// Returns how many values lie in each bin or below it. A key is skipped if `binOf` returns `bins` or more.
template <class BinOf>
Counts runningCounts(const SpillableRaster& values, std::uint32_t bins, const BinOf& binOf) {
  tbb::enumerable_thread_specific<Counts> own(bins);
  forEachBand(values.cells(), values.bandRows(), [&](Rect band) {
    const Piece piece = values.read(band);
    const int rows = 4 * rowsPerBand(piece.rows.rowBytes());
    tbb::parallel_for(0, piece.rows.size.height, rows, [&](int first) {
      Counts& counts = own.local();
      for (int y = first; y < std::min(first + rows, piece.rows.size.height); ++y) {
        for (const float value : std::span(piece.rows.row<float>(y), piece.rows.size.width)) {
          if (const std::uint32_t bin = binOf(keyOf(value)); std::isfinite(value) && bin < bins) ++counts[bin];
        }
      }
    });
  });
  Counts all(bins);
  for (const Counts& counts : own) std::ranges::transform(counts, all, all.begin(), std::plus());
  std::partial_sum(all.begin(), all.end(), all.begin());
  return all;
}

std::uint32_t binOfRank(const Counts& running, std::size_t rank) {
  return std::ranges::upper_bound(running, rank) - running.begin();
}

}  // namespace

std::optional<double> medianOf(const SpillableRaster& values) {
  const Counts coarse = runningCounts(values, halfValues, [](std::uint32_t key) { return key / halfValues; });
  const std::size_t count = coarse.back();
  if (count == 0) return std::nullopt;
  // The middle two lie in one coarse bin, or in two with none but empty ones between them.
  const std::array ranks{(count - 1) / 2, count / 2};
  const std::array highs{binOfRank(coarse, ranks[0]), binOfRank(coarse, ranks[1])};
  const Counts fine = runningCounts(values, 2 * halfValues, [&](std::uint32_t key) {
    if (key / halfValues == highs[0]) return key % halfValues;
    return key / halfValues == highs[1] ? halfValues + key % halfValues : 2 * halfValues;
  });
  double sum = 0;
  for (const std::size_t rank : ranks) {
    const std::uint32_t bin = binOfRank(fine, rank - (highs[0] > 0 ? coarse[highs[0] - 1] : 0));
    sum += floatOfKey(highs[bin / halfValues] * halfValues + bin % halfValues);
  }
  return sum / 2;
}

}  // namespace heightstack

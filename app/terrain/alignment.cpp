#include "app/terrain/alignment.hpp"

#include <cmath>

#include "app/raster/median.hpp"

namespace heightstack {
namespace {

struct Spread {
  double median;
  double scatter;  ///< The normalised median absolute deviation, which is the standard deviation of normal errors.
};

std::optional<Spread> spreadOf(const SpillableRaster& differences) {
  const std::optional<double> median = medianOf(differences);
  if (!median) return std::nullopt;
  forEachBand(differences.cells(), differences.bandRows(), [&](Rect band) {
    const Piece piece = differences.read(band);
    for (int y = 0; y < band.size().height; ++y) {
      for (float& value : std::span(piece.rows.row<float>(y), band.size().width))
        value = std::abs(value - static_cast<float>(*median));
    }
    differences.write(band, piece.rows);
  });
  return Spread{*median, 1.4826 * medianOf(differences).value_or(0)};
}

}  // namespace

Alignment measureAlignment(std::optional<Stable> stable, const std::function<SpillableRaster(Stable)>& build) {
  Alignment alignment{medianOf(build(stable.value_or(Stable::all)))};
  if (stable) return alignment;
  const std::optional<Spread> inside = spreadOf(build(Stable::inside));
  const std::optional<Spread> outside = spreadOf(build(Stable::outside));
  // Floats of a few thousand metres are rounded by this much, even where two surveys agree exactly.
  constexpr double rounding = 1e-3;
  if (inside && outside &&
      std::abs(inside->median - outside->median) > (inside->scatter + outside->scatter) / 2 + rounding)
    alignment.disagreement = {inside->median, outside->median};
  return alignment;
}

}  // namespace heightstack

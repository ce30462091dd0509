#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// Decides how the voids within a cell affect its average.
enum class VoidRule : std::uint8_t {
  majority,  ///< The cell is a void if most of it is.
  coverage,  ///< The share of the cell that has heights multiplies its alpha, so that volume is kept.
};

struct CoveredValue {
  float value;
  float alpha;
};

/// Applies VoidRule::coverage to a cell's mean and mean alpha. Shares within rounding of 0 and 1 count as those.
inline CoveredValue withShare(float mean, float alpha, double share) {
  if (!(share > 1e-4)) return {voidHeight, 0};
  return {mean, share > 0.999 ? alpha : static_cast<float>(alpha * share)};
}

/// Averages a raster down to `size`, corner sample on corner sample, as floats in the source's own numbers.
ReaderPointer shrunk(ReaderPointer source, Size size, VoidRule rule = VoidRule::majority);

}  // namespace heightstack

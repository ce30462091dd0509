// Maps of bytes, such as weights and colours.
#pragma once

#include <algorithm>

#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// Rounds a value that is never negative.
inline std::uint8_t byteOf(float value) { return static_cast<std::uint8_t>(static_cast<int>(2 * value + 1) / 2); }

inline void fillBytes(const SpillableRaster& raster, Rect cells, std::uint8_t value) {
  if (cells.empty()) return;
  forEachBand(cells, rowsPerBand(cells.size().width), [&](Rect band) {
    const Piece piece = raster.bufferFor(band);
    for (int y = 0; y < band.size().height; ++y) std::fill_n(piece.rows.row<std::uint8_t>(y), band.size().width, value);
    raster.write(band, piece.rows);
  });
}

}  // namespace heightstack

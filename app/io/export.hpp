// Heights to a heightmap file, and the file beside it that states what its format cannot.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"
#include "app/raster/raster.hpp"

namespace heightstack {

struct ExportSettings {
  std::filesystem::path file;
  std::optional<Range> range;           ///< Of 16-bit greys. One that would clip is an error.
  std::optional<Range> preferredRange;  ///< Taken in its place if the heights fit.
};

struct ExportReport {
  std::optional<std::filesystem::path> sidecar;
  HeightRange heights;         ///< Before voids were filled.
  std::optional<Range> range;  ///< For 16-bit greys.
  std::vector<std::string> notes;
};

/// Throws UsageError or FileError for what can be known to fail before there are heights.
void checkExport(const ExportSettings& settings);

/// Fills the voids of `heights` where the format has none. On failure, earlier files stay as they were.
ExportReport exportHeights(const Raster& heights, const Grid& grid, const std::optional<Georeference>& place,
                           const ExportSettings& settings);

}  // namespace heightstack

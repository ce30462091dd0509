// What an export wrote.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/sidecar.hpp"
#include "app/mesh/mesh_export.hpp"

namespace heightstack {

struct ExportReport {
  std::vector<std::filesystem::path> files;
  std::optional<std::filesystem::path> sidecar;  ///< The sidecar of the first file.
  std::optional<std::filesystem::path> vrt;
  Grid grid;  ///< The grid as it was written. `place` is as written too.
  std::optional<Georeference> place;
  HeightRange heights;         ///< The range of heights before voids were filled.
  std::optional<Range> range;  ///< The heights of black and white, for 16-bit greys.
  std::string_view rangeUnit = "m";
  std::optional<EngineNumbers> engine;
  std::vector<std::string> materials;  ///< Their names, in the order of their channels or numbers.
  std::optional<MeshReport> mesh;      ///< The totals over all tiles of the mesh.
  std::vector<std::string> notes;
};

/// Returns a line about the files, and more lines for the numbers that an engine needs.
std::string describeExport(const ExportReport& report);

}  // namespace heightstack

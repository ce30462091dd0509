// What an export wrote.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/sidecar.hpp"
#include "app/mesh/mesh_export.hpp"

namespace heightstack {

struct ExportReport {
  std::vector<std::filesystem::path> files;
  std::optional<std::filesystem::path> sidecar;  ///< Of the first.
  std::optional<std::filesystem::path> vrt;
  Grid grid;  ///< As written, as is the next.
  std::optional<Georeference> place;
  HeightRange heights;         ///< Before voids were filled.
  std::optional<Range> range;  ///< For 16-bit greys.
  std::optional<EngineNumbers> engine;
  std::optional<MeshReport> mesh;  ///< Of all its tiles together.
  std::vector<std::string> notes;
};

/// A line on its files, and more for the numbers that an engine needs.
std::string describeExport(const ExportReport& report);

}  // namespace heightstack

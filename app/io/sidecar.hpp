// The sidecar `t.png.json` states what `t.png` cannot. docs/formats.md lists the keys.
#pragma once

#include <array>
#include <bit>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"

namespace heightstack {

/// The numbers that a user must type into an engine to import a heightmap.
struct EngineNumbers {
  std::string name;
  std::vector<std::pair<std::string, double>> numbers;
};

struct Sidecar {
  std::optional<Size> size;
  std::optional<Range> range;
  std::optional<std::array<double, 2>> cellSize;
  std::optional<std::endian> byteOrder;
  std::optional<Affine> transform;
  std::string crs;
  bool flipY = false;
  std::optional<bool> sharesBorders;
  std::optional<EngineNumbers> engine;  ///< These are written for the user, and are never read back.
  bool hasVersion = false;
};

std::filesystem::path sidecarPathOf(const std::filesystem::path& raster);

/// Returns the path of the `.aux.xml`, in which GDAL keeps what a format cannot state.
inline std::filesystem::path gdalNotesOf(const std::filesystem::path& raster) { return raster.string() + ".aux.xml"; }

/// Returns the names that a world file of this raster may have, such as `t.pgw`, `t.pngw` and `t.wld` for `t.png`.
std::vector<std::filesystem::path> worldFileNamesOf(const std::filesystem::path& raster);
/// Returns the raster's world file, if one exists.
std::optional<std::filesystem::path> worldFileOf(const std::filesystem::path& raster);

/// Returns nothing if the raster has no sidecar. Throws FileError if the sidecar is damaged.
std::optional<Sidecar> readSidecarOf(const std::filesystem::path& raster);

nlohmann::ordered_json jsonOf(const EngineNumbers& engine);
std::string textOf(const Sidecar& sidecar);

}  // namespace heightstack

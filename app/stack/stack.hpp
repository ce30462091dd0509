// The document: layers and settings as plain values. It holds no samples.
#pragma once

#include <bit>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"
#include "kernels/job.hpp"

namespace heightstack {

/// Ways to pack a height into red, green and blue.
enum class Encoding : std::uint8_t { terrainRgb, terrarium };

/// What a file cannot say about itself.
struct ReadHints {
  std::optional<Size> rawSize;
  std::optional<std::endian> byteOrder;
  std::optional<Encoding> encoding;
  std::string variable;  ///< Of a NetCDF file that has several.

  bool operator==(const ReadHints&) const = default;
};

/// A file, or a set of tiles.
struct RasterSource {
  std::filesystem::path path;                ///< The file, or the first tile.
  std::vector<std::filesystem::path> tiles;  ///< All of them, or none for a single file.

  std::span<const std::filesystem::path> files() const { return tiles.empty() ? std::span(&path, 1) : tiles; }
  bool operator==(const RasterSource&) const = default;
};

struct LayerSettings {
  std::string name;
  RasterSource source;
  std::optional<RasterSource> mask;
  ReadHints hints;
  std::optional<Range> range;
  Blend blend = Blend::add;
  bool visible = true;

  bool operator==(const LayerSettings&) const = default;
};

/// As a cell size: that of the finest layer.
inline constexpr double finestCellSize = 0;

/// Outer edges in the grid's CRS, or "union", "intersection" or a layer's name.
using GridBounds = std::variant<Box, std::string>;

/// What is left unset follows from the layers.
struct GridSettings {
  std::optional<Size> size;
  std::optional<double> extent;    ///< Metres along the long side, from the first sample to the last.
  std::optional<double> cellSize;  ///< Ground metres.
  std::optional<std::string> crs;
  std::optional<GridBounds> bounds;

  bool operator==(const GridSettings&) const = default;
};

struct Stack {
  std::vector<LayerSettings> layers;  ///< Bottom first.
  GridSettings grid;
  Layout layout = Layout::table;
  std::optional<std::size_t> layerLimit;  ///< Only this many layers, from the bottom, take part.
  std::vector<std::string> remarks;       ///< On what its folders held that is not in it.

  bool uses(std::size_t layer) const { return layers[layer].visible && layer < layerLimit.value_or(layers.size()); }
  bool operator==(const Stack&) const = default;
};

}  // namespace heightstack

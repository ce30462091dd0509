// The document: layers and settings as plain values. It holds no samples. settings.hpp says what each means.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"
#include "app/raster/units.hpp"
#include "kernels/job.hpp"
#include "kernels/recipe.hpp"

namespace heightstack {

/// Ways to pack a height into red, green and blue.
enum class Encoding : std::uint8_t { terrainRgb, terrarium };
enum class Channel : std::uint8_t { red, green, blue, alpha };
enum class Align : std::uint8_t { none, median };
/// The side of a layer's mask on which aligning measures it.
enum class Stable : std::uint8_t { all, inside, outside };
/// The direction in which a file's values grow.
enum class Positive : std::uint8_t { up, down };

/// What a file cannot say about itself.
struct ReadHints {
  std::optional<Size> rawSize;
  std::optional<std::endian> byteOrder;
  std::optional<Encoding> encoding;
  std::string variable;  ///< Of a file or archive that holds several rasters.
  std::optional<Channel> channel;
  int band = 1;
  std::optional<double> nodata;
  bool flipY = false;
  // The program sets these two, which are no settings.
  bool isMask = false;  ///< Its large values are weights or ids, and never undeclared voids.
  std::string member;   ///< The one file to read from an archive.

  bool operator==(const ReadHints&) const = default;
};

/// A file, or a set of tiles.
struct RasterSource {
  std::filesystem::path path;                ///< The file, a folder of tiles, or the first of `tiles`.
  std::vector<std::filesystem::path> tiles;  ///< All of them, where they are named one by one.

  std::span<const std::filesystem::path> files() const { return tiles.empty() ? std::span(&path, 1) : tiles; }
  /// By their text, which is many times as fast as by their parts.
  bool operator==(const RasterSource& other) const {
    return path.native() == other.path.native() && tiles == other.tiles;
  }
};

struct TomlTrivia;

/// How a table stood in its stack file, so that saving keeps its comments and spelling. It is no part of the value.
struct SourceText {
  std::shared_ptr<const TomlTrivia> trivia;

  bool operator==(const SourceText& /*other*/) const { return true; }
};

/// 8-bit sRGB.
struct Colour {
  std::array<std::uint8_t, 3> rgb{};

  bool operator==(const Colour&) const = default;
};

struct Placement {
  double x = 0;
  double y = 0;
  double width = 1;
  std::optional<double> length;  ///< Unset, the layer keeps its proportions.
  double rotate = 0;

  bool operator==(const Placement&) const = default;
};

struct MaskSettings {
  std::optional<RasterSource> file;
  std::optional<Channel> channel;
  std::optional<Range> height;
  std::optional<Range> slope;
  double falloff = 0;
  bool invert = false;

  bool isSet() const { return file || height || slope; }
  bool operator==(const MaskSettings&) const = default;
};

/// The defaults that nobody has chosen for a layer, which its files may contradict. A stack file has chosen them all.
struct Unstated {
  bool blend = false;
  bool range = false;

  bool operator==(const Unstated&) const = default;
};

struct LayerSettings {
  std::string name;
  /// It has exactly one of these three.
  std::optional<RasterSource> file;
  std::optional<Noise> noise;
  std::optional<double> constant;

  ReadHints hints;
  std::optional<Filter> resample;
  std::optional<Range> range;
  std::optional<LengthUnit> unit;
  std::optional<Positive> positive;
  double scale = 1;
  std::optional<double> offset;  ///< Even 0 says that its vertical datum has been thought of.
  Align align = Align::none;
  std::optional<Stable> stable;
  Blend blend = Blend::add;
  double smooth = 10;
  double opacity = 1;
  double feather = 0;
  std::optional<Placement> place;
  MaskSettings mask;
  bool visible = true;
  std::optional<Colour> colour;
  Unstated unstated;
  SourceText written;

  /// What it is called where it is given no name.
  std::string nameOfSource() const;
  bool operator==(const LayerSettings&) const = default;
};

/// As a cell size: that of the finest layer.
inline constexpr double finestCellSize = 0;

/// Outer edges in the grid's CRS, or "union", "intersection" or a layer's name.
using GridBounds = std::variant<Box, std::string>;

/// Metres from the first sample to the last.
struct Extent {
  double length = 0;                 ///< Of the long side, or with `northSouth`, from west to east.
  std::optional<double> northSouth;  ///< For cells that are not square.

  bool operator==(const Extent&) const = default;
};

/// What is left unset follows from the layers.
struct GridSettings {
  std::optional<Size> size;
  std::optional<Extent> extent;
  std::optional<double> cellSize;  ///< Ground metres.
  std::optional<std::string> crs;
  std::optional<GridBounds> bounds;

  /// With typed options in place of these, and of whichever would contradict them.
  GridSettings under(const GridSettings& typed) const;
  bool operator==(const GridSettings&) const = default;
};

enum class Preset : std::uint8_t { unreal, unity, godot, blender };

/// A plain normal map is in the convention of the output's preset, and otherwise in OpenGL's.
enum class MapKind : std::uint8_t { hillshade, slope, normal, normalOpenGl, normalDirectX, topLayer, weights };

/// A heightmap, a map or a mesh to write.
struct OutputSettings {
  std::filesystem::path file;
  std::optional<Preset> preset;
  std::optional<MapKind> map;
  std::optional<Range> range;
  bool compress = false;
  std::optional<Size> tiles;
  bool sharedBorders = true;
  std::optional<double> maxError;
  std::optional<int> maxTriangles;
  bool solid = false;
  std::optional<double> printSize;
  double exaggeration = 1;
  SourceText written;

  bool operator==(const OutputSettings&) const = default;
};

inline constexpr std::size_t maxLayers = 100'000;

struct Stack {
  std::vector<LayerSettings> layers;  ///< Bottom first.
  GridSettings grid;
  Layout layout = Layout::table;
  std::optional<int> layerLimit;  ///< Only this many layers, from the bottom, take part.
  std::vector<OutputSettings> outputs;
  std::vector<std::string> remarks;  ///< On what its folders held that is not in it. They are not saved.
  SourceText written;

  bool uses(std::size_t layer) const {
    return layers[layer].visible && (!layerLimit || static_cast<int>(layer) < *layerLimit);
  }
  /// Returns the index of the lowest layer in use, or the number of layers if none is.
  std::size_t base() const;
  bool operator==(const Stack&) const = default;
};

/// A layer's own colour, or else one that follows from its place in the stack.
Colour colourOf(const Stack& stack, std::size_t layer);

}  // namespace heightstack

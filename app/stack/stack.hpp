// The document: layers and settings as plain values. It holds no samples. settings.hpp says what each means.
#pragma once

#include <algorithm>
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

#include "app/operators/operators.hpp"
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

/// One table of a mask, whose parts multiply.
struct MaskSettings {
  std::optional<RasterSource> file;
  std::optional<Channel> channel;
  std::optional<Range> height;
  std::optional<Range> slope;
  std::optional<Range> aspect;
  std::optional<Range> convexity;
  std::optional<Range> occlusion;
  std::optional<Noise> noise;
  std::optional<std::string> layer;
  std::optional<double> radius;
  double falloff = 0;
  bool invert = false;

  /// Whether a part selects by an interval of something that the ground beneath has.
  bool hasInterval() const { return height || slope || aspect || convexity || occlusion; }
  bool isSet() const { return file || hasInterval() || noise || layer; }
  bool operator==(const MaskSettings&) const = default;
};

/// The greatest of its tables counts.
using Masks = std::vector<MaskSettings>;

struct Group {
  /// Whether its layers make a terrain of their own, which its blend then applies. Otherwise they work on the ground
  /// beneath it.
  bool isIsolated = false;

  bool operator==(const Group&) const = default;
};

using Constant = double;
using Content = std::variant<Group, RasterSource, Noise, Constant, AnyFilter>;

/// The defaults that nobody has chosen for a layer, which its files may contradict. A stack file has chosen them all.
struct Unstated {
  bool blend = false;
  bool range = false;

  bool operator==(const Unstated&) const = default;
};

struct LayerSettings {
  std::string name;
  Content content;
  int depth = 0;  ///< How many groups it lies in.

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
  Masks masks;
  bool visible = true;
  bool folded = false;
  std::optional<Colour> colour;
  Unstated unstated;
  SourceText written;

  /// Each of these is null unless that is its content.
  const RasterSource* file() const { return std::get_if<RasterSource>(&content); }
  const Noise* noise() const { return std::get_if<Noise>(&content); }
  const Constant* constant() const { return std::get_if<Constant>(&content); }
  const AnyFilter* filter() const { return std::get_if<AnyFilter>(&content); }
  const Group* group() const { return std::get_if<Group>(&content); }

  /// Whether its value is the ground beneath it, changed. Its blend is then `replace` by default.
  bool reshapesGround() const { return filter() != nullptr || (group() != nullptr && !group()->isIsolated); }
  bool isMasked() const { return std::ranges::any_of(masks, &MaskSettings::isSet); }
  /// Its own file and those of its masks.
  std::vector<RasterSource*> files();
  std::vector<const RasterSource*> files() const;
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
enum class MapKind : std::uint8_t {
  hillshade,
  slope,
  normal,
  normalOpenGl,
  normalDirectX,
  aspect,
  convexity,
  occlusion,
  topLayer,
  weights,
  mask
};

/// A heightmap, a map or a mesh to write.
struct OutputSettings {
  std::filesystem::path file;
  std::optional<Preset> preset;
  std::optional<MapKind> map;
  std::optional<std::string> layer;
  std::optional<double> radius;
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
inline constexpr int maxDepth = 64;

struct Stack {
  /// The tree in the order in which it is applied: bottom first, and each group after its layers. See tree.hpp.
  std::vector<LayerSettings> layers;
  GridSettings grid;
  Layout layout = Layout::table;
  std::optional<int> layerLimit;  ///< Only this many top-level layers, from the bottom, take part.
  std::vector<OutputSettings> outputs;
  std::vector<std::string> remarks;  ///< On what its folders held that is not in it. They are not saved.
  SourceText written;

  bool operator==(const Stack&) const = default;
};

/// A layer's own colour, or else one that follows from its place in the stack.
Colour colourOf(const Stack& stack, std::size_t layer);

}  // namespace heightstack

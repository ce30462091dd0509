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

#include "app/operators/materials.hpp"
#include "app/operators/operators.hpp"
#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"
#include "app/raster/units.hpp"
#include "app/stack/view.hpp"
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

/// Settings for what a file cannot say about itself.
struct ReadHints {
  std::optional<Size> rawSize;
  std::optional<std::endian> byteOrder;
  std::optional<Encoding> encoding;
  std::string variable;  ///< The raster to read, in a file or archive that holds several.
  std::optional<Channel> channel;
  int band = 1;
  std::optional<double> nodata;
  bool flipY = false;
  // The program sets these three, which are not user settings.
  bool isVector = false;  ///< The file must hold lines or polygons.
  bool isMask = false;    ///< A mask's large values are weights or ids, and never undeclared voids.
  std::string member;     ///< The one file to read from an archive.

  bool operator==(const ReadHints&) const = default;
};

/// A file, or a set of tiles.
struct RasterSource {
  std::filesystem::path path;                ///< The file, a folder of tiles, or the first of `tiles`.
  std::vector<std::filesystem::path> tiles;  ///< All the tiles, if they are named one by one.

  std::span<const std::filesystem::path> files() const { return tiles.empty() ? std::span(&path, 1) : tiles; }
  /// Compares paths as text, which is many times as fast as comparing their parts.
  bool operator==(const RasterSource& other) const {
    return path.native() == other.path.native() && tiles == other.tiles;
  }
};

class PackedTrivia;

/// The trivia of a table in its stack file, so that saving keeps its comments and spelling. Comparisons ignore it.
struct SourceText {
  std::shared_ptr<const PackedTrivia> trivia;

  bool operator==(const SourceText& /*other*/) const { return true; }
};

/// An 8-bit sRGB colour.
struct Colour {
  std::array<std::uint8_t, 3> rgb{};

  bool operator==(const Colour&) const = default;
};

struct Placement {
  double x = 0;
  double y = 0;
  double width = 1;
  std::optional<double> length;  ///< If unset, the layer keeps its proportions.
  double rotate = 0;
  FrameShape shape = FrameShape::rectangle;
  double roughness = 0;
  int seed = 0;

  bool operator==(const Placement&) const = default;
};

/// Turned copies of a stamp, in places that its mask allows.
struct Scatter {
  int count = 20;
  int seed = 0;
  std::optional<Range> width;  ///< If unset, every copy has the width of the layer's `place`.
  bool scalesHeights = false;

  bool operator==(const Scatter&) const = default;
};

/// A point of a line or an outline, in ground metres.
struct ShapePoint {
  Point at;
  std::optional<double> height;  ///< If set, the bed is pinned to this height.

  bool operator==(const ShapePoint&) const = default;
};

using ShapePoints = std::vector<ShapePoint>;

enum class ShapeType : std::uint8_t { road, river, ridge, pad };

/// Each type takes only some of these settings.
struct Shape {
  ShapeType type = ShapeType::road;
  ShapePoints points;
  std::optional<RasterSource> file;  ///< A vector file, in place of the points.
  std::optional<bool> smooth;        ///< If unset, points are joined by a curve, and a file keeps its corners.
  double width = 8;
  double maxGrade = 10;
  double depth = 2;
  std::optional<double> height;
  double sideSlope = 30;
  bool pins = true;

  bool isClosed() const { return type == ShapeType::pad; }
  /// Returns whether the type has a use for a key.
  bool takes(std::string_view key) const;
  bool operator==(const Shape&) const = default;
};

/// The height of a ridge that states none.
inline constexpr double usualRidgeHeight = 5;

/// Painted metres or weights.
struct Paint {
  std::filesystem::path file;               ///< The file that it was read from, if any. Saving may choose another.
  std::shared_ptr<const PaintImage> image;  ///< The image is null until the file has been read.
  std::string problem;                      ///< The reason why the file could not be read.

  bool operator==(const Paint& other) const { return image == other.image && (image || file == other.file); }
};

/// One table of a mask, whose parts multiply.
struct MaskSettings {
  std::optional<RasterSource> file;
  std::optional<Channel> channel;
  std::string variable;
  ShapePoints points;
  bool smooth = false;
  double feather = 0;
  std::optional<Paint> paint;
  std::optional<Range> height;
  std::optional<Range> slope;
  std::optional<Range> aspect;
  std::optional<Range> convexity;
  std::optional<Range> occlusion;
  std::optional<Range> flow;
  std::optional<Range> wear;
  std::optional<Range> deposit;
  std::optional<Noise> noise;
  std::optional<std::string> layer;
  std::optional<double> radius;
  std::optional<double> seaLevel;
  double falloff = 0;
  bool invert = false;

  /// Returns whether any part selects by an interval of some property of the ground beneath.
  bool hasInterval() const { return height || slope || aspect || convexity || occlusion || flow || wear || deposit; }
  bool isSet() const { return file || !points.empty() || paint || hasInterval() || noise || layer; }
  bool operator==(const MaskSettings&) const = default;
};

/// A mask's weight is the greatest of its tables' weights.
using Masks = std::vector<MaskSettings>;

struct Group {
  /// Whether its layers make a terrain of their own, which its blend then applies. Otherwise they work on the ground
  /// beneath it.
  bool isIsolated = false;

  bool operator==(const Group&) const = default;
};

/// A material is a layer that changes no height. It covers those before it, by a mask that sees the finished ground.
struct Material {
  static constexpr std::string_view keys[] = {"name", "color", "mask", "opacity", "visible"};

  bool operator==(const Material&) const = default;
};

using Constant = double;
using Content = std::variant<Group, RasterSource, Noise, Constant, AnyFilter, Shape, Paint, Material>;

/// Marks the defaults that nobody has chosen for a layer, which its files may contradict. A stack file counts as
/// choosing them all.
struct Unstated {
  bool blend = false;
  bool range = false;

  bool operator==(const Unstated&) const = default;
};

struct LayerSettings {
  std::string name;
  Content content;
  int depth = 0;  ///< The number of groups that the layer lies in.

  ReadHints hints;
  std::optional<Filter> resample;
  std::optional<Range> range;
  std::optional<LengthUnit> unit;
  std::optional<Positive> positive;
  double scale = 1;
  std::optional<double> offset;  ///< Even an offset of 0 says that the vertical datum has been considered.
  Align align = Align::none;
  std::optional<Stable> stable;
  Blend blend = Blend::add;
  double smooth = 10;
  double opacity = 1;
  double feather = 0;
  std::optional<Placement> place;
  std::optional<Scatter> scatter;
  Masks masks;
  bool visible = true;
  bool folded = false;
  std::optional<Colour> colour;
  Unstated unstated;
  SourceText written;

  /// Each of these returns null unless the layer has that kind of content.
  const RasterSource* file() const { return std::get_if<RasterSource>(&content); }
  const Noise* noise() const { return std::get_if<Noise>(&content); }
  const Constant* constant() const { return std::get_if<Constant>(&content); }
  const AnyFilter* filter() const { return std::get_if<AnyFilter>(&content); }
  const Group* group() const { return std::get_if<Group>(&content); }
  const Shape* shape() const { return std::get_if<Shape>(&content); }
  const Paint* paint() const { return std::get_if<Paint>(&content); }
  bool isMaterial() const { return std::holds_alternative<Material>(content); }

  /// Returns whether the layer's value is the ground beneath it, changed. Its blend is then `replace` by default.
  bool reshapesGround() const { return needsGround() || (group() != nullptr && !group()->isIsolated); }
  /// Returns whether the layer has no value without ground beneath it.
  bool needsGround() const { return filter() != nullptr || shape() != nullptr; }
  bool isStamp() const { return place || scatter; }
  /// Returns the place of a stamp, which for a scattered one is that of its largest copy, wherever that lies.
  std::optional<Placement> stampPlace() const;
  bool isMasked() const { return std::ranges::any_of(masks, &MaskSettings::isSet); }
  bool movesSoil() const { return filter() != nullptr && heightstack::movesSoil(*filter()); }
  /// Returns the layer's own file and those of its masks.
  std::vector<RasterSource*> files();
  std::vector<const RasterSource*> files() const;
  /// Returns the layer's own paint and that of its masks.
  std::vector<Paint*> paints();
  std::vector<const Paint*> paints() const;
  /// Returns the name that the layer has by default.
  std::string nameOfSource() const;
  bool operator==(const LayerSettings&) const = default;
};

/// This cell size asks for that of the finest layer.
inline constexpr double finestCellSize = 0;

/// Outer edges in the grid's CRS, or "union", "intersection" or a layer's name.
using GridBounds = std::variant<Box, std::string>;

/// The terrain's size, in metres from the first sample to the last.
struct Extent {
  double length = 0;                 ///< The long side, or the west-east side if `northSouth` is set.
  std::optional<double> northSouth;  ///< The north-south side, for cells that are not square.

  bool operator==(const Extent&) const = default;
};

/// Grid settings that are left unset follow from the layers.
struct GridSettings {
  std::optional<Size> size;
  std::optional<Extent> extent;
  std::optional<double> cellSize;  ///< The cell size, in ground metres.
  std::optional<std::string> crs;
  std::optional<GridBounds> bounds;

  /// Returns these settings with the typed options applied, and without any that would contradict those options.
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
  flow,
  basins,
  pitDepth,
  wear,
  deposit,
  topLayer,
  weights,
  mask,
  materials,
  colour
};

/// A heightmap, a map or a mesh to write.
struct OutputSettings {
  std::filesystem::path file;
  std::optional<Preset> preset;
  std::optional<MapKind> map;
  std::optional<std::string> layer;
  std::optional<double> radius;
  std::optional<double> seaLevel;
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
  /// The tree in the order in which it is applied: bottom first, each group after its layers, and the materials last.
  /// See tree.hpp.
  std::vector<LayerSettings> layers;
  GridSettings grid;
  Layout layout = Layout::table;
  std::optional<int> layerLimit;  ///< Only this many top-level layers, from the bottom, take part.
  std::vector<OutputSettings> outputs;
  ViewSettings view;
  SourceText viewWritten;
  std::vector<std::string> remarks;  ///< Notes on what its folders held that was left out. They are not saved.
  SourceText written;

  bool operator==(const Stack&) const = default;
};

Colour paletteColour(std::size_t number);
/// Returns a layer's own colour, or else one that follows from its place in the stack.
Colour colourOf(const Stack& stack, std::size_t layer);

}  // namespace heightstack

// Each setting, declared once. The stack file's reader and writer, and the window's panels, follow from these tables.
#pragma once

#include <climits>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/setting.hpp"
#include "app/stack/names.hpp"

namespace heightstack {

namespace quantities {
inline constexpr Quantity side{1, maxSide};
inline constexpr Quantity area{0, 1e30, "m²"};
}  // namespace quantities

template <>
inline constexpr auto settingsOf<Noise> = std::tuple{
    Setting(&Noise::type, {"type", "Rolling hills, sharp ridges, or rounded lumps"}),
    Setting(&Noise::wavelength, {"wavelength", "The size of its largest features", quantities::length}),
    Setting(&Noise::octaves, {"octaves", "How many levels of finer detail it has", {1, 24}}),
    Setting(&Noise::seed, {"seed", "Another number gives another landscape", quantities::seed}),
    Setting(&Noise::roughness, {"roughness", "Each octave's height, as a share of the last one's", quantities::share}),
    Setting(&Noise::lacunarity, {"lacunarity", "How many times finer each octave is than the last", {1, 8}}),
    Setting(&Noise::warp, {"warp", "How far its features are bent", quantities::distance}),
};

template <>
inline constexpr auto settingsOf<Placement> = std::tuple{
    Setting(&Placement::x, {"x", "How far its middle lies east of the south-west sample", quantities::metres, true}),
    Setting(&Placement::y, {"y", "How far its middle lies north of the south-west sample", quantities::metres, true}),
    Setting(&Placement::width, {"width", "The distance from its first sample to its last", quantities::length, true}),
    Setting(&Placement::length, {"length", "Its other side, to stretch it", quantities::length}),
    Setting(&Placement::rotate, {"rotate", "How far it is turned anticlockwise", {-36000, 36000, "°"}}),
    Setting(&Placement::shape, {"shape", "The outline that it is cut to, and fades from"}),
    Setting(&Placement::roughness, {"roughness", "How far bays bend that outline inward", quantities::share}),
    Setting(&Placement::seed, {"seed", "Another number gives other bays", quantities::seed}),
};

template <>
inline constexpr auto settingsOf<Scatter> = std::tuple{
    Setting(&Scatter::count, {"count", "How many copies there are", {0, maxLayers}, true}),
    Setting(&Scatter::seed, {"seed", "Another number puts them elsewhere", quantities::seed}),
    Setting(&Scatter::width, {"width", "The widths of the smallest copy and of the largest", quantities::length}),
    Setting(&Scatter::scalesHeights, {"scale_heights", "Whether a smaller copy is also lower"}),
};

template <>
inline constexpr auto settingsOf<Shape> = std::tuple{
    Setting(&Shape::type, {"type", "What is built along the line, or inside the outline", {}, true}),
    Setting(&Shape::width, {"width", "The width of its bed, without the banks", quantities::length}),
    Setting(&Shape::maxGrade, {"max_grade", "The most that it climbs in 100 m", {0, 1000, "%"}}),
    Setting(&Shape::depth, {"depth", "How far its bed lies below the ground, at least", quantities::rise}),
    Setting(&Shape::height,
            {"height", "Of a ridge, above the ground; of a pad, its level, or else the one that balances cut and fill",
             quantities::metres}),
    Setting(&Shape::sideSlope, {"side_slope", "How steep its banks are", {1, 89, "°"}}),
    Setting(&Shape::smooth, {"smooth", "Whether a curve passes through the points, in place of corners"}),
    Setting(&Shape::file, {"file", "A GeoJSON, GeoPackage or Shapefile, in place of points"}),
    Setting(&Shape::pins, {"pins", "Whether the heights of its points are kept"}),
    Setting(&Shape::points, {"points", "Metres east and north of the south-west sample", quantities::metres}),
};

template <>
inline constexpr auto settingsOf<MaskSettings> = std::tuple{
    Setting(&MaskSettings::file,
            {"file", "A picture, whose white lets the layer through, or a vector file of outlines"}),
    Setting(&MaskSettings::channel, {"channel", "The one channel of that file to use"}),
    Setting(&MaskSettings::variable, {"variable", "The table to read, where that file holds several"}),
    Setting(&MaskSettings::points, {"points", "Only inside this outline", quantities::metres}),
    Setting(&MaskSettings::smooth, {"smooth", "Whether a curve passes through the outline's points"}),
    Setting(&MaskSettings::feather, {"feather", "Fades it inward from the outline", quantities::distance}),
    Setting(&MaskSettings::paint, {"paint", "Only where the mask brush has painted"}),
    Setting(&MaskSettings::height, {"height", "Only where the ground beneath is this high", quantities::metres}),
    Setting(&MaskSettings::slope, {"slope", "Only where the ground beneath is this steep", {0, 90, "°"}}),
    Setting(&MaskSettings::aspect,
            {"aspect", "Only where the ground beneath faces this way, clockwise from north", {-360, 360, "°"}}),
    Setting(&MaskSettings::convexity,
            {"convexity", "Only where the ground beneath stands this far above its surroundings", quantities::metres}),
    Setting(&MaskSettings::occlusion,
            {"occlusion", "Only where the ground beneath hides this share of the sky", quantities::share}),
    Setting(&MaskSettings::flow,
            {"flow", "Only where this much land drains through the ground beneath", quantities::area}),
    Setting(&MaskSettings::wear, {"wear", "Only where the erosion beneath wore this much away", quantities::rise}),
    Setting(&MaskSettings::deposit,
            {"deposit", "Only where the erosion beneath laid this much down", quantities::rise}),
    Setting(&MaskSettings::noise, {"noise", "Fractal noise, from 0 to 1"}),
    Setting(&MaskSettings::layer, {"layer", "The weight of a layer beneath"}),
    Setting(&MaskSettings::radius,
            {"radius", "How far convexity and occlusion look (a hundredth of the terrain)", quantities::length}),
    Setting(&MaskSettings::seaLevel, seaLevelInfo),
    Setting(&MaskSettings::falloff,
            {"falloff", "How far outside those intervals it fades, as a share of each", {0, 10}}),
    Setting(&MaskSettings::invert, {"invert", "Lets the layer through everywhere else"}),
};

template <>
inline constexpr auto settingsOf<ReadHints> = std::tuple{
    Setting(&ReadHints::channel, {"channel", "The one channel of a colour picture that holds the heights"}),
    Setting(&ReadHints::band, {"band", "The band to read, from 1", {1, 65535}}),
    Setting(&ReadHints::variable, {"variable", "The raster to read, where a file or archive holds several"}),
    Setting(&ReadHints::nodata, {"nodata", "A stored number that means a void", {-3.4028236e38, 3.4028236e38}}),
    Setting(&ReadHints::encoding, {"encoding", "How heights are packed into colours"}),
    Setting(&ReadHints::rawSize, {"raw_size", "The size of a RAW file that is not square", quantities::side}),
    Setting(&ReadHints::byteOrder, {"byte_order", "The byte order of a RAW file"}),
    Setting(&ReadHints::flipY, {"flip_y", "For a file whose first row is south"}),
};

/// The key of each kind of content, except a group, which has layers in place of a value.
template <class Kind>
struct ContentSetting : SettingInfo {};

inline constexpr std::tuple contentSettings{
    ContentSetting<RasterSource>{{"file", "A heightmap, or a folder of tiles"}},
    ContentSetting<Noise>{{"noise", "Fractal noise, which is the same at any resolution"}},
    ContentSetting<Constant>{{"constant", "One value everywhere", quantities::metres}},
    ContentSetting<AnyFilter>{{"filter", "A function of the ground beneath"}},
    ContentSetting<Shape>{{"shape", "A road, a river, a ridge or a pad"}},
    ContentSetting<Paint>{{"paint", "Metres that were sculpted with a brush"}},
};

template <>
inline constexpr auto settingsOf<LayerSettings> = std::tuple{
    Setting(&LayerSettings::name, {"name", "What the layer is called"}),
    Setting(&LayerSettings::content, {}),
    Setting(&LayerSettings::hints, {}),
    Setting(&LayerSettings::resample, {"resample", "In place of cubic for enlarging and an average for shrinking"}),
    Setting(&LayerSettings::range, {"range", "The heights of black and of white", quantities::metres}),
    Setting(&LayerSettings::unit, {"unit", "The unit of the file's heights, in place of what it states"}),
    Setting(&LayerSettings::positive, {"positive", "Whether the file holds heights (up) or depths (down)"}),
    Setting(&LayerSettings::scale, {"scale", "Multiplies its heights", quantities::factor}),
    Setting(&LayerSettings::offset, {"offset", "Is added to its heights", quantities::metres}),
    Setting(&LayerSettings::align, {"align", "Removes its median offset from the ground beneath"}),
    Setting(&LayerSettings::stable, {"stable", "The side of the mask where the ground has not changed, for aligning"}),
    Setting(&LayerSettings::blend, {"blend", "How it meets the ground beneath"}),
    Setting(&LayerSettings::smooth, {"smooth", "The difference in height that is rounded off", quantities::distance}),
    Setting(&LayerSettings::opacity, {"opacity", "How much of it is applied", quantities::share}),
    Setting(&LayerSettings::feather, {"feather", "Fades it inward from its edges and voids", quantities::distance}),
    Setting(&LayerSettings::place, {"place", "Makes it a stamp, which can be moved, turned and sized"}),
    Setting(&LayerSettings::scatter, {"scatter", "Strews turned copies of it where its mask allows"}),
    Setting(&LayerSettings::masks, {"mask", "Where it applies"}),
    Setting(&LayerSettings::visible, {"visible", "Whether it takes part"}),
    Setting(&LayerSettings::folded, {"folded", "Whether the window lists a group without its layers"}),
    Setting(&LayerSettings::colour,
            {"color", "Of a material, the ground's colour; of a layer, that in sections and on the side walls"}),
};

template <>
inline constexpr auto settingsOf<GridSettings> = std::tuple{
    Setting(&GridSettings::extent, {"extent", "The length of the long side, or of both", quantities::length}),
    Setting(&GridSettings::size, {"size", "Columns and rows", quantities::side}),
    Setting(&GridSettings::cellSize,
            {"cell_size", "The size of a cell on the ground", {1e-6, maxMetres, "m", "finest"}}),
    Setting(&GridSettings::crs, {"crs", "A code such as EPSG:32633, a PROJ string or WKT"}),
    Setting(&GridSettings::bounds, {"bounds", "The outer edges, in the CRS", quantities::factor}),
};

enum class OutputScope : std::uint8_t {
  all,
  rasters,
  greys,
  geoTiffs,
  tiledRasters,
  meshes,
  slopes,
  mapsOfLayers,
  mapsWithRadius,
  mapsOfWater
};

template <>
inline constexpr auto settingsOf<OutputSettings> = std::tuple{
    Setting(&OutputSettings::file, {"file", "Its extension gives its format", {}, true}),
    Setting(
        &OutputSettings::preset,
        {"preset", "Square cells, at a size and in an order that the engine takes", {}, false, OutputScope::rasters}),
    Setting(&OutputSettings::map, {"map", "A map, in place of heights", {}, false, OutputScope::rasters}),
    Setting(&OutputSettings::layer,
            {"layer", "The layer whose weight, wear or deposit a map shows", {}, false, OutputScope::mapsOfLayers}),
    Setting(&OutputSettings::radius,
            {"radius", "How far a map of convexity or occlusion looks (a hundredth of the terrain)", quantities::length,
             false, OutputScope::mapsWithRadius}),
    Setting(&OutputSettings::seaLevel,
            {seaLevelInfo.key, seaLevelInfo.help, seaLevelInfo.quantity, false, OutputScope::mapsOfWater}),
    Setting(&OutputSettings::range,
            {"out_range", "The metres of black and of white", quantities::metres, false, OutputScope::greys}),
    Setting(&OutputSettings::compress,
            {"compress", "Deflates a GeoTIFF, without loss", {}, false, OutputScope::geoTiffs}),
    Setting(&OutputSettings::tiles, {"tiles", "Columns and rows of files, named NAME_x0_y0 and on", quantities::side}),
    Setting(
        &OutputSettings::sharedBorders,
        {"shared_borders", "Whether neighbouring tiles both hold their border", {}, false, OutputScope::tiledRasters}),
    Setting(&OutputSettings::maxError,
            {"max_error", "How far a sample may lie from a mesh (a thousandth of the relief)", quantities::distance,
             false, OutputScope::meshes}),
    Setting(&OutputSettings::maxTriangles,
            {"max_triangles", "The most triangles of a mesh", {2, INT_MAX}, false, OutputScope::meshes}),
    Setting(&OutputSettings::solid,
            {"solid", "Closes a mesh with walls and a base, for printing", {}, false, OutputScope::meshes}),
    Setting(&OutputSettings::printSize, {"print_size",
                                         "Scales a mesh to this many millimetres along its long side",
                                         {1e-3, maxMetres, "mm"},
                                         false,
                                         OutputScope::meshes}),
    Setting(&OutputSettings::exaggeration,
            {"exaggeration", "Stretches the heights of a mesh or a map", {1e-6, 1e6}, false, OutputScope::slopes}),
};

/// These are the options of the window and of `render`.
template <>
inline constexpr auto settingsOf<RenderStyle> = std::tuple{
    Setting(&RenderStyle::sun, {"sun", "Where the sun stands", quantities::factor}),
    Setting(&RenderStyle::exaggeration,
            {"exaggeration", "Stretches heights in the picture", {1 / maxMetres, maxMetres}}),
    Setting(&RenderStyle::colouring, {"color", "What the ground's colour shows"}),
    Setting(&RenderStyle::ramp, {"ramp", "The colours of heights; safe suits colour blindness"}),
    Setting(&RenderStyle::mappedLayer, {"thickness", "Colours the ground by this layer's thickness"}),
    Setting(&RenderStyle::mappedLayer, {"mask", "Colours the ground by this layer's weight"}),
    Setting(&RenderStyle::contours, {"contours", "The distance between contour lines", {0, maxMetres, "m", "auto"}}),
    Setting(&RenderStyle::water, {"water", "Floods the terrain to this height", quantities::metres}),
    Setting(&RenderStyle::rivers, {"rivers", "The ground that drains into a river's source", {0, 1e30, "m²", "auto"}}),
    Setting(&RenderStyle::section, {"section", "Cuts the block open", quantities::metres}),
    Setting(&RenderStyle::shadows, {"shadows", "Cast shadows and ambient occlusion"}),
    Setting(&RenderStyle::wireframe, {"wireframe", "Shows the triangles that are drawn"}),
    Setting(&RenderStyle::annotations, {"annotations", "The legend, scale bar, north arrow and plot"}),
};

template <>
inline constexpr auto settingsOf<ViewSettings> = std::tuple{
    Setting(&ViewSettings::camera, {"camera", "Where the camera stands", quantities::factor}),
    Setting(&ViewSettings::style, {}),
    Setting(&ViewSettings::drape, {"drape", "A picture to lay over the terrain"}),
    Setting(&ViewSettings::imageSize, {"image_size", "The pixels of what `render` draws", quantities::side}),
    Setting(&ViewSettings::frames, {"frames", "The pictures of a turntable that `render` draws", {1, INT_MAX}}),
};

template <>
inline constexpr auto settingsOf<Stack> = std::tuple{
    Setting(&Stack::grid, {}),
    Setting(&Stack::layout, {"layout", "The memory layout of the layers"}),
    Setting(&Stack::layerLimit, {"layers", "Only the lowest so many take part", {0, INT_MAX}}),
};

/// Visits one kind of content as an optional value, which is set where the content is of that kind.
template <class Kind, class Visitor, class Own, class... Others>
void visitContent(const ContentSetting<Kind>& setting, const Visitor& visit, Own& own, const Others&... others) {
  const auto valueOf = [](const Content& content) {
    const Kind* value = std::get_if<Kind>(&content);
    return value != nullptr ? std::optional(*value) : std::nullopt;
  };
  std::conditional_t<std::is_const_v<Own>, const std::optional<Kind>, std::optional<Kind>> value = valueOf(own);
  visit(static_cast<const SettingInfo&>(setting), value, valueOf(others)...);
  if constexpr (!std::is_const_v<Own>) {
    if (value) own = *std::move(value);
  }
}

/// Calls `visit(info, values...)` for each setting in a table, with its value in each of the owners.
template <class Visitor, class Owner, class... Others>
void forEachSetting(const Visitor& visit, Owner& owner, Others&... others) {
  [[maybe_unused]] const auto one = [&]<class Value>(const Setting<std::remove_const_t<Owner>, Value>& setting) {
    if constexpr (std::is_same_v<Value, ReadHints> || std::is_same_v<Value, GridSettings> ||
                  std::is_same_v<Value, RenderStyle>) {
      forEachSetting(visit, owner.*setting.member, others.*setting.member...);
    } else if constexpr (std::is_same_v<Value, Content>) {
      std::apply(
          [&](const auto&... kinds) {
            (visitContent(kinds, visit, owner.*setting.member, others.*setting.member...), ...);
          },
          contentSettings);
    } else {
      visit(static_cast<const SettingInfo&>(setting), owner.*setting.member, others.*setting.member...);
    }
  };
  std::apply([&](const auto&... settings) { (one(settings), ...); }, settingsOf<std::remove_const_t<Owner>>);
}

/// Copies into `owner` each of the other's values that differs from the default.
template <HasSettings Owner>
void overlay(Owner& owner, const Owner& other) {
  const Owner usual;
  forEachSetting(
      [](const SettingInfo& /*info*/, auto& value, const auto& given, const auto& none) {
        if (given != none) value = given;
      },
      owner, other, usual);
}

/// Returns the option that changes a setting from its usual value, such as "--out-range" and "--no-shared-borders".
template <class Value>
std::string optionFor(const SettingInfo& info, const Value& usual) {
  std::string option = "--";
  if constexpr (std::is_same_v<Value, bool>) option += usual ? "no-" : "";
  for (const char letter : info.key) option += letter == '_' ? '-' : letter;
  return option;
}

template <HasSettings Owner>
std::vector<std::string_view> keysIn() {
  std::vector<std::string_view> keys;
  const Owner any;
  forEachSetting([&](const SettingInfo& info, const auto& /*value*/) { keys.push_back(info.key); }, any);
  return keys;
}

}  // namespace heightstack

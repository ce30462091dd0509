#include "app/ui/new_layers.hpp"

#include <algorithm>
#include <cmath>

#include "app/stack/settings.hpp"
#include "app/stack/tree.hpp"

namespace heightstack {
namespace {

double lengthOf(const Grid& grid) { return std::max({grid.eastWest(), grid.northSouth(), grid.cellWidth}); }

double reliefOf(const HeightRange& heights) { return heights.high > heights.low ? heights.high - heights.low : 100; }

double heightAt(const HeightRange& heights, double share) {
  return roundedToScale((heights.empty() ? 0 : heights.low) + share * reliefOf(heights), reliefOf(heights));
}

Placement middleOf(const Grid& grid) {
  const double length = lengthOf(grid);
  return {roundedToScale(grid.eastWest() / 2, length), roundedToScale(grid.northSouth() / 2, length),
          roundedToScale(length / 4, length)};
}

}  // namespace

LayerSettings newNoise(const Grid& grid, const HeightRange& heights, bool isBase) {
  const double wavelength = lengthOf(grid) / (isBase ? 3 : 12);
  const double height = isBase ? wavelength / 3 : reliefOf(heights) / 20;
  return {.name = "noise",
          .content = Noise{.wavelength = roundedToScale(wavelength, 10 * wavelength)},
          .range = Range{isBase ? 0 : -roundedToScale(height, 10 * height), roundedToScale(height, 10 * height)}};
}

LayerSettings newConstant(const HeightRange& heights) {
  return {.name = "constant", .content = heightAt(heights, 0.15), .blend = Blend::max};
}

LayerSettings newMaterial(const Stack& stack, const HeightRange& heights) {
  const std::size_t count = materialsIn(stack.layers).size();
  LayerSettings material{.name = "material " + std::to_string(count + 1), .content = Material{}};
  // A colour of its own stays the same when the layers are reordered.
  material.colour = count == 0 ? Colour{{0x55, 0x79, 0x3a}} : paletteColour(count);
  if (count > 0) material.masks = {{.height = Range{heightAt(heights, 0.6), heightAt(heights, 3)}, .falloff = 0.05}};
  return material;
}

double roundedRadiusOn(const Grid& grid) { return roundedToScale(lengthOf(grid) / 100, lengthOf(grid) / 10); }

LayerSettings newFilter(AnyFilter filter, const Grid& grid, const HeightRange& heights) {
  // The defaults suit the default terrain, and are scaled to this one.
  const double relief = reliefOf(heights) / (defaultRange.high - defaultRange.low);
  const auto adapt = [&]<class Value>(const SettingInfo& info, Value& value) {
    if constexpr (std::is_same_v<Value, double>) {
      const double scale = info.quantity.isVertical ? relief : lengthOf(grid) / 4096;
      if (info.quantity.unit == "m") value = roundedToScale(value * scale, 10 * value * scale);
    } else if constexpr (std::is_same_v<Value, CurvePoints>) {
      value = {{heightAt(heights, 0), heightAt(heights, 0)},
               {heightAt(heights, 0.5), heightAt(heights, 0.3)},
               {heightAt(heights, 1), heightAt(heights, 1)}};
    }
  };
  std::visit([&](auto& settings) { forEachSetting(adapt, settings); }, filter);
  return {.name = std::string(nameOf(filter)), .content = filter, .blend = Blend::replace};
}

LayerSettings newShape(ShapeType type, const Grid& grid, const HeightRange& heights) {
  const auto rounded = [](double metres) { return roundedToScale(metres, 10 * metres); };
  const double width = std::min(type == ShapeType::river ? 16.0 : 8.0, lengthOf(grid) / 25);
  Shape shape{.type = type};
  if (shape.takes("width")) shape.width = rounded(std::max(width, 2 * grid.cellWidth));
  if (type == ShapeType::river) shape.depth = rounded(shape.width / 8);
  if (type == ShapeType::ridge) shape.height = rounded(std::max(reliefOf(heights) / 20, shape.width));
  if (type == ShapeType::pad) shape.smooth = false;
  return {.name = std::string(nameOf(type)), .content = shape, .blend = Blend::replace};
}

void addOnTop(Document& document, LayerSettings layer) {
  const std::vector<LayerSettings>& layers = document.stack().layers;
  document.select(std::nullopt);
  if (firstMaterialIn(layers) == 0) document.add({{.name = "ground", .content = Constant{0}}});
  const std::string stem = layer.name;
  for (int number = 2; std::ranges::contains(layers, layer.name, &LayerSettings::name); ++number)
    layer.name = stem + " " + std::to_string(number);
  document.add({std::move(layer)});
}

AnyFilter suggestionsFor(AnyFilter filter, const Grid& grid, const HeightRange& heights) {
  const auto suggest = [&]<class Value>(const SettingInfo& info, Value& value) {
    if constexpr (std::is_same_v<Value, std::optional<double>>) {
      if (info.key == "size") value = roundedToScale(lengthOf(grid) / 8, lengthOf(grid));
      if (info.key == "max_depth") value = roundedToScale(reliefOf(heights) / 20, reliefOf(heights) / 2);
    }
  };
  std::visit([&](auto& settings) { forEachSetting(suggest, settings); }, filter);
  return filter;
}

void makeStamp(LayerSettings& layer, const Grid& grid) {
  layer.place = middleOf(grid);
  layer.feather = roundedToScale(layer.place->width / 10, layer.place->width);
}

LayerSettings suggestionsFor(const Grid& grid, const HeightRange& heights) {
  const double area = static_cast<double>(grid.size.cells()) * grid.cellWidth * grid.cellHeight;
  const double relief = roundedToScale(reliefOf(heights), reliefOf(heights));
  return {.hints = {.rawSize = grid.size, .nodata = 0},
          .range = Range{0, 512},
          .offset = 0,
          .place = middleOf(grid),
          .scatter = Scatter{.width = Range{roundedToScale(lengthOf(grid) / 40, lengthOf(grid)),
                                            roundedToScale(lengthOf(grid) / 12, lengthOf(grid))}},
          .masks = {{.height = Range{heightAt(heights, 0.5), heightAt(heights, 1)},
                     .slope = Range{25, 90},
                     .aspect = Range{315, 45},
                     .convexity = Range{roundedToScale(reliefOf(heights) / 200, reliefOf(heights) / 20), relief},
                     .occlusion = Range{0.2, 1},
                     .flow = Range{roundedToScale(area / 1000, area / 100), roundedToScale(2 * area, area)},
                     .wear = Range{roundedToScale(reliefOf(heights) / 40, reliefOf(heights) / 4), relief},
                     .deposit = Range{roundedToScale(reliefOf(heights) / 200, reliefOf(heights) / 20), relief},
                     .noise = Noise{.wavelength = roundedToScale(lengthOf(grid) / 8, lengthOf(grid))},
                     .radius = roundedRadiusOn(grid),
                     .seaLevel = 0}}};
}

}  // namespace heightstack

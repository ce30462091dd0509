#include "app/stack/stack.hpp"

#include <algorithm>

#include "app/stack/names.hpp"
#include "app/support/text.hpp"

namespace heightstack {

bool Shape::takes(std::string_view key) const {
  if (key == "width") return type != ShapeType::pad;
  if (key == "max_grade") return type == ShapeType::road;
  if (key == "depth") return type == ShapeType::river;
  return key != "height" || type == ShapeType::ridge || type == ShapeType::pad;
}

std::optional<Placement> LayerSettings::stampPlace() const {
  if (!scatter) return place;
  Placement largest = place.value_or(Placement{});
  if (!scatter->width) return largest;
  const double width = std::max(scatter->width->low, scatter->width->high);
  if (largest.length) largest.length = *largest.length * width / largest.width;
  largest.width = width;
  return largest;
}

std::string LayerSettings::nameOfSource() const {
  if (file() != nullptr) return stemOf(file()->path);
  if (filter() != nullptr) return std::string(nameOf(*filter()));
  if (shape() != nullptr) return std::string(nameOf(shape()->type));
  if (paint() != nullptr) return "paint";
  if (group() != nullptr) return "group";
  if (isMaterial()) return "material";
  return noise() != nullptr ? "noise" : "constant";
}

std::vector<RasterSource*> LayerSettings::files() {
  std::vector<RasterSource*> all;
  if (auto* own = std::get_if<RasterSource>(&content)) all.push_back(own);
  if (auto* own = std::get_if<Shape>(&content); own != nullptr && own->file) all.push_back(&*own->file);
  for (MaskSettings& mask : masks) {
    if (mask.file) all.push_back(&*mask.file);
  }
  return all;
}

std::vector<const RasterSource*> LayerSettings::files() const {
  const std::vector<RasterSource*> all = const_cast<LayerSettings*>(this)->files();
  return {all.begin(), all.end()};
}

std::vector<Paint*> LayerSettings::paints() {
  std::vector<Paint*> all;
  if (auto* own = std::get_if<Paint>(&content)) all.push_back(own);
  for (MaskSettings& mask : masks) {
    if (mask.paint) all.push_back(&*mask.paint);
  }
  return all;
}

std::vector<const Paint*> LayerSettings::paints() const {
  const std::vector<Paint*> all = const_cast<LayerSettings*>(this)->paints();
  return {all.begin(), all.end()};
}

GridSettings GridSettings::under(const GridSettings& typed) const {
  GridSettings merged = *this;
  if (size && !crs && !bounds && (typed.size || typed.cellSize)) {
    // Other cells cover the same ground, whose proportions only the size may have stated.
    const Point intervals{stepsAlong(size->width), stepsAlong(size->height)};
    const bool statesOneSide = extent && !extent->northSouth && !typed.size;
    const double cell = statesOneSide ? extent->length / std::max(intervals.x, intervals.y) : cellSize.value_or(0);
    if (cell > 0) merged.extent = {cell * intervals.x, cell * intervals.y};
  }
  const bool movesCrs = typed.crs && typed.crs != crs;
  if (typed.size || typed.cellSize || typed.bounds || movesCrs) merged.size = typed.size;
  if (typed.size || typed.cellSize || (typed.extent && size)) merged.cellSize = typed.cellSize;
  if (typed.extent || (typed.size && typed.cellSize)) merged.extent = typed.extent;
  if (typed.bounds || (movesCrs && bounds && std::holds_alternative<Box>(*bounds))) merged.bounds = typed.bounds;
  if (typed.crs) merged.crs = typed.crs;
  return merged;
}

Colour paletteColour(std::size_t number) {
  // These are earth colours, and neighbours differ in lightness as well as in hue.
  constexpr Colour palette[] = {{{0x7d, 0x72, 0x68}}, {{0xd9, 0xa4, 0x5b}}, {{0x4f, 0x86, 0xa8}}, {{0xe3, 0xd5, 0xa8}},
                                {{0xb5, 0x53, 0x3c}}, {{0x9f, 0xc4, 0x8a}}, {{0x6f, 0x55, 0x8c}}, {{0xe8, 0xa9, 0x9a}},
                                {{0x2f, 0x78, 0x6a}}, {{0xb9, 0xd3, 0xe3}}};
  return palette[number % std::size(palette)];
}

Colour colourOf(const Stack& stack, std::size_t layer) {
  return stack.layers[layer].colour.value_or(paletteColour(layer));
}

}  // namespace heightstack

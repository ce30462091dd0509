#include "tests/support/random_edits.hpp"

#include <cmath>

#include "app/paint/stroke.hpp"
#include "app/stack/names.hpp"
#include "app/stack/tree.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

/// The grid spans at least two tiles of the cache and of the GPU each way, with ragged edges.
constexpr Size gridSize{300, 141};
constexpr Grid editedGrid{gridSize, 10, 10};

template <class Value>
void toggle(std::optional<Value>& setting, Value value) {
  setting = setting ? std::nullopt : std::optional(value);
}

}  // namespace

RandomEdits::RandomEdits(const Scratch& scratch, unsigned seed, bool hasWater) : random_(seed), hasWater_(hasWater) {
  const auto add = [&](const char* name) { return files_.emplace_back(scratch / name); };
  writePngFile(add("whole.png"), Image::rough(gridSize, 16, 1));
  writePngFile(add("maps/bytes.png"), Image::rough(gridSize, 8, 2));
  writePngFile(add("maps/cut \"out\" #1.png"), Image::rough({40, 33}, 8, 3, 2));
  writePngFile(add("large.png"), Image::rough({350, 200}, 16, 4));
  writeHeights(add("höhe.r32"), {90, 70}, [](int x, int y) {
    return std::hypot(x - 30, y - 40) < 9 ? voidHeight : 200 + 90 * std::sin(0.1 * x + 0.07 * y);
  });
}

AnyFilter RandomEdits::filter() {
  if (hasWater_ && below(3) > 0) {
    const std::optional<double> sea = below(2) == 0 ? std::optional(between(0, 200)) : std::nullopt;
    const AnyFilter water[] = {FillPits{sea}, Breach{between(0, 50), sea}, Talus{between(10, 60)},
                               Erode{.strength = between(0, 1), .seaLevel = sea}, Erode{.hardness = between(0, 1)}};
    return water[below(std::size(water))];
  }
  const AnyFilter filters[] = {Blur{between(0, 25)},
                               Blur{between(20, 300)},
                               Sharpen{between(5, 120), between(0, 2)},
                               Terrace{between(5, 60), between(0, 1)},
                               Curve{{{0, between(-50, 50)}, {200, between(100, 200)}, {500, 600}}},
                               Deband{below(2) == 0 ? std::optional(2.0) : std::nullopt},
                               Despike{between(0, 90)},
                               Warp{between(0, 200), between(100, 900), static_cast<int>(below(9))},
                               Tileable{between(0, 400)},
                               FillVoids{}};
  return filters[below(std::size(filters))];
}

LayerSettings RandomEdits::layer() {
  LayerSettings layer;
  const std::size_t kind = below(9);
  if (kind == 0)
    layer.content =
        Noise{noiseNames[below(3)].value, between(50, 900), 3, static_cast<int>(below(9)), 0.5, 2, between(0, 90)};
  if (kind == 1) layer.content = between(-50, 300);
  if (kind > 1) layer.content = RasterSource{files_[below(files_.size())]};
  if (kind > 5) layer = {.content = filter(), .blend = Blend::replace};
  layer.name = layer.nameOfSource();
  if (below(2) == 0) layer.place = {between(0, 3000), between(0, 1400), between(20, 900)};
  for (std::size_t changes = below(5); changes > 0; --changes) change(layer);
  return layer;
}

void RandomEdits::change(LayerSettings& layer) {
  const Placement anywhere{between(-200, 3200), between(-200, 1600), between(20, 1500), std::nullopt,
                           between(-400, 400)};
  switch (below(19)) {
    case 0:
    case 1:
      layer.blend = blendNames[below(std::size(blendNames))].value;
      if (layer.group() != nullptr) layer.content = Group{layer.blend != Blend::replace};
      break;
    case 2: layer.opacity = between(0, 1); break;
    case 3: layer.visible = !layer.visible; break;
    case 4: toggle(layer.offset, between(-30, 30)); break;
    case 5: layer.scale = between(-2, 2); break;
    case 6: layer.feather = layer.feather > 0 ? 0 : between(0, 200); break;
    case 7: toggle(layer.place, anywhere); break;
    case 8: layer.place = anywhere; break;
    case 9:
    case 10:
    case 11:
    case 12: changeMasks(layer.masks); break;
    case 13: layer.align = layer.align == Align::none ? Align::median : Align::none; break;
    case 14: toggle(layer.resample, filterNames[below(4)].value); break;
    case 15: toggle(layer.range, {between(-100, 0), between(0, 400)}); break;
    case 16: layer.hints.flipY = layer.file() != nullptr && !layer.hints.flipY; break;
    case 17:
      if (layer.filter() != nullptr) layer.content = filter();
      break;
    default:
      layer.name = "a\\b \"c\" 'd' # [e] = é\n" + std::to_string(below(9));
      layer.colour = {{1, static_cast<std::uint8_t>(below(256)), 255}};
  }
  if (layer.file() == nullptr && layer.noise() == nullptr) layer.range.reset();
  if (layer.reshapesGround()) layer.align = Align::none;
  if (layer.scatter) layer.align = Align::none;
  if (layer.scatter && layer.blend == Blend::difference) layer.blend = Blend::max;
  if (layer.paint() != nullptr) layer.place.reset();
  if (layer.shape() != nullptr) {
    layer.scale = 1;
    layer.offset.reset();
  }
}

void RandomEdits::changeMasks(Masks& masks) {
  const std::size_t table = below(std::min<std::size_t>(masks.size(), 2) + 1);
  MaskSettings& mask = table < masks.size() ? masks[table] : masks.emplace_back();
  if (hasWater_ && below(4) > 0) {
    if (below(3) == 0) return toggle(mask.flow, {between(100, 3000), 1e9});
    return toggle(below(2) == 0 ? mask.wear : mask.deposit, {between(0, 5), between(5, 200)});
  }
  switch (below(9)) {
    case 0:
    case 1: toggle(mask.file, {files_[below(4)]}); break;
    case 2: toggle(mask.height, {between(0, 200), between(200, 500)}); break;
    case 3: toggle(mask.slope, {between(0, 40), between(40, 90)}); break;
    case 4: toggle(mask.aspect, {between(0, 360), between(0, 360)}); break;
    case 5: toggle(below(2) == 0 ? mask.convexity : mask.occlusion, {between(0, 0.5), 1}); break;
    case 6: toggle(mask.noise, {.wavelength = between(50, 900), .octaves = 2}); break;
    case 7: toggle(mask.radius, between(5, 200)); break;
    default: mask.falloff = between(0, 1); mask.invert = below(2) == 0;
  }
}

ShapePoints RandomEdits::points() {
  ShapePoints points(3 + below(3));
  for (ShapePoint& point : points) point.at = {between(-200, 3200), between(-200, 1600)};
  return points;
}

LayerSettings RandomEdits::drawnLayer() {
  if (below(4) == 0) return {.name = "paint", .content = Paint{.image = blankPaint(editedGrid, {}, 0)}};
  if (below(5) == 0) {
    return {.name = "strewn",
            .content = RasterSource{files_[2]},
            .scatter = Scatter{9, static_cast<int>(below(9)), Range{50, 400}, below(2) == 0}};
  }
  return {.name = "shape",
          .content = Shape{.type = shapeNames[below(4)].value, .points = points(), .width = between(5, 60)},
          .blend = Blend::replace};
}

void RandomEdits::paintOn(Paint& paint, bool isMask) {
  const BrushKind kind = isMask ? BrushKind::cover : BrushKind::raise;
  Stroke stroke(paint.image, editedGrid, {}, {below(3) == 0 ? BrushKind::erase : kind, between(20, 900)});
  for (const ShapePoint& point : points()) stroke.moveTo(point.at);
  paint.image = stroke.image();
}

void RandomEdits::draw(LayerSettings& layer) {
  if (auto* shape = std::get_if<Shape>(&layer.content); shape != nullptr && below(4) > 0) {
    ShapePoint& point = shape->points[below(shape->points.size())];
    point.at = point.at + Point{between(-90, 90), between(-90, 90)};
    if (!shape->isClosed() && below(3) == 0) toggle(point.height, between(0, 400));
  } else if (auto* paint = std::get_if<Paint>(&layer.content); paint != nullptr && below(4) > 0) {
    paintOn(*paint, false);
  } else if (layer.place && below(2) == 0) {
    layer.place->shape = frameShapeNames[below(2)].value;
    layer.place->roughness = between(0, 1);
  } else if (MaskSettings& mask = layer.masks.empty() ? layer.masks.emplace_back() : layer.masks[0]; below(2) == 0) {
    mask.points = points();
    mask.feather = below(2) == 0 ? 0 : between(0, 200);
  } else {
    paintOn(mask.paint ? *mask.paint : mask.paint.emplace(Paint{.image = blankPaint(editedGrid, {}, 0)}), true);
  }
}

Stack RandomEdits::stack() {
  Stack stack{.layers = {{.name = "whole", .content = RasterSource{files_[0]}}}, .grid = {gridSize, Extent{2990}}};
  if (hasWater_) stack.layers.push_back({.name = "erode", .content = AnyFilter(Erode{}), .blend = Blend::replace});
  while (stack.layers.size() < 5) stack.layers.push_back(layer());
  return stack;
}

void RandomEdits::edit(Document& document) {
  Stack& stack = document.stack();
  const std::size_t count = firstMaterialIn(stack.layers);
  const std::size_t index = below(std::max<std::size_t>(count, 1));
  if (count > 0) document.select(index);
  if (draws_ && count > 0 && below(2) == 0)
    return below(3) == 0 ? document.add({drawnLayer()}) : draw(stack.layers[index]);
  switch (count < 2 ? 0 : below(22)) {
    case 0:
    case 7: document.add({layer()}); break;
    case 1: document.duplicateSelection(); break;
    case 2: document.removeSelection(); break;
    case 3:
    case 4: document.move(index, below(count)); break;
    case 5: toggle(stack.layerLimit, static_cast<int>(index + 1)); break;
    case 8:
    case 9:
      document.selectUpTo(below(count));
      document.groupSelection();
      change(stack.layers[document.selected().value_or(0)]);
      break;
    case 10: stack.layers[index].group() != nullptr ? document.ungroup(index) : document.lower(index); break;
    case 11: stack.layers[index].masks.push_back({.layer = stack.layers[below(index + 1)].name}); break;
    case 6: stack.layout = stack.layout == Layout::table ? Layout::array : Layout::table; break;
    default: change(stack.layers[index]);
  }
  dropBrokenMasks(stack);
}

void RandomEdits::editMaterials(Document& document) {
  Stack& stack = document.stack();
  const std::size_t first = firstMaterialIn(stack.layers);
  const std::size_t count = stack.layers.size() - first;
  if (count < 3 || below(9) == 0) document.add({{.name = "material", .content = Material{}}});
  const std::size_t index = first + below(stack.layers.size() - first);
  LayerSettings& material = stack.layers[index];
  switch (below(9)) {
    case 0: material.opacity = between(0, 1); break;
    case 1: material.visible = !material.visible; break;
    case 2: document.move(index, first + below(std::max<std::size_t>(count, 1))); break;
    case 3: material.masks.push_back({.layer = stack.layers[below(std::max<std::size_t>(first, 1))].name}); break;
    case 4:
    case 5: draw(material); break;
    default: changeMasks(material.masks);
  }
  dropBrokenMasks(stack);
}

/// A build refuses a mask that names no layer beneath it, or reads an erosion that is not there.
void RandomEdits::dropBrokenMasks(Stack& stack) {
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    std::erase_if(stack.layers[i].masks, [&](const MaskSettings& mask) {
      const bool isEroded = std::ranges::any_of(std::span(stack.layers).first(i), &LayerSettings::movesSoil);
      return (mask.layer && !layerNamedBeneath(stack.layers, i, *mask.layer)) ||
             ((mask.wear || mask.deposit) && !isEroded);
    });
  }
}

}  // namespace heightstack::test

#include "tests/support/random_edits.hpp"

#include <cmath>

#include "app/stack/names.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

/// Two tiles of the cache and of the GPU each way, with ragged edges.
constexpr Size gridSize{300, 141};

template <class Value>
void toggle(std::optional<Value>& setting, Value value) {
  setting = setting ? std::nullopt : std::optional(value);
}

}  // namespace

RandomEdits::RandomEdits(const Scratch& scratch, unsigned seed) : random_(seed) {
  const auto add = [&](const char* name) { return files_.emplace_back(scratch / name); };
  writePngFile(add("whole.png"), Image::rough(gridSize, 16, 1));
  writePngFile(add("maps/bytes.png"), Image::rough(gridSize, 8, 2));
  writePngFile(add("maps/cut \"out\" #1.png"), Image::rough({40, 33}, 8, 3, 2));
  writePngFile(add("large.png"), Image::rough({350, 200}, 16, 4));
  writeHeights(add("höhe.r32"), {90, 70}, [](int x, int y) {
    return std::hypot(x - 30, y - 40) < 9 ? voidHeight : 200 + 90 * std::sin(0.1 * x + 0.07 * y);
  });
}

LayerSettings RandomEdits::layer() {
  LayerSettings layer;
  const std::size_t kind = below(6);
  if (kind == 0)
    layer.noise = {noiseNames[below(3)].value, between(50, 900), 3, static_cast<int>(below(9)), 0.5, 2, between(0, 90)};
  if (kind == 1) layer.constant = between(-50, 300);
  if (kind > 1) layer.file = {files_[below(files_.size())]};
  layer.name = layer.nameOfSource();
  if (below(2) == 0) layer.place = {between(0, 3000), between(0, 1400), between(20, 900)};
  for (std::size_t changes = below(5); changes > 0; --changes) change(layer);
  return layer;
}

void RandomEdits::change(LayerSettings& layer) {
  const Placement anywhere{between(-200, 3200), between(-200, 1600), between(20, 1500), std::nullopt,
                           between(-400, 400)};
  switch (below(18)) {
    case 0:
    case 1: layer.blend = blendNames[below(std::size(blendNames))].value; break;
    case 2: layer.opacity = between(0, 1); break;
    case 3: layer.visible = !layer.visible; break;
    case 4: toggle(layer.offset, between(-30, 30)); break;
    case 5: layer.scale = between(-2, 2); break;
    case 6: layer.feather = layer.feather > 0 ? 0 : between(0, 200); break;
    case 7: toggle(layer.place, anywhere); break;
    case 8: layer.place = anywhere; break;
    case 9: toggle(layer.mask.file, {files_[below(4)]}); break;
    case 10: toggle(layer.mask.height, {between(0, 200), between(200, 500)}); break;
    case 11: toggle(layer.mask.slope, {between(0, 40), between(40, 90)}); break;
    case 12:
      layer.mask = {layer.mask.file, {}, layer.mask.height, layer.mask.slope, between(0, 1), below(2) == 0};
      break;
    case 13: layer.align = layer.align == Align::none ? Align::median : Align::none; break;
    case 14: toggle(layer.resample, filterNames[below(4)].value); break;
    case 15: toggle(layer.range, {between(-100, 0), between(0, 400)}); break;
    case 16: layer.hints.flipY = layer.file && !layer.hints.flipY; break;
    default:
      layer.name = "a\\b \"c\" 'd' # [e] = é\n" + std::to_string(below(9));
      layer.colour = {{1, static_cast<std::uint8_t>(below(256)), 255}};
  }
  if (layer.constant) layer.range.reset();
}

Stack RandomEdits::stack() {
  Stack stack{.layers = {{.name = "whole", .file = RasterSource{files_[0]}}}, .grid = {gridSize, Extent{2990}}};
  while (stack.layers.size() < 5) stack.layers.push_back(layer());
  return stack;
}

void RandomEdits::edit(Document& document) {
  Stack& stack = document.stack();
  const std::size_t count = stack.layers.size();
  const std::size_t index = below(std::max<std::size_t>(count, 1));
  switch (count < 2 ? 0 : below(16)) {
    case 0: document.add({layer()}); break;
    case 1: document.duplicate(index); break;
    case 2: document.remove(index); break;
    case 3:
    case 4: document.move(index, below(count)); break;
    case 5: toggle(stack.layerLimit, static_cast<int>(index + 1)); break;
    case 6: stack.layout = stack.layout == Layout::table ? Layout::array : Layout::table; break;
    default: change(stack.layers[index]);
  }
}

}  // namespace heightstack::test

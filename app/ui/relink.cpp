#include "app/ui/relink.hpp"

#include <algorithm>

#include "app/support/system.hpp"

namespace heightstack {

void relink(Stack& stack, std::size_t layer, std::optional<std::size_t> mask, const std::filesystem::path& path) {
  std::vector<LayerSettings>& layers = stack.layers;
  if (layer >= layers.size()) return;
  const auto isMissing = [](const RasterSource* source) { return !isThere(source->path); };
  const bool wasMissing = std::ranges::any_of(layers[layer].files(), isMissing);
  if (mask) {
    layers[layer].masks.resize(std::max(layers[layer].masks.size(), *mask + 1));
    layers[layer].masks[*mask].file = RasterSource{path};
  } else if (auto* shape = std::get_if<Shape>(&layers[layer].content)) {
    shape->file = RasterSource{path};
  } else {
    layers[layer].content = RasterSource{path};
  }
  for (LayerSettings& other : layers) {
    for (RasterSource* source : other.files()) {
      if (!wasMissing || !source->tiles.empty() || !isMissing(source)) continue;
      if (const std::filesystem::path beside = path.parent_path() / source->path.filename(); isThere(beside))
        *source = RasterSource{beside};
    }
  }
}

}  // namespace heightstack

#include "app/export/engine_sets.hpp"

#include <utility>
#include "app/export/presets.hpp"
#include "app/stack/tree.hpp"
#include "app/support/text.hpp"

namespace heightstack {

std::vector<OutputSettings> outputsFor(Preset engine, const std::filesystem::path& folder, const Stack& stack) {
  const std::vector<LayerRole> roles = rolesOf(stack);
  bool hasMaterials = false;
  bool hasShapes = false;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    hasMaterials = hasMaterials || (roles[i].isUsed && stack.layers[i].isMaterial());
    hasShapes = hasShapes || (roles[i].isUsed && stack.layers[i].shape() != nullptr);
  }
  std::vector<OutputSettings> outputs;
  const auto add = [&](const std::string& name, std::optional<MapKind> map = {}) {
    outputs.push_back({folder / name, engine, map});
  };
  add("height" + std::string(wordsIn(extensionsFor(engine)).front()));
  add("normal.png", MapKind::normal);
  if (hasMaterials) {
    constexpr const char* names[] = {"material.png", "splat.png", "control.exr", "material.png"};
    add(names[std::to_underlying(engine)], MapKind::materials);
    add("color.png", MapKind::colour);
  }
  if (hasShapes) add("shapes.geojson");
  if (engine == Preset::blender) outputs.push_back({folder / "terrain.glb"});
  return outputs;
}

void appendOutputs(std::vector<OutputSettings>& list, std::span<const OutputSettings> outputs) {
  for (const OutputSettings& output : outputs) {
    const auto known = std::ranges::find_if(list, [&](const OutputSettings& other) {
      return absolute(other.file).lexically_normal() == absolute(output.file).lexically_normal();
    });
    if (known == list.end()) {
      list.push_back(output);
    } else {
      std::rotate(known, known + 1, list.end());
    }
  }
}

}  // namespace heightstack

#include "app/stack/tree.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

namespace heightstack {
namespace {

bool changesItsLayers(const LayerSettings& group) {
  return !group.reshapesGround() || group.opacity != 1 || group.feather > 0 || group.place || group.isMasked() ||
         group.scale != 1 || group.offset.value_or(0) != 0;
}

/// Returns for each layer the depth at which its terrain starts: just inside the nearest isolated group, or else 0.
std::vector<int> terrainDepthsOf(std::span<const LayerSettings> layers) {
  std::vector<int> depths(layers.size());
  std::array<int, maxDepth + 2> atDepth{};
  for (std::size_t i = layers.size(); i-- > 0;) {
    const int depth = layers[i].depth;
    depths[i] = atDepth[depth];
    atDepth[depth + 1] = layers[i].reshapesGround() ? depths[i] : depth + 1;
  }
  return depths;
}

/// Completes each role with what follows from the groups that the layer lies in.
void inheritFromGroups(std::span<const LayerSettings> layers, std::vector<LayerRole>& roles) {
  std::array<std::size_t, maxDepth + 1> groupAt{};
  for (std::size_t i = layers.size(); i-- > 0;) {
    LayerRole& role = roles[i];
    groupAt[layers[i].depth] = i;
    if (layers[i].depth > 0) {
      const std::size_t parent = groupAt[layers[i].depth - 1];
      role.parent = static_cast<std::uint32_t>(parent);
      role.isUsed = role.isUsed && roles[parent].isUsed;
      role.lacksGround = role.lacksGround && layers[parent].visible;
      role.isBase = role.isBase && (roles[parent].isBase || !layers[parent].reshapesGround());
      role.nesting = roles[parent].nesting + (roles[parent].isInlined ? 0 : 1);
    }
    role.isBase = role.isBase && role.isUsed;
  }
}

}  // namespace

std::size_t firstIn(std::span<const LayerSettings> layers, std::size_t layer) {
  std::size_t first = layer;
  while (first > 0 && layers[first - 1].depth > layers[layer].depth) --first;
  return first;
}

std::optional<std::size_t> parentOf(std::span<const LayerSettings> layers, std::size_t layer) {
  for (std::size_t i = layer + 1; i < layers.size() && layers[layer].depth > 0; ++i) {
    if (layers[i].depth < layers[layer].depth) return i;
  }
  return std::nullopt;
}

std::vector<std::size_t> childrenOf(std::span<const LayerSettings> layers, std::optional<std::size_t> group) {
  std::vector<std::size_t> children;
  for (std::size_t i = group ? firstIn(layers, *group) : 0; i < group.value_or(layers.size()); ++i) {
    if (layers[i].depth == (group ? layers[*group].depth + 1 : 0)) children.push_back(i);
  }
  return children;
}

int topLevelCount(std::span<const LayerSettings> layers) {
  return static_cast<int>(std::ranges::count(layers.first(firstMaterialIn(layers)), 0, &LayerSettings::depth));
}

std::size_t firstMaterialIn(std::span<const LayerSettings> layers) {
  return std::ranges::partition_point(layers, std::not_fn(&LayerSettings::isMaterial)) - layers.begin();
}

std::vector<std::size_t> listedLayers(std::span<const LayerSettings> layers) {
  std::vector<std::size_t> listed;
  for (std::size_t i = layers.size(); i-- > 0;) {
    listed.push_back(i);
    if (layers[i].folded) i = firstIn(layers, i);
  }
  std::ranges::reverse(listed);
  return listed;
}

std::optional<std::size_t> layerNamedBeneath(std::span<const LayerSettings> layers, std::size_t layer,
                                             std::string_view name) {
  while (layer-- > 0) {
    if (layers[layer].name == name && !layers[layer].isMaterial()) return layer;
  }
  return std::nullopt;
}

std::vector<LayerRole> rolesOf(const Stack& stack, const std::function<bool(std::size_t)>& isAvailable) {
  const std::vector<LayerSettings>& layers = stack.layers;
  std::vector<LayerRole> roles(layers.size());
  const std::vector<int> terrainDepths = terrainDepthsOf(layers);

  // This finds what lies in and beneath each layer. So far, `isBase` considers only siblings.
  std::array<bool, maxDepth + 2> hasUsed{};
  int topLevel = 0;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const LayerSettings& layer = layers[i];
    const bool isFilled = std::exchange(hasUsed[layer.depth + 1], false) || layer.group() == nullptr;
    roles[i] = {.isUsed = layer.visible && isFilled &&
                          (layer.isMaterial() || topLevel < stack.layerLimit.value_or(INT_MAX)) &&
                          (!isAvailable || isAvailable(i)),
                .isBase = !hasUsed[layer.depth],
                .isInlined = layer.group() != nullptr && !changesItsLayers(layer)};
    if (roles[i].isUsed && (layer.needsGround() || layer.isMaterial()) &&
        std::count(&hasUsed[terrainDepths[i]], &hasUsed[layer.depth + 1], true) == 0)
      roles[i] = {.lacksGround = true};
    hasUsed[layer.depth] = hasUsed[layer.depth] || roles[i].isUsed;
    topLevel += layer.depth == 0 ? 1 : 0;
    for (const MaskSettings& mask : layer.masks) {
      if (const auto named = mask.layer ? layerNamedBeneath(layers, i, *mask.layer) : std::nullopt)
        roles[*named].isInlined = false;
    }
  }

  inheritFromGroups(layers, roles);
  return roles;
}

std::size_t lowestUsed(std::span<const LayerRole> roles) {
  return std::ranges::find_if(roles, &LayerRole::isUsed) - roles.begin();
}

}  // namespace heightstack

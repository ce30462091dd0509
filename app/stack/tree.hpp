// The tree that a stack's list of layers holds. A group's layers directly precede it, and are one level deeper.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "app/stack/stack.hpp"

namespace heightstack {

/// Returns the index of the lowest layer inside a group, or a layer's own if it holds none.
std::size_t firstIn(std::span<const LayerSettings> layers, std::size_t layer);
std::optional<std::size_t> parentOf(std::span<const LayerSettings> layers, std::size_t layer);
/// Returns the indices of the layers directly inside a group, or of the top level if none is given, bottom first.
std::vector<std::size_t> childrenOf(std::span<const LayerSettings> layers, std::optional<std::size_t> group);
/// Materials do not count.
int topLevelCount(std::span<const LayerSettings> layers);
/// Returns the index of the first material, or the number of layers if there is none.
std::size_t firstMaterialIn(std::span<const LayerSettings> layers);
inline std::span<const LayerSettings> materialsIn(std::span<const LayerSettings> layers) {
  return layers.subspan(firstMaterialIn(layers));
}

/// Returns the layers that lie in no folded group, bottom first.
std::vector<std::size_t> listedLayers(std::span<const LayerSettings> layers);

/// Returns the nearest layer of that name that is applied before this one, and is no material.
std::optional<std::size_t> layerNamedBeneath(std::span<const LayerSettings> layers, std::size_t layer,
                                             std::string_view name);

/// The role that a layer has because of its place in the tree.
struct LayerRole {
  /// Whether the layer and its groups are visible and within the limit. An empty group is unused.
  bool isUsed = false;
  bool isBase = false;  ///< Whether the layer is the lowest of the stack or of an isolated group.
  /// Whether this is a group that changes nothing about its layers, which are then applied as if it were not there.
  bool isInlined = false;
  int nesting = 0;           ///< The number of enclosing groups that are not inlined.
  bool lacksGround = false;  ///< It is a filter, a shape or a material with nothing beneath it, and so is not used.
  std::optional<std::uint32_t> parent;  ///< The group that the layer lies directly in.
};

/// Layers that are not `isAvailable` count as hidden.
std::vector<LayerRole> rolesOf(const Stack& stack, const std::function<bool(std::size_t)>& isAvailable = {});
/// Returns the lowest layer in use, or the number of layers if none is.
std::size_t lowestUsed(std::span<const LayerRole> roles);

}  // namespace heightstack

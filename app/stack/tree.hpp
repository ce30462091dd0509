// The tree that a stack's list of layers holds. A group's layers directly precede it, and are one level deeper.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "app/stack/stack.hpp"

namespace heightstack {

/// The index of the lowest layer inside a group, or a layer's own if it holds none.
std::size_t firstIn(std::span<const LayerSettings> layers, std::size_t layer);
std::optional<std::size_t> parentOf(std::span<const LayerSettings> layers, std::size_t layer);
/// Of the layers directly inside a group, or with none, of the top level. Bottom first.
std::vector<std::size_t> childrenOf(std::span<const LayerSettings> layers, std::optional<std::size_t> group);
int topLevelCount(std::span<const LayerSettings> layers);

/// Those that lie in no folded group, bottom first.
std::vector<std::size_t> listedLayers(std::span<const LayerSettings> layers);

/// The nearest layer of that name that is applied before this one.
std::optional<std::size_t> layerNamedBeneath(std::span<const LayerSettings> layers, std::size_t layer,
                                             std::string_view name);

/// What a layer's place in the tree makes of it.
struct LayerRole {
  bool isUsed = false;  ///< It and its groups are visible and within the limit, and if it is a group, it is not empty.
  bool isBase = false;  ///< There is no ground beneath it: it is the lowest of the stack, or of an isolated group.
  /// It is a group that changes nothing about its layers, which are therefore applied as if it were not there.
  bool isInlined = false;
  int nesting = 0;  ///< How many groups it lies in that are not inlined.
};

/// Layers that are not `isAvailable` count as hidden.
std::vector<LayerRole> rolesOf(const Stack& stack, const std::function<bool(std::size_t)>& isAvailable = {});
/// The lowest layer in use, or the number of layers if none is.
std::size_t lowestUsed(std::span<const LayerRole> roles);

}  // namespace heightstack

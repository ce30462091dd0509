#include "app/stack/validation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "app/stack/tree.hpp"

namespace heightstack {
namespace {

std::string problemOfMask(std::span<const LayerSettings> layers, std::size_t index, const MaskSettings& mask) {
  if ((mask.wear || mask.deposit) && std::ranges::none_of(layers.first(index), &LayerSettings::movesSoil))
    return fmt::format(R"(its mask selects by "{}", and no "erode" or "talus" lies beneath it)",
                       mask.wear ? "wear" : "deposit");
  if (!mask.layer || layerNamedBeneath(layers, index, *mask.layer)) return {};
  const bool isAbove = layerNamedBeneath(layers, layers.size(), *mask.layer).has_value();
  return fmt::format(R"(its mask names the layer "{}", {})", *mask.layer,
                     isAbove ? "which does not lie beneath it" : "and no layer has that name");
}

}  // namespace

std::optional<LayerFault> faultOf(std::span<const LayerSettings> layers, std::size_t index) {
  const LayerSettings& layer = layers[index];
  if (layer.range && layer.file() == nullptr && layer.noise() == nullptr) {
    const char* kind = layer.filter() != nullptr ? "filter" : "group";
    return LayerFault{"range", fmt::format(R"(a {} has no "range"; its value is in metres)",
                                           layer.constant() != nullptr ? "constant" : kind)};
  }
  if (layer.stable.value_or(Stable::all) != Stable::all && !layer.isMasked())
    return LayerFault{"stable", R"("stable" names a side of the layer's mask, and it has no "mask")"};
  if (layer.align != Align::none && layer.reshapesGround())
    return LayerFault{
        "align",
        R"(a filter, or a group with no "blend", works on the ground beneath it and has no offset to "align")"};
  if (const std::string problem = layer.filter() != nullptr ? problemOf(*layer.filter()) : ""; !problem.empty())
    return LayerFault{"filter", problem, true};
  for (const MaskSettings& mask : layer.masks) {
    if (const std::string problem = problemOfMask(layers, index, mask); !problem.empty())
      return LayerFault{"mask", problem, true};
  }
  return std::nullopt;
}

}  // namespace heightstack

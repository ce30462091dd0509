#include "app/stack/validation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "app/stack/names.hpp"
#include "app/stack/tree.hpp"

namespace heightstack {
namespace {

std::string problemOfShape(const Shape& shape) {
  if (shape.file) return shape.points.empty() ? "" : R"(its shape has both "points" and a "file"; give it one)";
  const std::size_t least = shape.isClosed() ? 3 : 2;
  const auto isElsewhere = [&](const ShapePoint& point) { return point.at != shape.points.front().at; };
  if (shape.points.size() < least || std::ranges::none_of(shape.points, isElsewhere))
    return fmt::format(R"(a {} needs {} different "points" or more, or a "file")", nameOf(shape.type), least);
  std::optional<double> level = shape.height;
  for (const ShapePoint& point : shape.points) {
    if (!shape.isClosed() || !shape.pins || !point.height) continue;
    if (level.value_or(*point.height) != *point.height) return "a pad is level, and this one is given several heights";
    level = point.height;
  }
  return {};
}

const char* kindOf(const LayerSettings& layer) {
  if (layer.constant() != nullptr) return "a constant";
  if (layer.shape() != nullptr) return "a shape";
  if (layer.paint() != nullptr) return "paint";
  return layer.filter() != nullptr ? "a filter" : "a group";
}

std::optional<LayerFault> faultOfDrawing(const LayerSettings& layer) {
  if (layer.scatter && layer.file() == nullptr && layer.noise() == nullptr && layer.constant() == nullptr)
    return LayerFault{"scatter", fmt::format("{} cannot be scattered; a file, noise or a constant can", kindOf(layer))};
  if (layer.scatter && !layer.scatter->width && !layer.place)
    return LayerFault{"scatter", R"("scatter" needs a width = [LOW, HIGH] for its copies)", true};
  if (layer.scatter && (layer.align != Align::none || layer.blend == Blend::difference))
    return LayerFault{"scatter", R"(scattered copies can neither "align" nor take a "difference")", true};
  if (layer.paint() != nullptr && layer.place)
    return LayerFault{"place", R"(paint stays where it was painted, and has no "place")"};
  if (layer.shape() == nullptr) return std::nullopt;
  if (layer.scale != 1 || layer.offset.value_or(0) != 0)
    return LayerFault{"shape", R"(a shape has no "scale" or "offset"; pin its points, or give it a "height")"};
  const std::string problem = problemOfShape(*layer.shape());
  return problem.empty() ? std::nullopt : std::optional(LayerFault{"shape", problem, true});
}

std::string problemOfMask(std::span<const LayerSettings> layers, std::size_t index, const MaskSettings& mask) {
  if (!mask.points.empty() && mask.points.size() < 3) return R"(the outline of its mask needs 3 "points" or more)";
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
  if (layer.isMaterial() && index >= firstMaterialIn(layers) + maxMaterials)
    return LayerFault{"name", fmt::format("a stack can have {} materials at most", maxMaterials)};
  if (layer.range && layer.file() == nullptr && layer.noise() == nullptr)
    return LayerFault{"range", fmt::format(R"({} has no "range"; its value is in metres)", kindOf(layer))};
  if (layer.stable.value_or(Stable::all) != Stable::all && !layer.isMasked())
    return LayerFault{"stable", R"("stable" names a side of the layer's mask, and it has no "mask")"};
  if (layer.align != Align::none && layer.reshapesGround())
    return LayerFault{
        "align",
        R"(a filter, a shape or a group with no "blend" works on the ground beneath, and has no offset to "align")"};
  if (std::optional<LayerFault> fault = faultOfDrawing(layer)) return fault;
  if (const std::string problem = layer.filter() != nullptr ? problemOf(*layer.filter()) : ""; !problem.empty())
    return LayerFault{"filter", problem, true};
  for (const MaskSettings& mask : layer.masks) {
    if (const std::string problem = problemOfMask(layers, index, mask); !problem.empty())
      return LayerFault{"mask", problem, true};
  }
  return std::nullopt;
}

}  // namespace heightstack

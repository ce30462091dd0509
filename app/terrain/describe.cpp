#include "app/terrain/describe.hpp"

#include <fmt/core.h>

#include "app/gis/reproject.hpp"
#include "app/stack/settings.hpp"

namespace heightstack {

std::string describeGrid(const Grid& grid) {
  const std::string width = fmt::format("{:.5g}", grid.cellWidth);
  const std::string height = fmt::format("{:.5g}", grid.cellHeight);
  return fmt::format("{} x {}, {} m cells", grid.size.width, grid.size.height,
                     width == height ? width : width + " x " + height);
}

std::string describeSource(const SourcePlan& source) {
  const RasterHeader& file = source.tiles.front().header;
  const std::string depth =
      fmt::format("{}-bit{}", 8 * bytesOf(file.type), file.type == SampleType::f32 ? " float" : "");
  return fmt::format("{}{}, {} x {}, {}{}",
                     source.tiles.size() > 1 ? fmt::format("{} tiles of ", source.tiles.size()) : "", file.format,
                     source.header.size.width, source.header.size.height, file.depth.empty() ? depth : file.depth,
                     file.hasAlpha ? " with alpha" : "");
}

std::string describeBlend(const LayerSettings& layer, const LayerRole& role) {
  if (layer.group() != nullptr && layer.reshapesGround()) return "pass-through";
  return std::string(role.isBase ? "base" : nameOf(layer.blend));
}

std::string describeSettings(const AnyFilter& filter) {
  std::string text;
  const auto add = [&]<class Value>(const SettingInfo& info, const Value& value) {
    std::string words;
    if constexpr (std::is_same_v<Value, CurvePoints>) {
      words = counted(value.size(), "point");
    } else if (const std::optional<double> number = value) {
      words = fmt::format("{} {:g}{}{}", info.key, *number, info.quantity.unit == "m" ? " " : "", info.quantity.unit);
    }
    text += (text.empty() || words.empty() ? "" : ", ") + words;
  };
  std::visit([&](const auto& settings) { forEachSetting(add, settings); }, filter);
  return text;
}

std::string describeShape(const Shape& shape) {
  std::string text(nameOf(shape.type));
  if (shape.takes("width")) text += fmt::format(" {:g} m wide", shape.width);
  return text + (shape.file ? " from " + shape.file->path.filename().string()
                            : " of " + counted(shape.points.size(), "point"));
}

std::string describeUse(const Stack& stack, const Plan& plan, std::size_t layer) {
  const LayerSettings& settings = stack.layers[layer];
  if (settings.isMaterial()) return "material";
  const LayerPlan& planned = plan.layers[layer];
  const char* unit = settings.blend == Blend::multiply ? "" : " m";
  std::string use = describeBlend(settings, planned.role) + ", ";
  if (settings.noise() != nullptr) use += fmt::format("{} noise, ", nameOf(settings.noise()->type));
  if (settings.constant() != nullptr) use += fmt::format("{:g}{}", *settings.constant(), unit);
  if (settings.group() != nullptr) use += "group of " + counted(childrenOf(stack.layers, layer).size(), "layer");
  if (const AnyFilter* filter = settings.filter()) {
    const std::string numbers = describeSettings(*filter);
    use += fmt::format("{}{}{}", nameOf(*filter), numbers.empty() ? "" : " with ", numbers);
  }
  if (settings.shape() != nullptr) use += describeShape(*settings.shape());
  if (settings.paint() != nullptr) use += "paint";
  if (planned.range) use += fmt::format("{:g} to {:g}{}", planned.range->low, planned.range->high, unit);
  if (!planned.range && settings.file() != nullptr) use += "measured";
  if (std::abs(planned.toMetres) != 1) use += " in " + heightUnitOf(std::abs(planned.toMetres)).name;
  if (planned.toMetres < 0) use += ", as depths";
  if (settings.scale != 1) use += fmt::format(", times {:g}", settings.scale);
  if (settings.offset.value_or(0) != 0) use += fmt::format(", {:+g}{}", settings.offset.value_or(0), unit);
  if (settings.opacity != 1) use += fmt::format(", at {:g}%", 100 * settings.opacity);
  if (planned.heights && planned.heights->tiles.size() > 1)
    use += fmt::format(", {} tiles", planned.heights->tiles.size());
  if (settings.isStamp())
    use += settings.scatter ? fmt::format(", scattered {} times", settings.scatter->count) : ", placed";
  if (settings.feather > 0) use += ", feathered";
  if (settings.isMasked()) use += ", masked";
  return use;
}

std::string describeAlignment(const std::optional<double>& shift) {
  if (!shift) return "it shares no cell with the ground beneath, so it is not aligned";
  return fmt::format("its median offset from the ground beneath, {:+.3f} m, is removed", 0 - *shift);
}

std::string describeResampling(const LayerSettings& settings, const LayerPlan& layer, const Plan& plan) {
  const RasterHeader& header = layer.header();
  if (layer.frame) return "placed";
  if (!layer.heights) return "none";
  if (plan.place && header.georeference) {
    if (alignedPlace(*plan.place, *header.georeference, header.size)) return "none";
    const Point span = spanOf(header, *plan.place, plan.grid.size);
    const Filter filter = settings.resample.value_or(filterFor(std::max(span.x, span.y)));
    return fmt::format("warped, {}", filter == Filter::average ? "averaged" : nameOf(filter));
  }
  const Grid& grid = plan.grid;
  const bool shrunk = header.size.width > grid.size.width || header.size.height > grid.size.height;
  const bool enlarged = header.size.width < grid.size.width || header.size.height < grid.size.height;
  if (shrunk) return enlarged ? "shrunk and enlarged" : "shrunk";
  return enlarged ? "enlarged" : "none";
}

}  // namespace heightstack

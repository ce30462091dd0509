#include "app/io/migration.hpp"

#include <algorithm>

#include "app/io/sidecar.hpp"
#include "app/io/source.hpp"
#include "app/raster/raster_stats.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/stack/tree.hpp"
#include "app/support/in_order.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

bool mayHaveWorldFile(const RasterSource& source) {
  return worldFileOf(source.path) || isThere(gdalNotesOf(source.path)) || !source.path.has_extension();
}

/// People used `scale` to convert feet and to negate depths, which version 1 mostly left to them.
void keepUnitAndSign(LayerSettings& layer, const RasterHeader& header, bool hasCrs) {
  // A raster with no CRS may yet be given one in feet.
  const bool mayBeConverted = header.unit.metres != 1 || (!header.unit.isKnown && header.georeference && !hasCrs);
  if (!layer.unit && !header.unit.isOnBand && mayBeConverted) layer.unit = LengthUnit::metre;
  if (!layer.positive && header.unit.isDepth) layer.positive = Positive::up;
}

bool canBeMetres(const SourcePlan& source) {
  RasterStats stats;
  forEachBand(*withStats(openSource(source), stats), [](int /*firstRow*/, Planes /*planes*/) {});
  return stats.canBeWholeMetres(source.header);
}

/// `greys` is the range that the layer had by default, when a picture with a world file was still read as greys.
void migrateFileLayer(LayerSettings& layer, const RasterSource& file, int version, Range greys) {
  const bool isScaled =
      layer.scale != 1 || (layer.written.trivia && std::ranges::contains(layer.written.trivia->unpacked().entries,
                                                                         "scale", &TomlTrivia::Entry::key));
  if (!isScaled && (version != 1 || layer.range || !mayHaveWorldFile(file))) return;
  try {
    const SourcePlan source = planSource(file, layer.hints);
    if (isScaled) keepUnitAndSign(layer, source.header, source.header.place().crs.known());
    const bool wasGreys =
        source.header.kind == RasterKind::placedImage && !layer.range && layer.blend != Blend::multiply;
    if (wasGreys && (isScaled || !canBeMetres(source))) layer.range = greys;
  } catch (const std::runtime_error&) {
    // The file is missing for now. Most files that needed a scale state no unit on their band.
    if (!isScaled || hasExtensionAmong(file.path, ".png .jpg .jpeg .bmp .tga .pgm .exr .raw .r16 .r32")) return;
    layer.unit = layer.unit.value_or(LengthUnit::metre);
    layer.positive = layer.positive.value_or(Positive::up);
  }
}

/// Version 1 took NetCDF axes in kilometres for metres, and saved bounds in those numbers.
void convertBoundsInKilometres(Stack& stack) {
  Box* bounds = stack.grid.bounds ? std::get_if<Box>(&*stack.grid.bounds) : nullptr;
  if (bounds == nullptr || stack.layers.empty()) return;
  const LayerSettings& base = stack.layers.front();
  if (base.file() == nullptr || !hasExtensionAmong(base.file()->path, ".nc .nc4 .grd")) return;
  try {
    const RasterHeader header = planSource(*base.file(), base.hints).header;
    Box ground;
    ground.include(header.place().transform({0, 0}));
    ground.include(header.place().transform({1.0 * header.size.width, 1.0 * header.size.height}));
    const Box metres =
        Box::between(1000 * bounds->low.x, 1000 * bounds->low.y, 1000 * bounds->high.x, 1000 * bounds->high.y);
    // Bounds in kilometres miss the file, or take in a millionth of it.
    const bool wasInKilometres = ground.intersection(*bounds).area() < 1e-5 * ground.area() &&
                                 ground.intersection(metres).area() > 0.99 * metres.area();
    if (header.georeference && wasInKilometres) *bounds = metres;
  } catch (const std::runtime_error&) {
    return;  // Building the stack will say what is wrong with the file.
  }
}

}  // namespace

void migrate(Stack& stack) {
  const int version = stack.written.trivia->unpacked().version;
  if (version > 1) return;
  if (version == 1) convertBoundsInKilometres(stack);
  const std::size_t base = lowestUsed(rolesOf(stack));
  const Range baseRange = base < stack.layers.size() ? stack.layers[base].range.value_or(defaultRange) : defaultRange;
  forEachInOrder(stack.layers.size(), [&](std::size_t i) {
    LayerSettings& layer = stack.layers[i];
    if (version == 1 && layer.align != Align::none && layer.isMasked() && !layer.stable) layer.stable = Stable::all;
    if (layer.file() != nullptr)
      migrateFileLayer(layer, *layer.file(), version, choosesHeight(layer.blend) ? baseRange : defaultRange);
  });
}

}  // namespace heightstack

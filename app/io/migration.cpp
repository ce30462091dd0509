#include "app/io/migration.hpp"

#include <algorithm>

#include "app/io/sidecar.hpp"
#include "app/io/source.hpp"
#include "app/raster/raster_stats.hpp"
#include "app/stack/toml_trivia.hpp"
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
  const bool isScaled = layer.scale != 1;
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

}  // namespace

void migrate(Stack& stack) {
  const int version = stack.written.trivia->version;
  if (version > 1) return;
  const Range baseRange =
      stack.base() < stack.layers.size() ? stack.layers[stack.base()].range.value_or(defaultRange) : defaultRange;
  forEachInOrder(stack.layers.size(), [&](std::size_t i) {
    LayerSettings& layer = stack.layers[i];
    if (version == 1 && layer.align != Align::none && layer.mask.isSet() && !layer.stable) layer.stable = Stable::all;
    if (layer.file)
      migrateFileLayer(layer, *layer.file, version, choosesHeight(layer.blend) ? baseRange : defaultRange);
  });
}

}  // namespace heightstack

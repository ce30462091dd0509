#include "app/terrain/recipes.hpp"

#include <algorithm>
#include <cmath>

#include "app/terrain/resample_spec.hpp"

namespace heightstack {
namespace {

/// The raster that a file was loaded as, or else one that will do until that one has been.
const ResidentRaster* rasterOf(const LayerFile& file, bool& wantsLoading) {
  if (file.isNamed && file.source == nullptr) wantsLoading = true;
  if (!file.resampling) return nullptr;
  if (const ResidentRaster* exact = file.source->rasterFor(*file.resampling).get()) return exact;
  wantsLoading = wantsLoading || file.source->problem.empty();
  const auto standIn = std::ranges::find_if(file.source->rasters, [&](const auto& raster) {
    const ResampleSpec& held = raster->resampling;
    return held.isMask == file.resampling->isMask && held.isReprojected == file.resampling->isReprojected &&
           held.window == file.resampling->window;
  });
  return standIn == file.source->rasters.end() ? nullptr : standIn->get();
}

/// Black is 0 and white is 1.
SampleMeaning fractionsOf(const ResidentRaster& raster) {
  return {.scale = static_cast<float>(1 / raster.header.white)};
}

/// An outline weighs 0 and 1, and unsigned numbers are greys. Any other mask counts as it is.
PlaneUse maskOf(const ResidentRaster& raster, const RasterHeader& file) {
  const bool isUnsigned = file.white == whiteOf(SampleType::u8) || file.white == whiteOf(SampleType::u16);
  const bool holdsGreys =
      file.kind == RasterKind::image || file.kind == RasterKind::placedImage || (isUnsigned && file.meaning.scale == 1);
  PlaneUse mask{raster.samples, holdsGreys ? fractionsOf(raster) : raster.header.meaning, raster.resampling.window};
  if (const std::optional<float> id = raster.outlineId) {
    const float scale = 1 / *id;
    mask.meaning = {scale * *id < 1 ? std::nextafter(scale, 1.0f) : scale};
  }
  mask.meaning.voidCode = raster.header.meaning.voidCode;
  return mask;
}

/// Through its outermost samples. One whose footprint is not known has its edges among its voids, or off the grid.
Frame edgesOf(const std::optional<Box>& footprint, const Grid& grid) {
  if (!footprint) return {0, 0, maxMetres, maxMetres};
  return {((footprint->low.x + footprint->high.x) / 2 - 0.5) * grid.cellWidth,
          (grid.size.height - 0.5 - (footprint->low.y + footprint->high.y) / 2) * grid.cellHeight,
          (footprint->width() - 1) * grid.cellWidth, (footprint->height() - 1) * grid.cellHeight};
}

void useHeights(LayerRecipe& recipe, const ResidentRaster& raster, const LayerSettings& layer, const LayerPlan& plan,
                const Grid& grid) {
  const ResampleSpec& resampling = raster.resampling;
  const std::optional<Filter> filter = resampling.isReprojected ? std::nullopt : layer.resample;
  recipe.heights = {raster.samples, meaningOf(plan, raster.header), resampling.window, filter};
  if (raster.header.biased) recipe.scale *= plan.toMetres;
  // Alpha that has been opaque so far is left out, so that its layer is a plain sum.
  if (raster.alpha && !raster.stats().opaque)
    recipe.coverage = {*raster.alpha, fractionsOf(raster), resampling.window, filter};
  if (recipe.coverage && recipe.clipsToMasks) recipe.coverage->meaning.scale = wholeCoverage;
  if (layer.feather == 0) return;
  if (resampling.isReprojected) recipe.edges = edgesOf(plan.footprint, grid);
  if (!raster.rim) return;
  const double step = resampling.isReprojected
                          ? grid.cellWidth
                          : plan.frame.value_or(Frame::of(grid)).width / stepsAlong(resampling.size.width);
  recipe.rim = {*raster.rim, {.scale = static_cast<float>(step)}, resampling.window, Filter::bilinear};
}

LayerRecipe recipeOf(const LayerSettings& layer, const LayerPlan& plan) {
  const auto endsOf = [](const std::optional<Range>& range) {
    return range ? std::optional(std::array{range->low, range->high}) : std::nullopt;
  };
  const MaskSettings& mask = layer.mask;
  LayerRecipe recipe{.noise = layer.noise,
                     .scale = layer.scale,
                     .offset = layer.offset.value_or(0) + layer.scale * layer.constant.value_or(0),
                     .blend = layer.blend,
                     .smooth = layer.smooth,
                     .opacity = layer.opacity,
                     .place = plan.frame,
                     .feather = layer.feather,
                     .heightMask = endsOf(mask.height),
                     .slopeMask = endsOf(mask.slope),
                     .falloff = mask.falloff,
                     .invertsMasks = mask.invert && mask.isSet()};
  if (layer.noise && plan.range) {
    recipe.offset += layer.scale * plan.range->low;
    recipe.scale *= plan.range->high - plan.range->low;
  }
  return recipe;
}

}  // namespace

Resolved resolve(const LayerSettings& layer, bool isBase, const Sources& sources, const GridSpec& gridSpec,
                 const std::optional<Range>& baseRange) {
  Resolved resolved{planLayer(layer, sources)};
  LayerPlan& plan = resolved.plan;
  plan.isBase = isBase;
  const LayerFiles files(layer, isBase, sources, gridSpec);
  const ResidentRaster* heights = rasterOf(files.heights, resolved.wantsLoading);
  const ResidentRaster* mask = rasterOf(files.mask, resolved.wantsLoading);
  if (heights != nullptr || !layer.file)
    settleMeaning(plan, layer, isBase, heights ? heights->stats() : RasterStats{}, baseRange);
  if ((layer.file && heights == nullptr) || (layer.mask.file && mask == nullptr)) return resolved;

  LayerRecipe recipe = recipeOf(layer, plan);
  // Part of an elevation, or the ground less part of one, means nothing.
  recipe.clipsToMasks =
      isBase ? heights != nullptr && heights->resampling.isReprojected : layer.blend == Blend::difference;
  recipe.keepsVolume = keepsVolume(layer, isBase);
  if (heights != nullptr) {
    plan.observed = heights->observed;
    useHeights(recipe, *heights, layer, plan, gridSpec.grid);
  }
  if (mask != nullptr) recipe.mask = maskOf(*mask, plan.mask->header);
  resolved.recipe = std::move(recipe);
  return resolved;
}

}  // namespace heightstack

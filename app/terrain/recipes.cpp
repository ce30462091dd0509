#include "app/terrain/recipes.hpp"

#include <algorithm>
#include <cmath>

#include "app/terrain/fitting.hpp"

namespace heightstack {
namespace {

/// The raster that a file was loaded as, or else one that will do until that one has been.
const HeldRaster* rasterOf(const LayerFile& file, bool& wantsLoading) {
  if (file.isNamed && file.source == nullptr) wantsLoading = true;
  if (!file.fitting) return nullptr;
  if (const HeldRaster* exact = file.source->rasterFor(*file.fitting).get()) return exact;
  wantsLoading = wantsLoading || file.source->problem.empty();
  const auto standIn = std::ranges::find_if(file.source->rasters, [&](const auto& raster) {
    const Fitting& held = raster->fitting;
    return held.isMask == file.fitting->isMask && held.isReprojected == file.fitting->isReprojected &&
           held.window == file.fitting->window;
  });
  return standIn == file.source->rasters.end() ? nullptr : standIn->get();
}

/// Black is 0 and white is 1.
SampleMeaning fractionsOf(const HeldRaster& raster) { return {.scale = static_cast<float>(1 / raster.header.white)}; }

/// An outline weighs 0 and 1, and unsigned numbers are greys. Any other mask counts as it is.
PlaneUse maskOf(const HeldRaster& raster, const RasterHeader& file) {
  const bool isUnsigned = file.white == whiteOf(SampleType::u8) || file.white == whiteOf(SampleType::u16);
  const bool holdsGreys =
      file.kind == RasterKind::image || file.kind == RasterKind::placedImage || (isUnsigned && file.meaning.scale == 1);
  PlaneUse mask{raster.samples, holdsGreys ? fractionsOf(raster) : raster.header.meaning, raster.fitting.window};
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

void useHeights(LayerRecipe& recipe, const HeldRaster& raster, const LayerSettings& layer, const LayerPlan& plan,
                const Grid& grid) {
  const Fitting& fitting = raster.fitting;
  const std::optional<Filter> filter = fitting.isReprojected ? std::nullopt : layer.resample;
  recipe.heights = {raster.samples, meaningOf(plan, raster.header), fitting.window, filter};
  if (raster.header.biased) recipe.scale *= plan.toMetres;
  // Alpha that has been opaque so far is left out, so that its layer is a plain sum.
  if (raster.alpha && !raster.survey().opaque)
    recipe.coverage = {*raster.alpha, fractionsOf(raster), fitting.window, filter};
  if (recipe.coverage && recipe.clipsToMasks) recipe.coverage->meaning.scale = wholeCoverage;
  if (layer.feather == 0) return;
  if (fitting.isReprojected) recipe.edges = edgesOf(plan.footprint, grid);
  if (!raster.rim) return;
  const double step = fitting.isReprojected
                          ? grid.cellWidth
                          : plan.frame.value_or(Frame::of(grid)).width / stepsAlong(fitting.size.width);
  recipe.rim = {*raster.rim, {.scale = static_cast<float>(step)}, fitting.window, Filter::bilinear};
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

Resolved resolve(const LayerSettings& layer, bool isBase, const Sources& sources, const Site& site,
                 const std::optional<Range>& baseRange) {
  Resolved resolved{planLayer(layer, sources)};
  LayerPlan& plan = resolved.plan;
  plan.isBase = isBase;
  const LayerFiles files(layer, isBase, sources, site);
  const HeldRaster* heights = rasterOf(files.heights, resolved.wantsLoading);
  const HeldRaster* mask = rasterOf(files.mask, resolved.wantsLoading);
  if (heights != nullptr || !layer.file)
    settleMeaning(plan, layer, isBase, heights ? heights->survey() : Survey{}, baseRange);
  if ((layer.file && heights == nullptr) || (layer.mask.file && mask == nullptr)) return resolved;

  LayerRecipe recipe = recipeOf(layer, plan);
  // Part of an elevation, or the ground less part of one, means nothing.
  recipe.clipsToMasks =
      isBase ? heights != nullptr && heights->fitting.isReprojected : layer.blend == Blend::difference;
  recipe.keepsVolume = keepsVolume(layer, isBase);
  if (heights != nullptr) {
    plan.sighting = heights->sighting;
    useHeights(recipe, *heights, layer, plan, site.grid);
  }
  if (mask != nullptr) recipe.mask = maskOf(*mask, plan.mask->header);
  resolved.recipe = std::move(recipe);
  return resolved;
}

}  // namespace heightstack

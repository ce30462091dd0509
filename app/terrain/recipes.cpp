#include "app/terrain/recipes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/paint/paint_sampling.hpp"
#include "app/terrain/resample_spec.hpp"

namespace heightstack {
namespace {

/// Returns the raster that a file was loaded as, or a stand-in until that one has loaded.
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

/// Returns the meaning in which black is 0 and white is 1.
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

/// Returns the frame through a layer's outermost samples. A layer with no known footprint has its edges among its
/// voids, or off the grid.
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

std::optional<std::array<double, 2>> endsOf(const std::optional<Range>& range) {
  return range ? std::optional(std::array{range->low, range->high}) : std::nullopt;
}

LayerRecipe recipeOf(const LayerSettings& layer, const LayerPlan& plan) {
  LayerRecipe recipe{.readsValues = layer.group() != nullptr,
                     .scale = layer.scale,
                     .offset = layer.offset.value_or(0),
                     .blend = layer.group() != nullptr && layer.reshapesGround() ? Blend::replace : layer.blend,
                     .smooth = layer.smooth,
                     .opacity = layer.opacity,
                     .place = plan.frame,
                     .feather = layer.feather};
  if (layer.constant() != nullptr) recipe.offset += layer.scale * *layer.constant();
  if (layer.noise() != nullptr && plan.range) {
    recipe.noise = *layer.noise();
    recipe.offset += layer.scale * plan.range->low;
    recipe.scale *= plan.range->high - plan.range->low;
  }
  return recipe;
}

/// An aspect interval runs clockwise from its first end to its second, and so may pass north.
AttributePart aspectPartOf(Range aspect, double falloff) {
  const double span = aspect.high - aspect.low;
  const double width = span >= 0 ? std::min(span, 360.0) : span + 360 * std::ceil(-span / 360);
  return {Aspect{aspect.low + width / 2}, {aspect.low, aspect.low + width}, falloff};
}

Painted paintedOn(const GridSpec& gridSpec, const Paint& paint, bool hasVoids) {
  return {paint.image, Shared(groundFor(paint.image->place().isInGroundMetres, gridSpec.grid, gridSpec.place)),
          hasVoids};
}

OutlinePart outlineOf(const MaskSettings& mask, Polygons polygons) {
  return OutlinePart({.effect = ShapeEffect::outline, .polygons = std::move(polygons), .feather = mask.feather});
}

/// `figures` are those of the mask's file, if that holds vectors.
std::vector<MaskPart> partsOf(const MaskSettings& mask, const Shared<Figures>& figures, const GridSpec& gridSpec) {
  const double radius = mask.radius.value_or(defaultRadiusOn(gridSpec.grid));
  std::vector<MaskPart> parts;
  if (mask.layer) parts.emplace_back(LayerPart{});
  if (figures) parts.emplace_back(outlineOf(mask, figures->polygons));
  if (!mask.points.empty()) parts.emplace_back(outlineOf(mask, polygonThrough(mask.points, mask.smooth)));
  if (mask.paint) parts.emplace_back(paintedOn(gridSpec, *mask.paint, false));
  if (mask.aspect) parts.emplace_back(aspectPartOf(*mask.aspect, mask.falloff));
  if (const auto ends = endsOf(mask.convexity))
    parts.emplace_back(AttributePart{Convexity{radius}, *ends, mask.falloff});
  if (const auto ends = endsOf(mask.occlusion))
    parts.emplace_back(AttributePart{Occlusion{radius}, *ends, mask.falloff});
  if (const auto ends = endsOf(mask.flow)) parts.emplace_back(AttributePart{Flow{mask.seaLevel}, *ends, mask.falloff});
  if (const auto ends = endsOf(mask.wear)) parts.emplace_back(AttributePart{SoilMoved{true}, *ends, mask.falloff});
  if (const auto ends = endsOf(mask.deposit)) parts.emplace_back(AttributePart{SoilMoved{false}, *ends, mask.falloff});
  if (mask.noise) parts.emplace_back(*mask.noise);
  return parts;
}

/// A lone table's file, height and slope go into the layer's own recipe, where they cost no pass.
void addMask(StackedLayer& layer, const MaskSettings& mask, const std::optional<PlaneUse>& file,
             std::vector<MaskPart> parts, bool isAlone) {
  MaskTable table{std::move(parts)};
  LayerRecipe& recipe =
      isAlone ? layer.recipe : table.recipe.emplace(LayerRecipe{.place = layer.recipe.place, .givesWeight = true});
  recipe.mask = file;
  recipe.heightMask = endsOf(mask.height);
  recipe.slopeMask = endsOf(mask.slope);
  recipe.falloff = mask.falloff;
  recipe.invertsMasks = mask.invert;
  if (isAlone && table.parts.empty()) return;
  layer.masks.push_back(std::move(table));
  layer.recipe.readsWeights = true;
}

/// Returns whether all the masks' files have loaded.
bool addMasks(StackedLayer& stacked, const LayerSettings& layer, const LayerFiles& files, const GridSpec& gridSpec,
              bool& wantsLoading) {
  const bool isAlone =
      std::ranges::count_if(layer.masks, &MaskSettings::isSet) == 1 && !layer.scatter && !layer.isMaterial();
  bool hasAll = true;
  for (std::size_t i = 0; i < layer.masks.size(); ++i) {
    const LayerFile& file = files.masks[i];
    const ResidentRaster* raster = rasterOf(file, wantsLoading);
    const Shared<Figures> figures = file.source != nullptr ? file.source->figures : Shared<Figures>();
    hasAll = hasAll && (!file.isNamed || raster != nullptr || figures);
    if (!layer.masks[i].isSet()) continue;
    addMask(stacked, layer.masks[i], raster ? std::optional(maskOf(*raster, file.source->plan->header)) : std::nullopt,
            partsOf(layer.masks[i], figures, gridSpec), isAlone);
  }
  return hasAll;
}

/// Returns the ground inside the outlines of a layer's masks, if each of its tables has one.
std::optional<Box> limitsOfMasks(const StackedLayer& layer) {
  if (layer.masks.empty() || layer.recipe.invertsMasks) return std::nullopt;
  Box limits;
  for (const MaskTable& table : layer.masks) {
    const auto outline = std::ranges::find_if(
        table.parts, [](const MaskPart& part) { return std::holds_alternative<OutlinePart>(part); });
    if (outline == table.parts.end() || (table.recipe && table.recipe->invertsMasks)) return std::nullopt;
    limits = limits.joinedWith(std::get<OutlinePart>(*outline)->bounds());
  }
  return limits;
}

void useFilter(StackedLayer& stacked, const AnyFilter& filter) {
  LayerRecipe& recipe = stacked.recipe;
  recipe.curve = curveOf(filter).value_or(HeightCurve{});
  recipe.readsValues = recipe.curve.knots.empty();
  if (recipe.readsValues) stacked.filter = filter;
  if (std::holds_alternative<Clip>(filter)) recipe.clipsToMasks = recipe.keepsVoids = true;
}

void usePaint(StackedLayer& stacked, const Paint& paint, bool isBase, const GridSpec& gridSpec) {
  // Above a base, the layer is only where it was painted.
  const Painted& painted = stacked.paint.emplace(paintedOn(gridSpec, paint, !isBase));
  stacked.recipe.readsValues = true;
  if (paint.image->tiles().blank() != 0) return;
  const Box box = groundUnder(painted, paint.image->tiles().bounds(), gridSpec.grid);
  stacked.recipe.limits = box.intersection(stacked.recipe.limits.value_or(box));
}

/// The layer's recipe becomes that of its copies, and the layer replaces the ground with what they make of it.
void useScatter(StackedLayer& stacked, const Scatter& scatter) {
  stacked.recipe.readsWeights = false;
  stacked.scatter =
      Shared(ScatterSpec{scatter, std::exchange(stacked.recipe, {.readsValues = true, .blend = Blend::replace})});
  for (MaskTable& table : stacked.masks) {
    if (table.recipe) table.recipe->place.reset();
  }
}

/// Gives each mask part that names a layer its distance to that layer. `indices` lists the layers in use, ending with
/// this one.
void findNamedLayers(StackedLayer& stacked, const Stack& stack, std::span<const std::size_t> indices) {
  auto table = stacked.masks.begin();
  for (const MaskSettings& mask : stack.layers[indices.back()].masks) {
    if (!mask.isSet() || table == stacked.masks.end()) continue;
    MaskTable& own = *table++;
    const std::optional<std::size_t> named =
        mask.layer ? layerNamedBeneath(stack.layers, indices.back(), *mask.layer) : std::nullopt;
    const auto found = std::ranges::lower_bound(indices, named.value_or(0));
    if (named && *found == *named) own.parts.front() = LayerPart{static_cast<std::size_t>(indices.end() - 1 - found)};
  }
}

void setDistanceToErosion(StackedLayer& layer, std::size_t distance) {
  for (MaskTable& table : layer.masks) {
    for (MaskPart& part : table.parts) {
      auto* selecting = std::get_if<AttributePart>(&part);
      if (selecting != nullptr && std::holds_alternative<SoilMoved>(selecting->attribute))
        selecting->distance = distance;
    }
  }
}

/// Returns the group whose terrain a layer is part of, if that is blended onto other ground, and otherwise null.
const LayerSettings* isolatedGroupOf(const Stack& stack, std::span<const LayerRole> roles, std::size_t layer) {
  const LayerSettings& own = stack.layers[layer];
  if (!roles[layer].isBase && !own.place) return nullptr;
  for (auto group = roles[layer].parent; group; group = roles[*group].parent) {
    if (!stack.layers[*group].reshapesGround()) return roles[*group].isBase ? nullptr : &stack.layers[*group];
    if (roles[layer].isBase && !roles[*group].isInlined) break;
  }
  return nullptr;
}

/// Mends two rules of bases, which suit a whole terrain and not one that lies on other ground.
void fitToGroup(LayerRecipe& recipe, Blend groupBlend) {
  const auto isSum = [](Blend blend) { return blend == Blend::add || blend == Blend::subtract; };
  // Where a thickness has no value it is zero, so a stamp need not lie within the first one.
  recipe.addsToVoids = !recipe.isBase && isSum(groupBlend) && isSum(recipe.blend);
  // Fading to 0 m would dig a moat around the group.
  const bool mayLower = groupBlend == Blend::replace || groupBlend == Blend::min || groupBlend == Blend::smoothMin;
  const bool fades = recipe.feather > 0 || recipe.opacity < 1 || (recipe.hasMasks() && !recipe.clipsToMasks);
  if (!recipe.isBase || !mayLower || !fades) return;
  recipe.isBase = false;
  recipe.keepsVoids = true;
  recipe.blend = Blend::replace;
}

/// Fits the layers in use to their places in the tree. It must see each of them, from the bottom up.
class TreeFitter {
 public:
  TreeFitter(const Stack& stack, std::span<const LayerRole> roles) : stack_(stack), roles_(roles) {}

  /// Updates `listed` to be the resolved layer in its place. `indices` lists the layers in use, ending with this one.
  void fit(const SharedLayer& source, std::span<const std::size_t> indices, SharedLayer& listed) {
    const LayerRole& role = roles_[indices.back()];
    const LayerSettings* group = role.nesting > 0 ? isolatedGroupOf(stack_, roles_, indices.back()) : nullptr;
    // Most layers are the same wherever they lie, and need no copy.
    if (role.isBase || group != nullptr || source->isGroup || source->nesting != role.nesting ||
        !source->masks.empty() || stack_.layers[indices.back()].isMaterial()) {
      StackedLayer layer = fitted(*source, indices, group);
      if (!listed || *listed != layer) {
        listed = source;
        if (layer != *source) listed = SharedLayer(std::move(layer));
      }
    } else {
      listed = source;
    }
    const LayerRecipe& recipe = listed->recipe;
    if (listed->movesSoil()) erodedAfter_ = indices.size();
    if (recipe.isBase) startsGeoreferenced_[role.nesting] = recipe.clipsToMasks;
    if (recipe.keepsVoids || (!recipe.isBase && recipe.blend == Blend::difference)) clips_[role.nesting] = true;
  }

 private:
  StackedLayer fitted(StackedLayer layer, std::span<const std::size_t> indices, const LayerSettings* group) {
    const std::size_t index = indices.back();
    LayerRecipe& recipe = layer.recipe;
    const int level = layer.nesting = roles_[index].nesting;
    recipe.isBase = roles_[index].isBase;
    findNamedLayers(layer, stack_, indices);
    if (stack_.layers[index].isMaterial()) layer.material = colourOf(stack_, index);
    if (erodedAfter_ > 0) setDistanceToErosion(layer, indices.size() - erodedAfter_);
    if (group != nullptr) fitToGroup(recipe, group->blend);
    // A group's mask clips it where it would clip what the group holds: a difference, or a base of elevations.
    if (layer.isGroup && std::exchange(clips_[level + 1], false) && stack_.layers[index].reshapesGround())
      recipe.clipsToMasks = recipe.keepsVoids = true;
    if (layer.isGroup && std::exchange(startsGeoreferenced_[level + 1], false) && recipe.isBase)
      recipe.clipsToMasks = true;
    return layer;
  }

  const Stack& stack_;
  std::span<const LayerRole> roles_;
  std::size_t erodedAfter_ = 0;  ///< The number of layers up to and with the last that moves soil.
  // These record, at each nesting, whether the layers so far leave something other than the ground they started from.
  std::array<bool, maxDepth + 2> clips_{};
  std::array<bool, maxDepth + 2> startsGeoreferenced_{};
};

/// Returns false if the shape's file has not been read.
bool useShape(StackedLayer& stacked, const LayerSettings& layer, const Sources& sources, bool& wantsLoading) {
  const Shape& shape = *layer.shape();
  const LoadedSource* file = sources.find(SourceKey::ofShape(layer));
  wantsLoading = wantsLoading || (shape.file && file == nullptr);
  if (shape.file && (file == nullptr || !file->figures)) return false;
  stacked.shape = Shared(ShapeSpec{shape, file != nullptr ? file->figures : Shared<Figures>()});
  stacked.recipe.shape = Shared(ShapeRecipe{});
  return true;
}

}  // namespace

Resolved resolve(const LayerSettings& layer, LayerPlan& plan, const Sources& sources, const GridSpec& gridSpec,
                 const std::optional<Range>& baseRange) {
  const LayerRole role = plan.role;
  plan = planLayer(layer, sources);
  plan.role = role;
  Resolved resolved;
  const LayerFiles files(layer, role.isBase, sources, gridSpec);
  const ResidentRaster* heights = rasterOf(files.heights, resolved.wantsLoading);
  const bool lacksSamples = files.heights.isNamed && heights == nullptr;
  if (!lacksSamples) settleMeaning(plan, layer, role.isBase, heights ? heights->stats() : RasterStats{}, baseRange);

  StackedLayer stacked{.recipe = recipeOf(layer, plan),
                       .stable = layer.isMasked() ? layer.stable : Stable::all,
                       .isGroup = layer.group() != nullptr,
                       .nesting = role.nesting};
  LayerRecipe& recipe = stacked.recipe;
  const auto isRead = [](const Paint* paint) { return paint->image != nullptr; };
  if (!std::ranges::all_of(layer.paints(), isRead) ||
      !addMasks(stacked, layer, files, gridSpec, resolved.wantsLoading) || lacksSamples)
    return resolved;
  if (layer.shape() != nullptr && !useShape(stacked, layer, sources, resolved.wantsLoading)) return resolved;
  // Aligning also looks outside the masks.
  if (layer.align == Align::none && !layer.scatter && !layer.isMaterial()) recipe.limits = limitsOfMasks(stacked);

  // Part of an elevation, or the ground less part of one, means nothing.
  recipe.clipsToMasks =
      role.isBase ? heights != nullptr && heights->resampling.isReprojected : recipe.blend == Blend::difference;
  recipe.keepsVolume = keepsVolume(layer, role.isBase);
  if (heights != nullptr) {
    plan.observed = heights->observed;
    useHeights(recipe, *heights, layer, plan, gridSpec.grid);
  }
  if (const AnyFilter* filter = layer.filter(); filter != nullptr && problemOf(*filter).empty())
    useFilter(stacked, *filter);
  if (const Paint* paint = layer.paint()) usePaint(stacked, *paint, role.isBase, gridSpec);
  if (layer.scatter && plan.frame) useScatter(stacked, *layer.scatter);
  if (layer.align == Align::median) stacked.alignsAt = layer.offset.value_or(0);
  resolved.layer = SharedLayer(std::move(stacked));
  return resolved;
}

void listLayersInUse(const Stack& stack, const Plan& plan, std::span<const Resolved> resolved,
                     std::vector<SharedLayer>& layers, std::vector<std::size_t>& indices) {
  const auto isAvailable = [&](std::size_t i) { return resolved[i].layer && plan.layers[i].conflict.empty(); };
  std::vector<LayerRole> roles(resolved.size());
  bool lacksAny = false;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    roles[i] = plan.layers[i].role;
    lacksAny = lacksAny || (roles[i].isUsed && !isAvailable(i));
  }
  if (lacksAny) roles = rolesOf(stack, isAvailable);
  TreeFitter fitter(stack, roles);
  indices.clear();
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (!roles[i].isUsed || roles[i].isInlined || !resolved[i].layer) continue;
    if (indices.size() == layers.size()) layers.emplace_back();
    indices.push_back(i);
    fitter.fit(resolved[i].layer, indices, layers[indices.size() - 1]);
  }
  layers.resize(indices.size());
}

}  // namespace heightstack

#include "app/terrain/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gis/reproject.hpp"
#include "app/paint/paint_image.hpp"
#include "app/stack/names.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/stack/validation.hpp"
#include "app/support/errors.hpp"
#include "app/terrain/resample_spec.hpp"

namespace heightstack {
namespace {

/// Returns the part of a raster, in its cells, that another covers.
Box overlapOn(const Georeference& place, Size size, const Georeference& other, Size otherSize) {
  return footprintOn(place, size, other, otherSize).intersection(Box::of(size));
}

/// Tests both ways, since most of a large raster may have no place in a small one's projection.
bool overlap(const Georeference& a, Size aSize, const Georeference& b, Size bSize) {
  return !overlapOn(a, aSize, b, bSize).empty() || !overlapOn(b, bSize, a, aSize).empty();
}

void checkHoldsGround(const Georeference& grid, Size size, std::span<const GridLayer> layers) {
  const auto isGeoreferenced = [](const GridLayer& layer) { return layer.header().georeference.has_value(); };
  const auto isOnGrid = [&](const GridLayer& layer) {
    return isGeoreferenced(layer) && overlap(grid, size, layer.header().place(), layer.header().size);
  };
  if (std::ranges::any_of(layers, isOnGrid) || std::ranges::none_of(layers, isGeoreferenced)) return;
  throw UsageError(fmt::format("no layer lies within ⟨bounds⟩, which are in {}; info shows where each lies",
                               grid.crs.known() ? grid.crs.name : "the base's coordinates"));
}

void checkOverlaps(const SourcePlan& layer, const SourcePlan& base) {
  const std::optional<Georeference>& a = layer.header.georeference;
  const std::optional<Georeference>& b = base.header.georeference;
  if (!a || !b || overlap(*a, layer.header.size, *b, base.header.size)) return;
  const auto statesCrs = [](const SourcePlan& source) { return source.tiles[0].header.place().crs.known(); };
  throw FileError(layer.path, fmt::format("it lies wholly outside the base, {}{}; ⟨bounds⟩ union ⟨blend⟩ replace takes "
                                          "in both, and tiles are joined if their folder is named",
                                          base.path.string(),
                                          statesCrs(layer) == statesCrs(base) ? "" : ", or one of them lacks its CRS"));
}

bool holdsGreys(const LayerSettings& layer, const RasterHeader& header, const RasterStats& stats) {
  if (header.kind == RasterKind::placedImage) return layer.range || layer.blend == Blend::multiply;
  const bool statesUnit = layer.unit && header.kind == RasterKind::floats && !layer.range;
  return stats.kindOf(header) == RasterKind::image && !statesUnit;
}

double toMetresOf(const LayerSettings& layer, bool isBase, const HeightUnit& own) {
  // A factor has no unit, though it may lie in a projection that is in feet.
  const bool isFactor = !isBase && layer.blend == Blend::multiply && !own.isOnBand;
  const double metres = isFactor ? 1 : own.metres;
  const bool isDepth = layer.positive ? layer.positive == Positive::down : own.isDepth && !isFactor;
  // A depth that is subtracted is a thickness.
  const bool isNegated = isDepth && (isBase || layer.blend != Blend::subtract);
  return (layer.unit ? metresIn(*layer.unit) : metres) * (isNegated ? -1 : 1);
}

std::string problemOfDrawing(const LayerSettings& layer, const Sources& sources) {
  for (const Paint* paint : layer.paints()) {
    if (!paint->image) return paint->problem.empty() ? paint->file.string() + ": it has not been read" : paint->problem;
  }
  const auto lacks = [&](const std::optional<SourceKey>& key, bool needsPolygons) -> std::string {
    const LoadedSource* source = sources.find(key);
    if (source == nullptr || !source->figures ||
        !(needsPolygons ? source->figures->polygons->empty() : source->figures->lines.empty()))
      return {};
    return fmt::format(
        "{}: it holds only {}", source->key.source.path.string(),
        needsPolygons ? "open lines, and an outline needs polygons" : "polygons, and this shape needs lines");
  };
  std::string problem = layer.shape() != nullptr ? lacks(SourceKey::ofShape(layer), layer.shape()->isClosed()) : "";
  for (const MaskSettings& mask : layer.masks)
    problem = problem.empty() ? lacks(SourceKey::ofMask(layer, mask), true) : problem;
  return problem;
}

std::string ownConflictOf(const Stack& stack, std::size_t index, const GridSpec& gridSpec) {
  const LayerSettings& layer = stack.layers[index];
  if (const std::optional<LayerFault> fault = faultOf(stack.layers, index)) return layer.name + ": " + fault->cause;
  const auto isPlaced = [](const Paint* paint) { return paint->image && paint->image->place().lattice.crs.known(); };
  if (gridSpec.place || std::ranges::none_of(layer.paints(), isPlaced)) return {};
  return layer.name + ": it was painted on georeferenced terrain, and this terrain has no place on the Earth";
}

/// As for a raster, lying wholly off the terrain is a mistake unless bounds were chosen.
void checkFiguresMeet(const Stack& stack, const Sources& sources, const Grid& grid) {
  for (const LoadedSource& source : sources.all()) {
    if (!stack.grid.bounds && source.figures && !source.figures->bounds.meets(grid.ground()))
      throw FileError(source.key.source.path,
                      "it lies wholly outside the terrain; check its CRS, and the order of its axes");
  }
}

}  // namespace

void LayerPlan::addFigures(const LoadedSource& source) {
  if (problem.empty()) problem = source.problem;
  if (source.figures) figures.push_back(source.figures->bounds);
}

void failAt(const LayerSettings& layer, const std::string& problem) {
  if (layer.written.trivia) throw FileError(layer.written.trivia->unpacked().origin, problem);
  throw std::runtime_error(problem);
}

const RasterHeader& LayerPlan::header() const {
  static const RasterHeader none;
  return heights ? heights->header : none;
}

void checkReadable(const Stack& stack, const Sources& sources) {
  const std::vector<LayerRole> roles = rolesOf(stack);
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    const LayerSettings& layer = stack.layers[i];
    if (!roles[i].isUsed && (stack.grid.size || layer.isStamp())) continue;
    if (const std::string problem = planLayer(layer, sources).problem; !problem.empty()) failAt(layer, problem);
  }
}

GridSpec gridSpecOf(const Stack& stack, Sources& sources, bool skipsUnreadable) {
  if (!skipsUnreadable && stack.layers.empty()) throw std::runtime_error("the stack has no layers; add a [[layer]]");
  if (!skipsUnreadable) checkReadable(stack, sources);
  GridSpec gridSpec = chooseGridSpec(stack.grid, sources.gridDefiningLayers(stack));
  sources.settleOn(gridSpec, nullptr);
  if (skipsUnreadable) return gridSpec;
  checkReadable(stack, sources);
  checkFiguresMeet(stack, sources, gridSpec.grid);
  const std::vector<GridLayer> layers = sources.gridDefiningLayers(stack);
  if (gridSpec.place && stack.grid.bounds) checkHoldsGround(*gridSpec.place, gridSpec.grid.size, layers);
  const std::vector<LayerRole> roles = rolesOf(stack);
  for (std::size_t i = 1; i < layers.size() && gridSpec.place && !stack.grid.bounds; ++i) {
    if (roles[layers[i].settings - stack.layers.data()].isUsed) checkOverlaps(*layers[i].source, *layers[0].source);
  }
  return gridSpec;
}

LayerPlan planLayer(const LayerSettings& settings, const Sources& sources) {
  LayerPlan layer;
  for (const MaskSettings& table : settings.masks) {
    const LoadedSource* mask = sources.find(SourceKey::ofMask(settings, table));
    if (mask != nullptr && mask->plan) layer.masks.push_back(mask->plan);
    if (mask != nullptr) layer.addFigures(*mask);
  }
  if (const LoadedSource* heights = sources.find(SourceKey::ofHeights(settings))) {
    layer.heights = heights->plan;
    layer.footprint = heights->footprint;
    if (!heights->problem.empty()) layer.problem = heights->problem;
  }
  if (const LoadedSource* shape = sources.find(SourceKey::ofShape(settings))) layer.addFigures(*shape);
  if (layer.problem.empty()) layer.problem = problemOfDrawing(settings, sources);
  if (const std::optional<Placement> place = settings.stampPlace())
    layer.frame = frameOf(*place, layer.heights ? &layer.header() : nullptr);
  return layer;
}

void findConflicts(const Stack& stack, const GridSpec& gridSpec, Plan& plan) {
  plan.place = gridSpec.place;
  std::string_view beneath;
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    const LayerSettings& settings = stack.layers[i];
    LayerPlan& layer = plan.layers[i];
    const std::string& datum = layer.header().place().crs.verticalDatum;
    // The base of a group meets the ground through the group's blend.
    const std::optional<std::uint32_t> group = layer.role.isBase && !datum.empty() ? layer.role.parent : std::nullopt;
    const LayerSettings& applied = group && !beneath.empty() ? stack.layers[*group] : settings;
    const Blend blend = applied.blend;
    layer.conflict = layer.role.isUsed ? ownConflictOf(stack, i, gridSpec) : "";
    if (!layer.role.isUsed || blend == Blend::multiply || (blend == Blend::add && !beneath.empty())) continue;
    const bool isShifted = settings.offset || applied.offset || applied.align != Align::none;
    if (!datum.empty() && !beneath.empty() && datum != beneath && !isShifted) {
      layer.conflict = fmt::format(
          "{}: its heights are above {}, and those beneath it above {}, so {} would mix the two; give it an offset or "
          "align in a stack file, or convert one first, as gdalwarp -t_srs can",
          layer.heights->path.string(), datum, beneath, nameOf(blend));
    }
    if (beneath.empty()) beneath = datum;
    // A change in height is above no datum.
    if (blend == Blend::difference && plan.place) plan.place->crs = plan.place->crs.horizontal();
  }
}

void throwIfConflicting(const Stack& stack, const Plan& plan) {
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (!plan.layers[i].conflict.empty()) failAt(stack.layers[i], plan.layers[i].conflict);
  }
}

void settleMeaning(LayerPlan& layer, const LayerSettings& settings, bool isBase, const RasterStats& stats,
                   const std::optional<Range>& baseRange) {
  if (settings.noise() == nullptr && !layer.heights) return;
  if (layer.heights && !holdsGreys(settings, layer.header(), stats)) {
    layer.toMetres = toMetresOf(settings, isBase, layer.header().unit);
    return;
  }
  Range fallback = defaultRange;
  if (settings.blend == Blend::multiply) fallback = {0, 1};
  if (choosesHeight(settings.blend)) fallback = baseRange.value_or(defaultRange);
  layer.range = settings.range.value_or(layer.header().range.value_or(fallback));
}

SampleMeaning meaningOf(const LayerPlan& layer, const RasterHeader& header) {
  if (!layer.range && header.biased) return header.meaning;
  if (!layer.range) {
    return {static_cast<float>(header.meaning.scale * layer.toMetres),
            static_cast<float>(header.meaning.offset * layer.toMetres), header.meaning.voidCode};
  }
  return {static_cast<float>((layer.range->high - layer.range->low) / header.white),
          static_cast<float>(layer.range->low), header.meaning.voidCode};
}

HeightRange heightsOf(const LayerPlan& layer, const RasterStats& stats) {
  if (stats.samples.empty()) return stats.samples;
  RasterHeader withStats = layer.header();
  withStats.holdFloats();
  const SampleMeaning meaning = meaningOf(layer, withStats);
  const float first = stats.samples.low * meaning.scale + meaning.offset;
  const float last = stats.samples.high * meaning.scale + meaning.offset;
  return {std::min(first, last), std::max(first, last), stats.samples.voids};
}

Point spanOf(const RasterHeader& source, const Georeference& place, Size grid) {
  Box shared = overlapOn(place, grid, source.place(), source.size);
  if (shared.empty()) shared = Box::of(grid);
  // The point avoids the exact middle, where a pole or the seam of the longitudes often lies.
  const Point middle{shared.low.x + 0.37 * shared.width(), shared.low.y + 0.41 * shared.height()};
  std::array points{middle, Point{middle.x + 0.01, middle.y}, Point{middle.x, middle.y + 0.01}};
  cellMapping(place, source.place(), source.size)(points);
  return {100 * std::hypot(points[1].x - points[0].x, points[2].x - points[0].x),
          100 * std::hypot(points[1].y - points[0].y, points[2].y - points[0].y)};
}

}  // namespace heightstack

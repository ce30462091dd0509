#include "app/terrain/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gis/reproject.hpp"
#include "app/stack/names.hpp"
#include "app/support/errors.hpp"
#include "app/support/in_order.hpp"
#include "app/terrain/grid.hpp"

namespace heightstack {
namespace {

constexpr Range defaultRange{0, 512};

Box boxOf(Size size) { return {{0, 0}, {static_cast<double>(size.width), static_cast<double>(size.height)}}; }

/// The part of a raster, in its cells, that another covers.
Box overlapOn(const Georeference& place, Size size, const Georeference& other, Size otherSize) {
  return footprintOn(place, size, other, otherSize).intersection(boxOf(size));
}

/// Both ways, since most of a large raster may have no place in a small one's projection.
bool overlap(const Georeference& a, Size aSize, const Georeference& b, Size bSize) {
  return !overlapOn(a, aSize, b, bSize).empty() || !overlapOn(b, bSize, a, aSize).empty();
}

void checkHoldsGround(const Plan& plan) {
  const Georeference grid = plan.place.value_or(Georeference{});
  const auto isOnGrid = [&](const LayerPlan& layer) {
    const RasterHeader& header = layer.header();
    return header.georeference && overlap(grid, plan.grid.size, *header.georeference, header.size);
  };
  if (std::ranges::any_of(plan.layers, isOnGrid)) return;
  throw UsageError(fmt::format("no layer lies within --bounds, which are in {}; info shows where each lies",
                               grid.crs.known() ? grid.crs.name : "the base's coordinates"));
}

void checkOverlaps(const SourcePlan& layer, const SourcePlan& base) {
  const std::optional<Georeference>& a = layer.header.georeference;
  const std::optional<Georeference>& b = base.header.georeference;
  if (!a || !b || overlap(*a, layer.header.size, *b, base.header.size)) return;
  const auto statesCrs = [](const SourcePlan& source) {
    return source.tiles[0].header.georeference.value_or(Georeference{}).crs.known();
  };
  throw FileError(layer.path, fmt::format("it lies wholly outside the base, {}{}; --bounds union --blend replace takes "
                                          "in both, and tiles are joined if their folder is named",
                                          base.path.string(),
                                          statesCrs(layer) == statesCrs(base) ? "" : ", or one of them lacks its CRS"));
}

void checkDatums(const Stack& stack, Plan& plan) {
  std::string beneath;
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    const std::string datum = plan.layers[i].header().georeference.value_or(Georeference{}).crs.verticalDatum;
    const Blend blend = stack.layers[i].blend;
    if (!stack.uses(i) || blend == Blend::multiply || (blend == Blend::add && !beneath.empty())) continue;
    if (!datum.empty() && !beneath.empty() && datum != beneath) {
      throw FileError(plan.layers[i].heights.path,
                      fmt::format("its heights are above {}, and those beneath it above {}, so {} would mix the two; "
                                  "convert one first, as gdalwarp -t_srs can",
                                  datum, beneath, nameOf(blend)));
    }
    if (beneath.empty()) beneath = datum;
    // A change in height is above no datum.
    if (blend == Blend::difference && plan.place) plan.place->crs.verticalDatum = plan.place->crs.verticalWkt = "";
  }
}

LayerPlan planLayer(const LayerSettings& settings) {
  LayerPlan layer{planSource(settings.source, settings.hints)};
  if (!settings.mask) return layer;
  RasterHeader& mask = layer.mask.emplace(planSource(*settings.mask, settings.hints)).header;
  // A mask that was painted over its layer lies where the layer does.
  if (!mask.georeference && mask.size == layer.header().size) mask.georeference = layer.header().georeference;
  return layer;
}

}  // namespace

Plan planOf(const Stack& stack) {
  if (stack.layers.empty()) throw UsageError("a stack needs at least one layer");
  Plan plan{.layers = std::vector<LayerPlan>(stack.layers.size())};
  forEachInOrder(stack.layers.size(), [&](std::size_t i) { plan.layers[i] = planLayer(stack.layers[i]); });
  chooseGrid(stack, plan);
  for (std::size_t i = 1; i < stack.layers.size() && !stack.grid.bounds; ++i) {
    if (stack.uses(i)) checkOverlaps(plan.layers[i].heights, plan.layers[0].heights);
  }
  if (stack.grid.bounds) checkHoldsGround(plan);
  checkDatums(stack, plan);
  return plan;
}

void settleRange(Plan& plan, const Stack& stack, std::size_t layer, const Survey& survey) {
  const LayerSettings& settings = stack.layers[layer];
  LayerPlan& settled = plan.layers[layer];
  if (survey.kindOf(settled.header()) != RasterKind::image) return;

  Range fallback = defaultRange;
  if (settings.blend == Blend::multiply) fallback = {0, 1};
  if (settings.blend == Blend::replace || settings.blend == Blend::min || settings.blend == Blend::max) {
    fallback = plan.layers.front().range.value_or(defaultRange);
  }
  settled.range = settings.range.value_or(settled.header().range.value_or(fallback));
}

SampleMeaning meaningOf(const LayerPlan& layer, const RasterHeader& header) {
  if (!layer.range) return header.meaning;
  return {static_cast<float>((layer.range->high - layer.range->low) / header.white),
          static_cast<float>(layer.range->low), header.meaning.voidCode};
}

HeightRange heightsOf(const LayerPlan& layer, const Survey& survey) {
  if (survey.samples.empty()) return survey.samples;
  RasterHeader surveyed = layer.header();
  surveyed.holdFloats();
  const SampleMeaning meaning = meaningOf(layer, surveyed);
  const float first = survey.samples.low * meaning.scale + meaning.offset;
  const float last = survey.samples.high * meaning.scale + meaning.offset;
  return {std::min(first, last), std::max(first, last), survey.samples.voids};
}

Point spanOf(const RasterHeader& source, const Plan& plan) {
  const Size grid = plan.grid.size;
  if (!source.georeference || !plan.place)
    return {1.0 * source.size.width / grid.width, 1.0 * source.size.height / grid.height};
  Box shared = overlapOn(*plan.place, grid, *source.georeference, source.size);
  if (shared.empty()) shared = boxOf(grid);
  // Off the very middle, where a pole or the seam of the longitudes often lies.
  const Point middle{shared.low.x + 0.37 * shared.width(), shared.low.y + 0.41 * shared.height()};
  std::array points{middle, Point{middle.x + 0.01, middle.y}, Point{middle.x, middle.y + 0.01}};
  cellMapping(*plan.place, *source.georeference, source.size)(points);
  return {100 * std::hypot(points[1].x - points[0].x, points[2].x - points[0].x),
          100 * std::hypot(points[1].y - points[0].y, points[2].y - points[0].y)};
}

}  // namespace heightstack

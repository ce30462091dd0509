#include "app/shapes/fitted_shape.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/shapes/pads.hpp"
#include "app/shapes/profiles.hpp"
#include "kernels/lists.hpp"

namespace heightstack {
namespace {

ShapeRecipe fitLines(const ShapeSpec& spec, const Grid& grid, const CellReader& ground,
                     std::span<const FittedShape* const> beneath, FittedShape& fitted) {
  const Shape& shape = spec.settings;
  const double cell = std::max(grid.cellWidth, grid.cellHeight);
  std::vector<const Course*> roads;
  for (const FittedShape* lower : beneath) {
    if (shape.type != ShapeType::road || lower->type != ShapeType::road) continue;
    for (const Course& course : lower->courses) roads.push_back(&course);
  }
  Network network = networkOf(spec.lines(), shape.width, grid, roads);
  // A narrower river would miss the samples, and no longer drain.
  const double halfWidth = std::max(shape.width / 2, shape.type == ShapeType::river ? 0.501 * cell : 0);
  sampleSections(network, halfWidth, grid, ground);
  ShapeRecipe recipe;
  if (shape.type == ShapeType::road) fitted.notes = gradeRoads(network, shape);
  if (shape.type == ShapeType::river) {
    fitted.notes = gradeRivers(network, shape, lowestUnderBeds(network, halfWidth, grid, ground));
    recipe.effect = ShapeEffect::channel;
  }
  if (shape.type == ShapeType::ridge) {
    gradeRidges(network, shape);
    recipe.effect = shape.height.value_or(usualRidgeHeight) < 0 ? ShapeEffect::cut : ShapeEffect::fill;
  }
  std::vector<std::vector<BedSegment>> segments(network.courses.size());
  tbb::parallel_for(std::size_t{0}, segments.size(), [&](std::size_t i) {
    addSegments(network.courses[i], network.ground, halfWidth, shape.sideSlope, std::max(halfWidth, cell / 2),
                segments[i], shape.type == ShapeType::river ? 0 : cell / 200);
  });
  recipe.segments.reserve(
      std::transform_reduce(segments.begin(), segments.end(), std::size_t{0}, std::plus(), std::ranges::size));
  for (const std::vector<BedSegment>& own : segments)
    recipe.segments.insert(recipe.segments.end(), own.begin(), own.end());
  fitted.courses = std::move(network.courses);
  return recipe;
}

}  // namespace

FittedShape fitShape(const ShapeSpec& shape, const Grid& grid, const CellReader& ground,
                     std::span<const FittedShape* const> beneath) {
  FittedShape fitted{shape.settings.type};
  const CellReader read = [&](std::span<const Cell> cells) {
    fitted.sampled = fitted.sampled.joinedWith(boundsOfCells(cells));
    return ground(cells);
  };
  fitted.recipe = Shared(shape.settings.isClosed() ? levelPads(shape, grid, read, fitted.courses)
                                                   : fitLines(shape, grid, read, beneath, fitted));
  fitted.bounds = fitted.recipe->bounds();
  if (grid.cellsAround(fitted.bounds).empty()) fitted.notes.emplace_back("it lies off the terrain, or only over voids");
  return fitted;
}

double stationCountOf(const ShapeSpec& shape, const Grid& grid) {
  const double step = std::max({shape.settings.width, grid.cellWidth, grid.cellHeight});
  const double longest = grid.eastWest() + grid.northSouth();
  double count = 0;
  for (const ShapePoints& line : shape.file ? std::span(shape.file->lines) : std::span(&shape.settings.points, 1)) {
    for (std::size_t i = 1; i < line.size(); ++i)
      count += 1 + std::min((line[i].at - line[i - 1].at).length(), longest) / step;
  }
  return count + (shape.file ? 100.0 * static_cast<double>(shape.file->polygons->size()) : 0);
}

std::vector<Rect> changesBetween(const FittedShape& before, const FittedShape& after, const Grid& grid) {
  const ShapeRecipe& old = *before.recipe;
  const ShapeRecipe& now = *after.recipe;
  const auto isSameLevel = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  if (old.effect != now.effect || old.polygons != now.polygons ||
      !std::ranges::equal(old.levels, now.levels, isSameLevel))
    return {grid.cellsAround(before.bounds), grid.cellsAround(after.bounds)};
  const auto [first, oldEnd, newEnd] = differenceOf(old.segments, now.segments);
  std::vector<Rect> changed;
  for (const auto& [recipe, end] : {std::pair(&old, oldEnd), std::pair(&now, newEnd)}) {
    constexpr std::size_t mostRects = 8;
    const std::size_t each = divideUp(end - first, mostRects);
    for (std::size_t start = first; start < end; start += each) {
      Box box;
      for (std::size_t i = start; i < std::min(start + each, end); ++i)
        box = box.joinedWith(recipe->segments[i].bounds());
      changed.push_back(grid.cellsAround(box));
    }
  }
  return changed;
}

}  // namespace heightstack

#include "app/shapes/scatter.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace heightstack {

std::vector<ScatteredCopy> scatterCopies(const Scatter& scatter, const Grid& grid, const CellReader& chances) {
  // The standard fixes this engine's numbers, and not those of its distributions.
  std::mt19937_64 engine(static_cast<std::uint32_t>(scatter.seed));
  const auto share = [&] { return static_cast<double>(engine() >> 11) * 0x1p-53; };
  const Range widths = scatter.width.value_or(Range{1, 1});
  const double smallest = std::min(widths.low, widths.high) / std::max(widths.low, widths.high);
  const auto wanted = static_cast<std::size_t>(scatter.count);
  std::vector<ScatteredCopy> copies;
  for (const std::size_t tries : {chances ? 8 * wanted : wanted, std::min<std::size_t>(2000 * wanted, 2'000'000)}) {
    if (copies.size() == wanted) break;
    std::vector<ScatteredCopy> candidates(tries);
    std::vector<double> draws(tries);
    std::vector<Cell> cells(tries);
    for (std::size_t i = 0; i < tries; ++i) {
      candidates[i] = {
          {share() * grid.eastWest(), share() * grid.northSouth()}, 360 * share(), std::lerp(smallest, 1.0, share())};
      draws[i] = share();
      cells[i] = grid.cellNearest(candidates[i].at);
    }
    const std::vector<float> weights = chances ? chances(cells) : std::vector<float>(tries, 1);
    for (std::size_t i = 0; i < tries && copies.size() < wanted; ++i) {
      if (draws[i] < weights[i]) copies.push_back(candidates[i]);
    }
  }
  return copies;
}

LayerRecipe recipeOf(const ScatterSpec& scatter, const ScatteredCopy& copy, int index) {
  LayerRecipe recipe = scatter.largest;
  Frame frame = recipe.place.value_or(Frame{});
  frame.x = copy.at.x;
  frame.y = copy.at.y;
  frame.rotate = copy.rotate;
  frame.width *= copy.size;
  frame.length *= copy.size;
  frame.seed ^= index;
  recipe.place = frame;
  recipe.feather *= copy.size;
  if (recipe.rim) recipe.rim->meaning.scale *= static_cast<float>(copy.size);
  if (recipe.noise) {
    recipe.noise->wavelength *= copy.size;
    recipe.noise->warp *= copy.size;
  }
  if (scatter.settings.scalesHeights) {
    recipe.scale *= copy.size;
    recipe.offset *= copy.size;
  }
  return recipe;
}

}  // namespace heightstack

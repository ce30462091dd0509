#include "app/ui/new_layers.hpp"

#include <algorithm>
#include <cmath>

namespace heightstack {
namespace {

double lengthOf(const Grid& grid) { return std::max({grid.eastWest(), grid.northSouth(), grid.cellWidth}); }

double reliefOf(const HeightRange& heights) { return heights.high > heights.low ? heights.high - heights.low : 100; }

double heightAt(const HeightRange& heights, double share) {
  return tidied((heights.empty() ? 0 : heights.low) + share * reliefOf(heights), reliefOf(heights));
}

Placement middleOf(const Grid& grid) {
  const double length = lengthOf(grid);
  return {tidied(grid.eastWest() / 2, length), tidied(grid.northSouth() / 2, length), tidied(length / 4, length)};
}

}  // namespace

double tidied(double value, double scale) {
  const double digits = 2 - std::floor(std::log10(scale));
  const double power = std::pow(10, std::abs(digits));
  return digits > 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

LayerSettings newNoise(const Grid& grid, const HeightRange& heights, bool isBase) {
  const double wavelength = lengthOf(grid) / (isBase ? 3 : 12);
  const double height = isBase ? wavelength / 3 : reliefOf(heights) / 20;
  return {.name = "noise",
          .noise = Noise{.wavelength = tidied(wavelength, 10 * wavelength)},
          .range = Range{isBase ? 0 : -tidied(height, 10 * height), tidied(height, 10 * height)}};
}

LayerSettings newConstant(const HeightRange& heights) {
  return {.name = "constant", .constant = heightAt(heights, 0.15), .blend = Blend::max};
}

void makeStamp(LayerSettings& layer, const Grid& grid) {
  layer.place = middleOf(grid);
  layer.feather = tidied(layer.place->width / 10, layer.place->width);
}

LayerSettings suggestionsFor(const Grid& grid, const HeightRange& heights) {
  return {.hints = {.rawSize = grid.size, .nodata = 0},
          .range = Range{0, 512},
          .offset = 0,
          .place = middleOf(grid),
          .mask = {.height = Range{heightAt(heights, 0.5), heightAt(heights, 1)}, .slope = Range{25, 90}}};
}

}  // namespace heightstack

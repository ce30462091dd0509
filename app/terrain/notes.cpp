#include "app/terrain/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// A thickness starts near zero and is small beside the ground. A surface has heights like the base's.
bool looksLikeSurface(const HeightRange& layer, const HeightRange& base) {
  if (layer.empty() || base.empty()) return false;
  const float relief = base.high - base.low;
  const bool amongBase = layer.low >= base.low - 0.25f * relief && layer.high <= base.high + 0.25f * relief;
  const bool farFromZero = std::max(layer.low, -layer.high) > 0.25f * (layer.high - layer.low);
  return amongBase && (farFromZero || layer.high - layer.low > 0.75f * relief);
}

std::vector<std::string> notesOnLayer(const Stack& stack, const Plan& plan,
                                      const std::vector<std::optional<Sighting>>& sightings, std::size_t index) {
  const LayerPlan& layer = plan.layers[index];
  const GridSettings& grid = stack.grid;
  std::vector<std::string> notes = layer.header().assumptions;
  if (layer.header().georeference && !plan.place)
    notes.emplace_back("its georeferencing is not used, since the base has none, and it spans the terrain");
  if (layer.header().georeference && plan.place && !grid.size && !grid.cellSize) {
    if (const Point span = spanOf(layer.header(), plan); std::max(span.x, span.y) > 2.001) {
      notes.push_back(
          fmt::format("it is shrunk {:.1f}-fold; --cell-size finest keeps its detail", std::max(span.x, span.y)));
    }
  }

  if (!layer.header().georeference && plan.place && grid.bounds)
    notes.emplace_back("it has no georeferencing, so it spans --bounds, and is not cropped by them");
  if (index == 1 && plan.layers[0].heights.tiles.size() + layer.heights.tiles.size() == 2 &&
      areGeoreferencedTiles(std::array{plan.layers[0].heights.tiles[0], layer.heights.tiles[0]}) && !grid.bounds) {
    notes.emplace_back("it only borders on the base; to join them as tiles of one layer, name their folder");
  }

  const std::optional<Sighting>& seen = sightings[index];
  const std::optional<Sighting>& base = sightings[0];
  if (index == 0 || !seen) return notes;
  const Blend blend = stack.layers[index].blend;
  if (blend == Blend::subtract && seen->survey.samples.voids > 0) {
    const double cells = static_cast<double>(seen->survey.samples.voids) * static_cast<double>(plan.grid.size.cells()) /
                         static_cast<double>(seen->size.cells());
    notes.push_back(
        fmt::format("subtract left {}{} untouched, where it has no height; --blend difference makes voids of them",
                    seen->size == plan.grid.size ? "" : "about ", counted(std::llround(cells), "cell")));
  }
  if (blend == Blend::add && base && layer.header().georeference &&
      looksLikeSurface(heightsOf(layer, seen->survey), heightsOf(plan.layers[0], base->survey))) {
    notes.emplace_back(
        "it is added, but looks like a second surface rather than a thickness; see --blend replace, max and "
        "difference");
  }
  return notes;
}

}  // namespace

bool deservesSurvey(const Stack& stack, const Plan& plan, std::size_t layer) {
  const Blend blend = stack.layers[layer].blend;
  return blend == Blend::subtract || (blend == Blend::add && plan.place && stack.layers.size() > 1);
}

std::vector<std::string> notesOn(const Stack& stack, const Plan& plan,
                                 const std::vector<std::optional<Sighting>>& sightings) {
  std::vector<std::string> notes;
  std::map<std::string, std::vector<std::size_t>> layersOf;
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (!stack.uses(i)) continue;
    for (const std::string& note : notesOnLayer(stack, plan, sightings, i)) {
      if (layersOf[note].empty()) notes.push_back(note);
      layersOf[note].push_back(i);
    }
  }
  for (std::string& note : notes) {
    const std::vector<std::size_t>& layers = layersOf[note];
    note = fmt::format("{}{}: {}", stack.layers[layers[0]].name,
                       layers.size() > 1 ? " and " + counted(layers.size() - 1, "other") : "", note);
  }
  notes.insert(notes.end(), stack.remarks.begin(), stack.remarks.end());
  return notes;
}

}  // namespace heightstack

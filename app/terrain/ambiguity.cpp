#include "app/terrain/ambiguity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/terrain/terrain.hpp"

namespace heightstack {
namespace {

bool isGeoreferenced(const Terrain& terrain, std::size_t layer) {
  return terrain.plan().place && terrain.plan().layers[layer].header().georeference &&
         !terrain.stack().layers[layer].isStamp();
}

bool hasGeoreferencedBase(const Terrain& terrain) {
  return !terrain.usedLayers().empty() && isGeoreferenced(terrain, terrain.usedLayers()[0]);
}

bool mayBeGreysOverGeoreferenced(const Terrain& terrain, std::size_t index) {
  const LayerSettings& layer = terrain.stack().layers[index];
  const RasterHeader& header = terrain.plan().layers[index].header();
  const bool mayBeGreys = header.kind == RasterKind::image || header.kind == RasterKind::floats;
  return layer.unstated.range && !layer.range && !header.range && layer.blend != Blend::multiply && mayBeGreys &&
         index != terrain.usedLayers()[0] && hasGeoreferencedBase(terrain);
}

/// Counts the cells where a layer lies nearer to the ground beneath it than to zero, as a second surface does.
struct Tally {
  std::size_t shared = 0;
  std::size_t nearer = 0;

  void add(std::span<const float> ground, std::span<const float> differences) {
    for (std::size_t i = 0; i < ground.size(); ++i) {
      shared += std::isnan(differences[i]) ? 0 : 1;
      nearer += std::abs(differences[i]) < std::abs(ground[i] - differences[i]) ? 1 : 0;
    }
  }

  /// Returns whether over three quarters of the shared cells are nearer, or nothing while the cells that are left could
  /// change that.
  std::optional<bool> verdict(std::size_t cellsLeft) const {
    if (4 * nearer > 3 * (shared + cellsLeft)) return true;
    return 4 * (nearer + cellsLeft) > 3 * (shared + cellsLeft) ? std::nullopt : std::optional(false);
  }
};

/// Ends a pass over the terrain early.
struct VerdictReached : std::exception {};

}  // namespace

std::string Ambiguity::message() const {
  constexpr const char* forSurfaces =
      "give ⟨blend⟩ replace, max or difference for a second surface, or ⟨blend⟩ add to sum them all the same. To join "
      "tiles, name their folder";
  constexpr const char* remedies[] = {
      forSurfaces, "give the metres of black and of white with ⟨range⟩ LOW,HIGH or the layer's range",
      R"(set stable = "outside" or "inside" for the side where the ground has not changed, or "all")"};
  return cause + "; " + remedies[static_cast<int>(setting)];
}

bool isTakenAsWholeMetres(const LayerSettings& layer, const RasterHeader& header) {
  return header.kind == RasterKind::placedImage && !layer.range && !layer.unit && layer.blend != Blend::multiply;
}

std::vector<std::size_t> layersOfUnstatedBlend(const Terrain& terrain) {
  std::vector<std::size_t> layers;
  const std::span used = terrain.usedLayers();
  for (std::size_t i = 1; i < used.size() && hasGeoreferencedBase(terrain); ++i) {
    const LayerSettings& layer = terrain.stack().layers[used[i]];
    // A stray web tile has lost its place with its name, and still holds elevations.
    const bool holdsElevations =
        isGeoreferenced(terrain, used[i]) || (layer.hints.encoding && !terrain.plan().layers[used[i]].range);
    if (layer.unstated.blend && layer.blend == Blend::add && holdsElevations) layers.push_back(i);
  }
  return layers;
}

std::optional<Ambiguity> ambiguousRange(Terrain& terrain, Progress& progress) {
  const auto isPicture = [&](std::size_t i) {
    return isTakenAsWholeMetres(terrain.stack().layers[i], terrain.plan().layers[i].header());
  };
  const auto isInDoubt = [&](std::size_t i) { return isPicture(i) || mayBeGreysOverGeoreferenced(terrain, i); };
  if (std::ranges::none_of(terrain.usedLayers(), isInDoubt)) return std::nullopt;
  terrain.settleMeanings(progress);
  for (const std::size_t i : terrain.usedLayers()) {
    const LayerPlan& layer = terrain.plan().layers[i];
    const std::string& name = terrain.stack().layers[i].name;
    if (isPicture(i) && !layer.observed.value_or(ObservedStats{}).stats.canBeWholeMetres(layer.header())) {
      return Ambiguity{
          i, Ambiguity::Setting::range,
          fmt::format("{} is a georeferenced picture whose samples {}, so they are greys and not metres", name,
                      layer.header().white > whiteOf(SampleType::u8) ? "pass 9,000" : "have only 8 bits")};
    }
    if (mayBeGreysOverGeoreferenced(terrain, i) && layer.range) {
      return Ambiguity{
          i, Ambiguity::Setting::range,
          fmt::format("{} holds greys{}, and lies over a georeferenced base", name,
                      layer.header().kind == RasterKind::floats ? " from 0 to 1, or metres if its range is 0,1" : "")};
    }
  }
  return std::nullopt;
}

std::optional<Ambiguity> ambiguousBlend(Terrain& terrain, Progress& progress) {
  std::vector<std::size_t> open = layersOfUnstatedBlend(terrain);
  if (open.empty()) return std::nullopt;
  std::vector<Tally> tallies(terrain.usedLayers().size());
  std::size_t cellsLeft = terrain.grid().size.cells();
  try {
    terrain.forEachPiece(Rect::of(terrain.grid().size), progress, [&](Rect cells) {
      // A piece is built again if the GPU fails in it, so the counts go into a copy.
      std::vector<Tally> counted = tallies;
      terrain.composite().forEachDifference(cells, open, [&](std::size_t layer, auto ground, auto differences) {
        counted[layer].add(ground, differences);
      });
      tallies = std::move(counted);
      cellsLeft -= cells.size().cells();
      std::erase_if(open, [&](std::size_t layer) { return tallies[layer].verdict(cellsLeft) == false; });
      if (open.empty() || tallies[open.front()].verdict(cellsLeft) == true) throw VerdictReached();
    });
  } catch (const VerdictReached&) {
    if (open.empty()) return std::nullopt;
  }
  const std::size_t layer = terrain.usedLayers()[open.front()];
  return Ambiguity{
      layer, Ambiguity::Setting::blend,
      terrain.stack().layers[layer].name +
          " looks like a second surface rather than a thickness, and would be added to the ground beneath it"};
}

std::optional<Ambiguity> ambiguousAlignment(Terrain& terrain, Progress& progress) {
  const auto isOpen = [](const LayerSettings& layer) {
    return layer.align != Align::none && layer.isMasked() && !layer.stable;
  };
  if (std::ranges::none_of(terrain.stack().layers, isOpen)) return std::nullopt;
  terrain.measureLayers(progress);
  const std::vector<Alignment> alignments = terrain.alignments();
  for (std::size_t i = 0; i < alignments.size(); ++i) {
    if (const std::optional<std::array<double, 2>> shifts = alignments[i].disagreement) {
      return Ambiguity{
          i, Ambiguity::Setting::stable,
          fmt::format("{} lies {:+.3f} m from the ground beneath inside its mask and {:+.3f} m outside it, so "
                      "aligning it could erase a real change",
                      terrain.stack().layers[i].name, 0 - (*shifts)[0], 0 - (*shifts)[1])};
    }
  }
  return std::nullopt;
}

std::optional<Ambiguity> firstAmbiguity(Terrain& terrain, Progress& progress) {
  for (const auto find : {ambiguousRange, ambiguousBlend, ambiguousAlignment}) {
    if (std::optional<Ambiguity> ambiguity = find(terrain, progress)) return ambiguity;
  }
  return std::nullopt;
}

void refuseAmbiguity(Terrain& terrain, Progress& progress) {
  if (const std::optional<Ambiguity> ambiguity = firstAmbiguity(terrain, progress))
    failAt(terrain.stack().layers[ambiguity->layer], ambiguity->message());
}

}  // namespace heightstack

#include "app/terrain/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/support/text.hpp"
#include "app/terrain/describe.hpp"

namespace heightstack {
namespace {

void noteOnPlace(const Stack& stack, const Plan& plan, std::size_t index, std::vector<std::string>& notes) {
  const LayerPlan& layer = plan.layers[index];
  const RasterHeader& header = layer.header();
  const GridSettings& grid = stack.grid;
  if (std::ranges::any_of(layer.figures, [&](const Box& box) { return !box.meets(plan.grid.ground()); }))
    notes.emplace_back("its vector file lies outside the grid");
  if (stack.layers[index].scatter) return;
  if (layer.frame) {
    const Frame& frame = *layer.frame;
    const double reach = std::hypot(frame.width, frame.length) / 2;
    const Frame ground = Frame::of(plan.grid);
    if (std::abs(frame.x - ground.x) > ground.x + reach || std::abs(frame.y - ground.y) > ground.y + reach) {
      notes.push_back(fmt::format("it is placed off the terrain, which is {:g} x {:g} m from its south-west sample",
                                  ground.width, ground.length));
    }
    return;
  }
  if (header.georeference && !plan.place && !liesAtOrigin(header))
    notes.emplace_back("its georeferencing is not used, since the terrain has none, and it spans the terrain");
  if (header.georeference && plan.place && !grid.size && !grid.cellSize) {
    if (const Point span = spanOf(header, *plan.place, plan.grid.size); std::max(span.x, span.y) > 2.001) {
      notes.push_back(
          fmt::format("it is shrunk {:.1f}-fold; ⟨cell_size⟩ finest keeps its detail", std::max(span.x, span.y)));
    }
  }
  if (layer.footprint && layer.footprint->intersection(Box::of(plan.grid.size)).empty())
    notes.emplace_back("it lies outside the grid");
  if (layer.heights && !header.georeference && plan.place && grid.bounds && !stack.layers[index].written.trivia)
    notes.emplace_back("it has no georeferencing, so it spans ⟨bounds⟩, and is not cropped by them");
  const SourcePlan* base = plan.layers[0].heights.get();
  if (index == 1 && base != nullptr && layer.heights && base->tiles.size() + layer.heights->tiles.size() == 2 &&
      areGeoreferencedTiles(std::array{base->tiles[0], layer.heights->tiles[0]}) && !grid.bounds) {
    notes.emplace_back("it only borders on the base; to join them as tiles of one layer, name their folder");
  }
}

std::vector<std::string> notesOnLayer(const Stack& stack, const Plan& plan, std::size_t index) {
  const LayerPlan& layer = plan.layers[index];
  const LayerSettings& settings = stack.layers[index];
  std::vector<std::string> notes = layer.header().assumptions;
  noteOnPlace(stack, plan, index, notes);
  const std::optional<ObservedStats>& seen = layer.observed;
  if (settings.range && !layer.range && layer.heights && !layer.header().georeference && settings.written.trivia)
    notes.emplace_back("it holds heights rather than greys, so its range is not used; see scale and offset");

  if (settings.unit && layer.range && settings.written.trivia)
    notes.emplace_back("it holds greys, whose range is in metres, so its unit is not used");
  if (settings.blend == Blend::difference && !layer.role.isBase) {
    std::size_t base = firstIn(stack.layers, index) - 1;
    while (!plan.layers[base].role.isBase || plan.layers[base].role.nesting > layer.role.nesting) --base;
    notes.push_back(fmt::format(
        "the result is {}{} minus {}, so gains are where {} is the lower", stack.layers[base].name,
        firstIn(stack.layers, index) > base + 1 ? " with the layers on it" : "", settings.name, settings.name));
  }
  if (index == 0 || !seen || !seen->isWhole() || layer.frame) return notes;
  const Blend blend = settings.blend;
  // A georeferenced layer was seen on the grid's own cells, though perhaps on only some of them.
  const bool isOnGrid = seen->size == plan.grid.size || (plan.place && layer.header().georeference);
  const auto cells = static_cast<double>(plan.grid.size.cells());
  const auto heights = static_cast<double>(seen->size.cells() - seen->stats.samples.voids);
  const double voids = cells - heights * (isOnGrid ? 1 : cells / static_cast<double>(seen->size.cells()));
  if (blend == Blend::subtract && voids >= 0.5) {
    notes.push_back(
        fmt::format("subtract left {}{} untouched, where it has no height; ⟨blend⟩ difference makes voids of them",
                    isOnGrid ? "" : "about ", counted(std::llround(voids), "cell")));
  }
  return notes;
}

void noteOnMeasurement(const LayerSettings& layer, const Measurement& measured, std::vector<std::string>& notes) {
  if (layer.align != Align::none) notes.push_back(describeAlignment(measured.alignment.shift));
  if (const AnyFilter* fitted = std::get_if<AnyFilter>(&measured.result))
    notes.push_back("from the ground beneath it found " + describeSettings(*fitted) +
                    "; state another if that is wrong");
  if (measured.shape) notes.insert(notes.end(), measured.shape->notes.begin(), measured.shape->notes.end());
  if (layer.scatter && std::cmp_less(measured.copies.size(), layer.scatter->count))
    notes.push_back(
        fmt::format("its mask leaves room for only {} of its {} copies", measured.copies.size(), layer.scatter->count));
}

}  // namespace

std::vector<std::string> notesOn(const Stack& stack, const Plan& plan,
                                 std::span<const std::shared_ptr<const Measurement>> measurements) {
  std::vector<std::string> notes;
  std::vector<std::string> idle;
  bool hasMaterial = false;
  std::map<std::string, std::vector<std::size_t>> layersOf;
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    if (plan.layers[i].role.lacksGround)
      idle.push_back(stack.layers[i].name + ": it is not used, since there is no ground beneath it to work on");
    if (!plan.layers[i].role.isUsed) continue;
    if (const LayerSettings& layer = stack.layers[i];
        layer.isMaterial() && !std::exchange(hasMaterial, true) && (layer.isMasked() || layer.opacity < 1))
      idle.push_back(layer.name + ": the first material covers everything, whatever its mask and opacity");
    std::vector<std::string> own = notesOnLayer(stack, plan, i);
    if (!measurements.empty() && measurements[i]) noteOnMeasurement(stack.layers[i], *measurements[i], own);
    for (const std::string& note : own) {
      if (layersOf[note].empty()) notes.push_back(note);
      layersOf[note].push_back(i);
    }
  }
  for (std::string& note : notes) {
    const std::vector<std::size_t>& layers = layersOf[note];
    note = fmt::format("{}{}: {}", stack.layers[layers[0]].name,
                       layers.size() > 1 ? " and " + counted(layers.size() - 1, "other") : "", note);
  }
  notes.insert(notes.end(), idle.begin(), idle.end());
  notes.insert(notes.end(), stack.remarks.begin(), stack.remarks.end());
  return notes;
}

}  // namespace heightstack

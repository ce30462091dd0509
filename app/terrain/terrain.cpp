#include "app/terrain/terrain.hpp"

#include <algorithm>
#include <utility>

#include "app/terrain/notes.hpp"

namespace heightstack {

Terrain::Terrain(Stack& stack, Sources sources, Resources resources, bool skipsUnreadable)
    : stack_(std::move(stack)),
      resources_(std::move(resources)),
      sources_(std::move(sources)),
      fullGridSpec_(gridSpecOf(stack_, sources_, skipsUnreadable)),
      gridSpec_(fullGridSpec_),
      plan_{gridSpec_, std::vector<LayerPlan>(stack_.layers.size())},
      resolved_(stack_.layers.size()) {
  resolveLayers();
  if (!skipsUnreadable) throwIfConflicting(stack_, plan_);
}

void Terrain::resolveLayers(std::size_t first, std::size_t end) {
  const std::vector<LayerRole> roles = rolesOf(stack_);
  const auto resolveOne = [&](std::size_t i, const std::optional<Range>& baseRange) {
    plan_.layers[i].role = roles[i];
    Resolved resolved = resolve(stack_.layers[i], plan_.layers[i], sources_, gridSpec_, baseRange);
    // A layer that has not changed stays shared with the composite.
    if (resolved.layer == resolved_[i].layer) resolved.layer = resolved_[i].layer;
    resolved_[i] = std::move(resolved);
  };
  const std::size_t base = lowestUsed(roles);
  if (base < roles.size()) resolveOne(base, std::nullopt);
  const std::optional<Range> baseRange = base < roles.size() ? plan_.layers[base].range : std::nullopt;
  const bool rangeMoved = std::exchange(baseRange_, baseRange) != baseRange;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const bool wasBase = std::exchange(plan_.layers[i].role, roles[i]).isBase;
    if (i != base && (rangeMoved || wasBase || roles[i].isBase || (i >= first && i < end))) resolveOne(i, baseRange);
  }
  findConflicts(stack_, gridSpec_, plan_);
  listLayersInUse(stack_, plan_, resolved_, stacked_, used_);
}

Composite& Terrain::keptComposite() {
  if (!composite_) composite_ = std::make_unique<Composite>(backend(), grid(), caching(), gridSpec_.rowCells());
  return *composite_;
}

Composite& Terrain::composite() {
  keptComposite().update(stacked_);
  return *composite_;
}

Rect Terrain::boundsOf(std::size_t layer) const {
  const LayerRecipe& recipe = stacked_[layer]->recipe;
  return LayerDescriber(cpuBackend(), grid()).boundsOf(recipe, recipe.isBase);
}

std::optional<LayerRecipe> Terrain::recipeOf(std::size_t layer) const {
  const SharedLayer& stacked = resolved_[layer].layer;
  if (!stacked) return std::nullopt;
  const ScatterSpec* scatter = stacked->scatter.pointer().get();
  return scatter != nullptr ? scatter->largest : stacked->recipe;
}

void Terrain::forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run) {
  progress.expect(area.size().cells());
  forEachBand(area, rowsPerPiece(area), [&](Rect piece) {
    run(piece);
    progress.advance(piece.size().cells());
  });
}

std::vector<float> Terrain::heightsAt(int column, int row, Progress& progress) {
  std::vector<float> heights;
  forEachPiece({column, row, column + 1, row + 1}, progress, [&](Rect /*cell*/) {
    for (const std::vector<float>& after : composite().profile(std::array{Cell{column, row}}, ProfileOf::everyLayer))
      heights.push_back(after[0]);
  });
  return heights;
}

std::vector<Earthworks> Terrain::earthworks(Progress& progress) {
  std::vector<Earthworks> totals(usedLayers().size());
  forEachPiece(Rect::of(grid().size), progress, [&](Rect cells) {
    // A piece is built again if the GPU fails in it, so the sums go into a copy.
    std::vector<Earthworks> sums = totals;
    addEarthworks(composite(), cells, sums);
    totals = std::move(sums);
  });
  return totals;
}

GridSettings Terrain::pinnedGrid() const {
  return pinned(stack_.grid, fullGridSpec_, sources_.gridDefiningLayers(stack_));
}

std::vector<std::shared_ptr<const Measurement>> Terrain::measurements() {
  std::vector<std::shared_ptr<const Measurement>> all(stack_.layers.size());
  const std::vector<std::shared_ptr<const Measurement>> inUse = measurementsInUse();
  for (std::size_t i = 0; i < inUse.size(); ++i) all[used_[i]] = inUse[i];
  return all;
}

std::vector<Alignment> Terrain::alignments() {
  std::vector<Alignment> all;
  for (const auto& measurement : measurements()) all.push_back(measurement ? measurement->alignment : Alignment{});
  return all;
}

std::vector<std::string> Terrain::notes() {
  // A reduced grid says nothing of what the layers lose to the true one.
  Stack reduced;
  if (isReduced()) (reduced = stack_).grid.size = grid().size;
  std::vector<std::string> notes = notesOn(isReduced() ? reduced : stack_, plan_, measurements());
  notes.insert(notes.begin(), ownNotes_.begin(), ownNotes_.end());
  return notes;
}

}  // namespace heightstack

#include "app/stack/document.hpp"

#include <algorithm>

#include <ranges>
#include <utility>

#include "app/stack/tree.hpp"
#include "kernels/lists.hpp"

namespace heightstack {

namespace {

/// Gives the top one of some layers this depth, and keeps the tree that they make. Returns whether that stays within
/// the limit.
bool setDepth(std::span<LayerSettings> layers, int depth) {
  const int change = depth - layers.back().depth;
  if (std::ranges::max(layers, {}, &LayerSettings::depth).depth + change > maxDepth) return false;
  for (LayerSettings& layer : layers) layer.depth += change;
  return true;
}

/// Removes every setting of a layer that depends on the ground beneath it.
void detachFromGround(LayerSettings& layer) {
  layer.align = Align::none;
  layer.stable.reset();
  for (MaskSettings& mask : layer.masks) {
    mask.height = mask.slope = mask.aspect = mask.convexity = mask.occlusion = std::nullopt;
    mask.flow = mask.wear = mask.deposit = std::nullopt;
    mask.layer.reset();
  }
}

/// The first material covers everything, so it stays as a neutral ground for the one that is shown alone.
void soloMaterial(std::vector<LayerSettings>& layers, std::size_t solo) {
  const std::size_t first = firstMaterialIn(layers);
  for (std::size_t i = first; i < layers.size(); ++i) layers[i].visible = i == first || i == solo;
  if (solo != first) layers[first].colour = {{0x58, 0x58, 0x5c}};
}

}  // namespace

Document::Document(Stack stack) : saved_(std::move(stack)) {
  replace(saved_);
  committed_ = now_;
}

Stack Document::shown() const {
  Stack shown = stack();
  if (shownCount_) shown.layerLimit = shownCount();
  if (!now_.solo) return shown;
  if (shown.layers[*now_.solo].isMaterial()) {
    soloMaterial(shown.layers, *now_.solo);
    return shown;
  }
  shown.layerLimit.reset();
  const std::size_t solo = *now_.solo;
  const std::size_t first = firstIn(shown.layers, solo);
  // A filter or a shape needs the ground beneath it, so only the layers above it are hidden.
  const bool keepsGround = shown.layers[solo].needsGround();
  for (std::size_t i = 0; i < shown.layers.size(); ++i) {
    if (i > solo || (i < first && !keepsGround)) shown.layers[i].visible = false;
  }
  shown.layers[solo].visible = true;
  if (!keepsGround) detachFromGround(shown.layers[solo]);
  for (auto group = parentOf(shown.layers, solo); group; group = parentOf(shown.layers, *group)) {
    LayerSettings& layer = shown.layers[*group];
    layer.visible = true;
    if (!keepsGround) layer = {.name = layer.name, .depth = layer.depth};
  }
  return shown;
}

std::vector<bool> Document::shownLayers() const {
  std::vector<bool> isShown;
  for (const LayerRole& role : showsWholeStack() ? rolesOf(stack()) : rolesOf(shown())) isShown.push_back(role.isUsed);
  return isShown;
}

int Document::shownCount() const {
  const int count = topLevelCount(stack().layers);
  return std::min({count, stack().layerLimit.value_or(count), shownCount_.value_or(count)});
}

void Document::setShownCount(int count) {
  (hasOwnLimit_ ? now_.stack.layerLimit : shownCount_) =
      count < topLevelCount(stack().layers) ? std::optional(count) : std::nullopt;
}

Document::Step Document::stepTo(const State& target, const State& from) {
  const Difference difference = differenceOf(from.stack.layers, target.stack.layers);
  Step step{target, difference.first, difference.oldEnd};
  const auto layers = target.stack.layers.begin();
  step.state.stack.layers = std::vector(layers + difference.first, layers + difference.newEnd);
  return step;
}

void Document::commit() {
  if (!hasChanged()) {
    committed_.selection = now_.selection;
    return;
  }
  past_.push_back(stepTo(committed_, now_));
  future_.clear();
  committed_ = now_;
  ++revision_;
}

void Document::applyStep(std::vector<Step>& steps, std::vector<Step>& ways) {
  commit();
  if (steps.empty()) return;
  const Step step = std::move(steps.back());
  steps.pop_back();
  const std::vector<LayerSettings>& kept = committed_.stack.layers;
  now_ = step.state;
  now_.stack.layers.insert(now_.stack.layers.begin(), kept.begin(), kept.begin() + step.first);
  now_.stack.layers.insert(now_.stack.layers.end(), kept.begin() + step.end, kept.end());
  ways.push_back(stepTo(committed_, now_));
  committed_ = now_;
  ++revision_;
}

void Document::undo() { applyStep(past_, future_); }

void Document::redo() { applyStep(future_, past_); }

void Document::amend(const std::function<void(Stack&)>& change) {
  change(now_.stack);
  change(committed_.stack);
}

void Document::restateGrid(const GridSettings& settings, const GridSettings& stated) {
  const auto restate = [&](Stack& stack) {
    if (stack.grid == settings) stack.grid = stated;
  };
  restate(saved_);
  restate(committed_.stack);
  for (std::vector<Step>* steps : {&past_, &future_}) {
    for (Step& step : *steps) restate(step.state.stack);
  }
}

void Document::toggleSelected(std::size_t layer) {
  if (std::erase(now_.selection, layer) == 0) now_.selection.push_back(layer);
}

void Document::selectUpTo(std::size_t layer) {
  std::size_t next = now_.selection.empty() ? layer : now_.selection.front();
  select(next);
  while (next != layer) now_.selection.push_back(next < layer ? ++next : --next);
}

std::vector<std::size_t> Document::outermostSelected() const {
  std::vector<std::size_t> selected = now_.selection;
  std::ranges::sort(selected, std::greater());
  std::vector<std::size_t> outermost;
  std::size_t coveredFrom = SIZE_MAX;
  for (const std::size_t layer : selected) {
    if (layer >= coveredFrom) continue;
    outermost.push_back(layer);
    coveredFrom = firstIn(stack().layers, layer);
  }
  std::ranges::reverse(outermost);
  return outermost;
}

void Document::splice(std::size_t first, std::size_t end, std::vector<LayerSettings> layers) {
  std::vector<LayerSettings>& all = now_.stack.layers;
  const int beneath = topLevelCount(std::span(all).first(first));
  const int removed = topLevelCount(std::span(all).subspan(first, end - first));
  for (std::optional<int>* limit : {&now_.stack.layerLimit, &shownCount_}) {
    if (*limit && **limit >= beneath + std::min(removed, 1))
      **limit = std::max(**limit - removed, beneath) + topLevelCount(layers);
  }
  resizeWithin(all, first, end, layers.size());
  std::ranges::move(layers, all.begin() + static_cast<std::ptrdiff_t>(first));
  const auto isGone = [&](std::size_t layer) { return layer >= first && layer < end; };
  const auto follow = [&](std::size_t& layer) { layer = layer >= end ? layer - (end - first) + layers.size() : layer; };
  std::erase_if(now_.selection, isGone);
  std::ranges::for_each(now_.selection, follow);
  if (now_.solo && isGone(*now_.solo)) now_.solo.reset();
  if (now_.solo) follow(*now_.solo);
}

void Document::add(std::vector<LayerSettings> layers) {
  if (layers.empty()) return;
  const std::vector<LayerSettings>& all = stack().layers;
  const bool areMaterials = layers.back().isMaterial();
  std::optional<std::size_t> at = selected();
  if (at && all[*at].isMaterial() != areMaterials) at.reset();
  const std::size_t end = areMaterials ? all.size() : firstMaterialIn(all);
  const bool goesInside = at && all[*at].group() != nullptr && firstIn(all, *at) == *at;
  const std::size_t first = at ? *at + (goesInside ? 0 : 1) : end;
  if (!setDepth(layers, at ? all[*at].depth + (goesInside ? 1 : 0) : 0)) return;
  const std::size_t top = first + layers.size() - 1;
  splice(first, first, std::move(layers));
  select(top);
}

void Document::replaceMaterials(std::vector<LayerSettings> materials) {
  splice(firstMaterialIn(stack().layers), stack().layers.size(), {});
  add(std::move(materials));
}

void Document::duplicateSelection() {
  const std::vector<std::size_t> originals = outermostSelected();
  now_.selection.clear();
  for (const std::size_t layer : std::views::reverse(originals)) {
    const auto all = stack().layers.begin();
    std::vector copies(all + static_cast<std::ptrdiff_t>(firstIn(stack().layers, layer)),
                       all + static_cast<std::ptrdiff_t>(layer) + 1);
    for (LayerSettings& copy : copies) copy.written = {};
    copies.back().name += " copy";
    const std::size_t top = layer + copies.size();
    splice(layer + 1, layer + 1, std::move(copies));
    now_.selection.insert(now_.selection.begin(), top);
  }
}

void Document::removeSelection() {
  const std::vector<std::size_t> doomed = outermostSelected();
  std::size_t first = 0;
  for (const std::size_t layer : std::views::reverse(doomed)) {
    first = firstIn(stack().layers, layer);
    splice(first, layer + 1, {});
  }
  if (!doomed.empty() && !stack().layers.empty()) select(std::max<std::size_t>(first, 1) - 1);
}

void Document::groupSelection() {
  std::vector<std::size_t> members = outermostSelected();
  std::erase_if(members, [&](std::size_t layer) { return stack().layers[layer].isMaterial(); });
  if (members.empty()) return;
  const int depth = stack().layers[members.back()].depth;
  if (std::ranges::max(stack().layers, {}, &LayerSettings::depth).depth >= maxDepth) return;
  const std::size_t group = members.back() + 1;
  splice(group, group, {{.name = "group", .depth = depth, .blend = Blend::replace}});
  // Each layer goes beneath those that are inside already, so the places of the rest stay as they are.
  for (const std::size_t layer : std::views::reverse(members)) moveTo(layer, firstIn(stack().layers, group), depth + 1);
  select(group);
}

void Document::ungroup(std::size_t group) {
  const std::size_t first = firstIn(stack().layers, group);
  const auto all = stack().layers.begin();
  std::vector layers(all + static_cast<std::ptrdiff_t>(first), all + static_cast<std::ptrdiff_t>(group));
  for (LayerSettings& layer : layers) --layer.depth;
  splice(first, group + 1, std::move(layers));
  select(stack().layers.empty() ? std::nullopt : std::optional(std::max<std::size_t>(group, 1) - 1));
}

void Document::moveTo(std::size_t layer, std::size_t place, int depth) {
  std::vector<LayerSettings>& all = stack().layers;
  const std::size_t first = firstIn(all, layer);
  const std::size_t count = layer + 1 - first;
  const int before = topLevelCount(all);
  const int beneath = topLevelCount(std::span(all).first(std::min(first, place)));
  if (!setDepth(std::span(all).subspan(first, count), depth)) return;
  for (std::optional<int>* limit : {&now_.stack.layerLimit, &shownCount_}) {
    if (*limit && **limit > beneath) **limit += topLevelCount(all) - before;
  }
  const std::size_t low = std::min(place, first);
  const std::size_t middle = place <= first ? first : layer + 1;
  const std::size_t high = std::max(place, layer + 1);
  const auto at = [&](std::size_t index) { return all.begin() + static_cast<std::ptrdiff_t>(index); };
  std::rotate(at(low), at(middle), at(high));
  const auto follow = [&](std::size_t& index) {
    if (index >= low && index < high) index = index < middle ? index + (high - middle) : index - (middle - low);
  };
  std::ranges::for_each(now_.selection, follow);
  if (now_.solo) follow(*now_.solo);
}

void Document::move(std::size_t from, std::size_t to) {
  const std::vector<LayerSettings>& all = stack().layers;
  if (all[from].isMaterial() != all[to].isMaterial()) return;
  if (to > from) return moveTo(from, to + 1, all[to].depth);
  if (to >= firstIn(all, from)) return;
  const bool goesInside = all[to].group() != nullptr && !all[to].folded;
  moveTo(from, goesInside ? to : firstIn(all, to), all[to].depth + (goesInside ? 1 : 0));
}

void Document::raise(std::size_t layer) {
  const std::vector<LayerSettings>& all = stack().layers;
  std::size_t next = layer + 1;
  while (next < all.size() && all[next].depth > all[layer].depth) ++next;
  if (next == all.size()) return;
  const bool goesInside = all[next].depth == all[layer].depth && all[next].group() != nullptr && !all[next].folded;
  goesInside ? moveTo(layer, layer + 1, all[layer].depth + 1) : move(layer, next);
}

void Document::lower(std::size_t layer) {
  const std::vector<LayerSettings>& all = stack().layers;
  const std::size_t first = firstIn(all, layer);
  if (first > 0 && all[first - 1].depth == all[layer].depth) return move(layer, first - 1);
  if (all[layer].depth > 0) moveTo(layer, first, all[layer].depth - 1);
}

void Document::rename(std::size_t layer, const std::string& name) {
  std::vector<LayerSettings>& all = stack().layers;
  for (std::size_t i = layer + 1; i < all.size(); ++i) {
    for (MaskSettings& mask : all[i].masks) {
      if (mask.layer && layerNamedBeneath(all, i, *mask.layer) == layer) mask.layer = name;
    }
  }
  all[layer].name = name;
}

void Document::replace(Stack stack) {
  const bool keepsPlaces = stack.layers.size() == now_.stack.layers.size();
  now_.stack = std::move(stack);
  hasOwnLimit_ = now_.stack.layerLimit.has_value();
  if (hasOwnLimit_) shownCount_.reset();
  // The stack's source text is new even if its values are not.
  if (!hasChanged()) committed_ = now_;
  if (keepsPlaces) return;
  now_.solo.reset();
  const std::size_t count = firstMaterialIn(now_.stack.layers);
  select(count == 0 ? std::nullopt : std::optional(count - 1));
}

}  // namespace heightstack

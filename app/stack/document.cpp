#include "app/stack/document.hpp"

#include <algorithm>
#include <utility>

#include "kernels/lists.hpp"

namespace heightstack {

Document::Document(Stack stack) : saved_(std::move(stack)) {
  replace(saved_);
  committed_ = now_;
}

Stack Document::shown() const {
  Stack shown = stack();
  if (shownCount_) shown.layerLimit = shownCount();
  if (!now_.solo) return shown;
  shown.layerLimit.reset();
  for (LayerSettings& layer : shown.layers) layer.visible = false;
  // There is no ground beneath it for these to look at.
  LayerSettings& layer = shown.layers[*now_.solo];
  layer.visible = true;
  layer.align = Align::none;
  layer.mask.height = layer.mask.slope = std::nullopt;
  layer.mask.invert = layer.mask.invert && layer.mask.file;
  return shown;
}

bool Document::shows(std::size_t layer) const {
  return now_.solo ? now_.solo == layer : stack().layers[layer].visible && std::cmp_less(layer, shownCount());
}

int Document::shownCount() const {
  const int count = static_cast<int>(stack().layers.size());
  return std::min({count, stack().layerLimit.value_or(count), shownCount_.value_or(count)});
}

void Document::setShownCount(int count) {
  (hasOwnLimit_ ? now_.stack.layerLimit : shownCount_) =
      std::cmp_less(count, stack().layers.size()) ? std::optional(count) : std::nullopt;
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
    committed_.selected = now_.selected;
    return;
  }
  past_.push_back(stepTo(committed_, now_));
  future_.clear();
  committed_ = now_;
  ++revision_;
}

void Document::travel(std::vector<Step>& steps, std::vector<Step>& ways) {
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

void Document::undo() { travel(past_, future_); }

void Document::redo() { travel(future_, past_); }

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

void Document::add(std::vector<LayerSettings> layers) {
  if (layers.empty()) return;
  Stack& stack = now_.stack;
  const std::size_t first = now_.selected ? *now_.selected + 1 : stack.layers.size();
  stack.layers.insert(stack.layers.begin() + first, layers.begin(), layers.end());
  for (std::optional<int>* limit : {&stack.layerLimit, &shownCount_}) {
    if (*limit && **limit >= static_cast<int>(first)) **limit += static_cast<int>(layers.size());
  }
  if (now_.solo && *now_.solo >= first) *now_.solo += layers.size();
  now_.selected = first + layers.size() - 1;
}

void Document::duplicate(std::size_t layer) {
  LayerSettings copy = stack().layers[layer];
  copy.name += " copy";
  copy.written = {};
  select(layer);
  add({copy});
}

void Document::remove(std::size_t layer) {
  Stack& stack = now_.stack;
  stack.layers.erase(stack.layers.begin() + layer);
  for (std::optional<int>* limit : {&stack.layerLimit, &shownCount_}) {
    if (*limit && **limit > static_cast<int>(layer)) --**limit;
  }
  if (now_.solo == layer) now_.solo.reset();
  if (now_.solo && *now_.solo > layer) --*now_.solo;
  if (now_.selected && *now_.selected >= std::max<std::size_t>(layer, 1)) --*now_.selected;
  if (stack.layers.empty()) now_.selected.reset();
}

void Document::move(std::size_t from, std::size_t to) {
  const auto at = [&](std::size_t index) { return stack().layers.begin() + index; };
  if (from < to) std::rotate(at(from), at(from + 1), at(to + 1));
  if (from > to) std::rotate(at(to), at(from), at(from + 1));
  const auto follow = [&](std::optional<std::size_t>& index) {
    if (!index || *index < std::min(from, to) || *index > std::max(from, to)) return;
    const std::size_t shifted = from < to ? *index - 1 : *index + 1;
    index = *index == from ? to : shifted;
  };
  follow(now_.selected);
  follow(now_.solo);
}

void Document::replace(Stack stack) {
  const bool keepsPlaces = stack.layers.size() == now_.stack.layers.size();
  now_.stack = std::move(stack);
  hasOwnLimit_ = now_.stack.layerLimit.has_value();
  if (hasOwnLimit_) shownCount_.reset();
  // Its wording is new even if its values are not.
  if (!hasChanged()) committed_ = now_;
  if (keepsPlaces) return;
  now_.solo.reset();
  now_.selected = now_.stack.layers.empty() ? std::nullopt : std::optional(now_.stack.layers.size() - 1);
}

}  // namespace heightstack

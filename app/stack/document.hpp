// A stack that is being edited: its undo history, its selection, and whether it differs from its file.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "app/stack/stack.hpp"

namespace heightstack {

class Document {
 public:
  explicit Document(Stack stack = {});

  /// Panels change it freely. Whatever they do between two commits is one step to undo.
  Stack& stack() { return now_.stack; }
  const Stack& stack() const { return now_.stack; }
  /// What is on screen: the stack, its lowest layers, or only the layer that is solo.
  Stack shown() const;
  bool showsWholeStack() const { return !now_.solo && !shownCount_; }
  /// For each layer, whether it takes part in what is on screen.
  std::vector<bool> shownLayers() const;

  /// How many top-level layers, from the bottom, are on screen. Changing that changes what is saved and exported only
  /// if the stack was opened with a limit of its own.
  int shownCount() const;
  void setShownCount(int count);
  bool hasOwnLimit() const { return hasOwnLimit_; }

  void commit();
  /// It grows with each step that is made, undone or redone.
  std::size_t revision() const { return revision_; }
  bool canUndo() const { return !past_.empty() || hasChanged(); }
  bool canRedo() const { return !future_.empty() && !hasChanged(); }
  void undo();
  void redo();

  /// Corrects the last step, and makes none. `change` must leave the layers alone.
  void amend(const std::function<void(Stack&)>& change);
  /// Gives every other state with these settings the stated ones, so that going back to it finds the grid that it had.
  void restateGrid(const GridSettings& settings, const GridSettings& stated);

  bool isModified() const { return stack() != saved_; }
  /// Says what its file now holds.
  void setSaved(Stack saved) { saved_ = std::move(saved); }

  /// The layer that was selected last, whose settings are shown.
  std::optional<std::size_t> selected() const {
    return now_.selection.empty() ? std::nullopt : std::optional(now_.selection.back());
  }
  const std::vector<std::size_t>& selection() const { return now_.selection; }
  void select(std::optional<std::size_t> layer) { now_.selection.assign(layer ? 1 : 0, layer.value_or(0)); }
  void toggleSelected(std::size_t layer);
  /// Selects the layers from the one that was selected first to this one.
  void selectUpTo(std::size_t layer);
  std::optional<std::size_t> solo() const { return now_.solo; }
  void toggleSolo(std::size_t layer) { now_.solo = now_.solo == layer ? std::nullopt : std::optional(layer); }

  /// These keep the selection and the solo on their layers, and a group goes with all that it holds.
  /// New layers go above the selected one, or into it if it is an empty group, and the top one is selected.
  void add(std::vector<LayerSettings> layers);
  void duplicateSelection();
  void removeSelection();
  /// Puts the selected layers into a new group, where the highest of them was.
  void groupSelection();
  /// Puts a group's layers in its place.
  void ungroup(std::size_t group);
  /// Puts a layer just past another, as it comes: above one that was above it, and otherwise beneath, or at the top of
  /// an unfolded group.
  void move(std::size_t from, std::size_t to);
  /// By one step, which may be into a group or out of one.
  void raise(std::size_t layer);
  void lower(std::size_t layer);
  /// The masks that name it follow.
  void rename(std::size_t layer, const std::string& name);
  void replace(Stack stack);

 private:
  struct State {
    Stack stack;
    std::vector<std::size_t> selection;
    std::optional<std::size_t> solo;
  };
  /// Another state, with only the layers in which it differs, so that a step costs by its own size.
  struct Step {
    State state;
    std::size_t first;  ///< Its layers take the place of [first, end).
    std::size_t end;
  };

  bool hasChanged() const { return now_.stack != committed_.stack || now_.solo != committed_.solo; }
  static Step stepTo(const State& target, const State& from);
  void travel(std::vector<Step>& steps, std::vector<Step>& ways);
  /// The selected layers that lie in no selected group, bottom first.
  std::vector<std::size_t> outermostSelected() const;
  /// Puts `layers` in the place of [first, end). What was selected or solo among those no longer is.
  void splice(std::size_t first, std::size_t end, std::vector<LayerSettings> layers);
  /// Moves a layer to just before the one that is at `place`, and to that depth.
  void moveTo(std::size_t layer, std::size_t place, int depth);

  State now_;
  State committed_;
  Stack saved_;
  std::optional<int> shownCount_;
  bool hasOwnLimit_ = false;
  std::vector<Step> past_;
  std::vector<Step> future_;
  std::size_t revision_ = 0;
};

}  // namespace heightstack

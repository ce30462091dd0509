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

  /// Panels change the stack freely. Whatever they do between two commits is one step to undo.
  Stack& stack() { return now_.stack; }
  const Stack& stack() const { return now_.stack; }
  /// Returns what is on screen: the whole stack, its lowest layers, or only the solo layer.
  Stack shown() const;
  bool showsWholeStack() const { return !now_.solo && !shownCount_; }
  /// Returns, for each layer, whether it takes part in what is on screen.
  std::vector<bool> shownLayers() const;

  /// Returns how many top-level layers, from the bottom, are on screen. Changing that changes what is saved and
  /// exported only if the stack was opened with a limit of its own.
  int shownCount() const;
  void setShownCount(int count);
  bool hasOwnLimit() const { return hasOwnLimit_; }

  void commit();
  /// The revision grows with each step that is made, undone or redone.
  std::size_t revision() const { return revision_; }
  bool canUndo() const { return !past_.empty() || hasChanged(); }
  bool canRedo() const { return !future_.empty() && !hasChanged(); }
  void undo();
  void redo();

  /// Corrects the last step, without making a new one. `change` must leave the layers alone.
  void amend(const std::function<void(Stack&)>& change);
  /// Replaces `settings` with `stated` in every other undo state, so that going back to a state restores the grid it
  /// had.
  void restateGrid(const GridSettings& settings, const GridSettings& stated);

  bool isModified() const { return stack() != saved_; }
  /// Records what the stack's file now holds.
  void setSaved(Stack saved) { saved_ = std::move(saved); }

  /// Returns the layer that was selected last, whose settings are shown.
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
  /// New layers go above the selected one, or into it if it is an empty group, and the top one is selected. Materials
  /// stay apart from the other layers, after them.
  void add(std::vector<LayerSettings> layers);
  void replaceMaterials(std::vector<LayerSettings> materials);
  void duplicateSelection();
  void removeSelection();
  /// Puts the selected layers into a new group, where the highest of them was.
  void groupSelection();
  /// Puts a group's layers in its place.
  void ungroup(std::size_t group);
  /// Moves a layer just past another. A rising layer goes above it. A sinking layer goes beneath it, or to the top of
  /// it if it is an unfolded group.
  void move(std::size_t from, std::size_t to);
  /// These move a layer by one step, which may be into a group or out of one.
  void raise(std::size_t layer);
  void lower(std::size_t layer);
  /// Renames a layer, and updates the masks that name it.
  void rename(std::size_t layer, const std::string& name);
  void replace(Stack stack);

 private:
  struct State {
    Stack stack;
    std::vector<std::size_t> selection;
    std::optional<std::size_t> solo;
  };
  /// An undo step holds another state, with only the layers that differ, so that its cost follows the size of the edit.
  struct Step {
    State state;
    std::size_t first;  ///< The step's layers replace layers [first, end).
    std::size_t end;
  };

  bool hasChanged() const { return now_.stack != committed_.stack || now_.solo != committed_.solo; }
  static Step stepTo(const State& target, const State& from);
  void applyStep(std::vector<Step>& steps, std::vector<Step>& ways);
  /// Returns the selected layers that lie in no selected group, bottom first.
  std::vector<std::size_t> outermostSelected() const;
  /// Replaces layers [first, end) with `layers`. The replaced layers stop being selected or solo.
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

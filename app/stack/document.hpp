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
  bool shows(std::size_t layer) const;

  /// How many layers, from the bottom, are on screen. Changing that changes what is saved and exported only if the
  /// stack was opened with a limit of its own.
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

  std::optional<std::size_t> selected() const { return now_.selected; }
  void select(std::optional<std::size_t> layer) { now_.selected = layer; }
  std::optional<std::size_t> solo() const { return now_.solo; }
  void toggleSolo(std::size_t layer) { now_.solo = now_.solo == layer ? std::nullopt : std::optional(layer); }

  /// These keep the selection and the solo on their layers. New layers go above the selected one, and are selected.
  void add(std::vector<LayerSettings> layers);
  void duplicate(std::size_t layer);
  void remove(std::size_t layer);
  void move(std::size_t from, std::size_t to);
  void replace(Stack stack);

 private:
  struct State {
    Stack stack;
    std::optional<std::size_t> selected;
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

// The list of layers, top first.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/ui/editor.hpp"
#include "app/ui/thumbnails.hpp"

namespace heightstack {

class LayerList {
 public:
  /// Fills the current ImGui window.
  void show(Editor& editor);

 private:
  void showKinds(Editor& editor);
  void showRow(Editor& editor, std::size_t layer);
  void showName(Editor& editor, std::size_t layer);
  void takeDrop(std::size_t layer);

  Thumbnails thumbnails_;
  std::vector<bool> isShown_;
  std::optional<std::size_t> lastSelected_;
  std::optional<std::size_t> renaming_;
  std::string newName_;
  bool listsMaterials_ = false;
  std::optional<std::size_t> followed_;  ///< The selection when the list last switched to its kind.
  bool wantsRenaming_ = false;
  bool wantsMenu_ = false;
  std::optional<std::pair<std::size_t, std::size_t>> move_;  ///< A move (from, to) to make after the rows are drawn.
};

}  // namespace heightstack

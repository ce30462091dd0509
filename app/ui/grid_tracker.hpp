// Tells when the document calls for another grid than the terrain on screen has. Editing layers never does.
#pragma once

#include <optional>
#include <vector>

#include "app/stack/document.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

class GridTracker {
 public:
  void start(const Terrain& terrain);
  /// For when the terrain is lost, and only these settings are known to give its grid.
  void restart(const GridSettings& stated) { equivalents_ = {stated}; }

  /// Returns whether the terrain has to be opened again for the document's settings, and if so prepares for that.
  bool needsNewGrid(const Terrain& terrain, Document& document);
  /// Makes the document's history state the terrain's grid, so that undoing finds it again.
  void leave(const Terrain& terrain, Document& document);
  /// Gives the document back the settings of the last grid that was opened.
  void revert(Document& document) const;
  /// Says that `stated` gives the same grid as `settings`.
  void noteEquivalent(const GridSettings& settings, const GridSettings& stated);
  /// Returns these settings, or if they leave something open, ones that state the terrain's grid.
  GridSettings stated(const Terrain& terrain, const GridSettings& settings) const;

 private:
  bool isShown(const GridSettings& settings) const { return std::ranges::contains(equivalents_, settings); }

  std::vector<GridSettings> equivalents_;  ///< Settings that give the terrain's grid, starting with its own.
  /// The number of files that the grid was derived from. It is set only while a later file may still change the grid.
  std::optional<std::size_t> definingLayers_;
};

}  // namespace heightstack

// A stack planned on its grid, and built. The window, `render` and `build` all get their heights here.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/stack/stack.hpp"
#include "app/support/progress.hpp"
#include "app/terrain/composite.hpp"
#include "app/terrain/recipes.hpp"
#include "app/terrain/resources.hpp"
#include "app/terrain/thickness.hpp"

namespace heightstack {

/// The base of ResidentTerrain and StreamedTerrain. Any thread may use it, but only one at a time.
class Terrain {
 public:
  Terrain(const Terrain&) = delete;
  Terrain& operator=(const Terrain&) = delete;
  virtual ~Terrain() = default;

  const Stack& stack() const { return stack_; }
  /// Returns the grid, and how each layer of the stack was understood.
  const Plan& plan() const { return plan_; }
  const Grid& grid() const { return plan_.grid; }
  /// Returns the grid that the stack's settings give. The plan's grid is coarser if the terrain `isReduced`.
  const GridSpec& fullGridSpec() const { return fullGridSpec_; }
  bool isReduced() const { return grid() != fullGridSpec_.grid; }
  /// Returns settings that give this grid, whatever becomes of the layers.
  GridSettings pinnedGrid() const;
  const Sources& sources() const { return sources_; }
  const Resources& resources() const { return resources_; }
  Backend& backend() const { return *choice().backend; }
  /// Returns why `auto` wanted the GPU and did not take it, or nothing.
  const std::string& fallbackReason() const { return choice().fallbackReason; }

  /// Returns the composite of the layers in use, on the grid.
  Composite& composite();
  /// Returns the stack index of each layer of the composite. Inlined groups are not among them.
  std::span<const std::size_t> usedLayers() const { return std::span(used_).first(groundCountOf(stacked_)); }
  std::span<const std::size_t> usedMaterials() const { return std::span(used_).subspan(groundCountOf(stacked_)); }
  /// Returns both in one list, as the composite numbers them.
  std::span<const std::size_t> usedLayersAndMaterials() const { return used_; }
  /// Returns the cells that a layer in use can change. For a group, the result may be larger.
  Rect boundsOf(std::size_t layer) const;
  /// Returns the recipe of one layer of the stack by itself, if its samples are loaded.
  std::optional<LayerRecipe> recipeOf(std::size_t layer) const;

  /// Calls `run` for each piece of an area, of a few megabytes, while composite() can build it.
  virtual void forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run);
  /// Builds the heights of the current piece. With no layer in use, they are zero.
  void buildHeights(const Piece& heights) { composite().buildHeights(heights, usedLayers().size()); }
  /// Returns the height of one cell after each layer in use.
  std::vector<float> heightsAt(int column, int row, Progress& progress);
  /// Returns the volumes that each layer in use adds and removes.
  std::vector<Earthworks> earthworks(Progress& progress);

  /// These two do, in advance, the reading that building would otherwise do as it went.
  virtual void settleMeanings(Progress& /*progress*/) {}
  virtual void measureLayers(Progress& /*progress*/) { composite(); }
  /// Returns the measurement so far of each layer of the stack. It is null for layers that need none.
  std::vector<std::shared_ptr<const Measurement>> measurements();
  std::vector<Alignment> alignments();
  /// Returns notes on what may not be as the user meant. Some are known only after building.
  std::vector<std::string> notes();

 protected:
  /// Moves the stack in, and places its sources on its grid. If `skipsUnreadable`, it leaves out the layers that it
  /// cannot read, and its plan says why. Throws FileError or UsageError.
  Terrain(Stack& stack, Sources sources, Resources resources, bool skipsUnreadable);
  Terrain(Terrain&&) noexcept = default;
  Terrain& operator=(Terrain&&) noexcept = default;

  virtual const BackendChoice& choice() const = 0;
  virtual Caching caching() const { return {}; }
  /// Returns the measurements of the lowest layers in use, as far up as they have been measured.
  virtual std::vector<std::shared_ptr<const Measurement>> measurementsInUse() = 0;
  static int rowsPerPiece(Rect area) { return 16 * rowsPerBand(area.size().width * sizeof(float)); }

  /// Makes the composite on first use, and leaves its layers as they are.
  Composite& keptComposite();

  /// Works out layers [first, end) again, and any others that follow from them.
  void resolveLayers(std::size_t first, std::size_t end);
  void resolveLayers() { resolveLayers(0, stack_.layers.size()); }

  Stack stack_;
  Resources resources_;
  Sources sources_;
  GridSpec fullGridSpec_;
  GridSpec gridSpec_;
  std::vector<std::string> ownNotes_;

  Plan plan_;
  std::vector<Resolved> resolved_;  ///< One entry for each layer of the stack, as in the plan.
  std::optional<Range> baseRange_;
  std::vector<std::size_t> used_;
  std::vector<SharedLayer> stacked_;
  std::unique_ptr<Composite> composite_;
};

}  // namespace heightstack

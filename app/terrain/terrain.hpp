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

/// What a ResidentTerrain and a StreamedTerrain share. One thread at a time may use it, and any thread may.
class Terrain {
 public:
  Terrain(const Terrain&) = delete;
  Terrain& operator=(const Terrain&) = delete;
  virtual ~Terrain() = default;

  const Stack& stack() const { return stack_; }
  /// The grid, and for each layer of the stack how it was understood.
  const Plan& plan() const { return plan_; }
  const Grid& grid() const { return plan_.grid; }
  /// What the stack's settings give. The plan's own is coarser if it `isReduced`.
  const GridSpec& fullGridSpec() const { return fullGridSpec_; }
  bool isReduced() const { return grid() != fullGridSpec_.grid; }
  /// Settings that give this grid, whatever becomes of the layers.
  GridSettings pinnedGrid() const;
  const Sources& sources() const { return sources_; }
  const Resources& resources() const { return resources_; }
  Backend& backend() const { return *choice().backend; }
  /// Why `auto` wanted the GPU and did not take it, or nothing.
  const std::string& fallbackReason() const { return choice().fallbackReason; }

  /// The layers in use, on the grid.
  Composite& composite();
  /// Which of the stack's layers those of a composite are. Groups that are inlined are not among them.
  const std::vector<std::size_t>& usedLayers() const { return used_; }
  /// The cells that one of those can change, or for a group perhaps more.
  Rect boundsOf(std::size_t layer) const;
  /// A layer of the stack by itself, if it has its samples.
  std::optional<LayerRecipe> recipeOf(std::size_t layer) const;

  /// Calls `run` for each piece of an area, of a few megabytes, while composite() can build it.
  virtual void forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run);
  /// For the piece in hand. With no layer in use they are zero.
  void buildHeights(const Piece& heights) { composite().buildHeights(heights, stacked_.size()); }
  /// The height of one cell after each layer in use.
  std::vector<float> heightsAt(int column, int row, Progress& progress);
  /// The volumes that each layer in use adds and removes.
  std::vector<Earthworks> earthworks(Progress& progress);

  /// These two read what building would otherwise read for them as it went.
  virtual void settleMeanings(Progress& /*progress*/) {}
  virtual void measureLayers(Progress& /*progress*/) { composite(); }
  /// For each layer of the stack, as far as they have been measured. Those that need none have null.
  std::vector<std::shared_ptr<const Measurement>> measurements();
  std::vector<Alignment> alignments();
  /// What may not be as the user meant. Some of it is known only after building.
  std::vector<std::string> notes();

 protected:
  /// Reads the headers. One that is `forgiving` leaves out the layers that it cannot read, and its plan says why.
  /// Throws FileError or UsageError.
  Terrain(Stack stack, const Resources& resources, bool watchesFiles, bool forgiving);
  Terrain(Terrain&&) noexcept = default;
  Terrain& operator=(Terrain&&) noexcept = default;

  virtual const BackendChoice& choice() const = 0;
  virtual Caching caching() const { return {}; }
  /// Of the lowest layers in use, as far up as they have been measured.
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
  Sources unplacedSources_;  ///< As they were before they were placed on a grid, until one has been settled on.
  GridSpec fullGridSpec_;
  GridSpec gridSpec_;
  std::vector<std::string> ownNotes_;

  Plan plan_;
  std::vector<Resolved> resolved_;  ///< One for each layer of the stack, as the plan has.
  std::optional<Range> baseRange_;
  std::vector<std::size_t> used_;
  std::vector<StackedLayer> stacked_;
  std::unique_ptr<Composite> composite_;
};

}  // namespace heightstack

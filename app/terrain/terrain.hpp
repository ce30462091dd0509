// A stack made resident and built. The window, `render` and `build` all get their heights here.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/stack/stack.hpp"
#include "app/support/progress.hpp"
#include "app/terrain/composite.hpp"
#include "app/terrain/plan.hpp"
#include "app/terrain/resources.hpp"
#include "app/terrain/thickness.hpp"

namespace heightstack {

class BandLoader;

/// One thread at a time may use a terrain, and any thread may.
class Terrain {
 public:
  /// Throws FileError, UsageError, OutOfMemory, CudaUnavailable, DeviceFailure or Cancelled. For heights it reads only
  /// headers. Otherwise it reads the layers, onto a coarser grid if they do not fit in memory.
  /// A terrain for editing that is `forgiving` leaves out the layers that it cannot read, and its plan says why.
  Terrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress, bool forgiving = false);
  Terrain(Terrain&& other) noexcept;
  Terrain& operator=(Terrain&& other) noexcept;
  ~Terrain();

  /// For editing: takes any stack, and keeps its own grid. It reads no file and moves no sample. Until it has loaded
  /// what the stack needs, layers use the nearest samples that it has, or are left out.
  void update(const Stack& edited);
  bool wantsLoading() const;
  /// Work for any thread, which reads what is lacking or has changed on disk while this terrain stays in use.
  /// It throws OutOfMemory or Cancelled. What it gives goes to adopt().
  std::function<Sources(Progress&)> loading() const;
  void adopt(Sources sources);

  /// The layers in use, on the grid.
  Composite& composite() { return compositeOf(stacked_); }
  /// The same over the same ground, with at most this many samples a side.
  Composite& preview(int side);
  /// Which of the stack's layers those of a composite are.
  const std::vector<std::size_t>& usedLayers() const { return used_; }
  /// The cells that one of those can change.
  Rect boundsOf(std::size_t layer) const;
  /// A layer by itself, if it has its samples.
  const std::optional<LayerRecipe>& recipeOf(std::size_t layer) const { return recipes_[layer]; }

  /// Calls `run` for each piece of an area, of a few megabytes, while composite() can build it. If the GPU fails, the
  /// piece in hand comes again on the CPU. With Purpose::heights this does the reading, and throws as the constructor.
  void forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run);
  /// Whether those pieces span their area, and so come from north to south.
  bool buildsWholeRows(Progress& progress);
  /// For the piece in hand. With no layer in use they are zero.
  void buildHeights(const Piece& heights) { composite().buildHeights(heights, stacked_.size()); }
  /// For what is kept of a build.
  const std::shared_ptr<SpillPool>& spillPool() const { return spillPool_; }
  const Resources& resources() const { return resources_; }
  /// The height of one cell after each layer in use.
  std::vector<float> heightsAt(int column, int row, Progress& progress);
  /// The volumes that each layer in use adds and removes.
  std::vector<Earthworks> earthworks(Progress& progress);

  const Stack& stack() const { return *stack_; }
  /// The grid, and for each layer of the stack how it was understood.
  const Plan& plan() const { return plan_; }
  const Grid& grid() const { return plan_.grid; }
  /// What the stack's settings give. The plan's own is coarser if it `isReduced`.
  const GridSpec& fullGridSpec() const { return fullGridSpec_; }
  bool isReduced() const { return grid() != fullGridSpec_.grid; }
  const Sources& sources() const { return *sources_; }
  /// Settings that give this grid, whatever becomes of the layers.
  GridSettings pinnedGrid() const;
  Backend& backend() const { return *choice().backend; }
  /// Why `auto` wanted the GPU and did not take it, or nothing.
  const std::string& fallbackReason() const { return choice().fallbackReason; }

  /// With Purpose::heights, these two read what building would otherwise read for them as it went.
  void settleMeanings(Progress& progress);
  void measureAlignments(Progress& progress);
  /// One for each layer of the stack, as far as they have been measured.
  std::vector<Alignment> alignments();
  /// What may not be as the user meant. With Purpose::heights, ask after building.
  std::vector<std::string> notes();

  /// The layout that the samples are in, which lags the stack's until that has loaded.
  Layout layout() const { return layout_; }
  std::size_t bytesResident() const { return sources_->bytesResident(); }

 private:
  /// Works out layers [first, end) again, and any others that follow from them.
  void resolveLayers(std::size_t first, std::size_t end);
  void listUsedLayers();
  Composite& compositeOf(const std::vector<StackedLayer>& layers);
  void loadWhole(const Sources& unplaced, Purpose purpose, Progress& progress);
  const BackendChoice& choice() const;
  /// Runs `work` again on the CPU if the GPU fails, and names a file that has changed as the cause of anything else.
  void withFallback(const std::function<void()>& work);
  /// Of the lowest `layers` in use.
  void runBands(Rect area, std::size_t layers, Progress& progress, const std::function<void(Rect)>& run);
  // The loader refers to these three, so they stay where they are when a terrain moves.
  std::unique_ptr<Stack> stack_;
  std::unique_ptr<Sources> sources_;
  std::unique_ptr<GridSpec> gridSpec_;
  std::unique_ptr<BandLoader> bands_;  ///< For heights.
  GridSpec fullGridSpec_;
  std::shared_ptr<SpillPool> spillPool_;
  std::vector<std::string> ownNotes_;
  Resources resources_;
  BackendChoice choice_;
  Layout layout_;

  Plan plan_;
  std::vector<std::optional<LayerRecipe>> recipes_;
  std::vector<char> lacking_;
  std::optional<Range> baseRange_;
  std::vector<std::size_t> used_;
  std::vector<StackedLayer> stacked_;
  /// In bands, the alignment of each layer in use, as far up as has been measured.
  std::vector<Alignment> alignments_;
  std::unique_ptr<Composite> composite_;
  std::unique_ptr<Composite> preview_;
};

}  // namespace heightstack

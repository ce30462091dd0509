// A stack made resident and built. The window, `render` and `build` all get their heights here.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/raster/height_sink.hpp"
#include "app/stack/stack.hpp"
#include "app/support/progress.hpp"
#include "app/terrain/composite.hpp"
#include "app/terrain/plan.hpp"
#include "app/terrain/resources.hpp"
#include "app/terrain/thickness.hpp"

namespace heightstack {

class Loader;

/// One thread at a time may use a terrain, and any thread may.
class Terrain {
 public:
  /// Reads the layers in parallel. Throws FileError, UsageError, OutOfMemory, CudaUnavailable or Cancelled.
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
  Composite& composite();
  /// The same over the same ground, with at most this many samples a side.
  Composite& preview(int side);
  /// Which of the stack's layers those of a composite are.
  const std::vector<std::size_t>& usedLayers() const { return used_; }
  /// A layer by itself, if it has its samples.
  const std::optional<LayerRecipe>& recipeOf(std::size_t layer) const { return recipes_[layer]; }

  /// Calls `run` for each band of the grid, while its rows are resident.
  void forEachBand(Progress& progress, const std::function<void(Rect)>& run);
  /// The heights of the whole grid. With no layer in use they are zero.
  /// With Purpose::heights this and heightsAt do most of the reading, and may throw as the constructor does.
  void buildHeights(HeightSink& sink, Progress& progress);
  /// The height of one cell after each layer in use.
  std::vector<float> heightsAt(int column, int row, Progress& progress);
  /// The volumes that each layer in use adds and removes.
  std::vector<Earthworks> earthworks(Progress& progress);

  const Stack& stack() const { return *stack_; }
  /// The grid, and for each layer of the stack how it was understood.
  const Plan& plan() const { return plan_; }
  const Grid& grid() const { return plan_.grid; }
  const Sources& sources() const { return *sources_; }
  /// Settings that give this grid, whatever becomes of the layers.
  GridSettings pinnedGrid() const;
  Backend& backend() const { return *choice_.backend; }
  /// Why `auto` wanted the GPU and did not take it, or nothing.
  const std::string& fallbackReason() const { return choice_.fallbackReason; }

  /// For each layer of the stack, the metres by which aligning has raised it.
  std::vector<std::optional<double>> alignments();
  /// What may not be as the user meant. With Purpose::heights, ask after building.
  std::vector<std::string> notes();

  /// The layout that the samples are in, which lags the stack's until that has loaded.
  Layout layout() const { return layout_; }
  std::size_t bytesResident() const;

 private:
  /// Works out layers [first, end) again, and any others that follow from them.
  void resolveLayers(std::size_t first, std::size_t end);
  void listUsedLayers();

  // The loader refers to these three, so they stay where they are when a terrain moves.
  std::unique_ptr<Stack> stack_;
  std::unique_ptr<Sources> sources_;
  std::unique_ptr<Site> site_;
  std::unique_ptr<Loader> loader_;  ///< Kept while it has bands to read.
  Resources resources_;
  BackendChoice choice_;
  Layout layout_;

  Plan plan_;
  std::vector<std::optional<LayerRecipe>> recipes_;
  std::vector<char> lacking_;
  std::optional<Range> baseRange_;
  std::vector<std::size_t> used_;
  std::vector<StackedLayer> stacked_;
  std::unique_ptr<Composite> composite_;
  std::unique_ptr<Composite> preview_;
};

}  // namespace heightstack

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
#include "app/terrain/plan.hpp"
#include "app/terrain/resident_layers.hpp"
#include "app/terrain/resources.hpp"
#include "kernels/layer_table.hpp"

namespace heightstack {

/// One thread at a time may use a terrain, and any thread may.
class Terrain {
 public:
  /// Reads the layers in parallel, uploading each while the others decode.
  /// Throws FileError, OutOfMemory, CudaUnavailable or Cancelled.
  Terrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress);

  /// Takes an edited copy of stack(), in which visibility, the layer limit and the layout may differ.
  /// A new layout moves every sample, so it takes time and may throw OutOfMemory, which changes nothing.
  /// Anything else rewrites only the table of layers. Only with Purpose::editing can unused layers come back.
  void update(const Stack& edited);

  /// Writes the vertices of `rect` into the back end's memory. On CUDA it returns before they are done.
  void buildVertices(Rect rect, Field<float6> vertices) const;
  /// The heights of the whole grid. With no layer in use they are zero.
  /// With Purpose::heights this and heightsAt do most of the reading, and may throw as the constructor does.
  void buildHeights(HeightSink& sink, Progress& progress);
  /// The height of one cell after each layer in use.
  std::vector<float> heightsAt(int column, int row, Progress& progress);

  const Stack& stack() const { return stack_; }
  /// The grid, and for each layer of the stack how its file was understood.
  const Plan& plan() const { return layers_->plan(); }
  const Grid& grid() const { return plan().grid; }
  Backend& backend() const { return layers_->store().backend(); }
  /// Why `auto` wanted the GPU and did not take it, or nothing.
  const std::string& fallbackReason() const { return layers_->fallbackReason(); }

  /// What may not be as the user meant. With Purpose::heights, ask after building.
  std::vector<std::string> notes() const { return layers_->notes(stack_); }

  /// The bytes of samples that one build of the whole grid reads.
  std::size_t bytesRead() const { return table_.sampleBytes(); }
  /// The bytes that the layers occupy in their layout.
  std::size_t bytesResident() const { return layers_->store().bytes(); }

 private:
  void changeLayout(Layout layout);
  void assignTable();
  /// Calls `run` with a job for each band of the grid, while its rows are resident.
  void forEachBand(Progress& progress, const std::function<void(TerrainJob)>& run);

  Stack stack_;
  Resources resources_;
  std::unique_ptr<ResidentLayers> layers_;
  LayerTable table_;
};

}  // namespace heightstack

// Passes a stack's rasters through a back end's memory, band by band, for a build of heights.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "app/terrain/band_plan.hpp"

namespace heightstack {

class BandLoader {
 public:
  /// Reads no samples yet. The stack, the grid and the sources must outlive it. Throws CudaUnavailable.
  BandLoader(const Stack& stack, const GridSpec& gridSpec, Sources& sources, const Resources& resources);

  /// Call this after construction, with the layers in use as they now resolve against the sources.
  void planFor(std::span<const SharedLayer> layers);

  /// Waits for CUDA, if that is starting.
  const BackendChoice& choice() const { return choice_.get(); }
  const HostBudget& budget() const { return shares_; }
  /// Moves the work to the CPU after the GPU has failed. An area is still cut into the same bands.
  void moveToCpu(const std::string& reason);

  const std::shared_ptr<SpillPool>& spillPool() const { return spillPool_; }
  /// Reads as much of each raster as it takes to know whether it holds greys or heights.
  void settle(Progress& progress);
  Size bandSize(Progress& progress);
  /// Returns the number of rows to build at once, if the passes call for one.
  std::optional<int> rowsPerPiece() const { return plan_->rowsPerPiece(); }

  /// Calls `run` with each band of an area while the sources' rasters hold what the lowest `layers` in use need for it,
  /// and meanwhile reads the next. Throws FileError, OutOfMemory, CudaUnavailable, DeviceFailure or Cancelled.
  void forEachBand(Rect area, std::size_t layers, Progress& progress, const std::function<void(Rect)>& run);

 private:
  struct Band {
    std::vector<BandRegion> needs;
    std::shared_ptr<PlaneStore> store;
  };

  /// Runs `work` for each uploader, on as many threads as there is memory for their readers.
  void forEachUploader(const std::function<void(std::size_t)>& work);
  void allocate(Progress& progress);
  void prepare(Rect area, Progress& progress);
  void runStrip(const std::vector<Rect>& strip, Progress& progress, const std::function<void(Rect)>& run);
  Band load(Rect cells, const Band& last, Progress& progress);

  const Stack& stack_;
  const GridSpec& gridSpec_;
  Resources resources_;
  std::vector<RasterUploader> uploaders_;
  HostBudget shares_;
  std::shared_ptr<SpillPool> spillPool_;
  std::vector<PlaneShape> shapes_;
  std::unique_ptr<BandPlan> plan_;
  bool isPlanned_ = false;
  std::shared_future<BackendChoice> choice_;
  std::shared_ptr<PlaneStore> store_;
  std::vector<Rect> loaded_;  ///< The samples loaded so far of each resident raster.
};

}  // namespace heightstack

// A terrain that reads its layers band by band as it is built, and so fits any budget of memory.
#pragma once

#include "app/terrain/band_loader.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

class StreamedTerrain final : public Terrain {
 public:
  /// Reads only headers. Throws FileError, UsageError or CudaUnavailable.
  StreamedTerrain(Stack stack, const Resources& resources);
  StreamedTerrain(StreamedTerrain&&) = delete;
  StreamedTerrain& operator=(StreamedTerrain&&) = delete;

  /// Reads the layers as it goes, and so may throw FileError, OutOfMemory, DeviceFailure or Cancelled. If the GPU
  /// fails, the current piece is run again on the CPU.
  void forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run) override;
  /// Lets pieces build materials too. Otherwise their masks are neither read nor measured.
  void includeMaterials() { includesMaterials_ = true; }
  /// Returns whether the pieces span the width of their area, and so come from north to south.
  bool buildsWholeRows(Progress& progress);
  /// Returns the pool for rasters that are kept from a build.
  const std::shared_ptr<SpillPool>& spillPool() const { return bands_.spillPool(); }
  /// Runs work on the whole grid within the budget, and again on the CPU if the GPU fails.
  void compute(Progress& progress, const std::function<void(const ComputeContext&)>& work);

  void settleMeanings(Progress& progress) override;
  void measureLayers(Progress& progress) override;

 private:
  const BackendChoice& choice() const override { return bands_.choice(); }

  std::vector<std::shared_ptr<const Measurement>> measurementsInUse() override { return measured_; }
  /// Resolves the layers against the samples of the current band, and gives them their measurements.
  void resolveBand();
  /// Runs `work` again on the CPU if the GPU fails, and names a file that has changed as the cause of anything else.
  void guarded(const std::function<void()>& work);
  /// Runs the bands of an area for the lowest `layers` in use.
  void runBands(Rect area, std::size_t layers, Progress& progress, const std::function<void(Rect)>& run);
  std::size_t includedCount() const { return includesMaterials_ ? stacked_.size() : usedLayers().size(); }
  void measureAllAtOnce(Progress& progress);
  void measure(std::size_t layer, Progress& progress);

  BandLoader bands_;
  std::vector<std::shared_ptr<const Measurement>> measured_;
  bool includesMaterials_ = false;
};

}  // namespace heightstack

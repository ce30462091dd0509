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

  /// It does the reading, and so may throw FileError, OutOfMemory, DeviceFailure or Cancelled. If the GPU fails, the
  /// piece in hand comes again on the CPU.
  void forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run) override;
  /// Whether those pieces span their area, and so come from north to south.
  bool buildsWholeRows(Progress& progress);
  /// For what is kept of a build.
  const std::shared_ptr<SpillPool>& spillPool() const { return bands_.spillPool(); }

  void settleMeanings(Progress& progress) override;
  void measureLayers(Progress& progress) override;

 private:
  const BackendChoice& choice() const override { return bands_.choice(); }
  std::vector<std::shared_ptr<const Measurement>> measurementsInUse() override { return measured_; }
  /// Resolves the layers against the samples of the band in hand, and gives them their measurements.
  void resolveBand();
  /// Runs `work` again on the CPU if the GPU fails, and names a file that has changed as the cause of anything else.
  void guarded(const std::function<void()>& work);
  /// Of the lowest `layers` in use.
  void runBands(Rect area, std::size_t layers, Progress& progress, const std::function<void(Rect)>& run);
  void measureAllAtOnce(Progress& progress);

  BandLoader bands_;
  std::vector<std::shared_ptr<const Measurement>> measured_;
};

}  // namespace heightstack

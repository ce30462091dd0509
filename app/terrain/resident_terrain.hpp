// A terrain whose layers lie whole in a back end's memory, for drawing and editing.
#pragma once

#include "app/terrain/terrain.hpp"

namespace heightstack {

class ResidentTerrain final : public Terrain {
 public:
  /// Reads the layers, onto a coarser grid if they do not fit in memory. One that is `forgiving` leaves out those that
  /// it cannot read. Throws FileError, UsageError, OutOfMemory, CudaUnavailable, DeviceFailure or Cancelled.
  ResidentTerrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress, bool forgiving = false);

  /// For editing: takes any stack, and keeps its own grid. It reads no file and moves no sample. Until it has loaded
  /// what the stack needs, layers use the nearest samples that it has, or are left out.
  void update(const Stack& edited);
  bool wantsLoading() const;
  /// Work for any thread, which reads what is lacking or has changed on disk while this terrain stays in use.
  /// It throws OutOfMemory or Cancelled. What it gives goes to adopt().
  std::function<Sources(Progress&)> loading() const;
  void adopt(Sources sources);

  /// As composite(), over the same ground with at most this many samples a side.
  Composite& preview(int side);
  /// Returns the composite after only the quick part of its update. Another thread may then let it catch up, as long as
  /// nothing here asks for it meanwhile, as notes() and alignments() do.
  Composite& editedComposite();
  /// The most that the maps of filters and masks may keep between builds. It starts at half of what the layers leave.
  void setMapBudget(std::size_t bytes);

  /// The layout that the samples are in, which lags the stack's until that has loaded.
  Layout layout() const { return layout_; }
  std::size_t bytesResident() const { return sources_.bytesResident(); }

 private:
  const BackendChoice& choice() const override { return choice_; }
  Caching caching() const override { return caching_; }
  std::vector<std::shared_ptr<const Measurement>> measurementsInUse() override {
    return composite().graph().measurements();
  }
  void load(Purpose purpose, Progress& progress);

  BackendChoice choice_;
  Layout layout_;
  Caching caching_;
  std::unique_ptr<Composite> preview_;
};

}  // namespace heightstack

// A terrain whose layers lie whole in a back end's memory, for drawing and editing.
#pragma once

#include "app/terrain/terrain.hpp"

namespace heightstack {

class ResidentTerrain final : public Terrain {
 public:
  /// Reads the layers, onto a coarser grid if they do not fit in memory. If `skipsUnreadable`, it leaves out layers
  /// that it cannot read. Throws FileError, UsageError, OutOfMemory, CudaUnavailable, DeviceFailure or Cancelled.
  ResidentTerrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress,
                  bool skipsUnreadable = false);

  /// Takes an edited stack, and keeps the current grid. It reads no file and moves no sample. Until it has loaded what
  /// the stack needs, layers use the nearest samples that it has, or are left out.
  void update(const Stack& edited);
  bool wantsLoading() const;
  /// Returns work for any thread, which reads what is missing or has changed on disk while this terrain stays in use.
  /// The work may throw OutOfMemory or Cancelled. Pass its result to adopt().
  std::function<Sources(Progress&)> loading() const;
  void adopt(Sources sources);

  /// Returns a coarser composite() over the same ground, with at most `side` samples a side.
  Composite& preview(int side);
  /// Returns the composite after only the quick part of its update. Another thread may then let it catch up, as long as
  /// nothing here asks for it meanwhile, as notes() and alignments() do.
  Composite& editedComposite();
  /// Sets the most bytes that filters and masks may keep between builds. The default is half of what the layers leave.
  void setMapBudget(std::size_t bytes);

  /// Returns the layout that the samples are in, which lags the stack's until that has loaded.
  Layout layout() const { return layout_; }
  std::size_t bytesResident() const { return sources_.bytesResident(); }

 private:
  ResidentTerrain(const Sources& unplaced, Stack& stack, const Resources& resources, Purpose purpose,
                  Progress& progress, bool skipsUnreadable);
  const BackendChoice& choice() const override { return choice_; }
  Caching caching() const override { return caching_; }
  std::vector<std::shared_ptr<const Measurement>> measurementsInUse() override {
    return composite().graph().measurements();
  }
  /// Each coarser grid that it tries places the `unplaced` sources afresh.
  void load(const Sources& unplaced, Purpose purpose, Progress& progress);

  BackendChoice choice_;
  Layout layout_;
  Caching caching_;
  std::unique_ptr<Composite> preview_;
};

}  // namespace heightstack

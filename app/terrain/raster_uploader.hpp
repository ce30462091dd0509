#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/raster/spillable_raster.hpp"
#include "app/support/progress.hpp"
#include "app/terrain/budget.hpp"
#include "app/terrain/sources.hpp"

namespace heightstack {

/// One raster on its way into a store, where it takes a plane for its samples, and others for alpha and for its rim.
/// It must stay where it is once it has read anything.
class RasterUploader {
 public:
  RasterUploader(LoadedSource& source, const ResampleSpec& resampling, const GridSpec& gridSpec);

  LoadedSource& source() const { return *source_; }
  const std::filesystem::path& path() const { return plan_->path; }
  const std::shared_ptr<ResidentRaster>& raster() const { return raster_; }
  Rect all() const { return Rect::of(raster_->resampling.size); }
  void wantStats() { wantsStats_ = true; }
  void wantSettling() { needsWhole_ = true; }
  bool isPlaced = false;

  /// Adds its planes to those of the store that is to be made.
  void claimPlanes(std::vector<PlaneShape>& shapes);
  std::size_t firstPlane() const { return firstPlane_; }
  std::size_t planeCount() const { return raster_->header.planeCount() + (hasRim() ? 1 : 0); }
  std::size_t bytes() const;

  /// Whether its rows can be used as they come from the file.
  bool streams() const { return plan_->header.streams && !hasRim() && !isPlaced; }
  bool gainsByStreaming() const { return streams() && bytes() > 2 * workingBytes_; }
  /// What reading it takes, outside its room.
  std::size_t workingBytes() const { return workingBytes_; }
  int openFiles() const { return plan_->header.openFiles; }

  /// Some rasters mean one thing or another by whether any sample passes a limit.
  bool isSettled() const;
  /// Looks through its first rows, and keeps none, until it is settled.
  void settle(int mostRows, const std::shared_ptr<SpillPool>& spillPool, Progress& progress);

  /// Says which samples the writes that follow keep within.
  void start(const ReadScope& scope);
  /// Reads all of those now, unless it has, so that they can be written in any order with no file open.
  void spill(Progress& progress);
  /// For while there is no store to write to: sets all of it aside, if it is small enough.
  void readAhead(const std::shared_ptr<SpillPool>& spillPool, Progress& progress);
  /// Fastest from north to south.
  void write(PlaneStore& store, Rect samples, Progress& progress);
  /// Closes its files, and drops what it has set aside.
  void release();
  /// Points its raster at a store that it has written to, and tells it what has been seen so far.
  void show(const std::shared_ptr<const PlaneStore>& store);
  void publishStats();

 private:
  bool hasRim() const { return raster_->resampling.rimAspect > 0; }
  ReaderPointer openOnGrid();
  ReaderPointer open();
  void measureRim();

  LoadedSource* source_;
  std::shared_ptr<const SourcePlan> plan_;
  std::shared_ptr<ResidentRaster> raster_;
  std::optional<Georeference> place_;  ///< Of the cells that it is reprojected onto.
  std::size_t firstPlane_ = 0;
  std::size_t workingBytes_;

  ObservedStats seen_;
  bool wantsStats_ = false;
  bool needsWhole_;
  bool hasVoids_ = true;
  bool hasSoughtOutline_ = false;
  std::optional<float> outlineId_;

  ReadScope scope_;
  ReaderPointer reader_;
  int nextRow_ = 0;
  PlaneBuffer spare_;
  std::vector<SpillableRaster> spilled_;
};

/// The budget on the host, with room to read each of them. Throws OutOfMemory.
HostShares sharesFor(const std::vector<RasterUploader>& uploaders, const Resources& resources);

/// One for each raster that the stack's layers need and `sources` lacks: all layers, or only those in use.
std::vector<RasterUploader> uploadersOf(const Stack& stack, const GridSpec& gridSpec, Sources& sources, bool onlyUsed);

}  // namespace heightstack

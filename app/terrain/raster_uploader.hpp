#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/raster/spillable_raster.hpp"
#include "app/support/progress.hpp"
#include "app/terrain/budget.hpp"
#include "app/terrain/sources.hpp"

namespace heightstack {

/// Uploads one raster into a store, where it takes a plane for its samples, and others for alpha and for its rim.
/// An uploader must not be moved once it has read anything.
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

  /// Returns whether the raster's rows can be used as they come from the file.
  bool streams() const { return plan_->header.streams && !hasRim() && !isPlaced; }
  bool gainsByStreaming() const { return streams() && bytes() > 2 * workingBytes_; }
  /// Returns the memory that reading the raster takes, outside the spill pool.
  std::size_t workingBytes() const { return workingBytes_; }
  int openFiles() const { return plan_->header.openFiles; }

  /// Returns whether the raster's meaning is known. For some rasters, it depends on whether any sample passes a limit.
  bool isSettled() const;
  /// Scans the raster's first rows, without keeping them, until its meaning is settled.
  void settle(int mostRows, const std::shared_ptr<SpillPool>& spillPool, Progress& progress);

  /// Declares the samples that the following writes will stay within.
  void start(const ReadScope& scope);
  /// Spills the declared samples, unless that is done, so that they can be written in any order with no file open.
  void spill(Progress& progress);
  /// Spills the whole raster, if it is small enough, while there is no store to write to yet.
  void readAhead(const std::shared_ptr<SpillPool>& spillPool, Progress& progress);
  /// Writes samples into the store. It is fastest when calls go from north to south.
  void write(PlaneStore& store, Rect samples, Progress& progress);
  /// Closes its files, and drops what it has spilled.
  void release();
  /// Points the raster at a store that has been written to, and gives it the statistics so far.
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
  std::optional<Georeference> place_;  ///< The georeference of the cells that it is reprojected onto.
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

/// Divides the host's budget so that each uploader can read its file. Throws OutOfMemory.
HostBudget sharesFor(const std::vector<RasterUploader>& uploaders, const Resources& resources);

/// Returns an uploader for each raster that `sources` lacks and that any layer needs, or with `onlyUsed`, any layer in
/// use.
std::vector<RasterUploader> uploadersOf(const Stack& stack, const GridSpec& gridSpec, Sources& sources, bool onlyUsed);

}  // namespace heightstack

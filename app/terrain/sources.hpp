// What is known of a stack's files: their headers, and whichever of their samples are resident.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/vector_files.hpp"
#include "app/raster/raster_stats.hpp"
#include "app/raster/shrink.hpp"
#include "app/support/file_watcher.hpp"
#include "app/terrain/grid_spec.hpp"

namespace heightstack {

/// Layers that read a file in the same way share what is read.
struct SourceKey {
  RasterSource source;
  ReadHints hints;

  static std::optional<SourceKey> ofHeights(const LayerSettings& layer);
  static std::optional<SourceKey> ofMask(const LayerSettings& layer, const MaskSettings& mask);
  static std::optional<SourceKey> ofShape(const LayerSettings& layer);
  bool operator==(const SourceKey&) const = default;
};

/// The resampling that is applied to a raster as it loads.
struct ResampleSpec {
  bool isMask = false;
  bool isReprojected = false;  ///< Whether the raster is reprojected onto the grid, or a window of it.
  std::optional<Rect> window;
  std::optional<Georeference> borrowedPlace;  ///< The layer's georeference, for a mask that has none.
  Size size;
  std::optional<Filter> filter;
  VoidRule voidRule = VoidRule::majority;
  double rimAspect = 0;  ///< The row spacing divided by the column spacing, if distances to voids are wanted.

  bool operator==(const ResampleSpec&) const = default;
};

/// The statistics of a raster's samples as they were read onto the grid.
struct ObservedStats {
  RasterStats stats;
  Size size;

  bool isWhole() const { return stats.cells == size.cells(); }
};

struct ResidentRaster {
  ResampleSpec resampling;
  RasterHeader header;  ///< The header of the raster as it reached the store.
  PlaneRef samples;
  std::optional<PlaneRef> alpha;
  std::optional<PlaneRef> rim;  ///< The rim is unset if the raster turned out to have no voids.
  /// The statistics of the rows read so far, if they were wanted or the raster's meaning depends on them.
  std::optional<ObservedStats> observed;

  std::optional<float> outlineId;  ///< For a mask that is an outline, the number that weighs 1.

  RasterStats stats() const { return observed ? observed->stats : RasterStats{}; }
  std::vector<PlaneRef*> planes();
};

struct LoadedSource {
  SourceKey key;
  std::vector<WatchedFile> seen;
  /// The plan is null if the source has never been read. If there is a problem, the plan and the rasters are the last
  /// good ones.
  std::shared_ptr<const SourcePlan> plan;
  /// The footprint in the grid's cells, if the source is georeferenced and not much larger than the grid.
  std::optional<Box> footprint;
  std::vector<std::shared_ptr<const ResidentRaster>> rasters;
  std::string problem;
  bool isShrunk = false;  ///< Whether the source is georeferenced, and has finer cells than the grid.
  bool isInUse = false;   ///< Whether its samples have been asked for.
  /// A vector file has no plan. It has `vectors` from when it is read, and `figures` in their place once it is settled.
  std::shared_ptr<const VectorFile> vectors;
  Shared<Figures> figures;

  std::shared_ptr<const ResidentRaster> rasterFor(const ResampleSpec& resampling) const;
};

/// Sources are a value. Copies share their planes, so one thread can load the next while another builds from this one.
class Sources {
 public:
  Sources() = default;
  /// Reads the headers of the stack's files, in parallel, and keeps a failure as that source's problem.
  /// With `known`, it notes their folders for watching, and keeps what was read from files that have not changed.
  Sources(const Stack& stack, const Sources* known);

  /// Places the sources that were just read. This must precede loading.
  void settleOn(const GridSpec& gridSpec, const Sources* known);
  /// Gives a source this problem, and the last good plan and rasters that `known` has.
  static void fail(LoadedSource& source, const std::string& problem, const Sources* known);

  const LoadedSource* find(const std::optional<SourceKey>& key) const;
  LoadedSource* find(const std::optional<SourceKey>& key);
  std::vector<LoadedSource>& all() { return sources_; }
  const std::vector<LoadedSource>& all() const { return sources_; }

  /// Throws FileError if a file is no longer as it was when its header was read.
  void checkUnchanged() const;

  std::size_t bytesResident() const;
  std::vector<GridLayer> gridDefiningLayers(const Stack& stack) const;
  /// Returns the files whose change may call for reading again, with their folders, in which new companions would
  /// appear.
  std::vector<WatchedFile> watched() const;

 private:
  std::vector<LoadedSource> sources_;
  std::multimap<std::filesystem::path::string_type, std::size_t> byPath_;
  std::vector<WatchedFile> folders_;
};

}  // namespace heightstack

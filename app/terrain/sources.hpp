// What is known of a stack's files: their headers, and whichever of their samples are resident.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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
  bool operator==(const SourceKey&) const = default;
};

/// What is done to a raster as it loads.
struct ResampleSpec {
  bool isMask = false;
  bool isReprojected = false;  ///< Onto the grid, or a window of it.
  std::optional<Rect> window;
  std::optional<Georeference> borrowedPlace;  ///< Of a mask that has none, from its layer.
  Size size;
  std::optional<Filter> filter;
  VoidRule voidRule = VoidRule::majority;
  double rimAspect = 0;  ///< Its rows' spacing over its columns', if distances to its voids are wanted.

  bool operator==(const ResampleSpec&) const = default;
};

/// Of a raster's samples as they were read onto the grid.
struct ObservedStats {
  RasterStats stats;
  Size size;

  bool isWhole() const { return stats.cells == size.cells(); }
};

struct ResidentRaster {
  ResampleSpec resampling;
  RasterHeader header;  ///< As it reached the store.
  PlaneRef samples;
  std::optional<PlaneRef> alpha;
  std::optional<PlaneRef> rim;            ///< Unset where it turned out to have no voids.
  std::optional<ObservedStats> observed;  ///< Of the rows read so far, if one was wanted or its meaning depends on it.

  std::optional<float> outlineId;  ///< Of a mask that is an outline: the number that weighs 1.

  RasterStats stats() const { return observed ? observed->stats : RasterStats{}; }
  std::vector<PlaneRef*> planes();
};

struct LoadedSource {
  SourceKey key;
  std::vector<WatchedFile> seen;
  /// Null if it has never been read. With a problem, this and the rasters are the last that were good.
  std::shared_ptr<const SourcePlan> plan;
  std::optional<Box> footprint;  ///< In the grid's cells, where it is georeferenced and not much larger than the grid.
  std::vector<std::shared_ptr<const ResidentRaster>> rasters;
  std::string problem;
  bool isShrunk = false;  ///< It is georeferenced, and has finer cells than the grid.
  bool isInUse = false;   ///< Its samples have been asked for.

  std::shared_ptr<const ResidentRaster> rasterFor(const ResampleSpec& resampling) const;
};

/// A value: copies share their planes, so one thread can load the next while another builds from this.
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
  /// The files whose change may call for reading again, with their folders, in which new companions would appear.
  std::vector<WatchedFile> watched() const;

 private:
  std::vector<LoadedSource> sources_;
  std::multimap<std::filesystem::path::string_type, std::size_t> byPath_;
  std::vector<WatchedFile> folders_;
};

}  // namespace heightstack

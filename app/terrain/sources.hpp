// What is known of a stack's files: their headers, and whichever of their samples are resident.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/raster/shrink.hpp"
#include "app/raster/survey.hpp"
#include "app/support/file_watcher.hpp"
#include "app/terrain/site.hpp"

namespace heightstack {

/// Layers that read a file in the same way share what is read.
struct SourceKey {
  RasterSource source;
  ReadHints hints;

  static std::optional<SourceKey> ofHeights(const LayerSettings& layer);
  static std::optional<SourceKey> ofMask(const LayerSettings& layer);
  bool operator==(const SourceKey&) const = default;
};

/// What is done to a raster as it loads.
struct Fitting {
  bool isMask = false;
  bool isReprojected = false;  ///< Onto the grid, or a window of it.
  std::optional<Rect> window;
  std::optional<Georeference> borrowedPlace;  ///< Of a mask that has none, from its layer.
  Size size;
  std::optional<Filter> filter;
  VoidRule voidRule = VoidRule::majority;
  double rimAspect = 0;  ///< Its rows' spacing over its columns', if distances to its voids are wanted.

  bool operator==(const Fitting&) const = default;
};

/// Of a raster's samples as they were read onto the grid.
struct Sighting {
  Survey survey;
  Size size;

  bool isWhole() const { return survey.cells == size.cells(); }
};

struct HeldRaster {
  Fitting fitting;
  RasterHeader header;  ///< As it reached the store.
  PlaneRef samples;
  std::optional<PlaneRef> alpha;
  std::optional<PlaneRef> rim;       ///< Unset where it turned out to have no voids.
  std::optional<Sighting> sighting;  ///< Of the rows read so far, if one was wanted or its meaning depends on it.

  std::optional<float> outlineId;  ///< Of a mask that is an outline: the number that weighs 1.

  Survey survey() const { return sighting ? sighting->survey : Survey{}; }
  std::vector<PlaneRef*> planes();
};

struct HeldSource {
  SourceKey key;
  std::vector<SeenFile> seen;
  /// Null if it has never been read. With a problem, this and the rasters are the last that were good.
  std::shared_ptr<const SourcePlan> plan;
  std::optional<Box> footprint;  ///< In the grid's cells, where it is georeferenced and not much larger than the grid.
  std::vector<std::shared_ptr<const HeldRaster>> rasters;
  std::string problem;
  bool isShrunk = false;  ///< It is georeferenced, and has finer cells than the grid.
  bool isInUse = false;   ///< Its samples have been asked for.

  std::shared_ptr<const HeldRaster> rasterFor(const Fitting& fitting) const;
};

/// A value: copies share their planes, so one thread can load the next while another builds from this.
class Sources {
 public:
  Sources() = default;
  /// Reads the headers of the stack's files, in parallel, and keeps a failure as that source's problem.
  /// With `known`, it notes their folders for watching, and keeps what was read from files that have not changed.
  Sources(const Stack& stack, const Sources* known);

  /// Places the sources that were just read. This must precede loading.
  void settleOn(const Site& site, const Sources* known);
  /// Gives a source this problem, and the last good plan and rasters that `known` has.
  static void fail(HeldSource& source, const std::string& problem, const Sources* known);

  const HeldSource* find(const std::optional<SourceKey>& key) const;
  HeldSource* find(const std::optional<SourceKey>& key);
  std::vector<HeldSource>& all() { return sources_; }
  const std::vector<HeldSource>& all() const { return sources_; }

  /// Throws FileError if a file is no longer as it was when its header was read.
  void checkUnchanged() const;

  std::size_t bytesResident() const;
  std::vector<SiteLayer> siteLayersOf(const Stack& stack) const;
  /// The files whose change may call for reading again, with their folders, in which new companions would appear.
  std::vector<SeenFile> watched() const;

 private:
  std::vector<HeldSource> sources_;
  std::multimap<std::filesystem::path::string_type, std::size_t> byPath_;
  std::vector<SeenFile> folders_;
};

}  // namespace heightstack

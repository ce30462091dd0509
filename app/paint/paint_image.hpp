#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "app/paint/paint_tiles.hpp"
#include "app/raster/georeference.hpp"
#include "app/support/file_watcher.hpp"

namespace heightstack {

/// Where paint lies. It keeps a lattice of its own, so that no change of the terrain's grid degrades it.
struct PaintPlace {
  Georeference lattice;
  bool isInGroundMetres = true;  ///< Otherwise it has the coordinates of a georeferenced terrain.

  bool operator==(const PaintPlace&) const = default;
};

/// Painted metres or weights, which never change. Any thread may use it.
class PaintImage {
 public:
  /// `isForeign` says that the tiles are those of a file that another program wrote.
  PaintImage(PaintPlace place, PaintTiles tiles, bool isForeign = false)
      : place_(std::move(place)), tiles_(std::move(tiles)), isForeign_(isForeign) {}

  const PaintPlace& place() const { return place_; }
  const PaintTiles& tiles() const { return tiles_; }
  bool isForeign() const { return isForeign_; }

  /// Records that a file holds this image, for as long as it keeps its stamp. Saving need not write it again.
  void noteCopy(const WatchedFile& file) const;
  bool isCopiedAt(const std::filesystem::path& path) const;

 private:
  PaintPlace place_;
  PaintTiles tiles_;
  bool isForeign_;
  mutable std::mutex mutex_;
  mutable std::map<std::filesystem::path, FileStamp> copies_;
};

}  // namespace heightstack

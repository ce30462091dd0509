// How one build of heights keeps within its memory: what becomes of each raster, and how the grid is cut.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "app/terrain/pass_graph.hpp"
#include "app/terrain/raster_uploader.hpp"
#include "app/terrain/resources.hpp"

namespace heightstack {

enum class Residency : std::uint8_t {
  resident,  ///< The raster lies whole in the store.
  streamed,  ///< The raster is read from its open file, band by band.
  spill,     ///< The raster is read once into the spill pool, and from there band by band.
};

/// The samples of one raster that a piece of the grid needs, and the part of its planes that must be held for that.
struct BandRegion {
  Rect samples;
  Rect part;
};

class BandPlan {
 public:
  /// `layers` are those in use, over planes that the uploaders have claimed in `shapes`.
  BandPlan(std::span<const RasterUploader> uploaders, std::vector<PlaneShape> shapes, const Grid& grid, Layout layout,
           std::span<const SharedLayer> layers);

  /// Plans for a store and working maps of at most so many bytes.
  /// Throws OutOfMemory where not even one row will do.
  void fit(const HostBudget& shares, std::size_t storeBytes);

  Residency residencyOf(std::size_t uploader) const { return residencies_[uploader]; }
  /// Bands are as wide as the grid unless only narrower ones fit, as under a large stamp that is turned.
  Size bandSize() const { return band_; }
  /// Set where there are maps between passes, whose halos call for many rows, and whose memory for few.
  std::optional<int> rowsPerPiece() const { return rowsPerPiece_; }
  std::size_t bytesForParts() const { return bytesForParts_; }

  /// Limits later calls to the lowest `count` layers.
  void useLayers(std::size_t count) { layerCount_ = count; }
  /// Call this when every raster is resident and has been read whole. It frees the table of layers that told their
  /// needs.
  void needEverything() { graph_.reset(); }
  /// Returns one need for each uploader.
  std::vector<BandRegion> needsOf(Rect cells) const;
  std::vector<PlaneShape> shapesFor(const std::vector<BandRegion>& needs) const;
  /// Returns the cells of an area that lie in each band, strip by strip from the west, and each strip from the north.
  std::vector<std::vector<Rect>> stripsOf(Rect area) const { return stripsOf(area, band_); }

 private:
  static std::vector<std::vector<Rect>> stripsOf(Rect area, Size band);
  /// Returns how many of the store's bytes are left.
  std::size_t chooseResidencies(const HostBudget& shares, std::size_t storeBytes, bool prefersResident);
  /// Returns the bytes that the maps of a piece take.
  std::size_t choosePiece(std::size_t bytes, const HostBudget& shares);
  std::size_t bytesOfBands(Size band) const;
  void chooseBand(std::size_t bytes, const HostBudget& shares);

  std::span<const RasterUploader> uploaders_;
  std::vector<PlaneShape> shapes_;
  std::vector<std::size_t> uploaderOfPlane_;
  Layout layout_;
  Size grid_;
  std::unique_ptr<PassGraph> graph_;  ///< It is null once every band needs all samples.
  std::size_t layerCount_;
  std::optional<int> rowsPerPiece_;
  std::vector<Residency> residencies_;
  Size band_;
  std::size_t bytesForParts_ = 0;
};

}  // namespace heightstack

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/notes.hpp"
#include "app/terrain/plan.hpp"
#include "kernels/plane_store.hpp"

namespace heightstack {

/// One raster on its way into a store, where it takes a plane for its samples and the next for any alpha.
class Feed {
 public:
  /// Of a layer's mask, or else of its heights. The plan must outlive the feed.
  Feed(const Plan& plan, std::size_t layer, bool isMask, bool wantsSurvey);

  std::size_t layer() const { return layer_; }
  bool isMask() const { return isMask_; }
  const SourcePlan& source() const { return *source_; }
  /// As it reaches the store.
  const RasterHeader& header() const { return header_; }
  const PlaneShape& shape() const { return shape_; }
  std::size_t plane() const { return plane_; }
  /// Of the rows read so far, if one was wanted or the layer's meaning depends on it.
  const std::optional<Sighting>& sighting() const { return sighting_; }
  Survey survey() const { return sighting_ ? sighting_->survey : Survey{}; }

  /// Whether the grid can be built from a band of its rows before the rest have been seen.
  bool canBand(Size grid) const;
  void setBandRows(int rows) { shape_.bandRows = rows; }
  /// Adds its planes to those of the store that is to be made.
  void claimPlanes(std::vector<PlaneShape>& shapes);

  /// Decodes into host memory, for a store that does not exist yet.
  void readAhead();
  /// Writes the band from `top` on, or the whole plane. Bands come in order, and 0 starts again.
  void write(PlaneStore& store, int top, Progress& progress);

 private:
  ReaderPointer open();

  std::size_t layer_;
  bool isMask_;
  bool needsWhole_;  ///< What its samples mean is known only when all have been seen.
  const SourcePlan* source_;
  std::optional<Georeference> place_;  ///< Of the grid, for a raster that is reprojected onto it.
  RasterHeader header_;
  PlaneShape shape_;
  std::size_t plane_ = 0;
  std::optional<Sighting> sighting_;
  ReaderPointer reader_;
  int nextRow_ = 0;
};

}  // namespace heightstack

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/sources.hpp"

namespace heightstack {

/// One raster on its way into a store, where it takes a plane for its samples, and others for alpha and for its rim.
class Feed {
 public:
  Feed(std::shared_ptr<const SourcePlan> source, const Fitting& fitting, const Site& site);

  const SourcePlan& source() const { return *source_; }
  /// Whole once every band has been written.
  const std::shared_ptr<HeldRaster>& raster() const { return raster_; }
  const PlaneShape& shape() const { return shape_; }
  void wantSurvey();

  /// Whether the grid can be built from a band of its rows before the rest have been seen.
  bool canBand(Size grid) const;
  void setBandRows(int rows) { shape_.bandRows = rows; }
  /// Adds its planes to those of the store that is to be made.
  void claimPlanes(std::vector<PlaneShape>& shapes);

  /// Decodes into host memory, for a store that does not exist yet.
  void readAhead();
  /// Writes the band from `top` on, or the whole plane. Bands come in order, and 0 starts again.
  void write(const std::shared_ptr<PlaneStore>& store, int top, Progress& progress);

 private:
  ReaderPointer open();
  void writeRows(PlaneStore& store, int first, int count, const Raster& rim);
  void writeRim(PlaneStore& store, const Raster& rim);

  std::shared_ptr<const SourcePlan> source_;
  std::shared_ptr<HeldRaster> raster_;
  std::optional<Georeference> place_;  ///< Of the cells that it is reprojected onto.
  Size surveyedSize_;
  bool needsWhole_;  ///< What its samples mean is known only when all have been seen.
  PlaneShape shape_;
  ReaderPointer reader_;
  int nextRow_ = 0;
};

}  // namespace heightstack

// The raster files of one output: one or many, whole or in tiles. None replaces an old one until all are written.
#pragma once

#include <deque>

#include "app/export/output_plan.hpp"
#include "app/export/report.hpp"
#include "app/io/raster_file.hpp"
#include "app/support/progress.hpp"

namespace heightstack {

class RasterSet {
 public:
  /// The report gives the grid, its place, and any range and engine's numbers. It gains the files. Both must outlive
  /// this.
  RasterSet(const OutputSettings& output, ExportReport& report, Progress& progress)
      : output_(output), report_(report), progress_(progress) {}

  /// Samples of the whole grid, with `channels` to a cell, that hold values. Greys need a range to be read back by.
  void addValues(const Rows& samples, const std::optional<Range>& range);
  /// Likewise, of a picture, which has no sidecar.
  void addPicture(const Rows& samples, int channels, const std::string& suffix = "");
  /// For a file of floats that comes in bands.
  RasterFile& addStream();

  void commit();

 private:
  RasterFile& start(const OutputPart& part, OutputHeader header, std::optional<Sidecar> sidecar);
  void add(const Rows& samples, int channels, const std::optional<Sidecar>& sidecar, const std::string& suffix);

  const OutputSettings& output_;
  ExportReport& report_;
  Progress& progress_;
  std::deque<RasterFile> files_;
  std::deque<OutputFile> engineNotes_;
};

}  // namespace heightstack

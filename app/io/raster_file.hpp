// One raster that is being written, and the file beside it that states what its format cannot.
#pragma once

#include <filesystem>
#include <optional>

#include "app/io/companions.hpp"

namespace heightstack {

/// Throws UsageError or FileError for what can be known to fail before there are samples.
void checkRasterWritable(const std::filesystem::path& path);

/// Where part of a grid lies. One that is nowhere on the Earth has its south-west sample at the origin.
Georeference placeOfPart(const Grid& grid, const std::optional<Georeference>& place, Rect part);

/// 16-bit greys over a range, which the heights must fit.
Raster quantised(const Rows& heights, Range range);

/// Until it is committed, whatever is at its path stays as it was.
class RasterFile {
 public:
  /// With no sidecar it is a picture. The header's place is stated beside it only if it `isOnEarth`.
  RasterFile(const std::filesystem::path& path, const OutputHeader& header, std::optional<Sidecar> sidecar,
             bool isOnEarth);

  /// North first, in any number of calls. The last closes the file.
  void write(const Rows& rows);
  OutputFile& file() { return file_; }
  std::vector<Beside> beside() const { return filesBeside(file_.path(), companion_, sidecar_, place_); }

 private:
  void pass(const Rows& rows);

  OutputFile file_;
  WriterPointer writer_;
  int rowsLeft_;
  Raster pending_;  ///< For rows that are too few for the writer.
  int pendingRows_ = 0;
  Companion companion_;
  Sidecar sidecar_;
  std::optional<Georeference> place_;
};

}  // namespace heightstack

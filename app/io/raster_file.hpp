// Writes one raster, and lists the files that go beside it.
#pragma once

#include <filesystem>
#include <optional>

#include "app/io/companions.hpp"

namespace heightstack {

/// Throws UsageError or FileError now if writing this raster is bound to fail later.
void checkRasterWritable(const std::filesystem::path& path);

/// Returns the georeference of part of a grid. A grid with none has its south-west sample at the origin.
Georeference placeOfPart(const Grid& grid, const std::optional<Georeference>& place, Rect part);

/// Converts heights to 16-bit greys over a range, which the heights must fit.
Raster quantised(const Rows& heights, Range range);

/// A raster that is being written. Any file at its path is untouched until it is committed.
class RasterFile {
 public:
  /// A raster with no sidecar is a picture. Its companion files state the header's place only if `isGeoreferenced` is
  /// set.
  RasterFile(const std::filesystem::path& path, const OutputHeader& header, std::optional<Sidecar> sidecar,
             bool isGeoreferenced);

  /// Takes rows north first, in any number of calls. The last row closes the file.
  void write(const Rows& rows);
  OutputFile& file() { return file_; }
  std::vector<Beside> beside() const { return filesBeside(file_.path(), companion_, sidecar_, place_); }

 private:
  void pass(const Rows& rows);

  OutputFile file_;
  WriterPointer writer_;
  int rowsLeft_;
  Raster pending_;  ///< Holds rows until there are enough for the writer.
  int pendingRows_ = 0;
  Companion companion_;
  Sidecar sidecar_;
  std::optional<Georeference> place_;
};

}  // namespace heightstack

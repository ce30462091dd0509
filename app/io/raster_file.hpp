// One raster that is being written, and the file beside it that states what its format cannot.
#pragma once

#include <filesystem>
#include <optional>

#include "app/io/formats.hpp"

namespace heightstack {

/// Throws UsageError or FileError for what can be known to fail before there are samples.
void checkRasterWritable(const std::filesystem::path& path);

/// Where part of a grid lies. One that is nowhere on the Earth has its south-west sample at the origin.
Georeference placeOfPart(const Grid& grid, const std::optional<Georeference>& place, Rect part);

/// 16-bit greys over a range, which the heights must fit.
Raster quantised(const Rows& heights, Range range);

/// Until commit(), whatever is at its path stays as it was.
class RasterFile {
 public:
  /// With no sidecar it is a picture. The header's place is stated beside it only if it `isOnEarth`.
  RasterFile(const std::filesystem::path& path, const OutputHeader& header, std::optional<Sidecar> sidecar,
             bool isOnEarth);

  /// North first, in any number of calls. The last closes the file.
  void write(const Rows& rows);
  /// Gives the path of the file beside it, if there is one.
  std::optional<std::filesystem::path> commit();

 private:
  OutputFile file_;
  WriterPointer writer_;
  int rowsLeft_;
  Companion companion_;
  Sidecar sidecar_;
  std::optional<Georeference> place_;
};

}  // namespace heightstack

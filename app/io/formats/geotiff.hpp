// Interprets GeoTIFF tags without GDAL where it can. GDAL takes 50 ms to load, and a millisecond for each file.
#pragma once

#include <optional>
#include <string>

#include "app/gis/gis.hpp"
#include "app/io/formats/tiff_handle.hpp"

namespace heightstack {

/// Returns whether a TIFF has GeoTIFF or GDAL tags, files beside it that stand for those, or a mask.
bool hasGeoMetadata(const TiffHandle& tiff, const std::filesystem::path& path);

/// The tags of a north-up GeoTIFF with one band, no mask and no companion files.
class PlainGeoTags {
 public:
  static std::optional<PlainGeoTags> of(const TiffHandle& tiff, const std::filesystem::path& path);

  /// Completes the header and storage, and returns true, if the CRS is built in or the cache has a file with these
  /// tags.
  bool describe(RasterHeader& header, Storage& storage) const;
  /// Caches GDAL's reading of this file, for other files with the same tags.
  void addToCache(const RasterHeader& header, const Storage& storage) const;

 private:
  Affine transform_;
  std::optional<double> nodata_;
  GeoKeys keys_;
  std::string heights_;  ///< The tag text that affects the samples' unit, scale and offset.
};

}  // namespace heightstack

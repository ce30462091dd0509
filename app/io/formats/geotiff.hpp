// What a TIFF's GeoTIFF tags mean. GDAL takes a millisecond to say for each file, and 50 to load.
#pragma once

#include <optional>
#include <string>

#include "app/gis/gis.hpp"
#include "app/io/formats/tiff_handle.hpp"

namespace heightstack {

/// Whether a file has such tags, files beside it that stand for them, or a mask.
bool hasMoreToSay(const TiffHandle& tiff, const std::filesystem::path& path);

/// The tags of a GeoTIFF of one band that is north up, and has no mask and nothing beside it.
class PlainGeoTags {
 public:
  static std::optional<PlainGeoTags> of(const TiffHandle& tiff, const std::filesystem::path& path);

  /// Completes a file's own header and storage, if its system goes by its code or GDAL has explained one like it.
  bool describe(RasterHeader& header, Storage& storage) const;
  /// From what GDAL made of this file.
  void learn(const RasterHeader& header, const Storage& storage) const;

 private:
  Affine transform_;
  std::optional<double> nodata_;
  GeoKeys keys_;
  std::string heights_;  ///< All that bears on the unit, scale and offset of its samples.
};

}  // namespace heightstack

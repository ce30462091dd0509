// What the program asks of GDAL, which lives in a module that is loaded on first use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/stored_samples.hpp"
#include "app/raster/warp.hpp"
#include "app/support/input_file.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {

class GisUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct GisPiece {
  std::filesystem::path file;
  Rect place;
};

struct GisRaster {
  ReaderPointer reader;
  Storage storage;
  bool hasMask = false;          ///< Voids are marked beside the samples, where only `reader` sees them.
  std::vector<GisPiece> pieces;  ///< Of a VRT that only lays whole files side by side, the topmost last.
  /// The files of a VRT whose values it passes on unchanged, so that their unit is its own.
  std::vector<std::filesystem::path> unitSources;
};

/// One raster of a file.
struct RasterAddress {
  std::filesystem::path path;
  std::string member;    ///< The file to read, if `path` is an archive.
  std::string variable;  ///< Chooses among the variables or tables of a file that has several.
  int band = 1;
};

/// What the `.aux.xml` beside a raster says of it and of one band.
struct AuxMetadata {
  std::optional<Affine> transform;
  Crs crs;
  std::optional<double> nodata;
  double scale = 1;
  double offset = 0;
  std::string unit;
};

inline bool isArchiveName(const std::filesystem::path& path) { return hasExtensionAmong(path, ".zip .gz .tgz .tar"); }

/// The three TIFF tags that state a CRS.
struct GeoKeys {
  std::vector<std::uint16_t> directory;
  std::vector<double> doubles;
  std::string text;

  /// Of a key that is one whole number.
  std::optional<int> valueOf(int key) const {
    for (std::size_t at = 4; at + 4 <= directory.size(); at += 4) {
      if (directory[at] == key && directory[at + 1] == 0) return directory[at + 3];
    }
    return std::nullopt;
  }
  auto operator<=>(const GeoKeys&) const = default;
};

/// Any thread may call any function. None of them reaches the network.
class Gis {
 public:
  Gis() = default;
  Gis(const Gis&) = delete;
  Gis& operator=(const Gis&) = delete;
  virtual ~Gis() = default;

  virtual std::string version() const = 0;

  /// Whether some driver takes the file for its own.
  virtual bool identifies(const std::filesystem::path& path) const = 0;
  /// Throws FileError, which is NotAHeightmap if the file holds no raster of a known format.
  virtual GisRaster open(const RasterAddress& address) const = 0;
  /// The files in an archive, by their paths within it. Throws FileError.
  virtual std::vector<std::string> membersOf(const std::filesystem::path& archive) const = 0;
  /// Streams the bytes of one file in an archive. This function and the stream throw FileError.
  virtual ByteStream openMember(const std::filesystem::path& archive, const std::string& member) const = 0;
  /// Throws FileError.
  virtual AuxMetadata readAuxMetadata(const std::filesystem::path& auxXml) const = 0;
  /// The files that a VRT draws on. Throws FileError.
  virtual std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& vrt) const = 0;

  /// From an authority's code, WKT, a PROJ string or the text of a `.prj`. Throws std::invalid_argument.
  virtual Crs crsFrom(const std::string& text) const = 0;
  virtual bool areSame(const Crs& a, const Crs& b) const = 0;
  /// Horizontal only, with east first. Throws std::runtime_error if PROJ knows no way.
  virtual Mapping transformation(const Crs& from, const Crs& to) const = 0;
  /// Turns projected points into radians of longitude and latitude on the system's own ellipsoid, or into NaN.
  virtual void unproject(const Crs& crs, std::span<Point> points) const = 0;

  /// These three include the vertical system.
  virtual std::string wktOf(const Crs& crs) const = 0;
  virtual std::string esriWktOf(const Crs& crs) const = 0;
  virtual GeoKeys geoKeysOf(const Crs& crs) const = 0;
};

/// Throws GisUnavailable with the reason.
const Gis& gis();

/// Throws FileError that says what cannot be done, such as "read NetCDF", and why.
const Gis& gisFor(const std::filesystem::path& file, std::string_view action);

/// With its vertical system, to be written in a file.
inline std::string fullWktOf(const Crs& crs, const std::filesystem::path& file) {
  return crs.statesDatum() ? gisFor(file, "write a CRS").wktOf(crs) : crs.wkt;
}

}  // namespace heightstack

HEIGHTSTACK_MODULE_ENTRY const heightstack::Gis* heightstackGis();

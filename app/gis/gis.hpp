// The interface to GDAL, which lives in a module that is loaded on first use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/stored_samples.hpp"
#include "app/raster/warp.hpp"
#include "app/support/input_file.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"
#include "kernels/shape.hpp"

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
  bool hasMask = false;          ///< The file has a mask band, which only `reader` applies.
  std::vector<GisPiece> pieces;  ///< The sources of a VRT that is a plain mosaic. The last is on top.
  /// The files of a VRT whose values it passes on unchanged, so that their unit is its own.
  std::vector<std::filesystem::path> unitSources;
};

/// Identifies one raster within a file.
struct RasterAddress {
  std::filesystem::path path;
  std::string member;    ///< The file to read, if `path` is an archive.
  std::string variable;  ///< The variable or table to read, in a file that has several.
  int band = 1;
};

/// The entries of an `.aux.xml` for a raster and its first band.
struct AuxMetadata {
  std::optional<Affine> transform;
  Crs crs;
  std::optional<double> nodata;
  double scale = 1;
  double offset = 0;
  std::string unit;
};

/// The lines and polygons of a vector file, in its own coordinates.
struct VectorFile {
  struct Line {
    std::vector<Point> points;
    std::vector<double> heights;  ///< The heights are empty if the file has none.
  };

  Crs crs;
  std::vector<Line> lines;
  std::vector<Polygon> polygons;
};

inline bool isArchiveName(const std::filesystem::path& path) { return hasExtensionAmong(path, ".zip .gz .tgz .tar"); }

/// The three TIFF tags that state a CRS.
struct GeoKeys {
  std::vector<std::uint16_t> directory;
  std::vector<double> doubles;
  std::string text;

  /// Returns the value of a key that holds one integer.
  std::optional<int> valueOf(int key) const {
    for (std::size_t at = 4; at + 4 <= directory.size(); at += 4) {
      if (std::cmp_equal(directory[at], key) && directory[at + 1] == 0) return directory[at + 3];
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

  /// Returns whether some driver recognises the file.
  virtual bool identifies(const std::filesystem::path& path) const = 0;
  /// Throws FileError, which is NotAHeightmap if the file holds no raster of a known format.
  virtual GisRaster open(const RasterAddress& address) const = 0;
  /// Returns the files in an archive, by their paths within it. Throws FileError.
  virtual std::vector<std::string> membersOf(const std::filesystem::path& archive) const = 0;
  /// Streams the bytes of one file in an archive. This function and the stream throw FileError.
  virtual ByteStream openMember(const std::filesystem::path& archive, const std::string& member) const = 0;
  /// Throws FileError.
  virtual AuxMetadata readAuxMetadata(const std::filesystem::path& auxXml) const = 0;
  /// Reads the table of that name, or the only one. Throws FileError.
  virtual VectorFile readVectors(const std::filesystem::path& path, const std::string& table) const = 0;
  /// Returns whether a file, such as a GeoPackage, holds vectors and no raster.
  virtual bool holdsOnlyVectors(const std::filesystem::path& path) const = 0;
  /// Returns the files that a VRT draws on. Throws FileError.
  virtual std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& vrt) const = 0;

  /// Parses an authority's code, WKT, a PROJ string or the text of a `.prj`. Throws std::invalid_argument.
  virtual Crs crsFrom(const std::string& text) const = 0;
  virtual bool areSame(const Crs& a, const Crs& b) const = 0;
  /// Returns a horizontal transformation, with east as the first axis. Throws std::runtime_error if PROJ has none.
  virtual Mapping transformation(const Crs& from, const Crs& to) const = 0;
  /// Turns projected points into radians of longitude and latitude on the system's own ellipsoid, or into NaN.
  virtual void unproject(const Crs& crs, std::span<Point> points) const = 0;

  /// wktOf, esriWktOf and geoKeysOf include the vertical system.
  virtual std::string wktOf(const Crs& crs) const = 0;
  virtual std::string esriWktOf(const Crs& crs) const = 0;
  virtual GeoKeys geoKeysOf(const Crs& crs) const = 0;
};

/// Loads GDAL on the first call. Throws GisUnavailable with the reason if it cannot.
const Gis& gis();

/// Works like gis(), but throws a FileError that names the file and the action, such as "read NetCDF".
const Gis& gisFor(const std::filesystem::path& file, std::string_view action);

/// Returns WKT that includes the vertical system, to be written in a file.
inline std::string fullWktOf(const Crs& crs, const std::filesystem::path& file) {
  return crs.statesDatum() ? gisFor(file, "write a CRS").wktOf(crs) : crs.wkt;
}

}  // namespace heightstack

HEIGHTSTACK_MODULE_ENTRY const heightstack::Gis* heightstackGis();

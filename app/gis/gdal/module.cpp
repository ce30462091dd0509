#include <gdal.h>

#include "app/gis/gdal/aux_metadata.hpp"
#include "app/gis/gdal/crs.hpp"
#include "app/gis/gdal/dataset.hpp"
#include "app/gis/gdal/geo_keys.hpp"
#include "app/gis/gdal/raster_reader.hpp"
#include "app/gis/gdal/start.hpp"
#include "app/gis/gdal/vectors.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

class GdalGis final : public Gis {
 public:
  GdalGis() { gdal::start(); }

  std::string version() const override { return GDALVersionInfo("RELEASE_NAME"); }
  bool identifies(const fs::path& path) const override { return gdal::identifies(path); }
  GisRaster open(const RasterAddress& address) const override { return gdal::openRaster(address); }
  std::vector<std::string> membersOf(const fs::path& archive) const override { return gdal::membersOf(archive); }
  ByteStream openMember(const fs::path& archive, const std::string& member) const override {
    return gdal::openMember(archive, member);
  }
  AuxMetadata readAuxMetadata(const fs::path& auxXml) const override { return gdal::readAuxMetadata(auxXml); }
  std::vector<fs::path> sourcesOf(const fs::path& vrt) const override { return gdal::sourcesOf(vrt); }
  VectorFile readVectors(const fs::path& path, const std::string& table) const override {
    return gdal::readVectors(path, table);
  }
  bool holdsOnlyVectors(const fs::path& path) const override { return gdal::holdsOnlyVectors(path); }
  Crs crsFrom(const std::string& text) const override { return gdal::crsFrom(text); }
  bool areSame(const Crs& a, const Crs& b) const override { return gdal::areSame(a, b); }
  Mapping transformation(const Crs& from, const Crs& to) const override { return gdal::transformation(from, to); }
  void unproject(const Crs& crs, std::span<Point> points) const override { gdal::unproject(crs, points); }
  std::string wktOf(const Crs& crs) const override { return gdal::wktOf(gdal::compoundOf(crs), "WKT2_2019"); }
  std::string esriWktOf(const Crs& crs) const override {
    return gdal::wktOf(gdal::compoundOf(crs.verticalWkt.empty() ? crs.horizontal() : crs), "WKT1_ESRI");
  }
  GeoKeys geoKeysOf(const Crs& crs) const override {
    return gdal::cachedFor<GeoKeys>(crs, {crs.verticalDatum + crs.verticalWkt}, [&] { return gdal::geoKeysOf(crs); });
  }
};

}  // namespace
}  // namespace heightstack

const heightstack::Gis* heightstackGis() {
  static const heightstack::GdalGis gis;
  return &gis;
}

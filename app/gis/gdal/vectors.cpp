#include "app/gis/gdal/vectors.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "app/gis/gdal/crs.hpp"
#include "app/gis/gdal/dataset.hpp"
#include "app/support/errors.hpp"

namespace heightstack::gdal {
namespace {

GDALDatasetUniquePtr openAs(const std::filesystem::path& path, unsigned kind) {
  const std::string name = (hasExtensionAmong(path, ".zip") ? "/vsizip/" : "") + absolute(path).string();
  return GDALDatasetUniquePtr(GDALDataset::Open(name.c_str(), kind | GDAL_OF_VERBOSE_ERROR | GDAL_OF_INTERNAL));
}

OGRLayer& tableIn(GDALDataset& dataset, const std::filesystem::path& path, const std::string& name) {
  std::vector<OGRLayer*> tables;
  std::vector<std::string> names;
  for (OGRLayer* table : dataset.GetLayers()) {
    if (table->GetName() == name) return *table;
    if (table->GetGeomType() == wkbNone) continue;
    tables.push_back(table);
    names.emplace_back(table->GetName());
  }
  if (tables.size() == 1) return *tables[0];
  if (tables.empty()) throw FileError(path, "it holds no vectors");
  throw FileError(path,
                  fmt::format(R"(it holds several tables; choose one of {} with "variable")", fmt::join(names, ", ")));
}

std::vector<Point> pointsOf(const OGRSimpleCurve& curve) {
  std::vector<Point> points(curve.getNumPoints());
  for (int i = 0; i < curve.getNumPoints(); ++i) points[i] = {curve.getX(i), curve.getY(i)};
  return points;
}

void addGeometry(const OGRGeometry& whole, VectorFile& file) {
  for (std::vector pending{&whole}; !pending.empty();) {
    const OGRGeometry* geometry = pending.back();
    pending.pop_back();
    const OGRwkbGeometryType type = wkbFlatten(geometry->getGeometryType());
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
      const OGRGeometryCollection& parts = *geometry->toGeometryCollection();
      for (int i = parts.getNumGeometries(); i-- > 0;) pending.push_back(parts.getGeometryRef(i));
    } else if (type == wkbPolygon && geometry->IsEmpty() == 0) {
      Polygon& polygon = file.polygons.emplace_back();
      for (const OGRLinearRing* ring : *geometry->toPolygon()) polygon.push_back(pointsOf(*ring));
    } else if (type == wkbLineString && geometry->IsEmpty() == 0) {
      const OGRLineString& curve = *geometry->toLineString();
      VectorFile::Line line{pointsOf(curve), std::vector<double>(curve.Is3D() != 0 ? curve.getNumPoints() : 0)};
      for (std::size_t i = 0; i < line.heights.size(); ++i) line.heights[i] = curve.getZ(static_cast<int>(i));
      file.lines.push_back(std::move(line));
    }
  }
}

}  // namespace

VectorFile readVectors(const std::filesystem::path& path, const std::string& table) {
  const Failures failures;
  const GDALDatasetUniquePtr dataset = openAs(path, GDAL_OF_VECTOR);
  if (!dataset) {
    throw FileError(path,
                    "it is no GeoJSON, GeoPackage, Shapefile, FlatGeobuf or KML of vectors, or is damaged, or a file "
                    "that it needs is missing (GDAL: " +
                        failures.first() + ")");
  }
  OGRLayer& layer = tableIn(*dataset, path, table);
  VectorFile file;
  // A GeoPackage names a system even where it has none.
  if (const OGRSpatialReference* reference = layer.GetSpatialRef();
      reference != nullptr && (reference->IsGeographic() != 0 || reference->IsProjected() != 0) &&
      !STARTS_WITH(reference->GetName(), "Undefined"))
    file.crs = crsOf(*reference);
  for (const auto& feature : layer) {
    const OGRGeometry* geometry = feature->GetGeometryRef();
    if (geometry == nullptr) continue;
    const OGRGeometryUniquePtr straight(geometry->hasCurveGeometry() != 0 ? geometry->getLinearGeometry() : nullptr);
    addGeometry(straight ? *straight : *geometry, file);
  }
  failures.check(path, true);
  return file;
}

bool holdsOnlyVectors(const std::filesystem::path& path) {
  const Failures ignored;
  const GDALDatasetUniquePtr vectors = openAs(path, GDAL_OF_VECTOR);
  return vectors && vectors->GetLayerCount() > 0 && !openAs(path, GDAL_OF_RASTER);
}

}  // namespace heightstack::gdal

#include "app/export/shape_export.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "app/export/presets.hpp"
#include "app/gis/common_crs.hpp"
#include "app/gis/reproject.hpp"
#include "app/stack/names.hpp"

namespace heightstack {
namespace {

using Json = nlohmann::ordered_json;

class ShapeWriter {
 public:
  ShapeWriter(const OutputSettings& output, const Terrain& terrain, SpillableRaster heights)
      : grid_(terrain.grid()), heights_(std::move(heights)) {
    const std::optional<Georeference>& place = terrain.plan().place;
    if (output.preset) {
      // An engine's grid may be padded to the south.
      northward_ = engineGridFor(*output.preset, grid_, output).grid.northSouth() - grid_.northSouth();
    } else if (place) {
      toMap_ = cellMapping(*place, {{{0, 1, 0, 0, 0, 1}}, place->crs.known() ? wgs84() : Crs{}}, {});
    }
  }

  Json positionsOf(std::span<const Station> stations) const {
    std::vector<Point> points(stations.size());
    std::ranges::transform(stations, points.begin(), [&](const Station& station) {
      return toMap_ ? grid_.cellAt(station.at) + Point{0.5, 0.5} : station.at + Point{0, northward_};
    });
    if (toMap_) toMap_(points);
    const auto rounded = [](double value, double steps) { return std::round(value * steps) / steps; };
    const double steps = toMap_ ? 1e9 : 1e3;
    Json positions = Json::array();
    for (std::size_t i = 0; i < points.size(); ++i)
      positions.push_back(
          {rounded(points[i].x, steps), rounded(points[i].y, steps), rounded(heightAt(stations[i]), 1e3)});
    return positions;
  }

  std::vector<Json> outlinesOf(const FittedShape& shape) const;
  /// A line is cut where it leaves the grid.
  std::vector<Json> linesOf(const FittedShape& shape) const;

 private:
  /// Off the grid and at voids, the bed stands in for the ground.
  double heightAt(const Station& station) const {
    if (!grid_.ground().holds(station.at)) return station.bed;
    const Point exact = grid_.cellAt(station.at);
    const Cell first{static_cast<int>(exact.x), static_cast<int>(exact.y)};
    const Piece piece = heights_.read(Rect::of({2, 2}).moved(first.column, first.row).within(heights_.cells()));
    const auto along = [&](int row) {
      return std::lerp<double>(*piece.floats().at(first.column, row), *piece.floats().at(piece.cells.right - 1, row),
                               exact.x - first.column);
    };
    const double height = std::lerp(along(first.row), along(piece.cells.bottom - 1), exact.y - first.row);
    return std::isnan(height) ? station.bed : height;
  }

  Grid grid_;
  SpillableRaster heights_;
  Mapping toMap_;
  double northward_ = 0;
};

std::vector<Json> ShapeWriter::outlinesOf(const FittedShape& shape) const {
  std::vector<Json> geometries;
  for (const auto& [polygon, level] : std::views::zip(*shape.recipe->polygons, shape.recipe->levels)) {
    if (std::isnan(level)) continue;
    Json rings = Json::array();
    for (const Ring& ring : polygon) {
      std::vector<Station> corners;
      for (const Point corner : ring) corners.push_back({.at = corner, .bed = level});
      if (!ring.empty() && ring.front() != ring.back()) corners.push_back(corners.front());
      rings.push_back(positionsOf(corners));
    }
    geometries.push_back({{"type", "Polygon"}, {"coordinates", rings}});
  }
  return geometries;
}

std::vector<Json> ShapeWriter::linesOf(const FittedShape& shape) const {
  std::vector<Json> geometries;
  const auto isOnGrid = [&](const Station& station) {
    return grid_.ground().holds(station.at) && !std::isnan(station.bed);
  };
  for (const Course& course : shape.courses) {
    const auto isAlike = [&](const Station& a, const Station& b) { return isOnGrid(a) == isOnGrid(b); };
    for (const auto stretch : course.stations | std::views::chunk_by(isAlike)) {
      if (stretch.size() > 1 && isOnGrid(stretch.front()))
        geometries.push_back({{"type", "LineString"}, {"coordinates", positionsOf(stretch)}});
    }
  }
  return geometries;
}

}  // namespace

void writeShapes(const OutputSettings& output, Share share, BuiltHeights& heights, ExportReport& report,
                 Progress& progress) {
  if (share.number > 1) return;
  Terrain& terrain = heights.terrain();
  const ShapeWriter writer(output, terrain,
                           heights.heightsFor(output, Rect::of(terrain.grid().size), true, report, progress));
  OutputFile file(output.file);
  file.write(R"({"type":"FeatureCollection","features":[)");
  const auto measurements = terrain.measurements();
  const char* separator = "\n";
  for (const std::size_t index : terrain.usedLayers()) {
    const LayerSettings& layer = terrain.stack().layers[index];
    if (layer.shape() == nullptr) continue;
    Json properties{{"name", layer.name}, {"type", nameOf(layer.shape()->type)}};
    if (layer.shape()->takes("width")) properties["width"] = layer.shape()->width;
    const FittedShape& shape = *measurements[index]->shape;
    for (const Json& geometry : shape.type == ShapeType::pad ? writer.outlinesOf(shape) : writer.linesOf(shape)) {
      const Json feature{{"type", "Feature"}, {"properties", properties}, {"geometry", geometry}};
      file.write(std::exchange(separator, ",\n") + feature.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
  }
  file.write("\n]}\n");
  file.commit();
  report.files.push_back(output.file);
}

}  // namespace heightstack

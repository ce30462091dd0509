#include "app/io/vector_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gis/reproject.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

std::vector<std::vector<Point>*> pathsIn(VectorFile& vectors) {
  std::vector<std::vector<Point>*> paths;
  paths.reserve(vectors.lines.size() + vectors.polygons.size());
  for (VectorFile::Line& line : vectors.lines) paths.push_back(&line.points);
  for (Polygon& polygon : vectors.polygons) {
    for (Ring& ring : polygon) paths.push_back(&ring);
  }
  return paths;
}

Box boundsOfPaths(const std::vector<std::vector<Point>*>& paths) {
  Box box;
  for (const std::vector<Point>* path : paths) {
    for (const Point point : *path) box.include(point);
  }
  return box;
}

/// A point that cannot be projected lies far from the terrain.
bool hasPlace(Point point) { return std::abs(point.x) + std::abs(point.y) < 1e12; }

/// Many programs write zeros where they have no heights.
ShapePoints pinnedLine(const VectorFile::Line& line, double toMetres) {
  const bool hasHeights = std::ranges::any_of(line.heights, [](double height) { return height != 0; });
  ShapePoints points;
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    if (!hasPlace(line.points[i])) continue;
    points.push_back({line.points[i]});
    if (hasHeights && std::abs(line.heights[i]) < 50'000) points.back().height = line.heights[i] * toMetres;
  }
  return points;
}

double metresPerHeightIn(const Crs& crs) {
  if (crs.verticalUnit != 0) return crs.countsDepth ? -crs.verticalUnit : crs.verticalUnit;
  return crs.geographic ? 1 : crs.unit;
}

void checkIsMeantFor(const Grid& grid, const Figures& figures, const Crs& crs, const Box& own, bool hasCoordinates,
                     const std::filesystem::path& path) {
  const double side = std::max(own.width(), own.height());
  const bool looksLikeDegrees =
      crs.geographic && !hasCoordinates && side < std::max(grid.eastWest(), grid.northSouth()) / 100;
  if (figures.bounds.meets(grid.ground()) && !looksLikeDegrees) return;
  throw FileError(
      path, fmt::format("it spans {:.8g},{:.8g},{:.8g},{:.8g}, and {}", own.low.x, own.low.y, own.high.x, own.high.y,
                        hasCoordinates ? "it or the terrain states no CRS; taken to share one, they do not meet"
                                       : "over a terrain with no georeferencing those must be ground metres"));
}

}  // namespace

bool isVectorFile(const std::filesystem::path& path) {
  return hasExtensionAmong(path, ".gpkg .zip") ? gisFor(path, "read it").holdsOnlyVectors(path) : mayHoldVectors(path);
}

VectorFile readVectorFile(const std::filesystem::path& path, const std::string& table) {
  // This names the cause if the file is missing.
  const InputFile file(path);
  return gisFor(path, "read vectors").readVectors(path, table);
}

Figures figuresOn(VectorFile vectors, const std::filesystem::path& path, const Grid& grid,
                  const std::optional<Georeference>& place) {
  const std::vector<std::vector<Point>*> paths = pathsIn(vectors);
  if (paths.empty()) throw FileError(path, "it holds no lines and no polygons");
  const Box own = boundsOfPaths(paths);
  // GeoJSON counts as degrees unless it says otherwise, which people who write other coordinates seldom do.
  const double turn = fullTurnOf(vectors.crs);
  const bool isMislabelled = vectors.crs.geographic && (std::max(-own.low.x, own.high.x) > 1.001 * turn ||
                                                        std::max(-own.low.y, own.high.y) > 0.2501 * turn);
  const Crs crs = isMislabelled ? Crs{} : vectors.crs;
  if (place) {
    const Mapping toCells = cellMapping({{}, crs}, *place, grid.size);
    for (std::vector<Point>* points : paths) {
      toCells(*points);
      for (Point& point : *points) point = grid.groundAt(point - Point{0.5, 0.5});
    }
  }
  Figures figures{.bounds = boundsOfPaths(paths)};
  if (!place || !place->crs.known() || !crs.known()) checkIsMeantFor(grid, figures, crs, own, place.has_value(), path);

  const bool hasPolygons = !vectors.polygons.empty();
  for (const VectorFile::Line& line : vectors.lines) {
    figures.lines.push_back(pinnedLine(line, metresPerHeightIn(crs)));
    // Drawing programs give outlines as closed lines.
    if (!hasPolygons && line.points.size() > 3 && line.points.front() == line.points.back())
      vectors.polygons.push_back({line.points});
  }
  for (Polygon& polygon : vectors.polygons) {
    for (Ring& ring : polygon) std::erase_if(ring, [](Point point) { return !hasPlace(point); });
  }
  figures.polygons = Polygons(std::move(vectors.polygons));
  return figures;
}

}  // namespace heightstack

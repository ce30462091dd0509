#include "app/gis/reproject.hpp"

#include <numbers>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/raster/mosaic.hpp"

namespace heightstack {
namespace {

/// Files round their origins and cell sizes, so grids that differ by this share of a cell count as aligned.
constexpr double alignmentTolerance = 0.01;

bool covers(Rect place, Size size) {
  return place.left <= 0 && place.top <= 0 && place.right >= size.width && place.bottom >= size.height;
}

}  // namespace

bool areSame(const Crs& a, const Crs& b) { return !a.known() || !b.known() || a.wkt == b.wkt || gis().areSame(a, b); }

Mapping cellMapping(const Georeference& from, const Georeference& to, Size toSize) {
  const Mapping transform = areSame(from.crs, to.crs) ? Mapping() : gis().transformation(from.crs, to.crs);
  // Longitudes run from -180 in some files, and from 0 in others.
  const double turn = to.crs.geographic ? fullTurnOf(to.crs) : 0;
  const double middle = to.transform({toSize.width / 2.0, toSize.height / 2.0}).x;
  const double halfWidth = std::max(turn, toSize.width * to.transform.cellWidth()) / 2;
  return [transform, turn, middle, halfWidth, from = from.transform, to = to.transform](std::span<Point> points) {
    for (Point& point : points) point = from(point);
    if (transform) transform(points);
    for (Point& point : points) {
      if (turn > 0 && std::abs(point.x - middle) > halfWidth) point.x = middle + std::remainder(point.x - middle, turn);
      point = to.cellAt(point);
    }
  };
}

Box footprintOn(const Georeference& grid, Size gridSize, const Georeference& raster, Size rasterSize) {
  // Points are sampled inside as well as on the edges, since a raster may hold a pole or the rim of the projection.
  constexpr int steps = 24;
  std::vector<Point> points;
  for (int y = 0; y <= steps; ++y) {
    for (int x = 0; x <= steps; ++x)
      points.push_back({1.0 * x * rasterSize.width / steps, 1.0 * y * rasterSize.height / steps});
  }
  cellMapping(raster, grid, gridSize)(points);
  const Point middle = points[points.size() / 2];
  // On a grid in degrees, a raster that crosses the antimeridian stays in one piece.
  const double turn = grid.crs.geographic && !grid.transform.isRotated() && std::isfinite(middle.x)
                          ? fullTurnOf(grid.crs) / grid.transform.cellWidth()
                          : 0;
  Box box;
  for (const Point point : points)
    box.include({turn > 0 ? middle.x + std::remainder(point.x - middle.x, turn) : point.x, point.y});
  if (turn == 0) return box;

  const double centre = gridSize.width / 2.0;
  const double quarter = fullTurnOf(grid.crs) / 4;
  std::array poles{Point{centre, grid.transform.cellAt({0, quarter}).y},
                   Point{centre, grid.transform.cellAt({0, -quarter}).y}};
  std::array onRaster = poles;
  if (!raster.crs.geographic) cellMapping(grid, raster, rasterSize)(onRaster);
  bool circlesGlobe =
      raster.crs.geographic && rasterSize.width * raster.transform.cellWidth() > 0.99 * fullTurnOf(raster.crs);
  for (std::size_t i = 0; i < poles.size() && !raster.crs.geographic; ++i) {
    if (!(onRaster[i].x > 0 && onRaster[i].y > 0 && onRaster[i].x < rasterSize.width &&
          onRaster[i].y < rasterSize.height))
      continue;
    box.include(poles[i]);
    circlesGlobe = true;
  }
  const double halfWidth = std::max(turn / 2, gridSize.width > turn ? centre : 0);
  return circlesGlobe ? Box{{centre - halfWidth, box.low.y}, {centre + halfWidth, box.high.y}} : box;
}

std::optional<Rect> alignedPlace(const Georeference& grid, const Georeference& raster, Size rasterSize) {
  const Point first = grid.transform.cellAt(raster.transform({0, 0}));
  const Point origin{std::round(first.x), std::round(first.y)};
  const auto width = static_cast<double>(rasterSize.width);
  const auto height = static_cast<double>(rasterSize.height);
  for (const Point corner : {Point{0, 0}, {width, 0}, {0, height}}) {
    const Point cell = grid.transform.cellAt(raster.transform(corner));
    if (!(std::hypot(cell.x - origin.x - corner.x, cell.y - origin.y - corner.y) <= alignmentTolerance))
      return std::nullopt;
  }
  const bool mayWrap = grid.crs.geographic &&
                       (std::abs(origin.x) + width) * grid.transform.cellWidth() > fullTurnOf(grid.crs) / 2 &&
                       origin.x != 0;
  if (std::hypot(origin.x, origin.y) > 1e9 || mayWrap || !areSame(grid.crs, raster.crs)) return std::nullopt;
  const int left = static_cast<int>(origin.x);
  const int top = static_cast<int>(origin.y);
  return Rect{left, top, left + rasterSize.width, top + rasterSize.height};
}

RasterHeader reprojectedHeader(RasterHeader header, const Georeference& grid, Size size) {
  const std::optional<Rect> place = alignedPlace(grid, header.georeference.value_or(grid), header.size);
  if (!place || !(covers(*place, size) || header.meaning.voidCode)) header.holdFloats();
  header.size = size;
  header.georeference = grid;
  return header;
}

ReaderPointer reprojected(ReaderPointer source, const Georeference& grid, Size size, std::optional<Filter> filter,
                          VoidRule rule) {
  const RasterHeader header = source->header();
  const Georeference raster = header.georeference.value_or(grid);
  const std::optional<Rect> place = alignedPlace(grid, raster, header.size);
  if (!place) return warped(std::move(source), size, cellMapping(grid, raster, header.size), filter, rule);
  if (header.size == size && covers(*place, size)) return source;
  const auto held = std::make_shared<ReaderPointer>(std::move(source));
  return mosaicOf(reprojectedHeader(header, grid, size), {{*place, [held] { return std::move(*held); }}});
}

}  // namespace heightstack

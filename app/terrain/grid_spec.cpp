#include "app/terrain/grid_spec.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gis/gis.hpp"
#include "app/raster/units.hpp"
#include "app/support/errors.hpp"
#include "app/terrain/geo_grid.hpp"

namespace heightstack {
namespace {

std::optional<Crs> askedCrs(const GridSettings& settings, std::span<const GridLayer> layers) {
  if (!settings.crs) return std::nullopt;
  // A layer's own code needs no looking up.
  for (const GridLayer& layer : layers) {
    const Crs& own = layer.header().place().crs;
    if (!own.code.empty() && own.code == settings.crs) return own.horizontal();
  }
  try {
    if (Crs crs = gis().crsFrom(*settings.crs); crs.known()) return crs;
  } catch (const std::invalid_argument&) {
    throw UsageError(
        fmt::format("⟨crs⟩ takes a code such as EPSG:32633, a PROJ string or WKT, not \"{}\"", *settings.crs));
  }
  throw UsageError("⟨crs⟩ takes a projected or a geographic CRS");
}

/// A raster with no CRS has the base's, and a base with none has that of --crs or of the lowest layer that has one.
Crs crsToAssume(std::span<const GridLayer> layers, const std::optional<Crs>& asked) {
  const auto lowest =
      std::ranges::find_if(layers, [](const GridLayer& layer) { return layer.header().place().crs.known(); });
  if (lowest == layers.end() || (asked && lowest != layers.begin())) return asked.value_or(Crs{}).horizontal();
  return lowest->header().place().crs.horizontal();
}

/// Settings that state the whole of a grid stand in for a georeferenced base.
SourcePlan standInFor(const GridSettings& settings) {
  const Box* box = settings.bounds ? std::get_if<Box>(&*settings.bounds) : nullptr;
  if (box == nullptr || !(settings.size || settings.cellSize))
    throw UsageError("⟨crs⟩ and ⟨bounds⟩ need a georeferenced base");
  const GeoGrid geoGrid = GeoGrid{}.over(*box, settings.size.value_or(Size{1000, 1000}));
  return {.header = {.size = geoGrid.size, .georeference = geoGrid.place}};
}

GridSpec georeferencedGridSpec(const GridSettings& settings, std::span<const GridLayer> layers) {
  const std::optional<Crs> asked = askedCrs(settings, layers);
  GridSpec gridSpec{.assumedCrs = crsToAssume(layers, asked)};
  // Only the headers are needed, each with a CRS.
  std::vector<SourcePlan> sources;
  std::vector<GridLayer> located;
  sources.reserve(layers.size() + 1);
  for (const GridLayer& layer : layers) {
    if (layer.header().georeference)
      located.push_back({layer.settings, &sources.emplace_back(SourcePlan{layer.source->path, layer.header()})});
  }
  if (sources.empty()) sources.push_back(standInFor(settings));
  for (SourcePlan& source : sources) assumeCrs(gridSpec, source);

  const GeoGrid geoGrid = chooseGeoGrid(settings, sources.front().header, located, asked);
  const Point cell = groundCellSize(geoGrid.place, geoGrid.size);
  gridSpec.grid = {geoGrid.size, cell.x, cell.y};
  gridSpec.place = geoGrid.place;
  return gridSpec;
}

/// Returns whether the georeferenced layers, if any, all lie at the origin and cover the same ground.
bool areAllAtOrigin(std::span<const GridLayer> layers) {
  const auto farCornerOf = [](const RasterHeader& header) {
    return header.place().transform({header.size.width - 0.5, 0.5});
  };
  const RasterHeader& base = layers.front().header();
  return std::ranges::all_of(layers, [&](const GridLayer& layer) {
    const Point corner = farCornerOf(layer.header());
    const double apart = std::hypot(corner.x - farCornerOf(base).x, corner.y - farCornerOf(base).y);
    if (layer.hasMaskElsewhere) return false;
    return !layer.header().georeference ||
           (liesAtOrigin(layer.header()) && apart < 0.01 * base.place().transform.cellWidth());
  });
}

bool hasGeoreferencedBase(const GridSettings& settings, std::span<const GridLayer> layers) {
  if (layers.empty() || !layers.front().header().georeference || areAllAtOrigin(layers)) return false;
  // Pictures that were exported for an engine often keep a world file, which an extent overrules.
  return !settings.extent || layers.front().header().kind != RasterKind::placedImage;
}

}  // namespace

std::vector<CellSize> GridSpec::rowCells() const {
  return place ? rowCellSizes(*place, grid.size) : std::vector<CellSize>();
}

bool liesAtOrigin(const RasterHeader& header) {
  const auto& [transform, crs] = header.place();
  const Point southWest = transform({0.5, header.size.height - 0.5});
  return header.georeference && !crs.known() && crs.unit == 1 && transform.isNorthUp() &&
         std::hypot(southWest.x, southWest.y) < 1e-6 * transform.cellWidth();
}

GridSpec chooseGridSpec(const GridSettings& settings, std::span<const GridLayer> layers) {
  const bool statesFreeGrid = settings.size && settings.extent;
  const bool isGeoreferenced =
      settings.crs || settings.bounds || (hasGeoreferencedBase(settings, layers) && !statesFreeGrid);
  GridSpec gridSpec =
      isGeoreferenced ? georeferencedGridSpec(settings, layers) : GridSpec{gridWithoutCrsOf(settings, layers)};
  const Size size = gridSpec.grid.size;
  if (size.cells() <= Size{maxSquareSide, maxSquareSide}.cells()) return gridSpec;
  const auto claimant = std::ranges::find(layers, size, [](const GridLayer& layer) { return layer.header().size; });
  throw std::runtime_error(
      fmt::format("{}the grid would be {} x {}, and can have as many cells as {} x {} at most; see ⟨size⟩, ⟨cell_size⟩ "
                  "and ⟨bounds⟩",
                  claimant == layers.end() ? "" : claimant->source->path.string() + ": ", size.width, size.height,
                  maxSquareSide, maxSquareSide));
}

GridSpec withGrid(GridSpec gridSpec, const Grid& grid) {
  if (gridSpec.place) {
    Affine& transform = gridSpec.place->transform;
    const Point sample = transform({0.5, 0.5});
    const Point cell{transform.cellWidth() * (grid.cellWidth / gridSpec.grid.cellWidth),
                     transform.cellHeight() * (grid.cellHeight / gridSpec.grid.cellHeight)};
    transform = Affine::northUp({sample.x - cell.x / 2, sample.y + cell.y / 2}, cell.x, cell.y);
  }
  gridSpec.grid = grid;
  return gridSpec;
}

void assumeCrs(const GridSpec& gridSpec, SourcePlan& source) {
  RasterHeader& header = source.header;
  const Crs& crs = gridSpec.assumedCrs;
  if (!header.georeference || header.georeference->crs.known()) return;
  if (!crs.known()) {
    if (gridSpec.place && looksLikeDegrees(header.georeference->transform, header.size))
      header.assumptions.emplace_back("it states no CRS, and its coordinates are taken as degrees; ⟨crs⟩ sets one");
    return;
  }
  if (crs.geographic && std::abs(header.georeference->transform({0, 0}).y) * crs.unit > 2) {
    throw FileError(source.path, "it states no CRS, and its coordinates are not the degrees of " + crs.name +
                                     "; give it one, as gdal_edit.py -a_srs can");
  }
  header.georeference->crs = crs;
  assumeUnitOfProjection(header);
  header.assumptions.push_back("it states no CRS, and is taken to be in " + crs.name);
}

GridSettings pinned(GridSettings settings, const GridSpec& gridSpec, std::span<const GridLayer> layers) {
  const Grid& grid = gridSpec.grid;
  if (gridSpec.place) {
    const Crs& crs = gridSpec.place->crs;
    if (!settings.crs && crs.known()) settings.crs = crs.code.empty() ? crs.wkt : crs.code;
    const bool hasEdges = settings.bounds && std::holds_alternative<Box>(*settings.bounds);
    if (hasEdges && (settings.size || settings.cellSize > finestCellSize)) return settings;
    return {.size = grid.size, .crs = settings.crs, .bounds = GeoGrid{*gridSpec.place, grid.size}.bounds()};
  }
  const Point sides{std::max(grid.eastWest(), grid.cellWidth), std::max(grid.northSouth(), grid.cellHeight)};
  for (const Extent extent : {settings.extent.value_or(Extent{defaultExtent}), Extent{std::max(sides.x, sides.y)}}) {
    settings = {grid.size, extent};
    const Grid again = gridWithoutCrsOf(settings, layers);
    if (std::abs(again.cellWidth / grid.cellWidth - 1) + std::abs(again.cellHeight / grid.cellHeight - 1) < 1e-14)
      return settings;
  }
  return {grid.size, Extent{sides.x, sides.y}};
}

}  // namespace heightstack

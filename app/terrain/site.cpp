#include "app/terrain/site.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gis/gis.hpp"
#include "app/gis/ground.hpp"
#include "app/gis/reproject.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"
#include "app/terrain/free_grid.hpp"

namespace heightstack {
namespace {

/// A north-up grid on the Earth.
struct Lattice {
  Georeference place;
  Size size;

  Point cell() const { return {place.transform.cellWidth(), place.transform.cellHeight()}; }

  /// From a box in its cells to one in its coordinates.
  Box coordinatesOf(const Box& cells) const {
    Box box;
    for (const Point corner : {cells.low, cells.high}) box.include(place.transform(corner));
    return cells.empty() ? Box{} : box;
  }
  Box bounds() const { return coordinatesOf(Box::of(size)); }
  Box footprintOf(const RasterHeader& raster) const {
    return footprintOn(place, size, raster.georeference.value_or(place), raster.size);
  }

  /// Exactly over a box.
  Lattice over(const Box& box, Size cells) const {
    return {
        {Affine::northUp({box.low.x, box.high.y}, box.width() / cells.width, box.height() / cells.height), place.crs},
        cells};
  }
  /// From the box's north-west corner, as far as comes nearest to its other edges.
  Lattice over(const Box& box, Point cellSize) const {
    return {{Affine::northUp({box.low.x, box.high.y}, cellSize.x, cellSize.y), place.crs},
            gridSizeOf(box.width() / cellSize.x, box.height() / cellSize.y)};
  }
  /// The size, in its coordinates, of a cell of so many ground metres.
  Point cellOf(double metres) const {
    const Point ground = groundCellSize(place, size);
    return {metres / (ground.x / cell().x), metres / (ground.y / cell().y)};
  }
};

double meanCellOf(const RasterHeader& raster) {
  const Point ground = groundCellSize(raster.place(), raster.size);
  return std::sqrt(ground.x * ground.y);
}

/// The base's own grid, or one of square cells of the same area around it.
Lattice latticeOf(const RasterHeader& base, const Georeference& place, const std::optional<Crs>& asked,
                  const Box* bounds) {
  if (asked && !asked->verticalDatum.empty() && !place.crs.verticalDatum.empty() &&
      asked->verticalDatum != place.crs.verticalDatum) {
    throw UsageError(
        fmt::format("the base's heights are above {}, and are never shifted; give --crs without a vertical datum",
                    place.crs.verticalDatum));
  }
  Crs crs = asked && !areSame(*asked, place.crs) ? *asked : place.crs;
  if (place.transform.isNorthUp() && crs == place.crs) return {place, base.size};
  // A file that is only mirrored or transposed keeps its own cells.
  const std::array<double, 6>& terms = place.transform.terms;
  if (crs == place.crs && (!place.transform.isRotated() || (terms[1] == 0 && terms[5] == 0))) {
    const Lattice stored{place, base.size};
    return stored.over(stored.bounds(),
                       place.transform.isRotated() ? Size{base.size.height, base.size.width} : base.size);
  }
  // No height is shifted, so the datum stays the base's.
  crs.verticalDatum = place.crs.verticalDatum;
  crs.verticalWkt = place.crs.verticalWkt;
  const Lattice plane{{Affine::northUp({0, 0}, 1, 1), crs}, {}};
  const Box box = bounds ? *bounds : plane.coordinatesOf(plane.footprintOf(base));
  constexpr double wellRoundTheEarth = 2e8;
  if (box.empty() || std::max(box.width(), box.height()) * crs.unit > wellRoundTheEarth) {
    throw UsageError("not all of the base has a place in " + crs.name + "; give --bounds, or choose another --crs");
  }
  return plane.over(box, plane.over(box, base.size).cellOf(meanCellOf(base)));
}

class LatticeChooser {
 public:
  LatticeChooser(std::span<const SiteLayer> placed, Lattice base) : base_(std::move(base)), placed_(placed) {}

  Lattice choose(const GridSettings& settings) const {
    if (settings.extent)
      throw UsageError("--extent is for terrain without georeferencing; see --bounds and --cell-size");
    if (settings.size && settings.cellSize) throw UsageError("give --size or --cell-size, not both");
    if (!settings.bounds && !settings.size && !settings.cellSize) return base_;
    const Box box = settings.bounds
                        ? std::visit([this](const auto& bounds) { return this->boxOf(bounds); }, *settings.bounds)
                        : base_.bounds();
    if (box.empty()) throw UsageError("--bounds leaves no ground: the layers have none in common");
    if (settings.size) return snapped(base_.over(box, *settings.size));
    if (settings.cellSize) return base_.over(box, cellFor(base_.over(box, Size{1000, 1000}), *settings.cellSize));

    // The edges are kept exactly, and the base's cells as nearly as they allow.
    const Lattice same = base_.over(box, base_.cell());
    const Lattice exact = base_.over(box, same.size);
    return alignedPlace(same.place, exact.place, exact.size) ? same : exact;
  }

 private:
  /// Bounds that were saved from a layer's own grid give that grid again, to the last digit.
  Lattice snapped(Lattice lattice) const {
    for (const SiteLayer& layer : placed_) {
      const Affine& own = layer.header().place().transform;
      const auto isAt = [&](Point cell) {
        const Point found = lattice.place.transform.cellAt(own(cell));
        return std::hypot(found.x - cell.x, found.y - cell.y) < 1e-6;
      };
      if (own.isNorthUp() && isAt({0, 0}) && isAt(Box::of(lattice.size).high))
        return {{own, lattice.place.crs}, lattice.size};
    }
    return lattice;
  }

  static Box boxOf(const Box& given) { return given; }

  Box boxOf(const std::string& word) const {
    if (word == "union" || word == "intersection") {
      Box cells = base_.footprintOf(placed_[0].header());
      for (const SiteLayer& layer : placed_) {
        const Box footprint = base_.footprintOf(layer.header());
        if (word == "intersection") cells = cells.intersection(footprint);
        if (word == "intersection" || footprint.empty()) continue;
        cells.include(footprint.low);
        cells.include(footprint.high);
      }
      // To whole cells of the base, which is then copied and not resampled.
      return base_.coordinatesOf(
          {{std::round(cells.low.x), std::round(cells.low.y)}, {std::round(cells.high.x), std::round(cells.high.y)}});
    }
    for (const SiteLayer& layer : placed_) {
      const std::filesystem::path& path = layer.source->path;
      if (lowerCase(layer.settings->name) == lowerCase(word) || path.filename() == word || path == word)
        return base_.coordinatesOf(base_.footprintOf(layer.header()));
    }
    throw UsageError(fmt::format(
        "--bounds takes X0,Y0,X1,Y1, union, intersection or a georeferenced layer's name, not \"{}\"", word));
  }

  Point cellFor(const Lattice& lattice, double metres) const {
    if (metres != finestCellSize || placed_.empty()) return metres > 0 ? lattice.cellOf(metres) : base_.cell();
    std::vector<double> cells(placed_.size());
    std::ranges::transform(placed_, cells.begin(), [](const SiteLayer& layer) { return meanCellOf(layer.header()); });
    const RasterHeader& finest = placed_[std::ranges::min_element(cells) - cells.begin()].header();
    const Lattice own{finest.georeference.value_or(lattice.place), finest.size};
    return own.place.transform.isNorthUp() && areSame(own.place.crs, lattice.place.crs)
               ? own.cell()
               : lattice.cellOf(meanCellOf(finest));
  }

  Lattice base_;
  std::span<const SiteLayer> placed_;
};

std::optional<Crs> askedCrs(const GridSettings& settings, std::span<const SiteLayer> layers) {
  if (!settings.crs) return std::nullopt;
  // A layer's own code needs no looking up.
  for (const SiteLayer& layer : layers) {
    const Crs& own = layer.header().place().crs;
    if (!own.code.empty() && own.code == settings.crs) return own.horizontal();
  }
  try {
    if (Crs crs = gis().crsFrom(*settings.crs); crs.known()) return crs;
  } catch (const std::invalid_argument&) {
    throw UsageError(
        fmt::format("--crs takes a code such as EPSG:32633, a PROJ string or WKT, not \"{}\"", *settings.crs));
  }
  throw UsageError("--crs takes a projected or a geographic CRS");
}

/// A raster with no CRS has the base's, and a base with none has that of --crs or of the lowest layer that has one.
Crs crsToAssume(std::span<const SiteLayer> layers, const std::optional<Crs>& asked) {
  const auto lowest =
      std::ranges::find_if(layers, [](const SiteLayer& layer) { return layer.header().place().crs.known(); });
  if (lowest == layers.end() || (asked && lowest != layers.begin())) return asked.value_or(Crs{}).horizontal();
  return lowest->header().place().crs.horizontal();
}

/// Settings that state the whole of a grid stand in for a georeferenced base.
SourcePlan standInFor(const GridSettings& settings) {
  const Box* box = settings.bounds ? std::get_if<Box>(&*settings.bounds) : nullptr;
  if (box == nullptr || !(settings.size || settings.cellSize))
    throw UsageError("--crs and --bounds need a georeferenced base");
  const Lattice lattice = Lattice{}.over(*box, settings.size.value_or(Size{1000, 1000}));
  return {.header = {.size = lattice.size, .georeference = lattice.place}};
}

Site siteOnEarth(const GridSettings& settings, std::span<const SiteLayer> layers) {
  const std::optional<Crs> asked = askedCrs(settings, layers);
  Site site{.assumedCrs = crsToAssume(layers, asked)};
  // Only the headers are needed, each with a CRS.
  std::vector<SourcePlan> sources;
  std::vector<SiteLayer> located;
  sources.reserve(layers.size() + 1);
  for (const SiteLayer& layer : layers) {
    if (layer.header().georeference)
      located.push_back({layer.settings, &sources.emplace_back(SourcePlan{layer.source->path, layer.header()})});
  }
  if (sources.empty()) sources.push_back(standInFor(settings));
  for (SourcePlan& source : sources) assumeCrs(site, source);

  const RasterHeader& base = sources.front().header;
  const Box* bounds = settings.bounds ? std::get_if<Box>(&*settings.bounds) : nullptr;
  const Lattice lattice = LatticeChooser(located, latticeOf(base, base.place(), asked, bounds)).choose(settings);
  const Point cell = groundCellSize(lattice.place, lattice.size);
  site.grid = {lattice.size, cell.x, cell.y};
  site.place = lattice.place;
  return site;
}

}  // namespace

Site chooseSite(const GridSettings& settings, std::span<const SiteLayer> layers) {
  const bool hasPlacedBase = !layers.empty() && layers.front().header().georeference;
  const bool statesFreeGrid = settings.size && settings.extent;
  const bool isOnEarth = settings.crs || settings.bounds || (hasPlacedBase && !statesFreeGrid);
  Site site = isOnEarth ? siteOnEarth(settings, layers) : Site{freeGridOf(settings, layers)};
  const Size size = site.grid.size;
  if (size.cells() <= Size{maxSquareSide, maxSquareSide}.cells()) return site;
  const auto claimant = std::ranges::find(layers, size, [](const SiteLayer& layer) { return layer.header().size; });
  throw std::runtime_error(
      fmt::format("{}the grid would be {} x {}, and can have as many cells as {} x {} at most; see --size, --cell-size "
                  "and --bounds",
                  claimant == layers.end() ? "" : claimant->source->path.string() + ": ", size.width, size.height,
                  maxSquareSide, maxSquareSide));
}

Site withGrid(Site site, const Grid& grid) {
  if (site.place) {
    Affine& transform = site.place->transform;
    const Point sample = transform({0.5, 0.5});
    const Point cell{transform.cellWidth() * (grid.cellWidth / site.grid.cellWidth),
                     transform.cellHeight() * (grid.cellHeight / site.grid.cellHeight)};
    transform = Affine::northUp({sample.x - cell.x / 2, sample.y + cell.y / 2}, cell.x, cell.y);
  }
  site.grid = grid;
  return site;
}

void assumeCrs(const Site& site, SourcePlan& source) {
  RasterHeader& header = source.header;
  const Crs& crs = site.assumedCrs;
  if (!header.georeference || header.georeference->crs.known()) return;
  if (!crs.known()) {
    if (site.place && looksLikeDegrees(header.georeference->transform, header.size))
      header.assumptions.emplace_back("it states no CRS, and its coordinates are taken as degrees; --crs sets one");
    return;
  }
  if (crs.geographic && std::abs(header.georeference->transform({0, 0}).y) * crs.unit > 2) {
    throw FileError(source.path, "it states no CRS, and its coordinates are not the degrees of " + crs.name +
                                     "; give it one, as gdal_edit.py -a_srs can");
  }
  header.georeference->crs = crs;
  header.assumptions.push_back("it states no CRS, and is taken to be in " + crs.name);
}

GridSettings pinned(GridSettings settings, const Site& site, std::span<const SiteLayer> layers) {
  const Grid& grid = site.grid;
  if (site.place) {
    const Crs& crs = site.place->crs;
    if (!settings.crs && crs.known()) settings.crs = crs.code.empty() ? crs.wkt : crs.code;
    const bool hasEdges = settings.bounds && std::holds_alternative<Box>(*settings.bounds);
    if (hasEdges && (settings.size || settings.cellSize > finestCellSize)) return settings;
    return {.size = grid.size, .crs = settings.crs, .bounds = Lattice{*site.place, grid.size}.bounds()};
  }
  const Point sides{std::max(grid.eastWest(), grid.cellWidth), std::max(grid.northSouth(), grid.cellHeight)};
  for (const Extent extent : {settings.extent.value_or(Extent{defaultExtent}), Extent{std::max(sides.x, sides.y)}}) {
    settings = {grid.size, extent};
    const Grid again = freeGridOf(settings, layers);
    if (std::abs(again.cellWidth / grid.cellWidth - 1) + std::abs(again.cellHeight / grid.cellHeight - 1) < 1e-14)
      return settings;
  }
  return {grid.size, Extent{sides.x, sides.y}};
}

}  // namespace heightstack

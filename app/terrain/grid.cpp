#include "app/terrain/grid.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gis/gis.hpp"
#include "app/gis/ground.hpp"
#include "app/gis/reproject.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr double defaultExtent = 4096;

double intervals(int side) { return std::max(side - 1, 1); }

Size sizeOf(double width, double height) {
  if (!(std::max(width, height) <= maxSide)) {
    throw UsageError(
        fmt::format("the grid would be {:.0f} x {:.0f}, and a side can be {} at most; see --bounds, and --cell-size, "
                    "which is in metres",
                    width, height, maxSide));
  }
  return {std::max(static_cast<int>(std::lround(width)), 1), std::max(static_cast<int>(std::lround(height)), 1)};
}

/// Square cells, or the ground that the lowest layer with a sidecar covers.
Grid freeGridOf(const GridSettings& settings, const std::vector<LayerPlan>& layers) {
  if (settings.crs || settings.bounds) throw UsageError("--crs and --bounds need a georeferenced base");
  const auto largest =
      std::ranges::max_element(layers, {}, [](const LayerPlan& layer) { return layer.header().size.cells(); });
  const auto measured =
      std::ranges::find_if(layers, [](const LayerPlan& layer) { return layer.header().cellSize.has_value(); });
  const RasterHeader& shape = (measured != layers.end() ? measured : largest)->header();
  const auto [cellWidth, cellHeight] = shape.cellSize.value_or(std::array{1.0, 1.0});
  const double cell = settings.cellSize.value_or(finestCellSize);

  Grid grid{settings.size.value_or(largest->header().size), cellWidth, cellHeight};
  if (settings.size && cell != finestCellSize) {
    if (settings.extent) throw UsageError("any two of --size, --cell-size and --extent decide the third");
    return {grid.size, cell, cell};
  }
  if (shape.cellSize) {
    grid.cellWidth *= intervals(shape.size.width) / intervals(grid.size.width);
    grid.cellHeight *= intervals(shape.size.height) / intervals(grid.size.height);
  }
  if (settings.extent || !shape.cellSize) {
    const double length =
        std::max(grid.cellWidth * intervals(grid.size.width), grid.cellHeight * intervals(grid.size.height));
    const double stretch = settings.extent.value_or(defaultExtent) / length;
    grid.cellWidth *= stretch;
    grid.cellHeight *= stretch;
  }
  if (cell == finestCellSize) return grid;
  return {
      sizeOf(grid.cellWidth * (grid.size.width - 1) / cell + 1, grid.cellHeight * (grid.size.height - 1) / cell + 1),
      cell, cell};
}

/// A north-up grid on the Earth.
struct Frame {
  Georeference place;
  Size size;

  Point cell() const { return {place.transform.cellWidth(), place.transform.cellHeight()}; }

  /// From a box in its cells to one in its coordinates.
  Box coordinatesOf(const Box& cells) const {
    Box box;
    for (const Point corner : {cells.low, cells.high}) box.include(place.transform(corner));
    return cells.empty() ? Box{} : box;
  }
  Box bounds() const {
    return coordinatesOf({{0, 0}, {static_cast<double>(size.width), static_cast<double>(size.height)}});
  }
  Box footprintOf(const RasterHeader& raster) const {
    return footprintOn(place, size, raster.georeference.value_or(place), raster.size);
  }

  /// Exactly over a box.
  Frame over(const Box& box, Size cells) const {
    return {
        {Affine::northUp({box.low.x, box.high.y}, box.width() / cells.width, box.height() / cells.height), place.crs},
        cells};
  }
  /// From the box's north-west corner, as far as comes nearest to its other edges.
  Frame over(const Box& box, Point cellSize) const {
    return {{Affine::northUp({box.low.x, box.high.y}, cellSize.x, cellSize.y), place.crs},
            sizeOf(box.width() / cellSize.x, box.height() / cellSize.y)};
  }
  /// The size, in its coordinates, of a cell of so many ground metres.
  Point cellOf(double metres) const {
    const Point ground = groundCellSize(place, size);
    return {metres / (ground.x / cell().x), metres / (ground.y / cell().y)};
  }
};

double meanCellOf(const RasterHeader& raster) {
  const Point ground = groundCellSize(raster.georeference.value_or(Georeference{}), raster.size);
  return std::sqrt(ground.x * ground.y);
}

/// The base's own grid, or one of square cells of the same area around it.
Frame frameOf(const RasterHeader& base, const Georeference& place, const std::optional<Crs>& asked, const Box* bounds) {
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
    const Frame stored{place, base.size};
    return stored.over(stored.bounds(),
                       place.transform.isRotated() ? Size{base.size.height, base.size.width} : base.size);
  }
  // No height is shifted, so the datum stays the base's.
  crs.verticalDatum = place.crs.verticalDatum;
  crs.verticalWkt = place.crs.verticalWkt;
  const Frame plane{{Affine::northUp({0, 0}, 1, 1), crs}, {}};
  const Box box = bounds ? *bounds : plane.coordinatesOf(plane.footprintOf(base));
  constexpr double wellRoundTheEarth = 2e8;
  if (box.empty() || std::max(box.width(), box.height()) * crs.unit > wellRoundTheEarth) {
    throw UsageError("not all of the base has a place in " + crs.name + "; give --bounds, or choose another --crs");
  }
  return plane.over(box, plane.over(box, base.size).cellOf(meanCellOf(base)));
}

class FrameChooser {
 public:
  FrameChooser(const Stack& stack, const Plan& plan, Frame base) : stack_(stack), plan_(plan), base_(std::move(base)) {
    for (const LayerPlan& layer : plan.layers) {
      if (layer.header().georeference) placed_.push_back(&layer.header());
    }
  }

  Frame choose() const {
    const GridSettings& settings = stack_.grid;
    if (settings.extent)
      throw UsageError("--extent is for terrain without georeferencing; see --bounds and --cell-size");
    if (settings.size && settings.cellSize) throw UsageError("give --size or --cell-size, not both");
    if (!settings.bounds && !settings.size && !settings.cellSize) return base_;
    const Box box = settings.bounds
                        ? std::visit([this](const auto& bounds) { return this->boxOf(bounds); }, *settings.bounds)
                        : base_.bounds();
    if (box.empty()) throw UsageError("--bounds leaves no ground: the layers have none in common");
    if (settings.size) return base_.over(box, *settings.size);
    if (settings.cellSize) return base_.over(box, cellFor(base_.over(box, Size{1000, 1000}), *settings.cellSize));

    // The edges are kept exactly, and the base's cells as nearly as they allow.
    const Frame same = base_.over(box, base_.cell());
    const Frame exact = base_.over(box, same.size);
    return alignedPlace(same.place, exact.place, exact.size) ? same : exact;
  }

 private:
  static Box boxOf(const Box& given) { return given; }

  Box boxOf(const std::string& word) const {
    if (word == "union" || word == "intersection") {
      Box cells = base_.footprintOf(*placed_[0]);
      for (const RasterHeader* raster : placed_) {
        const Box footprint = base_.footprintOf(*raster);
        if (word == "intersection") cells = cells.intersection(footprint);
        if (word == "intersection" || footprint.empty()) continue;
        cells.include(footprint.low);
        cells.include(footprint.high);
      }
      // To whole cells of the base, which is then copied and not resampled.
      return base_.coordinatesOf(
          {{std::round(cells.low.x), std::round(cells.low.y)}, {std::round(cells.high.x), std::round(cells.high.y)}});
    }
    for (std::size_t i = 0; i < stack_.layers.size(); ++i) {
      const std::filesystem::path& path = stack_.layers[i].source.path;
      const bool isNamed =
          lowerCase(stack_.layers[i].name) == lowerCase(word) || path.filename() == word || path == word;
      if (isNamed && plan_.layers[i].header().georeference)
        return base_.coordinatesOf(base_.footprintOf(plan_.layers[i].header()));
    }
    throw UsageError(fmt::format(
        "--bounds takes X0,Y0,X1,Y1, union, intersection or a georeferenced layer's name, not \"{}\"", word));
  }

  Point cellFor(const Frame& frame, double metres) const {
    if (metres != finestCellSize) return frame.cellOf(metres);
    const RasterHeader& finest =
        **std::ranges::min_element(placed_, {}, [](const RasterHeader* raster) { return meanCellOf(*raster); });
    const Frame own{finest.georeference.value_or(frame.place), finest.size};
    return own.place.transform.isNorthUp() && areSame(own.place.crs, frame.place.crs)
               ? own.cell()
               : frame.cellOf(meanCellOf(finest));
  }

  const Stack& stack_;
  const Plan& plan_;
  Frame base_;
  std::vector<const RasterHeader*> placed_;
};

std::optional<Crs> askedCrs(const GridSettings& settings) {
  if (!settings.crs) return std::nullopt;
  try {
    if (Crs crs = gis().crsFrom(*settings.crs); crs.known()) return crs;
  } catch (const std::invalid_argument&) {
    throw UsageError(
        fmt::format("--crs takes a code such as EPSG:32633, a PROJ string or WKT, not \"{}\"", *settings.crs));
  }
  throw UsageError("--crs takes a projected or a geographic CRS");
}

/// A raster with no CRS has the base's, and a base with none has that of --crs or of the lowest layer that has one.
void shareCrs(Plan& plan, const std::optional<Crs>& asked) {
  const auto crsOf = [](const LayerPlan& layer) { return layer.header().georeference.value_or(Georeference{}).crs; };
  const auto lowest = std::ranges::find_if(plan.layers, [&](const LayerPlan& layer) { return crsOf(layer).known(); });
  if (lowest == plan.layers.end() && !asked) return;
  Crs shared = asked && lowest != plan.layers.begin() ? *asked : crsOf(*lowest);
  shared.verticalDatum.clear();
  shared.verticalWkt.clear();
  const auto share = [&](SourcePlan& source) {
    RasterHeader& header = source.header;
    if (!header.georeference || header.georeference->crs.known()) return;
    if (shared.geographic && std::abs(header.georeference->transform({0, 0}).y) * shared.unit > 2) {
      throw FileError(source.path, "it states no CRS, and its coordinates are not the degrees of " + shared.name +
                                       "; give it one, as gdal_edit.py -a_srs can");
    }
    header.georeference->crs = shared;
    header.assumptions.push_back("it states no CRS, and is taken to be in " + shared.name);
  };
  for (LayerPlan& layer : plan.layers) {
    share(layer.heights);
    if (layer.mask) share(*layer.mask);
  }
}

}  // namespace

void chooseGrid(const Stack& stack, Plan& plan) {
  RasterHeader& base = plan.layers.front().heights.header;
  if (!base.georeference) {
    plan.grid = freeGridOf(stack.grid, plan.layers);
    return;
  }
  const std::optional<Crs> asked = askedCrs(stack.grid);
  shareCrs(plan, asked);
  const Georeference place = base.georeference.value_or(Georeference{});
  if (!place.crs.known() && looksLikeDegrees(place.transform, base.size)) {
    base.assumptions.emplace_back("it states no CRS, and its coordinates are taken as degrees; --crs sets one");
  }
  const Frame frame =
      FrameChooser(stack, plan,
                   frameOf(base, place, asked, stack.grid.bounds ? std::get_if<Box>(&*stack.grid.bounds) : nullptr))
          .choose();
  const Point cell = groundCellSize(frame.place, frame.size);
  plan.grid = {frame.size, cell.x, cell.y};
  plan.place = frame.place;
}

}  // namespace heightstack

#include "app/terrain/geo_grid.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

double meanCellOf(const RasterHeader& raster) {
  const Point ground = groundCellSize(raster.place(), raster.size);
  return std::sqrt(ground.x * ground.y);
}

/// Returns the base's own grid, or one of square cells of the same area around it.
GeoGrid geoGridOf(const RasterHeader& base, const Georeference& place, const std::optional<Crs>& asked,
                  const Box* bounds) {
  if (asked && !asked->verticalDatum.empty() && !place.crs.verticalDatum.empty() &&
      asked->verticalDatum != place.crs.verticalDatum) {
    throw UsageError(
        fmt::format("the base's heights are above {}, and are never shifted; give ⟨crs⟩ without a vertical datum",
                    place.crs.verticalDatum));
  }
  Crs crs = asked && !areSame(*asked, place.crs) ? *asked : place.crs;
  if (place.transform.isNorthUp() && crs == place.crs) return {place, base.size};
  // A file that is only mirrored or transposed keeps its own cells.
  const std::array<double, 6>& terms = place.transform.terms;
  if (crs == place.crs && (!place.transform.isRotated() || (terms[1] == 0 && terms[5] == 0))) {
    const GeoGrid stored{place, base.size};
    return stored.over(stored.bounds(),
                       place.transform.isRotated() ? Size{base.size.height, base.size.width} : base.size);
  }
  // No height is shifted, so the datum stays the base's.
  crs.verticalDatum = place.crs.verticalDatum;
  crs.verticalWkt = place.crs.verticalWkt;
  const GeoGrid plane{{Affine::northUp({0, 0}, 1, 1), crs}, {}};
  const Box box = bounds ? *bounds : plane.coordinatesOf(plane.footprintOf(base));
  constexpr double wellRoundTheEarth = 2e8;
  if (box.empty() || std::max(box.width(), box.height()) * crs.unit > wellRoundTheEarth) {
    throw UsageError("not all of the base has a place in " + crs.name + "; give ⟨bounds⟩, or choose another ⟨crs⟩");
  }
  return plane.over(box, plane.over(box, base.size).cellOf(meanCellOf(base)));
}

class GeoGridChooser {
 public:
  GeoGridChooser(std::span<const GridLayer> placed, GeoGrid base) : base_(std::move(base)), placed_(placed) {}

  GeoGrid choose(const GridSettings& settings) const {
    if (settings.extent)
      throw UsageError("⟨extent⟩ is for terrain without georeferencing; see ⟨bounds⟩ and ⟨cell_size⟩");
    if (settings.size && settings.cellSize) throw UsageError("give ⟨size⟩ or ⟨cell_size⟩, not both");
    if (!settings.bounds && !settings.size && !settings.cellSize) return base_;
    const Box box = settings.bounds
                        ? std::visit([this](const auto& bounds) { return this->boxOf(bounds); }, *settings.bounds)
                        : base_.bounds();
    if (box.empty()) throw UsageError("⟨bounds⟩ leaves no ground: the layers have none in common");
    if (settings.size) return snapped(base_.over(box, *settings.size));
    if (settings.cellSize) return base_.over(box, cellFor(base_.over(box, Size{1000, 1000}), *settings.cellSize));

    // The edges are kept exactly, and the base's cells as nearly as they allow.
    const GeoGrid same = base_.over(box, base_.cell());
    const GeoGrid exact = base_.over(box, same.size);
    return alignedPlace(same.place, exact.place, exact.size) ? same : exact;
  }

 private:
  /// Bounds that were saved from a layer's own grid give that grid again, to the last digit.
  GeoGrid snapped(GeoGrid geoGrid) const {
    for (const GridLayer& layer : placed_) {
      const Affine& own = layer.header().place().transform;
      const auto isAt = [&](Point cell) {
        const Point found = geoGrid.place.transform.cellAt(own(cell));
        return std::hypot(found.x - cell.x, found.y - cell.y) < 1e-6;
      };
      if (own.isNorthUp() && isAt({0, 0}) && isAt(Box::of(geoGrid.size).high))
        return {{own, geoGrid.place.crs}, geoGrid.size};
    }
    return geoGrid;
  }

  static Box boxOf(const Box& given) { return given; }

  Box boxOf(const std::string& word) const {
    if (word == "union" || word == "intersection") {
      Box cells = base_.footprintOf(placed_[0].header());
      for (const GridLayer& layer : placed_) {
        const Box footprint = base_.footprintOf(layer.header());
        if (word == "intersection") cells = cells.intersection(footprint);
        if (word == "intersection" || footprint.empty()) continue;
        cells.include(footprint.low);
        cells.include(footprint.high);
      }
      // The box is rounded to whole cells of the base, which is then copied and not resampled.
      return base_.coordinatesOf(
          {{std::round(cells.low.x), std::round(cells.low.y)}, {std::round(cells.high.x), std::round(cells.high.y)}});
    }
    for (const GridLayer& layer : placed_) {
      const std::filesystem::path& path = layer.source->path;
      if (lowerCase(layer.settings->name) == lowerCase(word) || path.filename() == word || path == word)
        return base_.coordinatesOf(base_.footprintOf(layer.header()));
    }
    throw UsageError(fmt::format(
        "⟨bounds⟩ takes X0,Y0,X1,Y1, union, intersection or a georeferenced layer's name, not \"{}\"", word));
  }

  Point cellFor(const GeoGrid& geoGrid, double metres) const {
    if (metres != finestCellSize || placed_.empty()) return metres > 0 ? geoGrid.cellOf(metres) : base_.cell();
    std::vector<double> cells(placed_.size());
    std::ranges::transform(placed_, cells.begin(), [](const GridLayer& layer) { return meanCellOf(layer.header()); });
    const RasterHeader& finest = placed_[std::ranges::min_element(cells) - cells.begin()].header();
    const GeoGrid own{finest.georeference.value_or(geoGrid.place), finest.size};
    return own.place.transform.isNorthUp() && areSame(own.place.crs, geoGrid.place.crs)
               ? own.cell()
               : geoGrid.cellOf(meanCellOf(finest));
  }

  GeoGrid base_;
  std::span<const GridLayer> placed_;
};

}  // namespace

GeoGrid chooseGeoGrid(const GridSettings& settings, const RasterHeader& base, std::span<const GridLayer> layers,
                      const std::optional<Crs>& asked) {
  const Box* bounds = settings.bounds ? std::get_if<Box>(&*settings.bounds) : nullptr;
  return GeoGridChooser(layers, geoGridOf(base, base.place(), asked, bounds)).choose(settings);
}

}  // namespace heightstack

#include "app/terrain/resample_spec.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/gis/ground.hpp"

namespace heightstack {
namespace {

/// The kernel averages up to two samples a cell. Halving in steps spares a reload at every change of size.
int sideToHold(int side, double cells) {
  if (side - 1 <= 2 * cells) return side;
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(cells)))) + 1;
}

Size sizeToHold(Size size, const Frame& frame, const Grid& grid) {
  const auto [cos, sin] = frame.turn();
  return {sideToHold(size.width, frame.width / std::hypot(grid.cellWidth * cos, grid.cellHeight * sin)),
          sideToHold(size.height, frame.length / std::hypot(grid.cellWidth * sin, grid.cellHeight * cos))};
}

/// A window makes a small raster cost only its own area. A raster that covers much of the grid takes all of it, and can
/// then be read in bands.
std::optional<Rect> windowAround(const std::optional<Box>& footprint, Size grid) {
  if (!footprint) return std::nullopt;
  // The footprint is known from a few points, between which an edge may bulge.
  const double margin = 2 + 0.01 * std::max(footprint->width(), footprint->height());
  const auto span = [&](double low, double high, int side) {
    const int first =
        static_cast<int>(std::clamp<double>(low - margin, 0, side - 1)) / windowAlignment * windowAlignment;
    const int end = roundUp(static_cast<int>(std::clamp<double>(high + margin + 1, first + 1, side)), windowAlignment);
    return std::pair(first, std::min(end, side));
  };
  const auto [left, right] = span(footprint->low.x, footprint->high.x, grid.width);
  const auto [top, bottom] = span(footprint->low.y, footprint->high.y, grid.height);
  const Rect window{left, top, right, bottom};
  return 2 * window.size().cells() < grid.cells() ? std::optional(window) : std::nullopt;
}

ResampleSpec resampleSpecOf(const RasterHeader& header, bool hasPlace, const std::optional<Frame>& frame,
                            const std::optional<Rect>& window, std::optional<Filter> filter, const GridSpec& gridSpec) {
  const Size grid = gridSpec.grid.size;
  if (!frame && gridSpec.place && hasPlace) {
    return {.isReprojected = true, .window = window, .size = window.value_or(Rect::of(grid)).size(), .filter = filter};
  }
  if (filter == Filter::average) filter.reset();
  if (frame) return {.size = filter ? header.size : sizeToHold(header.size, *frame, gridSpec.grid)};
  const Size held{std::min(header.size.width, grid.width), std::min(header.size.height, grid.height)};
  return {.size = held, .filter = held == header.size ? std::nullopt : filter};
}

bool mayHoldVoids(const RasterHeader& header) { return header.type == SampleType::f32 || header.meaning.voidCode; }

/// Returns whether a cell of the grid may take in both heights and voids of the source. The kernel averages a stamp's
/// own alpha.
bool averagesVoids(const LoadedSource& source, const ResampleSpec& resampling, const std::optional<Frame>& frame,
                   const Grid& grid) {
  const RasterHeader& header = source.plan->header;
  if (resampling.isReprojected) return source.isShrunk;
  if (resampling.size != header.size) return mayHoldVoids(header) || header.hasAlpha;
  if (!frame || !mayHoldVoids(header)) return false;
  const double sample =
      std::min(frame->width / stepsAlong(header.size.width), frame->length / stepsAlong(header.size.height));
  return std::max(grid.cellWidth, grid.cellHeight) > shrinkingFrom * sample;
}

double rimAspectOf(const ResampleSpec& resampling, const std::optional<Frame>& frame, const Grid& grid) {
  const Frame ground = frame.value_or(Frame::of(grid));
  const double aspect =
      resampling.isReprojected || ground.width * ground.length == 0
          ? grid.cellHeight / grid.cellWidth
          : ground.length / stepsAlong(resampling.size.height) / (ground.width / stepsAlong(resampling.size.width));
  // The aspect is rounded, so that it stays the same while a stamp grows.
  return std::exp2(std::round(std::log2(aspect) * 4096) / 4096);
}

}  // namespace

Frame frameOf(const Placement& place, const RasterHeader* header) {
  double aspect = 1;
  if (header != nullptr) {
    Point cell{1, 1};
    if (header->cellSize) cell = {(*header->cellSize)[0], (*header->cellSize)[1]};
    if (header->georeference) cell = groundCellSize(header->place(), header->size);
    aspect = stepsAlong(header->size.height) * cell.y / (stepsAlong(header->size.width) * cell.x);
  }
  return {place.x,      place.y,     place.width,     place.length.value_or(place.width * aspect),
          place.rotate, place.shape, place.roughness, place.seed};
}

LayerFiles::LayerFiles(const LayerSettings& layer, bool isBase, const Sources& sources, const GridSpec& gridSpec)
    : heights{layer.file() != nullptr, sources.find(SourceKey::ofHeights(layer))} {
  for (const MaskSettings& mask : layer.masks)
    masks.push_back({mask.file.has_value(), sources.find(SourceKey::ofMask(layer, mask))});
  const RasterHeader* header = heights.source && heights.source->plan ? &heights.source->plan->header : nullptr;
  if (heights.isNamed && header == nullptr) return;
  const std::optional<Placement> place = layer.stampPlace();
  const std::optional<Frame> frame = place ? std::optional(frameOf(*place, header)) : std::nullopt;
  std::optional<Rect> window;
  if (header != nullptr) {
    ResampleSpec resampling =
        resampleSpecOf(*header, header->georeference.has_value(), frame,
                       windowAround(heights.source->footprint, gridSpec.grid.size), layer.resample, gridSpec);
    const bool mayHaveVoids = resampling.isReprojected || mayHoldVoids(*header) || header->hasAlpha;
    if (keepsVolume(layer, isBase) && layer.resample.value_or(Filter::average) == Filter::average &&
        averagesVoids(*heights.source, resampling, frame, gridSpec.grid))
      resampling.voidRule = VoidRule::coverage;
    if (layer.feather > 0 && mayHaveVoids) resampling.rimAspect = rimAspectOf(resampling, frame, gridSpec.grid);
    window = resampling.window;
    heights.resampling = resampling;
  }
  for (LayerFile& mask : masks) {
    if (!mask.source || !mask.source->plan) continue;
    const RasterHeader& greys = mask.source->plan->header;
    // A mask that was painted over its layer lies where the layer does.
    const bool borrows = !greys.georeference && !layer.scatter && header != nullptr && header->georeference &&
                         greys.size == header->size;
    ResampleSpec resampling = resampleSpecOf(greys, greys.georeference || borrows, layer.scatter ? std::nullopt : frame,
                                             window, std::nullopt, gridSpec);
    resampling.isMask = true;
    if (borrows && resampling.isReprojected) resampling.borrowedPlace = header->georeference;
    mask.resampling = resampling;
  }
}

std::vector<const LayerFile*> LayerFiles::readable() const {
  std::vector<const LayerFile*> files;
  if (heights.resampling) files.push_back(&heights);
  for (const LayerFile& mask : masks) {
    if (mask.resampling) files.push_back(&mask);
  }
  return files;
}

}  // namespace heightstack

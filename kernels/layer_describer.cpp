#include "kernels/layer_describer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace heightstack {
namespace {

/// A Linear, before it is rounded.
struct Axis {
  double perColumn, perRow, atAnchor;

  Axis times(double factor, double plus = 0) const {
    return {perColumn * factor, perRow * factor, atAnchor * factor + plus};
  }
  Linear rounded() const {
    return {static_cast<float>(perColumn), static_cast<float>(perRow), static_cast<float>(atAnchor)};
  }
  double span() const { return std::hypot(perColumn, perRow); }
};

/// Returns the axes that give a cell's metres from a frame's middle, across the frame and along it.
std::array<Axis, 2> axesOf(const Frame& frame, const Grid& grid, Cell anchor) {
  const auto [cos, sin] = frame.turn();
  const double east = anchor.column * grid.cellWidth - frame.x;
  const double north = (grid.size.height - 1 - anchor.row) * grid.cellHeight - frame.y;
  return {Axis{grid.cellWidth * cos, -grid.cellHeight * sin, east * cos + north * sin},
          Axis{-grid.cellWidth * sin, -grid.cellHeight * cos, north * cos - east * sin}};
}

int cellNear(double position, int side) { return static_cast<int>(std::clamp<double>(position, 0, side)); }

/// Returns a cell near a placed layer's middle, or else the cell that ground metres count from.
Cell anchorOf(const LayerRecipe& recipe, const Grid& grid) {
  const int south = grid.size.height - 1;
  if (!recipe.place) return {0, south};
  return {cellNear(recipe.place->x / grid.cellWidth, grid.size.width - 1),
          south - cellNear(recipe.place->y / grid.cellHeight, south)};
}

/// Returns whether a layer has a result for every cell, even where it has no value.
bool makesVoids(const LayerRecipe& recipe, bool isBase) {
  return isBase || recipe.blend == Blend::difference || recipe.keepsVoids || recipe.givesWeight;
}

Outline outlineOf(const LayerRecipe& recipe, const Grid& grid, Cell anchor) {
  const Frame frame = recipe.place.value_or(recipe.edges.value_or(Frame::of(grid)));
  const auto [across, along] = axesOf(frame, grid, anchor);
  const double slack = 1e-3 * std::min(grid.cellWidth, grid.cellHeight) + 0x1p-22 * std::max(frame.width, frame.length);
  return {.across = across.rounded(),
          .along = along.rounded(),
          .halfWidth = static_cast<float>(frame.width / 2),
          .halfLength = static_cast<float>(frame.length / 2),
          .slack = static_cast<float>(slack),
          .clips = recipe.place.has_value(),
          .perFeather = recipe.feather > 0 ? static_cast<float>(std::min(1 / recipe.feather, 1e20)) : 0};
}

NoiseField fieldOf(const Noise& noise, const Frame& frame, const std::array<Axis, 2>& metres) {
  // Past this many wavelengths floats lose the lattice, and octaves so fine have nothing left to add.
  constexpr double farthest = 0x1p21;
  double far = (std::hypot(frame.width, frame.length) + 3 * noise.warp) / noise.wavelength + 2;
  double sum = 0;
  double squares = 0;
  int octaves = 0;
  for (double amplitude = 1; octaves < noise.octaves && (octaves == 0 || far < farthest); ++octaves) {
    sum += amplitude;
    squares += amplitude * amplitude;
    amplitude *= noise.roughness;
    far *= noise.lacunarity;
  }
  const std::array norms{2.2 / std::sqrt(squares), 1 / sum, 1.9 / sum};
  // The offsets keep the origin off the lattice, where every seed would give the same value.
  return {.x = metres[0].times(1 / noise.wavelength, 0.375).rounded(),
          .y = metres[1].times(1 / noise.wavelength, 0.6875).rounded(),
          .type = noise.type,
          .octaves = octaves,
          .seed = static_cast<std::uint32_t>(noise.seed) * 0x85ebca6bU + 0x27d4eb2fU,
          .roughness = static_cast<float>(noise.roughness),
          .stepCos = static_cast<float>(0.8 * noise.lacunarity),
          .stepSin = static_cast<float>(0.6 * noise.lacunarity),
          .warp = static_cast<float>(noise.warp / noise.wavelength),
          .norm = static_cast<float>(norms[static_cast<int>(noise.type)])};
}

ShapedEdge edgeOf(const Frame& frame, const Grid& grid, Cell anchor) {
  if (frame.shape == FrameShape::rectangle && frame.roughness == 0) return {};
  const double half = std::min(frame.width, frame.length) / 2;
  const Noise noise{.wavelength = std::max(0.8 * half, 1e-4 * std::max(frame.width, frame.length)), .seed = frame.seed};
  return {true, frame.shape == FrameShape::ellipse, static_cast<float>(frame.roughness * half),
          fieldOf(noise, frame, axesOf(frame, grid, anchor))};
}

/// Folds the layer's scale and offset into the plane's, unless an offset that only removes a bias would lose digits.
void setScale(Layer& layer, const LayerRecipe& recipe) {
  Plane& plane = layer.heights;
  const bool isBiased = plane.offset != 0 && plane.scale == 1 && plane.type != SampleType::u8;
  if (plane.pitch != 0 && !isBiased) {
    plane.offset = static_cast<float>(plane.offset * recipe.scale + recipe.offset);
    plane.scale = static_cast<float>(plane.scale * recipe.scale);
    return;
  }
  layer.scale = static_cast<float>(recipe.scale);
  layer.offset = static_cast<float>(recipe.offset);
  layer.rescales = plane.pitch == 0 || layer.scale != 1 || layer.offset != 0;
}

/// Returns the samples along one axis of a plane that any filter reads for these cells, which count from the anchor.
std::array<int, 2> spanUnder(const Linear& axis, Rect cells, int side) {
  const auto ends = [](double step, int first, int end) { return std::minmax({step * first, step * (end - 1)}); };
  const auto [west, east] = ends(axis.perColumn, cells.left, cells.right);
  const auto [north, south] = ends(axis.perRow, cells.top, cells.bottom);
  const double rounding = 0x1p-21 * (std::max(-west, east) + std::max(-north, south) + std::abs(axis.atAnchor));
  const double last = side - 1;
  constexpr int filterReach = 4;
  return {static_cast<int>(std::fmin(std::fmax(west + north + axis.atAnchor - rounding, 0), last)) - filterReach,
          static_cast<int>(std::fmax(std::fmin(east + south + axis.atAnchor + rounding, last), 0)) + filterReach + 1};
}

Scope scopeOf(const Layer& layer, const LayerRecipe& recipe) {
  if (recipe.readsValues || recipe.readsWeights || recipe.givesWeight || recipe.addsToVoids ||
      !recipe.curve.knots.empty() || recipe.shape || layer.edge.isSet)
    return Scope::any;
  const auto isWhole = [](const Plane& plane, const std::optional<PlaneUse>& use) {
    return use && !use->window && plane.sampling == Sampling::direct;
  };
  const bool hasPlainMask =
      isWhole(layer.mask, recipe.mask) && layer.mask.offset == 0 && std::isnan(layer.mask.voidCode);
  if (!isWhole(layer.heights, recipe.heights) || (recipe.mask && !hasPlainMask) || layer.rescales || recipe.coverage ||
      recipe.feather > 0 || recipe.heightMask || recipe.slopeMask) {
    return layer.blending.clips() ? Scope::any : Scope::sampled;
  }
  return layer.blending.blend == Blend::add && !recipe.mask && !layer.blending.reweighs ? Scope::sums : Scope::direct;
}

}  // namespace

Interval intervalOf(const std::optional<std::array<double, 2>>& ends, double falloff) {
  if (!ends) return {};
  const auto [low, high] = std::minmax((*ends)[0], (*ends)[1]);
  return {static_cast<float>(low), static_cast<float>(high),
          static_cast<float>(1 / std::max(falloff * (high - low), 1e-20))};
}

std::array<double, 2> Frame::turn() const {
  const double quarters = std::round(rotate / 90);
  const double rest = (rotate - 90 * quarters) * std::numbers::pi / 180;
  std::array turned{std::cos(rest), std::sin(rest)};
  for (int n = static_cast<int>(std::fmod(quarters, 4) + 4) % 4; n > 0; --n) turned = {-turned[1], turned[0]};
  return turned;
}

std::vector<CurveSegment> segmentsOf(const HeightCurve& curve) {
  std::vector<CurveSegment> segments;
  const auto add = [&](const HeightCurve::Knot& knot, double linear, double quadratic = 0, double cubic = 0) {
    segments.push_back({static_cast<float>(knot.in), static_cast<float>(knot.out), static_cast<float>(linear),
                        static_cast<float>(quadratic), static_cast<float>(cubic)});
  };
  if (curve.knots.empty()) return segments;
  add(curve.knots.front(), curve.knots.front().slopeBefore);
  for (std::size_t i = 0; i + 1 < curve.knots.size(); ++i) {
    const HeightCurve::Knot& from = curve.knots[i];
    const HeightCurve::Knot& to = curve.knots[i + 1];
    if (static_cast<float>(to.in) <= static_cast<float>(from.in)) continue;
    const double width = to.in - from.in;
    const double chord = (to.out - from.out) / width;
    add(from, from.slopeAfter, (3 * chord - 2 * from.slopeAfter - to.slopeBefore) / width,
        (from.slopeAfter + to.slopeBefore - 2 * chord) / (width * width));
  }
  add(curve.knots.back(), curve.knots.back().slopeAfter);
  return segments;
}

Rect samplesUnder(const Layer& layer, const Plane& plane, Rect cells, Size grid) {
  const Size size = plane.size;
  if (plane.sampling == Sampling::direct) return cells.moved(-plane.left, -plane.top).within(Rect::of(size));
  if (plane.sampling == Sampling::enlarged) {
    const auto tap = [](std::int64_t cell, int planeSide, int gridSide) {
      return static_cast<int>(cell * (planeSide - 1) / std::max(gridSide - 1, 1));
    };
    return Rect{tap(cells.left, size.width, grid.width) - 1, tap(cells.top, size.height, grid.height) - 1,
                tap(cells.right - 1, size.width, grid.width) + 3, tap(cells.bottom - 1, size.height, grid.height) + 3}
        .within(Rect::of(size));
  }
  cells = cells.moved(-layer.anchor.column, -layer.anchor.row);
  const auto [left, right] = spanUnder(plane.x, cells, size.width);
  const auto [top, bottom] = spanUnder(plane.y, cells, size.height);
  return Rect{left, top, right, bottom}.within(Rect::of(size));
}

/// The values that a layer's planes have in common.
struct LayerDescriber::Setting {
  std::optional<Frame> place;
  Cell anchor;
  bool leavesWindow;  ///< Whether the layer is also applied to cells outside its window.
};

// Whole-number arithmetic on the host puts 513 samples exactly on 1025, and alike on every back end.
Taps LayerDescriber::tapsFor(int planeSide, int gridSide) {
  TapBuffers& taps = taps_[{planeSide, gridSide}];
  if (taps.index.size() == 0) {
    std::vector<std::int32_t> index(gridSide + overreadSamples);
    std::vector<float> fraction(index.size());
    const std::int64_t intervals = std::max(gridSide - 1, 1);
    for (std::size_t i = 0; i < index.size(); ++i) {
      const std::int64_t position = std::min<std::int64_t>(i, gridSide - 1) * (planeSide - 1);
      index[i] = static_cast<std::int32_t>(position / intervals);
      fraction[i] = static_cast<float>(static_cast<double>(position % intervals) / static_cast<double>(intervals));
    }
    taps = {Buffer<std::int32_t>::uploaded(*backend_, index), Buffer<float>::uploaded(*backend_, fraction)};
  }
  return {taps.index.data(), taps.fraction.data()};
}

Plane LayerDescriber::describe(const PlaneUse& use, const Setting& setting) {
  Plane plane = use.plane.store->describe(use.plane.index);
  plane.scale = use.meaning.scale;
  plane.offset = use.meaning.offset;
  plane.voidCode = use.meaning.voidCode.value_or(voidHeight);
  const Size size = plane.size;
  const Size whole = use.plane.store->grid();
  const Rect window = use.window.value_or(Rect::of(whole));
  const bool isPreview = whole != grid_.size;
  const bool isOneForOne = !setting.place && !isPreview && size == window.size();
  if (isOneForOne && !(use.window && setting.leavesWindow)) {
    plane.left = window.left;
    plane.top += window.top;
    return plane;
  }
  // Filters read a little past a plane's ends.
  if (use.plane.store->isBorrowed())
    throw std::invalid_argument("a borrowed plane must match the grid; copy it into a PlaneStore to resample it");
  if (!setting.place && !use.window && size.width <= grid_.size.width && size.height <= grid_.size.height &&
      use.filter.value_or(Filter::cubic) == Filter::cubic) {
    plane.sampling = Sampling::enlarged;
    plane.columns = tapsFor(size.width, grid_.size.width);
    plane.rows = tapsFor(size.height, grid_.size.height);
    return plane;
  }

  Axis x =
      Axis{stepOf(whole.width, grid_.size.width), 0, -1.0 * window.left}.times(stepOf(size.width, window.size().width));
  Axis y = Axis{0, stepOf(whole.height, grid_.size.height), whole.height - 1.0 - window.top}.times(
      stepOf(size.height, window.size().height));
  if (setting.place) {
    const auto [across, along] = axesOf(*setting.place, grid_, setting.anchor);
    x = across.times((size.width - 1) / setting.place->width, (size.width - 1) / 2.0);
    y = along.times((1 - size.height) / setting.place->length, (size.height - 1) / 2.0);
  }
  plane.sampling = Sampling::mapped;
  plane.x = x.rounded();
  plane.y = y.rounded();
  plane.spanX = static_cast<float>(x.span());
  plane.spanY = static_cast<float>(y.span());
  const double span = std::max(x.span(), y.span());
  plane.filter = use.filter.value_or(filterFor(span));
  // A plane too fine to average was loaded for another size, and is only a stand-in.
  if (isOneForOne || (plane.filter == Filter::average && span > 2 * shrinkingFrom)) plane.filter = Filter::nearest;
  if (isPreview && plane.filter != Filter::nearest) plane.filter = span > 1 ? Filter::nearest : Filter::bilinear;
  return plane;
}

Layer LayerDescriber::describe(const LayerRecipe& recipe, bool isBase) {
  const Setting setting{recipe.place, anchorOf(recipe, grid_), makesVoids(recipe, isBase)};
  const bool isSmooth = recipe.smooth > 1e-20;
  const bool clips = recipe.clipsToMasks && recipe.hasMasks();
  // Clipping goes by the masks alone, so the opacity applies after it.
  const double opacity = clips ? 1 : recipe.opacity;
  Layer layer{.blending = {.blend = isBase ? Blend::add : recipe.blend,
                           .reweighs = recipe.invertsMasks || opacity != 1,
                           .atVoids = makesVoids(recipe, isBase) ? voidHeight : 0,
                           .gain = static_cast<float>(recipe.invertsMasks ? -opacity : opacity),
                           .bias = static_cast<float>(recipe.invertsMasks ? opacity : 0),
                           .smooth = static_cast<float>(recipe.smooth),
                           .perFourSmooths = isSmooth ? static_cast<float>(0.25 / recipe.smooth) : 0,
                           .clippedWeight = clips ? static_cast<float>(recipe.opacity) : -1},
              .isScattered = recipe.place.has_value(),
              .isBase = isBase,
              .isConstant = !recipe.heights && !recipe.noise && recipe.curve.knots.empty() && !recipe.readsValues &&
                            !recipe.shape,
              .readsValues = recipe.readsValues,
              .readsWeights = recipe.readsWeights,
              .givesWeight = recipe.givesWeight,
              .addsToVoids = recipe.addsToVoids,

              .anchor = setting.anchor,
              .outline = outlineOf(recipe, grid_, setting.anchor),
              .heightMask = intervalOf(recipe.heightMask, recipe.falloff),
              .slopeMask = intervalOf(recipe.slopeMask, recipe.falloff),
              .columnsPerMetre = static_cast<float>(1 / grid_.cellWidth),
              .rowsPerMetre = static_cast<float>(1 / grid_.cellHeight)};
  if (recipe.heights) layer.heights = describe(*recipe.heights, setting);
  if (recipe.mask) layer.mask = describe(*recipe.mask, setting);
  if (recipe.rim && recipe.feather > 0) layer.rim = describe(*recipe.rim, setting);
  if (recipe.coverage) {
    layer.coverage = describe(*recipe.coverage, setting);
    layer.coverage.voidCode = 0;
    if (recipe.keepsVolume && layer.heights.sampling == Sampling::mapped && layer.heights.filter == Filter::average) {
      layer.coverage.voidCode = voidHeight;
      layer.heights.leastShare = 1e-6f;
    }
    if (layer.coverage.size != layer.heights.size || layer.coverage.type != layer.heights.type) {
      throw std::invalid_argument("a layer's coverage differs in shape from its heights");
    }
  }
  if (recipe.noise) {
    // Noise moves with a placed layer, and otherwise stays on the ground when the terrain grows.
    layer.noise = fieldOf(*recipe.noise, recipe.place.value_or(Frame::of(grid_)),
                          axesOf(recipe.place.value_or(Frame{}), grid_, setting.anchor));
  }
  if (recipe.place) layer.edge = edgeOf(*recipe.place, grid_, setting.anchor);
  setScale(layer, recipe);
  layer.blending.scope = scopeOf(layer, recipe);
  layer.blending.runHasVoidCodes = !std::isnan(layer.heights.voidCode);
  return layer;
}

Rect LayerDescriber::boundsOf(const LayerRecipe& recipe, bool isBase) const {
  if (makesVoids(recipe, isBase)) return Rect::of(grid_.size);
  if (!recipe.limits) return cellsUnder(recipe);
  const Rect cells = cellsUnder(recipe).within(grid_.cellsAround(*recipe.limits));
  return cells.empty() ? Rect{} : cells;
}

Rect LayerDescriber::cellsUnder(const LayerRecipe& recipe) const {
  const Size size = grid_.size;
  const auto around = [&](double left, double top, double right, double bottom) {
    return Rect{cellNear(std::floor(left), size.width), cellNear(std::floor(top), size.height),
                cellNear(std::ceil(right) + 1, size.width), cellNear(std::ceil(bottom) + 1, size.height)};
  };

  if (recipe.place) {
    const Frame& frame = *recipe.place;
    const auto [cos, sin] = frame.turn();
    const double column = frame.x / grid_.cellWidth;
    const double row = size.height - 1 - frame.y / grid_.cellHeight;
    const double slack = 2 * outlineOf(recipe, grid_, {}).slack;
    const double columns = ((std::abs(cos) * frame.width + std::abs(sin) * frame.length) / 2 + slack) / grid_.cellWidth;
    const double rows = ((std::abs(sin) * frame.width + std::abs(cos) * frame.length) / 2 + slack) / grid_.cellHeight;
    return around(column - columns, row - rows, column + columns, row + rows);
  }
  if (!recipe.heights || !recipe.heights->window) return Rect::of(size);
  const Rect window = *recipe.heights->window;
  const Size whole = recipe.heights->plane.store->grid();
  if (whole == size) return window;
  const double columns = stepOf(size.width, whole.width);
  const double rows = stepOf(size.height, whole.height);
  return around(window.left * columns, window.top * rows, window.right * columns, window.bottom * rows);
}

}  // namespace heightstack

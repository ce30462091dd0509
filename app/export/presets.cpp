#include "app/export/presets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "app/raster/warp.hpp"
#include "app/stack/names.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

/// The samples along a file's long side, and the steps of which its short side must be a multiple.
struct EngineSide {
  int samples;
  int multiple;
};

/// A landscape is whole components, 32 at most each way.
constexpr EngineSide unrealSides[] = {{127, 63},  {253, 63},   {505, 63},  {1009, 63},
                                      {2017, 63}, {4033, 126}, {8129, 254}};
constexpr EngineSide unitySides[] = {{33, 32},   {65, 64},     {129, 128},   {257, 256},
                                     {513, 512}, {1025, 1024}, {2049, 2048}, {4097, 4096}};

std::span<const EngineSide> sidesOf(Preset preset) {
  if (preset == Preset::unreal) return unrealSides;
  return preset == Preset::unity ? unitySides : std::span<const EngineSide>();
}

/// Rounding in the cell's size must not cost a sample.
int samplesWithin(double metres, double cell) { return static_cast<int>(metres / cell + 1e-6) + 1; }

EngineGrid gridOfCells(double cell, const Grid& source) {
  const Size ground{samplesWithin(source.eastWest(), cell), samplesWithin(source.northSouth(), cell)};
  return {{{std::max(ground.width, 2), std::max(ground.height, 2)}, cell, cell}, ground};
}

class PaddedReader final : public RasterReader {
 public:
  PaddedReader(SpillableRaster values, Size size) : values_(std::move(values)) {
    header_ = {.size = size, .type = SampleType::f32};
  }
  void read(int firstRow, Planes planes) override {
    const Rect wanted = wantedOf(planes);
    values_.readPadded(wanted.moved(0, firstRow), planes[0].part(wanted), 0);
  }

 private:
  SpillableRaster values_;
};

Point stepBetween(const Grid& source, const Grid& engine) {
  return {engine.cellWidth / source.cellWidth, engine.cellHeight / source.cellHeight};
}

/// Clamps cells that lie past the terrain to the edge cells that they repeat.
Rect onGround(const EngineGrid& engine, Rect cells) {
  const auto [width, height] = engine.ground;
  return {std::min(cells.left, width - 1), std::min(cells.top, height - 1), std::min(cells.right, width),
          std::min(cells.bottom, height)};
}

/// A preset may shrink the terrain to no less than this share of its samples a side.
constexpr double leastShareOfSamples = 0.97;

/// Returns the fewest samples, from `least` up, that make whole components and divide into `tiles` equal tiles.
std::optional<int> unrealSideFor(int least, int tiles, int componentQuads) {
  for (int components = std::max(divideUp(least - 1, componentQuads), 1), tried = 0; tried < tiles;
       ++components, ++tried) {
    if ((components * componentQuads + 1) % tiles == 0) return components * componentQuads + 1;
  }
  return std::nullopt;
}

/// The tiles are all of one size, and together make one landscape.
EngineGrid tiledUnrealGrid(const Grid& source, Size tiles) {
  constexpr int mostComponents = 256;
  const double length = std::max(source.eastWest(), source.northSouth());
  const bool isWide = source.eastWest() >= source.northSouth();
  const auto least = static_cast<int>(std::ceil(leastShareOfSamples * std::max(source.size.width, source.size.height)));
  // A component is one or two sections a side. A count of tiles that shares a factor with its quads can never fit.
  for (const int quads : {63, 126, 127, 254, 255, 510}) {
    const std::optional<int> along = unrealSideFor(least, isWide ? tiles.width : tiles.height, quads);
    if (!along || *along / quads > mostComponents) continue;
    EngineGrid engine = gridOfCells(length / (*along - 1), source);
    const std::optional<int> across = isWide ? unrealSideFor(engine.ground.height, tiles.height, quads)
                                             : unrealSideFor(engine.ground.width, tiles.width, quads);
    if (!across) continue;
    engine.grid.size = isWide ? Size{*along, *across} : Size{*across, *along};
    return engine;
  }
  throw UsageError(
      fmt::format("no landscape of unreal is {}x{} equal tiles at this size; use other ⟨tiles⟩, or a smaller ⟨size⟩",
                  tiles.width, tiles.height));
}

/// Terrain3D takes any size up to its limit, and clamps the spacing of its vertices.
EngineGrid godotGrid(const Grid& source, const OutputSettings& output) {
  constexpr int mostSamples = 4096;
  const double length = std::max(source.eastWest(), source.northSouth());
  const int samples = std::max(source.size.width, source.size.height);
  const bool shrinksToFit = !output.tiles && samples > mostSamples && mostSamples >= leastShareOfSamples * samples;
  const EngineGrid engine = gridOfCells(length / ((shrinksToFit ? mostSamples : samples) - 1), source);
  const int shared = output.sharedBorders ? 1 : 0;
  const auto tilesFor = [&](int side) { return divideUp(side - shared, mostSamples - shared); };
  const Size needed{tilesFor(engine.grid.size.width), tilesFor(engine.grid.size.height)};
  if (const Size tiles = output.tiles.value_or(Size{1, 1});
      tiles.width < needed.width || tiles.height < needed.height) {
    throw UsageError(fmt::format(
        "godot takes {} samples a side at most, and the terrain has {}; use ⟨tiles⟩ {}x{}, or a smaller ⟨size⟩",
        mostSamples, samples, needed.width, needed.height));
  }
  if (const double cell = engine.grid.cellWidth; cell < 0.25 * (1 - 1e-9) || cell > 100 * (1 + 1e-9)) {
    throw UsageError(
        fmt::format("godot takes a vertex spacing from 0.25 to 100 m, and the cells are {:g} m; change ⟨cell_size⟩, "
                    "⟨size⟩ or ⟨extent⟩",
                    cell));
  }
  return engine;
}

void checkUnityTakesLength(double metres) {
  if (metres <= 100'000) return;
  throw UsageError(
      fmt::format("unity takes a terrain of 100 km a side at most, and this is {:.4g} km; use more ⟨tiles⟩, or a "
                  "smaller ⟨extent⟩ or ⟨bounds⟩",
                  metres / 1000));
}

}  // namespace

void checkEngineTakesRelief(Preset preset, Range greys) {
  if (preset != Preset::unity || greys.high - greys.low <= 10'000) return;
  throw UsageError(
      fmt::format("unity takes a terrain 10 km high at most, and the range spans {:g} m; narrow ⟨out_range⟩, or scale "
                  "the layers down",
                  greys.high - greys.low));
}

EngineGrid engineGridFor(Preset preset, const Grid& source, const OutputSettings& output) {
  if (std::min(source.size.width, source.size.height) < 2)
    throw UsageError("⟨preset⟩ needs a terrain of 2 x 2 cells or more");
  if (preset == Preset::godot) return godotGrid(source, output);
  if (preset == Preset::unreal && output.tiles.value_or(Size{}).cells() > 1)
    return tiledUnrealGrid(source, output.tiles.value_or(Size{}));
  const double length = std::max(source.eastWest(), source.northSouth());
  const int samples = std::max(source.size.width, source.size.height);
  const std::span sides = sidesOf(preset);
  if (sides.empty()) return gridOfCells(length / (samples - 1), source);

  const Size tiles = output.tiles.value_or(Size{1, 1});
  const int shared = output.sharedBorders ? 1 : 0;
  for (const EngineSide side : sides) {
    const auto samplesOf = [&](int count) { return count * (side.samples - shared) + shared; };
    const Size whole{samplesOf(tiles.width), samplesOf(tiles.height)};
    const double cell = std::max(source.eastWest() / (whole.width - 1), source.northSouth() / (whole.height - 1));
    if (length / cell + 1 < leastShareOfSamples * samples) continue;
    EngineGrid engine = gridOfCells(cell, source);
    const auto tilesOver = [&](int ground) { return std::max(divideUp(ground - shared, side.samples - shared), 1); };
    if (const Size used{tilesOver(engine.ground.width), tilesOver(engine.ground.height)}; used != tiles) {
      throw UsageError(
          fmt::format("tiles for {} are square, and some of {}x{} would miss the terrain; use ⟨tiles⟩ {}x{}",
                      nameOf(preset), tiles.width, tiles.height, used.width, used.height));
    }
    if (preset == Preset::unity) checkUnityTakesLength((side.samples - 1) * cell);
    const auto padded = [&](int ground) { return roundUp(std::max(ground - 1, 1), side.multiple) + 1; };
    engine.grid.size = output.tiles ? whole : Size{padded(engine.ground.width), padded(engine.ground.height)};
    return engine;
  }
  const auto tilesFor = [&](double metres) {
    return static_cast<int>(
        std::ceil((leastShareOfSamples * samples - 1) * metres / length / (sides.back().samples - 1)));
  };
  throw UsageError(fmt::format(
      "{} takes {} samples a side at most, and the terrain has {}; use ⟨tiles⟩ {}x{}, or a smaller ⟨size⟩",
      nameOf(preset), sides.back().samples, samples, tilesFor(source.eastWest()), tilesFor(source.northSouth())));
}

EngineGrid splatGridFor(const EngineGrid& heights, const Grid& source, Size tiles) {
  const Size size{heights.grid.size.width - tiles.width, heights.grid.size.height - tiles.height};
  const Grid grid{size, heights.grid.eastWest() / (size.width - 1), heights.grid.northSouth() / (size.height - 1)};
  return {grid,
          {samplesWithin(source.eastWest(), grid.cellWidth), samplesWithin(source.northSouth(), grid.cellHeight)}};
}

Rect sourceCellsOf(const EngineGrid& engine, const Grid& source, Rect cells) {
  if (cells == Rect::of(engine.grid.size)) return Rect::of(source.size);
  cells = onGround(engine, cells);
  const Point step = stepBetween(source, engine.grid);
  constexpr int filterReach = 3;
  const auto at = [](int cell, double samples) { return static_cast<int>(cell * samples); };
  return Rect{at(cells.left - 1, step.x), at(cells.top - 1, step.y), at(cells.right, step.x), at(cells.bottom, step.y)}
      .grown(filterReach)
      .within(Rect::of(source.size));
}

SpillableRaster resampledFor(const EngineGrid& engine, const Grid& source, Rect cells, const SpillableRaster& values,
                             std::optional<Filter> filter, const std::shared_ptr<SpillPool>& spillPool) {
  const Point step = stepBetween(source, engine.grid);
  const bool keepsSamples = engine.ground == source.size && std::abs(step.x - 1) + std::abs(step.y - 1) < 1e-9;
  if (keepsSamples && engine.ground == engine.grid.size) return values;
  ReaderPointer reader = std::make_unique<PaddedReader>(values, source.size);
  if (!keepsSamples) reader = warped(std::move(reader), engine.ground, stepping(step), filter);
  const Rect ground = onGround(engine, cells);
  reader->prepare({ground, spillPool});

  const Rect all = cells.joinedWith(ground);
  SpillableRaster resampled(all, SampleType::f32, spillPool);
  PlaneBuffer spare;
  forEachStep(reader->header(), ground, [&](Rect band) {
    const Piece piece = resampled.bufferFor(all.withRows(band.top, band.bottom));
    readCells(*reader, band, std::array{piece.part(band)}, spare);
    const Field<float> floats = piece.floats();
    for (int y = band.top; y < band.bottom; ++y)
      std::fill(floats.at(band.right, y), floats.at(all.right, y), *floats.at(band.right - 1, y));
    resampled.write(piece.cells, piece.rows);
  });
  const Piece edge = resampled.read(all.withRows(ground.bottom - 1, ground.bottom));
  forEachBand(all.withRows(ground.bottom, all.bottom), 1, [&](Rect row) { resampled.write(row, edge.rows); });
  return resampled;
}

std::string_view extensionsFor(Preset preset) {
  constexpr std::string_view extensions[] = {".png .r16 .raw", ".raw .r16", ".exr .r16 .raw", ".exr"};
  return extensions[static_cast<int>(preset)];
}

EngineNumbers engineNumbersFor(Preset preset, double cell, Size size, Range range) {
  const double relief = range.high - range.low;
  const double width = (size.width - 1) * cell;
  const double length = (size.height - 1) * cell;
  const auto [columns, rows] = std::pair<double, double>(size.width, size.height);
  EngineNumbers engine{std::string(nameOf(preset))};
  switch (preset) {
    case Preset::unreal:
      // At a Z scale of 1, the greys span 512 cm about the actor.
      engine.numbers = {{"resolution_x", columns},       {"resolution_y", rows},
                        {"x_scale", 100 * cell},         {"y_scale", 100 * cell},
                        {"z_scale", relief * 100 / 512}, {"location_z", 100 * range.low + 50 * relief}};
      break;
    case Preset::unity:
      engine.numbers = {{"resolution", columns},
                        {"terrain_width", width},
                        {"terrain_height", relief},
                        {"terrain_length", length},
                        {"position_y", range.low}};
      break;
    case Preset::godot:
      engine.numbers = {{"vertex_spacing", cell},
                        {"width", columns},
                        {"height", rows},
                        {"min_height", range.low},
                        {"max_height", range.high}};
      break;
    case Preset::blender:
      engine.numbers = {
          {"size_x", width}, {"size_y", length}, {"x_subdivisions", columns - 1}, {"y_subdivisions", rows - 1},
          {"strength", 1},   {"midlevel", 0}};
      break;
  }
  return engine;
}

}  // namespace heightstack

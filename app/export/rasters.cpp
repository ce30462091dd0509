#include "app/export/rasters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/export/maps.hpp"
#include "app/export/piece_writer.hpp"
#include "app/export/presets.hpp"
#include "app/export/raster_set.hpp"
#include "app/stack/names.hpp"
#include "app/stack/tree.hpp"

namespace heightstack {
namespace {

/// Heights within half a step of the range round to its ends like any others.
bool fits(const HeightRange& heights, Range range) {
  const auto [low, high] = std::minmax(range.low, range.high);
  const double slack = std::max((high - low) / whiteOf(SampleType::u16) / 2, std::max(-low, high) * 0x1p-23);
  return low < high && heights.low >= low - slack && heights.high <= high + slack;
}

Range greysFor(const HeightRange& heights, const OutputSettings& output, const std::optional<Range>& preferred) {
  if (output.range && !fits(heights, *output.range)) {
    throw FileError(
        output.file,
        fmt::format("the range {},{} would clip {} from {} to {} {}; use ⟨out_range⟩ {},{} or wider", output.range->low,
                    output.range->high, output.map ? "values" : "heights", heights.low, heights.high,
                    output.map == MapKind::flow ? "m²" : "m", std::floor(heights.low), std::ceil(heights.high)));
  }
  if (output.range) return *output.range;
  // No engine takes black for its highest ground.
  if (preferred && fits(heights, *preferred) && (!output.preset || preferred->low < preferred->high)) return *preferred;
  return {heights.low, heights.high > heights.low ? heights.high : heights.low + 1.0};
}

bool isAllZero(const SpillableRaster& bytes) {
  bool isSo = true;
  forEachBand(bytes.cells(), bytes.bandRows(), [&](Rect band) {
    const Piece piece = isSo ? bytes.read(band) : Piece();
    for (int y = 0; isSo && y < band.size().height; ++y)
      isSo = std::ranges::max(std::span(piece.rows.row<std::uint8_t>(y), band.size().width)) == 0;
  });
  return isSo;
}

/// Thrown when streamed heights turn out to have voids, or to need another range.
struct CannotStream : std::exception {};

class RasterExport {
 public:
  RasterExport(const OutputSettings& output, BuiltHeights& heights, ExportReport& report, Progress& progress)
      : output_(output),
        format_(outputFormatOf(output.file)),
        heights_(heights),
        terrain_(heights.terrain()),
        report_(report),
        progress_(progress),
        files_(output, report, progress, std::max<std::size_t>(terrain_.spillPool()->pieceBytes(), 4 << 20)) {
    if (output.preset) chooseEngineGrid(*output.preset);
    if (output.map == MapKind::flow) report.rangeUnit = "m²";
  }

  void add(const TileRun& run) {
    if (output_.map == MapKind::topLayer || output_.map == MapKind::weights) return addLayerMaps(run);
    if (isOfMaterials(output_.map)) return addMaterialMaps(run);
    if (output_.map == MapKind::mask) return addMaskMap(run);
    if (isOfSoil(output_.map)) return addSoilMap(run);
    if (isOfWater(output_.map)) return addWaterMap(run);
    if (mayStream(run) && streamed(run)) return;
    const std::optional<AnyAttribute> attribute = attributeOfMap();
    const int slopeHalo = output_.map ? 1 : 0;
    const Rect cells = withHalo(run.cells, attribute ? haloOf(*attribute, report_.grid) : Size{slopeHalo, slopeHalo},
                                report_.grid.size);
    const bool keepsVoids = format_.holdsVoids && !engine_;
    const SpillableRaster heights =
        resampled(heights_.heightsFor(output_, sourceOf(cells), keepsVoids, report_, progress_), cells);
    if (attribute) return addAttributeMap(run, *attribute, heights);
    output_.map ? addShapeMap(run, heights) : addHeightmap(run, heights);
  }

  void commit() { files_.commit(); }

 private:
  void chooseEngineGrid(Preset preset) {
    EngineGrid& engine = engine_.emplace(engineGridFor(preset, terrain_.grid(), output_));
    if (preset == Preset::unity && output_.map == MapKind::materials)
      engine = splatGridFor(engine, terrain_.grid(), output_.tiles.value_or(Size{1, 1}));
    report_.grid = engine.grid;
    report_.place = withGrid(terrain_.plan(), engine.grid).place;
    if (engine.ground == engine.grid.size) return;
    report_.notes.push_back(
        fmt::format("the terrain is the north-west {} x {} samples; its edges are repeated to a size that {} takes",
                    engine.ground.width, engine.ground.height, nameOf(preset)));
  }

  Rect sourceOf(Rect cells) const { return engine_ ? sourceCellsOf(*engine_, terrain_.grid(), cells) : cells; }

  SpillableRaster resampled(const SpillableRaster& values, Rect cells, std::optional<Filter> filter = {}) const {
    return engine_ ? resampledFor(*engine_, terrain_.grid(), cells, values, filter, terrain_.spillPool()) : values;
  }

  /// A file that takes voids and metres can have each band while the next is built. So can another with a range, as
  /// long as no void turns up, which is worth trying where the heights would otherwise wait on disk.
  bool mayStream(const TileRun& run) {
    if (!heights_.isLast() || heights_.holds(run.cells) || output_.map || engine_ || format_.needsLowest ||
        std::min<std::size_t>(output_.tiles.value_or(Size{}).width, run.end - run.first) > RasterSet::mostOpenTiles)
      return false;
    const bool fitsInMemory = terrain_.spillPool()->has(run.cells.size().cells() * sizeof(float));
    return (format_.holdsVoids || (!fitsInMemory && (format_.type == SampleType::f32 || output_.range))) &&
           terrain_.buildsWholeRows(progress_);
  }

  bool streamed(const TileRun& run) {
    const std::optional<Range> greys = output_.range;
    files_.startStream(run, {.type = format_.type, .range = greys});
    HeightRange range;
    try {
      PieceWriter writer([&](const Piece& rows) { files_.stream(rows); });
      terrain_.forEachPiece(run.cells, progress_, [&](Rect cells) {
        Piece piece = Piece::fresh(cells, SampleType::f32);
        terrain_.buildHeights(piece);
        range = range.joinedWith(piece.range());
        if ((range.voids > 0 && !format_.holdsVoids) || (greys && !fits(range, *greys))) throw CannotStream();
        writer.take(greys ? Piece::of(cells, quantised(piece.rows, *greys)) : std::move(piece));
      });
      writer.finish();
    } catch (const CannotStream&) {
      files_.dropStream();
      return false;
    }
    checkHasGround(range, output_, !heights_.isPart());
    report_.heights = report_.heights.joinedWith(range);
    if (greys) reportGreys(run, *greys);
    return true;
  }

  void reportGreys(const TileRun& run, Range range) {
    if (std::exchange(report_.range, range)) return;
    const std::filesystem::path first = partsOf(output_, report_.grid.size, run).front().path;
    std::optional<Range> old;
    try {
      if (exists(first)) old = readSidecarOf(first).value_or(Sidecar{}).range;
    } catch (const FileError&) {
      return;  // Another build may be replacing it at this moment, and it matters only for a note.
    }
    if (!old || *old == range) return;
    report_.notes.push_back(fmt::format(
        "the range is now {:g} to {:g} m, where the file it replaces had {:g} to {:g} m; ⟨out_range⟩ pins it",
        range.low, range.high, old->low, old->high));
  }

  void addValues(const TileRun& run, const std::optional<Range>& greys, const RasterSet::Source& floats) {
    if (!greys) return files_.add(run, {}, floats);
    files_.add(run, {.type = SampleType::u16, .range = greys},
               [&, range = *greys](Rect cells) { return Piece::of(cells, quantised(floats(cells).rows, range)); });
  }

  void addHeightmap(const TileRun& run, const SpillableRaster& heights) {
    const HeightRange& range = report_.heights;
    if (format_.type == SampleType::u16) {
      const std::span used = terrain_.usedLayers();
      reportGreys(run, greysFor(range, output_, used.empty() ? std::nullopt : terrain_.plan().layers[used[0]].range));
    }
    if (output_.preset) {
      const Size tile = partsOf(output_, report_.grid.size, run).front().cells.size();
      report_.engine =
          engineNumbersFor(*output_.preset, report_.grid.cellWidth, importsWhole(output_) ? report_.grid.size : tile,
                           report_.range.value_or(Range{range.low, range.high}));
      checkEngineTakesRelief(*output_.preset, report_.range.value_or(Range{}));
    }
    addValues(run, report_.range, [&](Rect cells) { return heights.read(cells); });
  }

  /// An engine lays the terrain out on cells of one size, whatever their latitude.
  SlopeGrid slopeGrid() const { return {{report_.grid, engine_ ? std::nullopt : report_.place}, output_.exaggeration}; }

  std::optional<AnyAttribute> attributeOfMap() const {
    const double radius = output_.radius.value_or(defaultRadiusOn(terrain_.grid()));
    if (output_.map == MapKind::convexity) return Convexity{radius};
    if (output_.map == MapKind::occlusion) return Occlusion{radius};
    return output_.map == MapKind::aspect ? std::optional<AnyAttribute>(Aspect{}) : std::nullopt;
  }

  /// Returns the metres or the areas of black and of white, for a map whose values have no fixed range.
  Range greysOfMap(const SpillableRaster& map) {
    HeightRange values;
    forEachBand(map.cells(), map.bandRows(), [&](Rect band) { values = values.joinedWith(map.read(band).range()); });
    if (output_.map == MapKind::basins) {
      if (values.high <= whiteOf(SampleType::u16)) return {0, whiteOf(SampleType::u16)};
      throw FileError(output_.file, fmt::format("16 bits cannot number {} basins; write .tif", values.high));
    }
    // In a map of convexity, mid grey is level ground.
    const double most = std::max({-values.low, values.high, 1e-3f});
    return report_.range.emplace(greysFor(values, output_, Range{output_.map == MapKind::convexity ? -most : 0, most}));
  }

  /// A format without voids gives them as 0, and so gives level ground, which has no aspect, as north.
  void addNumbers(const TileRun& run, const SpillableRaster& map, const std::optional<Range>& fixedGreys = {}) {
    std::optional<Range> greys;
    if (format_.type == SampleType::u16) greys = fixedGreys ? *fixedGreys : greysOfMap(map);
    addValues(run, greys, [&](Rect cells) {
      Piece piece = map.read(cells);
      for (int y = 0; y < cells.size().height && (!format_.holdsVoids || engine_); ++y)
        std::ranges::replace_if(
            std::span(piece.rows.row<float>(y), cells.size().width), [](float value) { return std::isnan(value); },
            0.0f);
      return piece;
    });
  }

  void addAttributeMap(const TileRun& run, const AnyAttribute& attribute, const SpillableRaster& heights) {
    const Range greys{0, output_.map == MapKind::aspect ? 360.0 : 1.0};
    addNumbers(run, attributeMap(attribute, heights, slopeGrid(), run.cells),
               output_.map == MapKind::convexity ? std::nullopt : std::optional(greys));
  }

  void addSoilMap(const TileRun& run) {
    const std::size_t layer = layerOfMap(output_, terrain_.stack());
    report_.heights = report_.heights.joinedWith(heights_.build(sourceOf(run.cells), progress_));
    const SoilMoved soil{output_.map == MapKind::wear};
    addNumbers(run, resampled(soilMap(terrain_, layer, soil, sourceOf(run.cells), progress_), run.cells));
  }

  /// Water may come from anywhere, so each part of a build routes all of it. Areas and numbers are not interpolated.
  void addWaterMap(const TileRun& run) {
    if (water_.cells().empty()) {
      const Rect whole = Rect::of(terrain_.grid().size);
      water_ = waterMap(terrain_, heights_.heightsFor(output_, whole, true, report_, progress_), output_, progress_);
    }
    addNumbers(run, resampled(water_, run.cells,
                              output_.map == MapKind::pitDepth ? std::nullopt : std::optional(Filter::nearest)));
  }

  void addMaskMap(const TileRun& run) {
    const std::size_t layer = layerOfMap(output_, terrain_.stack());
    report_.heights = report_.heights.joinedWith(heights_.build(sourceOf(run.cells), progress_));
    const SpillableRaster map = resampled(maskMap(terrain_, layer, sourceOf(run.cells), progress_), run.cells);
    addValues(run, format_.type == SampleType::u16 ? std::optional(Range{0, 1}) : std::nullopt,
              [&](Rect cells) { return map.read(cells); });
  }

  void addShapeMap(const TileRun& run, const SpillableRaster& heights) {
    const SlopeGrid grid = slopeGrid();
    const std::optional<MapKind> map = output_.map;
    if (map == MapKind::slope) {
      addValues(run, format_.type == SampleType::u16 ? std::optional(Range{0, 90}) : std::nullopt,
                [&](Rect cells) { return slopeMap(heights, grid, cells); });
    } else if (map == MapKind::hillshade) {
      files_.add(run, {SampleType::u8, 1, true}, [&](Rect cells) { return hillshadeMap(heights, grid, cells); });
    } else {
      const bool isDirectX =
          map == MapKind::normalDirectX || (map == MapKind::normal && output_.preset == Preset::unreal);
      files_.add(run, {SampleType::u8, 3, true},
                 [&](Rect cells) { return normalMap(heights, grid, cells, isDirectX); });
    }
  }

  void addPicture(const TileRun& run, const SpillableRaster& values, SampleType type, const std::string& suffix = "") {
    files_.add(run, {.type = type, .isPicture = true, .suffix = suffix}, [&](Rect cells) {
      Piece piece = Piece::fresh(cells, type);
      values.read(cells, piece.rows);
      return piece;
    });
  }

  void addMaterialMaps(const TileRun& run) {
    heights_.heightsFor(output_, sourceOf(run.cells), true, report_, progress_);
    const bool isColour = output_.map == MapKind::colour;
    std::vector<SpillableRaster> maps = isColour ? heights_.materials().colours : heights_.materials().weights;
    if (report_.grid != terrain_.grid()) {
      maps = (isColour ? resampledColours : resampledWeights)(maps, run.cells, [&](const SpillableRaster& values) {
        return resampled(values, run.cells, Filter::bilinear);
      });
    }
    const std::vector<std::string> suffixes = suffixesOf(output_, terrain_.stack());
    if (!isColour && report_.materials.empty()) {
      for (const LayerSettings& material : materialsIn(terrain_.stack().layers))
        report_.materials.push_back(material.name);
    }
    if (!isColour && output_.preset == Preset::godot)
      return files_.add(run, {.isPicture = true}, [&](Rect cells) { return controlMap(maps, cells); });
    const int weightsPerFile = output_.preset == Preset::unity ? 4 : 1;
    const int channels = isColour ? 3 : weightsPerFile;
    for (std::size_t i = 0; i < suffixes.size(); ++i) {
      files_.add(run, {SampleType::u8, channels, true, std::nullopt, suffixes[i]},
                 [&](Rect cells) { return interleaved(std::span(maps).subspan(i * channels), channels, cells); });
    }
  }

  void addLayerMaps(const TileRun& run) {
    if (terrain_.usedLayers().empty()) throw FileError(output_.file, "there is nothing to write: no layer is in use");
    const SpillableRaster heights = heights_.heightsFor(output_, sourceOf(run.cells), true, report_, progress_);
    if (output_.map == MapKind::weights) {
      const std::vector<std::string> suffixes = suffixesOf(output_, terrain_.stack());
      forEachWeightMap(
          terrain_, heights.cells(), run.cells,
          [&](const SpillableRaster& cover) { return resampled(cover, run.cells); }, progress_,
          [&](std::size_t layer, const SpillableRaster& weights) {
            addPicture(run, weights, SampleType::u8, suffixes[layer]);
            if (heights_.isPart() || !isAllZero(weights)) return;
            report_.notes.push_back(
                fmt::format("the weight map of {} is all black, since it changes no ground that the layers above "
                            "leave; to paint the ground, use "
                            "[[material]] and ⟨map⟩ materials",
                            terrain_.stack().layers[layer].name));
          });
      return;
    }
    const std::size_t layers = firstMaterialIn(terrain_.stack().layers);
    if (layers > 65535) throw FileError(output_.file, "a top-layer map can tell 65535 layers apart at most");
    const SampleType type = layers > 255 ? SampleType::u16 : SampleType::u8;
    addPicture(run, resampled(topLayerMap(terrain_, heights, type, progress_), run.cells, Filter::nearest), type);
  }

  const OutputSettings& output_;
  const OutputFormat& format_;
  BuiltHeights& heights_;
  StreamedTerrain& terrain_;
  ExportReport& report_;
  Progress& progress_;
  RasterSet files_;
  std::optional<EngineGrid> engine_;
  SpillableRaster water_;
};

}  // namespace

void writeRasters(const OutputSettings& output, Share share, BuiltHeights& heights, ExportReport& report,
                  Progress& progress) {
  RasterExport rasters(output, heights, report, progress);
  for (const TileRun& run : runsOf(output, report.grid.size, share)) rasters.add(run);
  rasters.commit();
}

}  // namespace heightstack

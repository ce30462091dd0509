#include "app/export/exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/export/height_sinks.hpp"
#include "app/export/maps.hpp"
#include "app/export/meshes.hpp"
#include "app/raster/fill_voids.hpp"
#include "app/stack/names.hpp"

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
    throw FileError(output.file,
                    fmt::format("the range {},{} would clip heights from {} to {} m; use --out-range {},{} or wider",
                                output.range->low, output.range->high, heights.low, heights.high,
                                std::floor(heights.low), std::ceil(heights.high)));
  }
  if (output.range) return *output.range;
  // No engine takes black for its highest ground.
  if (preferred && fits(heights, *preferred) && (!output.preset || preferred->low < preferred->high)) return *preferred;
  return {heights.low, heights.high > heights.low ? heights.high : heights.low + 1.0};
}

void checkHasGround(const HeightRange& heights, const OutputSettings& output) {
  if (heights.empty()) throw FileError(output.file, "there is nothing to write: every cell is a void");
  if (std::isinf(heights.low) || std::isinf(heights.high)) {
    throw FileError(output.file, "the heights overflow 32-bit floats; check the layers' ranges");
  }
}

/// The north-west sample stays where it is.
Georeference placeOfEngineGrid(Georeference place, const Grid& source, const Grid& engine) {
  const Point sample = place.transform({0.5, 0.5});
  const Point cell{place.transform.cellWidth() * (engine.cellWidth / source.cellWidth),
                   place.transform.cellHeight() * (engine.cellHeight / source.cellHeight)};
  place.transform = Affine::northUp({sample.x - cell.x / 2, sample.y + cell.y / 2}, cell.x, cell.y);
  return place;
}

void addShapeMap(RasterSet& files, const OutputSettings& output, const Rows& heights, Grid grid) {
  grid.cellWidth /= output.exaggeration;
  grid.cellHeight /= output.exaggeration;
  if (output.map == MapKind::hillshade) return files.addPicture(hillshadeMap(heights, grid).rows(), 1);
  if (output.map != MapKind::slope) {
    const bool isDirectX =
        output.map == MapKind::normalDirectX || (output.map == MapKind::normal && output.preset == Preset::unreal);
    return files.addPicture(normalMap(heights, grid, isDirectX).rows(), 3);
  }
  const Raster degrees = slopeMap(heights, grid);
  if (outputFormatOf(output.file).type == SampleType::f32) return files.addValues(degrees.rows(), std::nullopt);
  files.addValues(quantised(degrees.rows(), {0, 90}).rows(), Range{0, 90});
}

}  // namespace

ExportReport Exports::write(const OutputSettings& output, bool isLast, Progress& progress) {
  progress_ = &progress;
  isLast_ = isLast;
  ExportReport report{.grid = terrain_.grid(), .place = terrain_.plan().place};
  if (const std::optional<MeshFormat> format = meshFormatOf(output.file)) {
    writeMeshes(output, *format, heightsFor(output, !output.solid, report), report, *progress_);
  } else if (!isLast_ || !streamTo(output, report)) {
    writeRasters(output, report);
  }
  return report;
}

/// A format that takes heights as they are gets each band while the next is built.
bool Exports::streamTo(const OutputSettings& output, ExportReport& report) {
  if (!outputFormatOf(output.file).takesBands || output.map || output.tiles || output.compress ||
      heights_.size() != Size{})
    return false;
  RasterSet files(output, report, *progress_);
  StreamedHeights sink(files.addStream(), report.grid.size.width);
  terrain_.buildHeights(sink, *progress_);
  report.heights = sink.finish();
  checkHasGround(report.heights, output);
  files.commit();
  return true;
}

HeightRange Exports::heightRange(Progress& progress) {
  if (heights_.size() == Size{}) {
    heights_ = Raster(terrain_.grid().size, SampleType::f32);
    KeptHeights sink(heights_.rows());
    terrain_.buildHeights(sink, progress);
    range_ = sink.range();
  }
  return range_;
}

Rows Exports::heightsFor(const OutputSettings& output, bool keepsVoids, ExportReport& report) {
  report.heights = heightRange(*progress_);
  checkHasGround(range_, output);
  if (keepsVoids || range_.voids == 0) return heights_.rows();
  std::string holder = output.file.extension().string() + " files have";
  if (output.preset) holder = "an engine takes";
  if (output.solid) holder = "a solid has";
  report.notes.push_back(
      fmt::format("filled {} smoothly, since {} no voids", counted(range_.voids, "void cell"), holder));
  if (filled_.size() != Size{}) return filled_.rows();
  filled_ = isLast_ ? std::exchange(heights_, {}) : Raster(heights_.size(), SampleType::f32);
  if (!isLast_) copySamples(heights_.rows(), filled_.rows());
  fillVoids(filled_);
  return filled_.rows();
}

void Exports::writeRasters(const OutputSettings& output, ExportReport& report) {
  const Grid& source = terrain_.grid();
  std::optional<EngineGrid> engine;
  if (output.preset) {
    engine = engineGridFor(*output.preset, source, output);
    report.grid = engine->grid;
    if (report.place) report.place = placeOfEngineGrid(*report.place, source, engine->grid);
    if (engine->ground != engine->grid.size) {
      report.notes.push_back(
          fmt::format("the terrain is the north-west {} x {} samples; its edges are repeated to a size that {} takes",
                      engine->ground.width, engine->ground.height, nameOf(*output.preset)));
    }
  }
  RasterSet files(output, report, *progress_);
  if (output.map == MapKind::topLayer || output.map == MapKind::weights) {
    addLayerMaps(files, output, engine, report);
    return files.commit();
  }
  Rows heights = heightsFor(output, outputFormatOf(output.file).holdsVoids && !engine, report);
  const Raster resampled = engine ? resampledFor(*engine, source, heights, std::nullopt) : Raster();
  if (engine) heights = resampled.rows();
  if (output.map) {
    addShapeMap(files, output, heights, report.grid);
  } else {
    addHeightmap(files, output, heights, report);
  }
  files.commit();
}

void Exports::addHeightmap(RasterSet& files, const OutputSettings& output, const Rows& heights,
                           ExportReport& report) const {
  const OutputPart first = partsOf(output, report.grid.size).front();
  if (outputFormatOf(output.file).type == SampleType::u16) {
    const std::vector<std::size_t>& used = terrain_.usedLayers();
    const Range range =
        greysFor(report.heights, output, used.empty() ? std::nullopt : terrain_.plan().layers[used[0]].range);
    const std::optional<Range> old =
        exists(first.path) ? readSidecarOf(first.path).value_or(Sidecar{}).range : std::nullopt;
    if (old && *old != range) {
      report.notes.push_back(fmt::format(
          "the range is now {:g} to {:g} m, where the file it replaces had {:g} to {:g} m; --out-range pins it",
          range.low, range.high, old->low, old->high));
    }
    report.range = range;
  }
  if (output.preset) {
    report.engine = engineNumbersFor(*output.preset, report.grid.cellWidth, first.cells.size(),
                                     report.range.value_or(Range{report.heights.low, report.heights.high}));
  }
  if (!report.range) return files.addValues(heights, std::nullopt);
  files.addValues(quantised(heights, *report.range).rows(), report.range);
}

void Exports::addLayerMaps(RasterSet& files, const OutputSettings& output, const std::optional<EngineGrid>& engine,
                           ExportReport& report) {
  if (terrain_.usedLayers().empty()) throw FileError(output.file, "there is nothing to write: no layer is in use");
  const Rows heights = heightsFor(output, true, report);
  const std::optional<Filter> filter = output.map == MapKind::topLayer ? std::optional(Filter::nearest) : std::nullopt;
  const auto resample = [&](Raster map) {
    return engine ? resampledFor(*engine, terrain_.grid(), map.rows(), filter) : std::move(map);
  };
  if (output.map == MapKind::weights) {
    const std::vector<std::string> suffixes = weightSuffixesOf(terrain_.stack());
    return forEachWeightMap(terrain_, resample, *progress_, [&](std::size_t layer, const Rows& weights) {
      files.addPicture(weights, 1, suffixes[layer]);
    });
  }
  const std::size_t layers = terrain_.stack().layers.size();
  if (layers > 65535) throw FileError(output.file, "a top-layer map can tell 65535 layers apart at most");
  const Raster numbers = resample(topLayerMap(terrain_, heights, *progress_));
  const Raster narrow(numbers.size(), layers > 255 ? SampleType::u16 : SampleType::u8);
  copySamples(numbers.rows(), narrow.rows());
  files.addPicture(narrow.rows(), 1);
}

}  // namespace heightstack

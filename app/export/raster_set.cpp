#include "app/export/raster_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace heightstack {

RasterFile& RasterSet::start(const OutputPart& part, OutputHeader header, std::optional<Sidecar> sidecar) {
  header.size = part.cells.size();
  header.place = placeOfPart(report_.grid, report_.place, part.cells);
  header.holdsHeights = !output_.map;
  header.lowest = output_.map ? 0 : report_.heights.low;
  header.compresses = output_.compress;
  header.repeatsAsRgb = output_.preset == Preset::godot;
  if (sidecar) sidecar->size = header.size;
  report_.files.push_back(part.path);
  if (const std::optional<std::filesystem::path> notes = unrealNotesOf(output_, part.path)) {
    OutputFile& file = engineNotes_.emplace_back(*notes);
    file.write(
        fmt::format("{{ \"width\": {}, \"height\": {}, \"bbp\": 16 }}\n", header.size.width, header.size.height));
    file.close();
  }
  return files_.emplace_back(part.path, header, std::move(sidecar), report_.place.has_value());
}

void RasterSet::add(const Rows& samples, int channels, const std::optional<Sidecar>& sidecar,
                    const std::string& suffix) {
  // Enough to keep every core busy, in whole strips of any format, and few enough to stop soon when asked.
  const int bandRows = roundUp(128 * rowsPerBand(samples.rowBytes()), writtenRowsMultiple);
  for (const OutputPart& part : partsOf(output_, report_.grid.size, suffix)) {
    RasterFile& file = start(part, {.type = samples.type, .channels = channels}, sidecar);
    const Rows rows =
        samples.part({channels * part.cells.left, part.cells.top, channels * part.cells.right, part.cells.bottom});
    const bool flips = sidecar && sidecar->flipY;
    const int step = flips ? 1 : bandRows;
    progress_.expect(part.cells.size().cells());
    for (int first = 0; first < rows.size.height; first += step) {
      const int count = std::min(step, rows.size.height - first);
      file.write(rows.band(flips ? rows.size.height - 1 - first : first, count));
      progress_.advance(Size{part.cells.size().width, count}.cells());
    }
  }
}

void RasterSet::addValues(const Rows& samples, const std::optional<Range>& range) {
  add(samples, 1,
      Sidecar{.range = range,
              .cellSize = {{report_.grid.cellWidth, report_.grid.cellHeight}},
              .flipY = output_.preset == Preset::unity && !output_.map,
              .sharesBorders = output_.tiles ? std::optional(output_.sharedBorders) : std::nullopt,
              .engine = report_.engine},
      "");
}

void RasterSet::addPicture(const Rows& samples, int channels, const std::string& suffix) {
  add(samples, channels, std::nullopt, suffix);
}

RasterFile& RasterSet::addStream() { return start(partsOf(output_, report_.grid.size).front(), {}, std::nullopt); }

void RasterSet::commit() {
  progress_.advance(0);
  const std::unique_lock together = commitTogether();
  for (RasterFile& file : files_) {
    const std::optional<std::filesystem::path> beside = file.commit();
    if (!report_.sidecar) report_.sidecar = beside;
  }
  for (OutputFile& notes : engineNotes_) notes.commit();
}

}  // namespace heightstack

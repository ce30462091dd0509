#include "app/export/raster_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/export/piece_writer.hpp"
#include "app/export/presets.hpp"
#include "app/io/formats/vrt_writer.hpp"
#include "app/support/in_order.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// Throws if the disk is too small, so that a job which cannot finish does not fill it first.
void checkDiskHolds(const OutputSettings& output, std::size_t cells, SampleType type) {
  const bool isPlain = hasExtensionAmong(output.file, ".r16 .raw .r32 .tif .tiff") && !output.compress;
  constexpr std::size_t bestDeflateRatio = 1032;
  const std::size_t bytes = cells * bytesOf(type) / (isPlain ? 1 : bestDeflateRatio);
  const std::uint64_t free = freeSpaceAt(absolute(output.file).parent_path());
  if (bytes <= free) return;
  throw FileError(output.file, fmt::format("cannot be written: it takes at least {}, and its disk has space for {}",
                                           describeBytes(bytes), describeBytes(free)));
}

}  // namespace

std::vector<OutputPart> RasterSet::partsIn(const TileRun& run, const RasterContent& content) {
  content_ = content;
  checkDiskHolds(output_, run.cells.size().cells(), content.type);
  return partsOf(output_, report_.grid.size, run, content.suffix);
}

void RasterSet::start(const OutputPart& part, const HeightRange& heights) {
  const OutputHeader header{.size = part.cells.size(),
                            .place = placeOfPart(report_.grid, report_.place, part.cells),
                            .type = content_.type,
                            .channels = content_.channels,
                            .holdsHeights = !output_.map,
                            .lowest = output_.map ? 0 : heights.low,
                            .compresses = output_.compress,
                            .repeatsAsRgb = output_.preset == Preset::godot};
  std::optional<Sidecar> sidecar;
  if (!content_.isPicture) {
    sidecar = {.size = header.size,
               .range = content_.range,
               .cellSize = {{report_.grid.cellWidth, report_.grid.cellHeight}},
               .flipY = isSouthFirst(output_),
               .sharesBorders = output_.tiles ? std::optional(sharesBorders(output_)) : std::nullopt};
    if (output_.preset && !output_.map) {
      sidecar->engine = engineNumbersFor(*output_.preset, report_.grid.cellWidth,
                                         importsWhole(output_) ? report_.grid.size : header.size,
                                         content_.range.value_or(Range{heights.low, heights.high}));
    }
  }
  files_.emplace_back(part.cells, part.path, header, std::move(sidecar), report_.place.has_value());
}

int RasterSet::pieceRowsOf(Rect cells) const {
  return static_cast<int>(std::max<std::size_t>(pieceBytes_ / (cells.size().width * sizeof(float)), 1));
}

HeightRange RasterSet::rangeFor(const OutputPart& part, const Source& source) const {
  // A tile's file must depend only on its own cells, so that a build in parts writes the same file.
  if (!output_.tiles || output_.map || content_.range || !(output_.preset || outputFormatOf(part.path).needsLowest))
    return report_.heights;
  HeightRange own;
  forEachBand(part.cells, pieceRowsOf(part.cells), [&](Rect band) { own = own.joinedWith(source(band).range()); });
  return own;
}

void RasterSet::fill(File& file, const Source& source) {
  const Rect cells = file.cells;
  const bool flips = isSouthFirst(output_);
  PieceWriter writer([&](const Piece& piece) {
    if (!flips) file.raster.write(piece.rows);
    for (int y = piece.rows.size.height; flips && y-- > 0;) file.raster.write(piece.rows.band(y, 1));
    progress_.advance(piece.cells.size().cells());
  });
  forEachBand(cells, pieceRowsOf(cells), [&](Rect band) {
    writer.take(source(flips ? band.moved(0, cells.top + cells.bottom - band.top - band.bottom) : band));
  });
  writer.finish();
}

void RasterSet::add(const TileRun& run, const RasterContent& content, const Source& source) {
  progress_.expect(run.cells.size().cells());
  const std::vector<OutputPart> parts = partsIn(run, content);
  // A small tile cannot keep every core busy by itself.
  const std::size_t atOnce =
      std::clamp<std::size_t>(pieceBytes_ / (parts[0].cells.size().cells() * sizeof(float)), 1, mostOpenTiles);
  for (std::size_t first = 0; first < parts.size(); first += atOnce) {
    const std::size_t count = std::min(atOnce, parts.size() - first);
    for (const OutputPart& part : std::span(parts).subspan(first, count)) start(part, rangeFor(part, source));
    forEachInOrder(count, [&](std::size_t i) { fill(files_[files_.size() - count + i], source); });
  }
}

void RasterSet::startStream(const TileRun& run, const RasterContent& content) {
  const std::vector<OutputPart> parts = partsIn(run, content);
  toStream_.assign(parts.begin(), parts.end());
  firstOpen_ = firstStreamed_ = files_.size();
}

void RasterSet::stream(const Piece& rows) {
  for (int top = rows.cells.top; top < rows.cells.bottom;) {
    for (; !toStream_.empty() && toStream_.front().cells.top == top; toStream_.pop_front())
      start(toStream_.front(), {});
    // Writing stops at the next row of tiles, so that no more than two rows of them are open.
    const int end = std::min(rows.cells.bottom, toStream_.empty() ? maxSide : toStream_.front().cells.top);
    forEachInOrder(files_.size() - firstOpen_, [&](std::size_t i) {
      File& file = files_[firstOpen_ + i];
      const Rect cells = file.cells.within(rows.cells.withRows(top, end));
      if (!cells.empty()) file.raster.write(rows.part(cells));
    });
    while (firstOpen_ < files_.size() && files_[firstOpen_].cells.bottom <= end) ++firstOpen_;
    top = end;
  }
}

void RasterSet::dropStream() {
  while (files_.size() > firstStreamed_) files_.pop_back();
}

void RasterSet::addVrt(RasterCommit& commit) {
  const std::filesystem::path path = std::filesystem::path(output_.file).replace_extension(".vrt");
  if (isThere(path) && !joinsOnlyItsTiles(path)) {
    report_.notes.push_back(path.string() + " is left as it is, since it draws on other files");
    return;
  }
  std::vector<GisPiece> tiles;
  for (const auto& [file, cells] : partsOf(output_, report_.grid.size)) tiles.push_back({file, cells});
  const OutputHeader whole{.size = report_.grid.size,
                           .place = placeOfPart(report_.grid, report_.place, {}),
                           .type = content_.type,
                           .holdsHeights = !output_.map};
  vrt_.emplace(path).write(vrtTextOf(path, whole, tiles));
  commit.addRaster(*vrt_, filesBeside(path));
  report_.vrt = path;
}

void RasterSet::commit() {
  RasterCommit commit;
  for (auto& [cells, raster] : files_) {
    std::vector<Beside> beside = raster.beside();
    if (!report_.sidecar && !beside.front().text.empty()) report_.sidecar = beside.front().path;
    if (const std::optional<std::filesystem::path> notes = unrealNotesOf(output_, raster.file().path())) {
      beside.push_back({*notes, fmt::format("{{ \"width\": {}, \"height\": {}, \"bpp\": 16, \"bbp\": 16 }}\n",
                                            cells.size().width, cells.size().height)});
    } else if (const std::optional<std::filesystem::path> stale = staleUnrealNotesOf(raster.file().path())) {
      beside.push_back({*stale});
    }
    commit.addRaster(raster.file(), beside);
    report_.files.push_back(raster.file().path());
  }
  if (output_.tiles && !files_.empty() && hasExtensionAmong(output_.file, ".tif .tiff")) addVrt(commit);
  progress_.advance(0);
  commit.run();
}

}  // namespace heightstack

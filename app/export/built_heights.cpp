#include "app/export/built_heights.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/export/piece_writer.hpp"
#include "app/raster/fill_voids.hpp"
#include "app/support/text.hpp"

namespace heightstack {

void checkHasGround(const HeightRange& heights, const OutputSettings& output, bool whole) {
  if (heights.empty() && whole) throw FileError(output.file, "there is nothing to write: every cell is a void");
  if (!heights.empty() && (std::isinf(heights.low) || std::isinf(heights.high))) {
    throw FileError(output.file, "the heights overflow 32-bit floats; check the layers' ranges");
  }
}

HeightRange BuiltHeights::build(Rect area, Progress& progress) {
  if (holds(area)) return range_;
  heights_ = filled_ = {};
  range_ = {};
  materials_ = {};
  const SpillableRaster heights(area, SampleType::f32, terrain_.spillPool());
  if (keepsMaterials_) materials_ = MaterialMaps::over(area, terrain_);
  PieceWriter writer([&](const Piece& piece) { heights.write(piece.cells, piece.rows); });
  terrain_.forEachPiece(area, progress, [&](Rect cells) {
    Piece piece = heights.bufferFor(cells);
    keepsMaterials_ ? materials_.build(terrain_, piece) : terrain_.buildHeights(piece);
    range_ = range_.joinedWith(piece.range());
    if (heights.isOnDisk()) writer.take(std::move(piece));
  });
  writer.finish();
  heights_ = heights;
  return range_;
}

SpillableRaster BuiltHeights::heightsFor(const OutputSettings& output, Rect area, bool keepsVoids, ExportReport& report,
                                         Progress& progress) {
  report.heights = report.heights.joinedWith(build(area, progress));
  checkHasGround(range_, output, !isPart_);
  if (keepsVoids || range_.voids == 0) return heights_;
  std::string holder = output.file.extension().string() + " files have";
  if (output.preset) holder = "an engine takes";
  if (output.solid) holder = "a solid has";
  if (isPart_) {
    throw FileError(output.file,
                    fmt::format("this part has {}, {} no voids, and filling them needs the whole terrain; write .tif, "
                                "put a layer beneath them, or build without ⟨part⟩",
                                counted(range_.voids, "void cell"), holder));
  }
  report.notes.push_back(
      fmt::format("filled {} smoothly, since {} no voids", counted(range_.voids, "void cell"), holder));
  if (filled_.cells().empty()) fillVoids(filled_ = isLast_ ? heights_ : heights_.copy());
  return filled_;
}

}  // namespace heightstack

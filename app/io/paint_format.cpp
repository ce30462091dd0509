#include "app/io/paint_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/io/formats/tiff.hpp"
#include "app/io/source.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

constexpr std::string_view paintMark = "Heightstack paint ";
constexpr std::string_view paintVersion = "Heightstack paint 1;";
constexpr std::string_view inGroundMetres = " in ground metres;";
constexpr std::string_view blankIsOne = " 1 outside;";

std::string paintDescriptionOf(const std::filesystem::path& path) {
  return isTiff(InputFile(path).head(16)) ? descriptionOfTiff(path) : "";
}

/// Cuts the rows that it is given, from the north, into tiles.
class TileCutter {
 public:
  TileCutter(Size size, PaintTiles& tiles)
      : size_(size), tiles_(tiles), band_(Size{size.width, PaintTiles::side}.cells()) {}

  void add(std::span<const float> row, float scale, float offset) {
    std::ranges::transform(row, &band_[static_cast<std::size_t>(rows_ % PaintTiles::side) * size_.width],
                           [&](float value) { return std::isfinite(value) ? value * scale + offset : tiles_.blank(); });
    ++rows_;
    if (rows_ % PaintTiles::side != 0 && rows_ < size_.height) return;
    const Rect cells{0, (rows_ - 1) / PaintTiles::side * PaintTiles::side, size_.width, rows_};
    tiles_.replace(PaintTiles::tilesUnder(cells), [&](Cell tile) {
      return tiles_.madeBy(tile, [&](const MapTarget& target) {
        const Rect part = target.cells.within(cells);
        if (part != target.cells) tiles_.read(target);
        for (int y = part.top; y < part.bottom; ++y)
          std::copy_n(Field<float>::over(cells, band_.data()).at(part.left, y), part.size().width,
                      target.field.at(part.left, y));
      });
    });
  }

 private:
  Size size_;
  PaintTiles& tiles_;
  std::vector<float> band_;
  int rows_ = 0;
};

}  // namespace

std::shared_ptr<const PaintImage> readPaint(const std::filesystem::path& path) {
  const WatchedFile seen = WatchedFile::now(path);
  const std::string description = paintDescriptionOf(path);
  const bool isOwn = description.starts_with(paintMark);
  if (isOwn && !description.starts_with(paintVersion))
    throw FileError(path, "a later version of Heightstack painted it; update this one");
  const SourcePlan source = planSource({path}, {.isMask = true});
  const RasterHeader& header = source.header;
  if (header.type != SampleType::f32 || header.hasColour || !header.georeference ||
      !header.place().transform.isNorthUp())
    throw FileError(path, R"(paint is a GeoTIFF of floats with north up; give any other raster as a "file")");
  PaintTiles tiles(isOwn && description.contains(blankIsOne) ? 1 : 0);
  const double unit = isOwn ? 1 : header.unit.toHeight();
  TileCutter cutter(header.size, tiles);
  scanRows(*openSource(source), [&](std::span<const float> row) {
    cutter.add(row, static_cast<float>(header.meaning.scale * unit), static_cast<float>(header.meaning.offset * unit));
    return true;
  });
  const PaintPlace place{{header.place().transform, header.place().crs.horizontal()},
                         isOwn && description.contains(inGroundMetres)};
  auto image = std::make_shared<const PaintImage>(place, std::move(tiles), !isOwn);
  image->noteCopy(seen);
  return image;
}

void writePaint(const PaintImage& image, bool holdsHeights, OutputFile& file) {
  const PaintTiles& tiles = image.tiles();
  const Rect cells = tiles.bounds().empty() ? PaintTiles::cellsOf({}) : tiles.bounds();
  const Rect all = PaintTiles::tilesUnder(cells);
  SparseTiles stored{
      .side = PaintTiles::side,
      .description = fmt::format("{}{}{}", paintVersion, image.place().isInGroundMetres ? inGroundMetres : "",
                                 tiles.blank() != 0 ? blankIsOne : "")};
  for (int row = all.top; row < all.bottom; ++row) {
    for (int column = all.left; column < all.right; ++column) {
      // Other programs read a missing tile as zeros.
      if (tiles.blank() != 0 || tiles.at({column, row})) stored.written.push_back({column - all.left, row - all.top});
    }
  }
  stored.fill = [&](Cell tile, const Rows& samples) {
    const Piece piece{PaintTiles::cellsOf({all.left + tile.column, all.top + tile.row}), samples};
    tiles.read({piece.floats(), piece.cells});
  };
  const Georeference& lattice = image.place().lattice;
  writeTiledTiff(file,
                 {.size = cells.size(),
                  .place = {lattice.transform.from({1.0 * cells.left, 1.0 * cells.top}), lattice.crs},
                  .holdsHeights = holdsHeights},
                 stored);
}

bool isOwnPaint(const std::filesystem::path& path) {
  try {
    return paintDescriptionOf(path).starts_with(paintVersion);
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace heightstack

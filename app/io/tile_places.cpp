#include "app/io/tile_places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/gis/gis.hpp"
#include "app/gis/reproject.hpp"
#include "app/io/formats/archive.hpp"
#include "app/io/open_raster.hpp"
#include "app/io/tile_names.hpp"
#include "app/support/errors.hpp"
#include "app/support/in_order.hpp"

namespace heightstack {
namespace {

Georeference placeOf(const Tile& tile) { return tile.header.place(); }

/// Returns each tile's bounds in the cells of the first tile.
std::vector<Box> boxesOf(std::span<const Tile> tiles) {
  std::vector<Box> boxes(tiles.size());
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const Point size{static_cast<double>(tiles[i].header.size.width), static_cast<double>(tiles[i].header.size.height)};
    for (const Point corner : {Point{0, 0}, size})
      boxes[i].include(placeOf(tiles[0]).transform.cellAt(placeOf(tiles[i]).transform(corner)));
  }
  return boxes;
}

Box unionOf(const std::vector<Box>& boxes) {
  Box all;
  for (const Box& box : boxes) {
    for (const Point corner : {box.low, box.high}) all.include(corner);
  }
  return all;
}

/// Moves tiles by a full `turn` of longitude, where that more than halves the width of the set.
void joinAcrossAntimeridian(std::vector<Box>& boxes, double turn) {
  std::vector<Box> joined = boxes;
  for (Box& box : joined) {
    const double shift = turn * std::round(box.low.x / turn);
    box.low.x -= shift;
    box.high.x -= shift;
  }
  if (2 * unionOf(joined).width() < unionOf(boxes).width()) boxes = joined;
}

bool isNear(double x, double y) { return std::abs(x / y - 1) < 1e-4; }

/// Copernicus, DTED and others have fewer columns to a degree in each zone of latitude nearer the pole.
bool liesInOtherZone(const Tile& tile, const Tile& other) {
  const Box box = boxesOf(std::array{other, tile})[1];
  const double sharedRows = std::min<double>(box.high.y, other.header.size.height) - std::max(box.low.y, 0.0);
  return placeOf(tile).crs.geographic &&
         sharedRows <= 0.10001 * std::min<double>(box.height(), other.header.size.height);
}

bool sharesCellsWith(const Tile& tile, const Tile& first) {
  const Georeference a = placeOf(tile);
  const Georeference b = placeOf(first);
  return a.transform.isNorthUp() && isNear(a.transform.cellHeight(), b.transform.cellHeight()) &&
         (haveSameCellWidth(tile, first) || liesInOtherZone(tile, first)) && areSame(a.crs, b.crs);
}

/// Snaps a coarse tile to the fine cells, which its edges miss when samples lie on whole degrees. The box starts at the
/// cell of the first sample. It ends at the cell of the last sample if neighbours share that column.
Box snappedToFineCells(Box box, const Tile& tile) {
  if (std::abs(box.low.x - std::round(box.low.x)) < 0.01) return box;
  const double half = box.width() / tile.header.size.width / 2;
  const double lastSample = placeOf(tile).transform({tile.header.size.width - 0.5, 0}).x;
  const bool sharesLastColumn =
      std::abs(lastSample - std::round(lastSample)) < 0.01 * placeOf(tile).transform.cellWidth();
  const double left = std::floor(box.low.x + half);
  return {{left, box.low.y}, {sharesLastColumn ? std::floor(box.high.x - half) + 1 : left + box.width(), box.high.y}};
}

/// A tile's outermost samples, as bits so that voids compare equal.
struct Borders {
  std::vector<std::uint32_t> north, south, west, east;
};

Borders bordersOf(const Tile& tile, const ReadHints& hints) {
  Borders borders;
  std::vector<float> row(tile.header.size.width);
  const auto bits = [](float value) { return std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value); };
  forEachBand(*openRaster(tile.file, hints), [&](int firstRow, Planes planes) {
    for (int y = 0; y < planes[0].size.height; ++y) {
      rowAsFloats(tile.header, planes, y, row.data());
      borders.west.push_back(bits(row.front()));
      borders.east.push_back(bits(row.back()));
      if (firstRow + y == 0) std::ranges::transform(row, std::back_inserter(borders.north), bits);
    }
  });
  std::ranges::transform(row, std::back_inserter(borders.south), bits);
  return borders;
}

using TilesByIndex = std::map<std::pair<int, int>, std::size_t>;

bool sharesBorders(const std::vector<Tile>& tiles, const TilesByIndex& byIndex, const ReadHints& hints) {
  std::vector<Borders> borders(tiles.size());
  forEachInOrder(tiles.size(), [&](std::size_t i) { borders[i] = bordersOf(tiles[i], hints); });
  return std::ranges::all_of(byIndex, [&](const auto& entry) {
    const auto [x, y] = entry.first;
    const auto east = byIndex.find({x + 1, y});
    const auto south = byIndex.find({x, y + 1});
    return (east == byIndex.end() || borders[entry.second].east == borders[east->second].west) &&
           (south == byIndex.end() || borders[entry.second].south == borders[south->second].north);
  });
}

/// The columns, or the rows, of a set of named tiles.
class Axis {
 public:
  explicit Axis(char letter) : letter_(letter) {}

  void add(int index, int side, const Tile& tile) {
    if (sides_.emplace(index, side).first->second == side) return;
    throw FileError(tile.file, fmt::format("its size differs from that of the other tiles of {}{}", letter_, index));
  }

  std::map<int, int> starts(int shared, const Tile& any) const {
    std::map<int, int> starts;
    std::int64_t start = 0;
    for (const auto& [index, side] : sides_) {
      if (!starts.empty() && !starts.contains(index - 1))
        throw FileError(any.file, fmt::format("its set has no tile of {}{}", letter_, index - 1));
      starts[index] = checkedSize(any.file, start + side, 1).width - side;
      start += side - shared;
    }
    return starts;
  }

 private:
  char letter_;
  std::map<int, int> sides_;
};

}  // namespace

std::vector<Tile> tilesOf(std::span<const std::filesystem::path> files, const ReadHints& hints) {
  std::vector<std::vector<Tile>> found(files.size());
  forEachInOrder(files.size(), [&](std::size_t i) {
    ReadHints own = hints;
    for (const std::string& member :
         isArchiveName(files[i]) ? heightmapsInArchive(files[i], hints) : std::vector<std::string>(1)) {
      own.member = member;
      const RasterHeader header = openRaster(files[i], own)->header();
      found[i].push_back({files[i], header, Rect::of(header.size), member});
    }
  });
  std::vector<Tile> tiles;
  for (std::vector<Tile>& ofFile : found) std::ranges::move(ofFile, std::back_inserter(tiles));
  return tiles;
}

bool haveSameCellWidth(const Tile& a, const Tile& b) {
  return isNear(a.header.place().transform.cellWidth(), b.header.place().transform.cellWidth());
}

bool shareCells(std::span<const Tile> tiles) {
  return std::ranges::all_of(
      tiles, [&](const Tile& tile) { return tile.header.georeference && sharesCellsWith(tile, tiles[0]); });
}

bool areGeoreferencedTiles(std::span<const Tile> tiles) {
  if (!shareCells(tiles)) return false;
  std::vector<Box> boxes = boxesOf(tiles);
  std::ranges::sort(boxes, {}, [](const Box& box) { return box.low.x; });
  for (auto a = boxes.begin(); a != boxes.end(); ++a) {
    for (auto b = a + 1; b != boxes.end() && b->low.x < a->high.x; ++b) {
      if (a->intersection(*b).area() > 0.10001 * std::min(a->area(), b->area())) return false;
    }
  }
  return true;
}

void placeByGeoreference(std::vector<Tile>& tiles) {
  std::vector<Box> boxes = boxesOf(tiles);
  const Georeference first = placeOf(tiles[0]);
  if (first.crs.geographic) joinAcrossAntimeridian(boxes, fullTurnOf(first.crs) / first.transform.cellWidth());
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    if (!haveSameCellWidth(tiles[i], tiles[0])) boxes[i] = snappedToFineCells(boxes[i], tiles[i]);
  }
  const Box all = unionOf(boxes);
  checkedSize(tiles[0].file, std::llround(all.width()), std::llround(all.height()));
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const Box& box = boxes[i];
    const auto cell = [](double at, double origin) { return static_cast<int>(std::round(at) - std::round(origin)); };
    tiles[i].place = {cell(box.low.x, all.low.x), cell(box.low.y, all.low.y), cell(box.high.x, all.low.x),
                      cell(box.high.y, all.low.y)};
  }
}

void placeByName(std::vector<Tile>& tiles, const ReadHints& hints) {
  TilesByIndex byIndex;
  Axis columns('x');
  Axis rows('y');
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const TileName name = tileNameOf(tiles[i].file).value_or(TileName{});
    if (const auto [other, isNew] = byIndex.emplace(std::pair(name.x, name.y), i); !isNew) {
      throw FileError(tiles[i].file, "it is the same tile as " + tiles[other->second].file.string() + "; remove one");
    }
    columns.add(name.x, tiles[i].header.size.width, tiles[i]);
    rows.add(name.y, tiles[i].header.size.height, tiles[i]);
  }
  const std::optional<bool> stated = tiles[0].header.sharesBorders;
  const auto shared = static_cast<int>(stated ? *stated : sharesBorders(tiles, byIndex, hints));
  const std::map<int, int> lefts = columns.starts(shared, tiles[0]);
  const std::map<int, int> tops = rows.starts(shared, tiles[0]);
  for (const auto& [index, i] : byIndex) {
    const int left = lefts.at(index.first);
    const int top = tops.at(index.second);
    tiles[i].place = {left, top, left + tiles[i].header.size.width, top + tiles[i].header.size.height};
  }
}

}  // namespace heightstack

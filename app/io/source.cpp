#include "app/io/source.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "app/gis/reproject.hpp"
#include "app/io/folders.hpp"
#include "app/io/open_raster.hpp"
#include "app/raster/mosaic.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

/// The metres of a float that rowAsFloats gives are `sample * scale + offset`.
struct Scale {
  double scale;
  double offset;

  bool operator==(const Scale&) const = default;
};

Scale scaleOf(RasterHeader header, const RasterHeader& set) {
  header.holdFloats();
  if (header.kind == RasterKind::measured || header.kind == RasterKind::placedImage) {
    const double unit = header.unit.toHeight();
    return {header.meaning.scale * unit, header.meaning.offset * unit};
  }
  const Range range = header.range.value_or(set.range.value_or(Range{}));
  return {(range.high - range.low) / header.white, range.low};
}

bool isAlike(const RasterHeader& tile, const RasterHeader& set) {
  return scaleOf(tile, set) == scaleOf(set, set) && (!tile.hasAlpha || tile.white == set.white);
}

Georeference geoGridOf(const Tile& tile, const Georeference& set) {
  return {set.transform.from({static_cast<double>(tile.place.left), static_cast<double>(tile.place.top)}), set.crs};
}

void checkBelongs(const Tile& tile, const Tile& first) {
  if (tile.header.kind != first.header.kind) {
    throw FileError(tile.file, "of this tile and " + first.file.string() + ", one holds heights and the other greys");
  }
  const auto datumOf = [](const Tile& some) { return some.header.place().crs.verticalDatum; };
  if (!datumOf(tile).empty() && !datumOf(first).empty() && datumOf(tile) != datumOf(first)) {
    throw FileError(tile.file, fmt::format("its heights are above {}, and those of the other tiles above {}",
                                           datumOf(tile), datumOf(first)));
  }
}

RasterHeader headerOfSet(const std::vector<Tile>& tiles, bool georeferenced) {
  const Tile& first = tiles.front();
  RasterHeader header = first.header;
  bool staysNarrow = true;
  std::size_t cells = 0;
  std::size_t workingBytes = 0;
  std::vector<Rect> places;
  for (const Tile& tile : tiles) {
    checkBelongs(tile, first);
    header.size = {std::max(header.size.width, tile.place.right), std::max(header.size.height, tile.place.bottom)};
    header.hasAlpha = header.hasAlpha || tile.header.hasAlpha;
    staysNarrow = staysNarrow && isAlike(tile.header, first.header) && tile.header.type == header.type &&
                  tile.header.meaning == header.meaning;
    cells += tile.header.size.cells();
    workingBytes = std::max(workingBytes, tile.header.workingBytes);
    places.push_back(tile.place);
  }
  if (georeferenced && header.georeference) {
    header.georeference->transform =
        header.georeference->transform.from({-1.0 * first.place.left, -1.0 * first.place.top});
    for (const Tile& tile : tiles) {
      const Georeference place = tile.header.place();
      if (!header.georeference->crs.known()) header.georeference->crs = place.crs;
      staysNarrow = staysNarrow && alignedPlace(*header.georeference, place, tile.header.size).has_value();
    }
  } else {
    header.georeference.reset();
  }
  const auto inRow = [&](const Tile& tile) { return tile.place.top == first.place.top; };
  const auto inColumn = [&](const Tile& tile) { return tile.place.left == first.place.left; };
  const std::size_t across = std::ranges::count_if(tiles, inRow);
  const bool isFull =
      !georeferenced && across * std::ranges::count_if(tiles, inColumn) == tiles.size() && cells >= header.size.cells();
  if (!staysNarrow || !(isFull || header.meaning.voidCode)) header.holdFloats();
  describeAsMosaic(header, places, workingBytes);
  return header;
}

// NOLINTNEXTLINE(misc-no-recursion): a zone is a set of tiles, none of which is a zone
ReaderPointer openTile(const Tile& tile, ReadHints hints) {
  if (tile.zone) return openSource(*tile.zone);
  hints.member = tile.member;
  ReaderPointer reader = openRaster(tile.file, hints);
  // The CRS is not compared, since PROJ may word its WKT differently from one call to the next.
  const auto signatureOf = [](const RasterHeader& header) {
    return std::tuple(header.size, header.type, header.hasAlpha, header.white, header.meaning,
                      header.place().transform);
  };
  if (signatureOf(reader->header()) != signatureOf(tile.header))
    throw FileError(tile.file, "it changed while it was being read");
  return reader;
}

/// Resamples a tile onto the set's grid. If a zone ends a little short of its place, its outermost columns are
/// repeated.
ReaderPointer onGeoGrid(ReaderPointer reader, const Tile& tile, const Georeference& set) {
  const Georeference geoGrid = geoGridOf(tile, set);
  const Size size = tile.header.size;
  if (!tile.zone || alignedPlace(geoGrid, tile.header.place(), size))
    return reprojected(std::move(reader), geoGrid, tile.place.size());
  const Mapping mapping = cellMapping(geoGrid, tile.header.place(), size);
  return warped(std::move(reader), tile.place.size(), [mapping, size](std::span<Point> points) {
    mapping(points);
    for (Point& point : points) point.x = std::clamp(point.x, 0.5, size.width - 0.5);
  });
}

void joinByGeoreference(SourcePlan& plan, std::vector<Tile>& pieces) {
  placeByGeoreference(pieces);
  plan.header = headerOfSet(pieces, true);
  plan.geoGrid = plan.header.georeference;
}

/// Groups tiles into zones of equal cell width, finest first. Returns none if all tiles have the same width.
std::vector<Tile> zonesOf(const SourcePlan& plan) {
  std::vector<SourcePlan> groups;
  for (const Tile& tile : plan.tiles) {
    auto group =
        std::ranges::find_if(groups, [&](const SourcePlan& some) { return haveSameCellWidth(tile, some.tiles[0]); });
    if (group == groups.end()) group = groups.insert(group, {.path = tile.file, .hints = plan.hints});
    group->tiles.push_back(tile);
  }
  if (groups.size() == 1) return {};
  std::vector<Tile> zones;
  for (SourcePlan& group : groups) {
    joinByGeoreference(group, group.tiles);
    if (group.tiles.size() == 1) group.header = group.tiles[0].header;
    const auto zone = std::make_shared<const SourcePlan>(std::move(group));
    zones.push_back({.file = zone->path, .header = zone->header, .zone = zone});
  }
  std::ranges::sort(zones, {}, [](const Tile& zone) { return zone.header.place().transform.cellWidth(); });
  return zones;
}

/// A level tile looks the same in either byte order, so all tiles take the order that any of them was found to have.
void shareByteOrder(SourcePlan& plan, std::span<const std::filesystem::path> files) {
  const auto guessed =
      std::ranges::find_if(plan.tiles, [](const Tile& tile) { return tile.header.isGuessedBigEndian; });
  if (guessed == plan.tiles.end()) return;
  const std::vector<std::string> assumptions = guessed->header.assumptions;
  plan.hints.byteOrder = std::endian::big;
  plan.tiles = tilesOf(files, plan.hints);
  plan.tiles.front().header.assumptions = assumptions;
}

}  // namespace

SourcePlan planSource(const RasterSource& source, const ReadHints& hints) {
  const RasterSource listed = withTilesListed(source, hints);
  SourcePlan plan{.path = source.path, .tiles = tilesOf(listed.files(), hints), .hints = hints};
  if (plan.tiles.size() == 1) {
    plan.header = plan.tiles.front().header;
    return plan;
  }
  if (plan.tiles.size() > listed.files().size() && !areGeoreferencedTiles(plan.tiles)) {
    std::vector<std::string> members(std::min<std::size_t>(plan.tiles.size(), 10));
    std::ranges::transform(std::span(plan.tiles).first(members.size()), members.begin(), &Tile::member);
    throw FileError(source.path,
                    fmt::format("it holds several heightmaps that are no tiles of one set ({}); choose one "
                                "with ⟨variable⟩, or unpack it",
                                fmt::join(members, ", ")));
  }
  shareByteOrder(plan, listed.files());
  // Tiles that were saved with no real georeferencing all have the same transform.
  const bool georeferenced =
      shareCells(plan.tiles) && plan.tiles[0].header.place().transform != plan.tiles[1].header.place().transform;
  const auto hasCrs = [](const Tile& tile) {
    return tile.header.georeference && tile.header.georeference->crs.known();
  };
  if (!georeferenced && std::ranges::any_of(plan.tiles, hasCrs)) {
    throw FileError(source.path,
                    "the tiles of its set differ in CRS or cell size, or lie in one place; rename those that are "
                    "layers of their own");
  }
  if (georeferenced) {
    plan.zones = zonesOf(plan);
    joinByGeoreference(plan, plan.zones.empty() ? plan.tiles : plan.zones);
  } else {
    placeByName(plan.tiles, plan.hints);
    plan.header = headerOfSet(plan.tiles, false);
  }
  return plan;
}

// NOLINTNEXTLINE(misc-no-recursion): a zone is a set of tiles, none of which is a zone
ReaderPointer openSource(const SourcePlan& source) {
  if (source.tiles.size() == 1) return relabelled(openTile(source.tiles.front(), source.hints), source.header);
  std::vector<MosaicPiece> pieces;
  pieces.reserve(source.tiles.size());
  for (const Tile& tile : source.zones.empty() ? source.tiles : source.zones) {
    pieces.push_back({tile.place, [&source, &tile] {
                        ReaderPointer reader = openTile(tile, source.hints);
                        if (source.geoGrid) reader = onGeoGrid(std::move(reader), tile, *source.geoGrid);
                        // The set's own header may since have been given a CRS, and with it a unit.
                        const Tile& first = source.zones.empty() ? source.tiles.front() : source.zones.front();
                        if (isAlike(tile.header, first.header)) return reader;
                        const Scale from = scaleOf(tile.header, first.header);
                        const Scale to = scaleOf(first.header, first.header);
                        return rescaled(std::move(reader), from.scale / to.scale, (from.offset - to.offset) / to.scale,
                                        source.header.white);
                      }});
  }
  return mosaicOf(source.header, std::move(pieces));
}

}  // namespace heightstack

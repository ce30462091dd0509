#include "app/io/folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/gis/gis.hpp"
#include "app/gis/reproject.hpp"
#include "app/io/formats.hpp"
#include "app/io/formats/archive.hpp"
#include "app/io/formats/vrt_writer.hpp"
#include "app/io/open_raster.hpp"
#include "app/io/passed_over.hpp"
#include "app/io/tile_names.hpp"
#include "app/io/tile_places.hpp"
#include "app/io/web_tiles.hpp"
#include "app/support/errors.hpp"
#include "app/support/in_order.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// By name without the extension first, so that "hills.png" lies under "hills 2.png".
bool isBefore(const Entry& a, const Entry& b) {
  return a.name != b.name ? naturallyBefore(a.name, b.name) : a.source.path < b.source.path;
}

/// Whether a file with such a name also has a web tile's size and place. One that cannot be read is
/// taken to, so that it is reported with its set.
bool isWebTile(const fs::path& file, const ReadHints& hints) {
  const std::optional<WebTile> tile = webTileNamed(file, hints.encoding.has_value());
  try {
    const RasterHeader header = openRaster(file, hints)->header();
    const std::optional<Georeference> place = tile ? placeOf(*tile, header.size) : std::nullopt;
    return place && header.georeference && areSame(place->crs, header.place().crs) &&
           std::abs(place->transform.cellAt(header.place().transform({0, 0})).x) < 3;
  } catch (const FileError&) {
    return true;
  }
}

std::string folderNameOf(const fs::path& file) {
  return absolute(file).lexically_normal().parent_path().filename().string();
}

std::vector<fs::path> listing(const fs::path& folder, bool folders) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw FileError(folder, error.message());
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : entries) {
    // A broken link counts as a file, to be reported when it is read.
    if (entry.is_directory(error) == folders && !entry.path().filename().string().starts_with('.'))
      paths.push_back(entry.path());
  }
  return paths;
}

std::vector<fs::path> drawnOnBy(const fs::path& file) {
  return extensionOf(file) == ".vrt" ? gisFor(file, "read VRT").sourcesOf(file) : std::vector<fs::path>();
}

bool drawsOn(const fs::path& file, const fs::path& folder) {
  if (std::error_code unequal; hasExtensionAmong(file, ".vrt") && isOwnVrt(file) && !is_symlink(file))
    return equivalent(absolute(file).parent_path(), folder, unequal);
  return std::ranges::any_of(drawnOnBy(file), [&](const fs::path& source) {
    std::error_code unequal;
    return isHeightmapName(source) && equivalent(source.parent_path(), folder, unequal);
  });
}

std::optional<fs::path> arcInfoGridIn(const fs::path& folder) {
  for (const char* name : {"w001001.adf", "W001001.ADF"}) {
    if (isThere(folder / name)) return folder / name;
  }
  return std::nullopt;
}

/// Adds the web tiles that lie in numbered folders, one or two levels down.
void addWebTilesBeneath(const fs::path& folder, int levels, std::vector<fs::path>& files) {
  std::vector<fs::path> folders{folder};
  for (int level = 0; level < levels; ++level) {
    std::vector<fs::path> inner;
    for (const fs::path& parent : folders) {
      std::ranges::copy_if(listing(parent, true), std::back_inserter(inner), [](const fs::path& path) {
        return isTileNumber(path.filename().string()) && isReadable(path);
      });
    }
    folders = std::move(inner);
    for (const fs::path& column : folders) {
      std::ranges::copy_if(listing(column, false), std::back_inserter(files), [](const fs::path& file) {
        return isHeightmapName(file) && isTileNumber(file.stem().string().substr(0, file.stem().string().find('@'))) &&
               webTileNamed(file, false);
      });
    }
  }
}

/// Why a file of a kind that often holds something else is no layer of its folder, or nothing if it is one.
std::string reasonToPassOver(const fs::path& file, const std::vector<fs::path>& neighbours, const ReadHints& hints) {
  if (!isArchiveName(file) && !hasExtensionAmong(file, ".gpkg .xyz .h5 .hdf .rst .map")) return {};
  try {
    const std::vector<Tile> tiles = tilesOf({&file, 1}, hints);
    if (!isArchiveName(file)) return {};
    const fs::path member = tiles[0].member;
    const auto isUnpacked = [&](const fs::path& other) {
      return lowerCase(other.filename().string()) == lowerCase(member.filename().string());
    };
    if (std::ranges::any_of(neighbours, isUnpacked)) return file.string() + ": it has been unpacked beside itself";
    if (tiles[0].header.kind != RasterKind::image) return {};
    return file.string() + ": the archive holds pictures; name it or unpack it to use them";
  } catch (const NotAHeightmap& reason) {
    return reason.what();
  } catch (const FileError&) {
    return {};  // Reading it as a layer reports what is wrong.
  }
}

/// A pyramid holds the same ground at each zoom level, and the deepest is the most detailed.
void keepDeepestZoom(std::vector<fs::path>& files, const ReadHints& hints, std::vector<std::string>& remarks) {
  const auto zoomOf = [&](const fs::path& file) {
    return webTileNamed(file, hints.encoding.has_value()).value_or(WebTile{.zoom = -1}).zoom;
  };
  const auto deepest = std::ranges::max_element(files, {}, zoomOf);
  if (deepest == files.end() || zoomOf(*deepest) < 0 || !isWebTile(*deepest, hints)) return;
  const int zoom = zoomOf(*deepest);
  const std::size_t dropped =
      std::erase_if(files, [&](const fs::path& file) { return zoomOf(file) >= 0 && zoomOf(file) < zoom; });
  if (dropped > 0)
    remarks.push_back(fmt::format("web tiles of zoom {} are used, and {} of lesser zooms passed over", zoom, dropped));
}

std::vector<fs::path> wantedIn(const fs::path& folder, const Inputs& inputs, std::vector<std::string>& remarks) {
  const ReadHints& hints = inputs.layerDefaults.hints;
  std::vector<fs::path> files = heightmapsIn(folder);
  std::erase_if(files, [&](const fs::path& file) {
    const fs::path inFolder = folder / *file.lexically_relative(folder).begin();
    return isExcluded(file, inputs) || isExcluded(inFolder, inputs) || drawsOn(file, folder);
  });
  std::vector<std::string> reasons(files.size());
  forEachInOrder(files.size(), [&](std::size_t i) { reasons[i] = reasonToPassOver(files[i], files, hints); });
  std::vector<fs::path> wanted;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (reasons[i].empty()) wanted.push_back(files[i]);
    if (!reasons[i].empty()) remarks.push_back(reasons[i] + ", so it is passed over");
  }
  keepDeepestZoom(wanted, hints, remarks);
  return wanted;
}

/// A file that cannot be read counts for nothing here: a damaged tile stays in its set, to be reported with it.
bool isGeoreferencedSet(const std::vector<fs::path>& files, const ReadHints& hints) {
  std::vector<Tile> tiles;
  // Most folders are no set, and their first two files show it.
  for (const std::span part : {std::span(files).first(2), std::span(files).subspan(2)}) {
    std::vector<std::vector<Tile>> readable(part.size());
    forEachInOrder(part.size(), [&](std::size_t i) {
      try {
        readable[i] = tilesOf(part.subspan(i, 1), hints);
      } catch (const FileError&) {
        readable[i] = {};
      }
    });
    for (const std::vector<Tile>& tile : readable) std::ranges::copy(tile, std::back_inserter(tiles));
    if (!areGeoreferencedTiles(tiles)) return false;
  }
  return !tiles.empty();
}

/// Georeferenced tiles are named after their folder.
std::vector<Entry> ownEntriesOf(const fs::path& folder, const Inputs& inputs, std::vector<std::string>& remarks) {
  std::vector<Entry> entries = entriesAmong(wantedIn(folder, inputs, remarks), inputs.layerDefaults.hints);
  const auto isLayer = [](const Entry& entry) { return !maskedName(entry.name); };
  std::vector<fs::path> files;
  for (const Entry& entry : entries) {
    if (isLayer(entry)) std::ranges::copy(entry.source.files(), std::back_inserter(files));
  }
  if (std::ranges::count_if(entries, isLayer) > 1 && isGeoreferencedSet(files, inputs.layerDefaults.hints)) {
    std::erase_if(entries, isLayer);
    entries.push_back({folderNameOf(folder / files[0].filename()), {files[0], files}});
  }
  return entries;
}

}  // namespace

bool isExcluded(const fs::path& file, const Inputs& inputs) {
  return std::ranges::any_of(inputs.excludes, [&](const std::string& glob) {
    return matchesGlob(file.filename().string(), glob) || matchesGlob(file.string(), glob);
  });
}

std::optional<std::string> maskedName(const std::string& name) {
  constexpr std::string_view suffix = "_mask";
  const std::string lower = lowerCase(name);
  return lower.ends_with(suffix) ? std::optional(lower.substr(0, lower.size() - suffix.size())) : std::nullopt;
}

std::vector<fs::path> heightmapsIn(const fs::path& folder) {
  std::vector<fs::path> found = listing(folder, false);
  std::erase_if(found, [](const fs::path& file) { return !isHeightmapName(file); });
  for (const fs::path& subfolder : listing(folder, true)) {
    if (const std::optional<fs::path> grid = arcInfoGridIn(subfolder)) found.push_back(*grid);
  }
  const std::size_t own = found.size();
  addWebTilesBeneath(folder, 2, found);
  // Numbered folders of other heightmaps can look like those of a web map.
  if (found.size() > own && !isWebTile(found.back(), {})) found.resize(own);
  std::vector<Entry> entries(found.size());
  std::ranges::transform(found, entries.begin(), [](const fs::path& file) { return Entry{stemOf(file), {file}}; });
  std::ranges::sort(entries, isBefore);
  std::vector<fs::path> files(entries.size());
  std::ranges::transform(entries, files.begin(), [](const Entry& entry) { return entry.source.path; });
  return files;
}

std::vector<fs::path> filesBehind(const RasterSource& source) {
  std::vector<fs::path> files(source.files().begin(), source.files().end());
  if (std::error_code absent; is_directory(source.path, absent)) files = heightmapsIn(source.path);
  std::set<fs::path> seen;
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::error_code missing;
    if (seen.insert(canonical(files[i], missing)).second && !missing)
      std::ranges::copy(drawnOnBy(files[i]), std::back_inserter(files));
  }
  return files;
}

void dropVrtsOverOthers(std::vector<fs::path>& files) {
  std::set<FileStamp> named;
  for (const fs::path& file : files) named.insert(stampOf(file));
  named.erase(FileStamp{});
  std::erase_if(files, [&](const fs::path& file) {
    return std::ranges::any_of(
        drawnOnBy(file), [&](const fs::path& source) { return tileNameOf(source) && named.contains(stampOf(source)); });
  });
}

std::vector<Entry> entriesAmong(const std::vector<fs::path>& files, const ReadHints& hints) {
  constexpr std::size_t noSet = SIZE_MAX;
  std::vector<Entry> entries;
  std::map<std::string, std::size_t> sets;
  for (const fs::path& file : files) {
    const std::optional<TileName> tile = tileNameOf(file);
    const std::optional<WebTile> web = tile ? std::nullopt : webTileNamed(file, hints.encoding.has_value());
    std::size_t set = noSet;
    if (tile || web) {
      const fs::path folder = web ? web->root : file.parent_path();
      const std::string name = tile ? tile->name : web.value_or(WebTile{}).prefix;
      const auto [known, isNew] = sets.emplace((folder / lowerCase(name + file.extension().string())).string(), noSet);
      if (isNew && (tile || isWebTile(file, hints))) {
        known->second = entries.size();
        entries.push_back({name.empty() ? folderNameOf(folder / file.filename()) : name, {file}});
      }
      set = known->second;
    }
    if (set == noSet) entries.push_back({stemOf(file), {file}});
    if (set != noSet) entries[set].source.tiles.push_back(file);
  }
  return entries;
}

RasterSource withTilesListed(const RasterSource& source, const ReadHints& hints) {
  if (std::error_code absent; !is_directory(source.path, absent)) return source;
  std::vector<std::string> remarks;
  std::vector<Entry> entries = ownEntriesOf(source.path, {.layerDefaults = {.hints = hints}}, remarks);
  std::erase_if(entries, [](const Entry& entry) { return maskedName(entry.name).has_value(); });
  if (entries.size() == 1) return entries[0].source;
  throw FileError(source.path, entries.empty()
                                   ? "the folder holds no heightmaps"
                                   : "its heightmaps are not one set of tiles; give each a layer of its own");
}

RasterSource asFolderIfWhole(const RasterSource& source, const ReadHints& hints) {
  if (source.tiles.size() < 2) return source;
  const auto inFull = [](const fs::path& tile) { return absolute(tile).lexically_normal(); };
  const fs::path folder =
      webTileNamed(source.path, false).value_or(WebTile{.root = inFull(source.path).parent_path()}).root;
  std::vector<std::string> remarks;
  std::vector<fs::path> files = wantedIn(folder, {.layerDefaults = {.hints = hints}}, remarks);
  std::erase_if(
      files, [](const fs::path& file) { return maskedName(tileNameOf(file).value_or(TileName{stemOf(file)}).name); });
  return std::ranges::equal(files, source.tiles, {}, {}, inFull) ? RasterSource{folder} : source;
}

std::vector<Entry> entriesIn(const fs::path& folder, const Inputs& inputs, std::vector<std::string>& remarks) {
  std::vector<Entry> entries = ownEntriesOf(folder, inputs, remarks);
  for (const fs::path& file : listing(folder, false)) {
    if (isExcluded(file, inputs) || isHeightmapName(file)) continue;
    if (isStackFileName(file))
      remarks.push_back(file.string() + ": a stack file is used only when it is named, in place of its folder");
    if (mayHoldHeights(file))
      remarks.push_back(file.string() +
                        ": it is passed over for its extension; if it holds heights, name it as an input");
  }
  std::set<fs::path> taken;
  for (const fs::path& file : heightmapsIn(folder)) taken.insert(folder / *file.lexically_relative(folder).begin());
  for (const fs::path& subfolder : listing(folder, true)) {
    if (isExcluded(subfolder, inputs) || !isReadable(subfolder) || taken.contains(subfolder)) continue;
    std::vector<std::string> innerRemarks;
    const std::vector<Entry> inner = ownEntriesOf(subfolder, inputs, innerRemarks);
    if (inner.size() != 1 || inner[0].source.tiles.size() < 2) {
      const bool isInVrt =
          std::ranges::any_of(entries, [&](const Entry& entry) { return drawsOn(entry.source.path, subfolder); });
      if (!isInVrt && holdsHeightmapsBeneath(subfolder))
        remarks.push_back(subfolder.string() + ": it is passed over, since its heightmaps are not one set of tiles");
      continue;
    }
    std::ranges::move(innerRemarks, std::back_inserter(remarks));
    // A VRT over the tiles would count them twice.
    std::erase_if(entries, [&](const Entry& entry) { return drawsOn(entry.source.path, subfolder); });
    entries.push_back({subfolder.filename().string(), inner[0].source});
  }
  std::ranges::sort(entries, isBefore);
  return entries;
}

}  // namespace heightstack

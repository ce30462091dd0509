#include "app/io/folders.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "app/gis/gis.hpp"
#include "app/io/formats.hpp"
#include "app/io/formats/vrt_writer.hpp"
#include "app/io/tile_names.hpp"
#include "app/io/tile_places.hpp"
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

std::vector<fs::path> wantedIn(const fs::path& folder, const Inputs& inputs) {
  std::vector<fs::path> files = heightmapsIn(folder);
  std::erase_if(files, [&](const fs::path& file) { return isExcluded(file, inputs) || drawsOn(file, folder); });
  return files;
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
std::vector<Entry> ownEntriesOf(const fs::path& folder, const Inputs& inputs) {
  std::vector<Entry> entries = entriesAmong(wantedIn(folder, inputs));
  const auto isLayer = [](const Entry& entry) { return !maskedName(entry.name); };
  std::vector<fs::path> files;
  for (const Entry& entry : entries) {
    if (isLayer(entry)) std::ranges::copy(entry.source.files(), std::back_inserter(files));
  }
  if (std::ranges::count_if(entries, isLayer) > 1 && isGeoreferencedSet(files, inputs.layerDefaults.hints)) {
    std::erase_if(entries, isLayer);
    entries.push_back({folderNameOf(files[0]), {files[0], files}});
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
  std::vector<Entry> entries;
  for (const fs::path& file : listing(folder, false)) {
    if (isHeightmapName(file)) entries.push_back({stemOf(file), {file}});
  }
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

std::vector<Entry> entriesAmong(const std::vector<fs::path>& files) {
  std::vector<Entry> entries;
  std::map<std::string, std::size_t> sets;
  for (const fs::path& file : files) {
    const std::optional<TileName> tile = tileNameOf(file);
    if (!tile) {
      entries.push_back({stemOf(file), {file}});
      continue;
    }
    const auto [set, isNew] =
        sets.emplace((file.parent_path() / lowerCase(tile->name + file.extension().string())).string(), entries.size());
    if (isNew) entries.push_back({tile->name.empty() ? folderNameOf(file) : tile->name, {file}});
    entries[set->second].source.tiles.push_back(file);
  }

  return entries;
}

RasterSource withTilesListed(const RasterSource& source, const ReadHints& hints) {
  if (std::error_code absent; !is_directory(source.path, absent)) return source;
  std::vector<Entry> entries = ownEntriesOf(source.path, {.layerDefaults = {.hints = hints}});
  std::erase_if(entries, [](const Entry& entry) { return maskedName(entry.name).has_value(); });
  if (entries.size() == 1) return entries[0].source;
  throw FileError(source.path, entries.empty()
                                   ? "the folder holds no heightmaps"
                                   : "its heightmaps are not one set of tiles; give each a layer of its own");
}

RasterSource asFolderIfWhole(const RasterSource& source) {
  if (source.tiles.size() < 2) return source;
  const auto inFull = [](const fs::path& tile) { return absolute(tile).lexically_normal(); };
  const fs::path folder = inFull(source.path).parent_path();
  std::vector<fs::path> files = wantedIn(folder, {});
  std::erase_if(
      files, [](const fs::path& file) { return maskedName(tileNameOf(file).value_or(TileName{stemOf(file)}).name); });
  return std::ranges::equal(files, source.tiles, {}, {}, inFull) ? RasterSource{folder} : source;
}

std::vector<Entry> entriesIn(const fs::path& folder, const Inputs& inputs, std::vector<std::string>& remarks) {
  std::vector<Entry> entries = ownEntriesOf(folder, inputs);
  for (const fs::path& file : listing(folder, false)) {
    if (isStackFileName(file) && !isExcluded(file, inputs))
      remarks.push_back(file.string() + ": a stack file is used only when it is named, in place of its folder");
  }
  for (const fs::path& subfolder : listing(folder, true)) {
    if (isExcluded(subfolder, inputs) || !isReadable(subfolder)) continue;
    const std::vector<Entry> inner = ownEntriesOf(subfolder, inputs);
    if (inner.size() > 1)
      remarks.push_back(subfolder.string() + ": it is passed over, since its heightmaps are not one set of tiles");
    if (inner.size() != 1 || inner[0].source.tiles.size() < 2) continue;
    // A VRT over the tiles would count them twice.
    std::erase_if(entries, [&](const Entry& entry) { return drawsOn(entry.source.path, subfolder); });
    entries.push_back({subfolder.filename().string(), inner[0].source});
  }
  std::ranges::sort(entries, isBefore);
  return entries;
}

}  // namespace heightstack

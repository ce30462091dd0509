#include "app/io/folders.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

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

/// Orders entries by their names without extensions first, so that "hills.png" lies under "hills 2.png".
bool isBefore(const Entry& a, const Entry& b) {
  return a.name != b.name ? naturallyBefore(a.name, b.name) : a.source.path < b.source.path;
}

std::string folderNameOf(const fs::path& file) {
  return absolute(file).lexically_normal().parent_path().filename().string();
}

/// Decides whether unreadable files count as tiles. If they do, a damaged tile stays in its set and is reported with
/// it.
enum class Unreadable : std::uint8_t { isTile, isNoTile };

bool isGeoreferencedSet(std::span<const fs::path> files, const ReadHints& hints, Unreadable unreadable) {
  std::vector<Tile> tiles;
  // Most folders are not a set of tiles, and their first two files show that.
  const std::size_t few = std::min<std::size_t>(files.size(), 2);
  for (const std::span part : {files.first(few), files.subspan(few)}) {
    std::vector<std::vector<Tile>> readable(part.size());
    forEachInOrder(part.size(), [&](std::size_t i) {
      try {
        readable[i] = tilesOf(part.subspan(i, 1), hints);
      } catch (const FileError&) {
        readable[i] = {};
      }
    });
    for (const std::vector<Tile>& ofFile : readable) {
      if (ofFile.empty() && unreadable == Unreadable::isNoTile) return false;
      std::ranges::copy(ofFile, std::back_inserter(tiles));
    }
    if (!areGeoreferencedTiles(tiles)) return false;
  }
  return !tiles.empty();
}

bool isLayer(const Entry& entry) { return !maskedName(entry.name); }

std::vector<fs::path> filesOfLayers(const std::vector<Entry>& entries) {
  std::vector<fs::path> files;
  for (const Entry& entry : entries) {
    if (isLayer(entry)) std::ranges::copy(entry.source.files(), std::back_inserter(files));
  }
  return files;
}

struct Contents {
  std::vector<Entry> entries;
  std::vector<std::string> remarks;
  bool hasAuxiliaryLayers = false;
};

/// Groups a folder's own files. Georeferenced tiles are named after the folder.
Contents ownContentsOf(const fs::path& folder, const Inputs& inputs) {
  const ReadHints& hints = inputs.layerDefaults.hints;
  Contents own;
  std::vector<fs::path> candidates = candidatesIn(folder, inputs, own.remarks);
  own.hasAuxiliaryLayers = dropAuxiliaryLayers(candidates, hints, own.remarks);
  own.entries = entriesAmong(candidates, hints);
  const std::vector<fs::path> files = filesOfLayers(own.entries);
  if (std::ranges::count_if(own.entries, isLayer) > 1 && isGeoreferencedSet(files, hints, Unreadable::isTile)) {
    std::erase_if(own.entries, isLayer);
    own.entries.push_back({folderNameOf(folder / files[0].filename()), {files[0], files}});
  }
  return own;
}

void remarkOnOtherFiles(const fs::path& folder, const Inputs& inputs, std::vector<std::string>& remarks) {
  for (const fs::path& file : listing(folder, false)) {
    if (isExcluded(file, inputs) || isHeightmapName(file)) continue;
    if (isStackFileName(file))
      remarks.push_back(file.string() + ": a stack file is used only when it is named, in place of its folder");
    if (mayHoldHeights(file))
      remarks.push_back(file.string() +
                        ": it is passed over for its extension; if it holds heights, name it as an input");
  }
}

constexpr const char* zarrRemark = "it is a Zarr store, which is not read; convert it, as gdal_translate can";

/// Returns the candidates of all subfolders, down to the depth at which products keep their models.
std::vector<fs::path> candidatesBeneath(const fs::path& folder, const Inputs& inputs,
                                        std::vector<std::string>& remarks) {
  constexpr int deepest = 3;
  std::vector<fs::path> files;
  std::vector<fs::path> level = subfoldersOf(folder, inputs);
  for (int depth = 1; depth <= deepest; ++depth) {
    for (const fs::path& subfolder : std::exchange(level, {})) {
      if (isZarrStore(subfolder)) {
        remarks.push_back(subfolder.string() + ": " + zarrRemark);
        continue;
      }
      std::ranges::copy(candidatesIn(subfolder, inputs, remarks), std::back_inserter(files));
      remarkOnOtherFiles(subfolder, inputs, remarks);
      std::ranges::copy(subfoldersOf(subfolder, inputs), std::back_inserter(level));
    }
  }
  for (const fs::path& subfolder : level) {
    if (holdsHeightmapsBeneath(subfolder))
      remarks.push_back(subfolder.string() + ": it lies too deep, so it is passed over; name it as an input");
  }
  return files;
}

/// Returns the one set of georeferenced tiles that a folder's own layer and its subfolders make together, if they do.
/// A set of one file counts too, such as the model of an unpacked product.
std::optional<Contents> treeOfTilesIn(const fs::path& folder, const Contents& own, const Inputs& inputs) {
  const ReadHints& hints = inputs.layerDefaults.hints;
  const std::string name = folderNameOf(folder / "tile");
  std::vector<fs::path> files = filesOfLayers(own.entries);
  // The set takes the folder's name, which would leave a mask of any other name without its layer.
  const auto staysMask = [&](const Entry& entry) {
    return isLayer(entry) || maskedName(entry.name) == lowerCase(name);
  };
  if (std::ranges::count_if(own.entries, isLayer) > 1 || !std::ranges::all_of(own.entries, staysMask) ||
      subfoldersOf(folder, inputs).empty() ||
      (!files.empty() && !isGeoreferencedSet(std::span(files).first(1), hints, Unreadable::isNoTile)))
    return std::nullopt;

  const std::size_t ownCount = files.size();
  Contents tree = own;
  try {
    std::ranges::copy(candidatesBeneath(folder, inputs, tree.remarks), std::back_inserter(files));
  } catch (const FileError&) {
    return std::nullopt;
  }
  dropAuxiliaryLayers(files, hints, tree.remarks);
  // A stray file in a subfolder must not break a folder that has a layer of its own.
  const Unreadable unreadable = ownCount > 0 ? Unreadable::isNoTile : Unreadable::isTile;
  const auto isMask = [](const fs::path& file) { return maskedName(stemOf(file)).has_value(); };
  if (files.size() <= ownCount || std::ranges::any_of(files, isMask) || !isGeoreferencedSet(files, hints, unreadable))
    return std::nullopt;
  std::erase_if(tree.entries, isLayer);
  tree.entries.push_back({name, {files[0], files.size() > 1 ? files : std::vector<fs::path>()}});
  return tree;
}

/// Returns why a subfolder is no layer, or nothing if it is one.
std::string reasonAgainstLayer(const Contents& inner, bool parentHasLayers) {
  if (inner.entries.empty()) return "it holds no heightmap of its own";
  if (inner.entries.size() > 1) return "its heightmaps are not one set of tiles";
  if (inner.entries[0].source.tiles.size() < 2) return "it holds one heightmap, and not a set of tiles";
  // Beside other layers, an unpacked product is more likely their source than one more of them.
  return inner.hasAuxiliaryLayers && parentHasLayers ? "it holds more than a set of tiles" : "";
}

/// Returns the subfolders that are layers by themselves. A VRT over one of them is taken out of `own`, since it would
/// count those tiles twice.
Contents subfolderLayersIn(const fs::path& folder, Contents& own, const Inputs& inputs) {
  const bool hasLayers = std::ranges::any_of(own.entries, isLayer);
  Contents found;
  for (const fs::path& subfolder : subfoldersOf(folder, inputs)) {
    const auto isVrtOverIt = [&](const Entry& entry) { return isVrtOver(entry.source.path, subfolder); };
    const Contents inner = ownContentsOf(subfolder, inputs);
    if (const std::string reason = reasonAgainstLayer(inner, hasLayers); reason.empty()) {
      std::ranges::copy(inner.remarks, std::back_inserter(found.remarks));
      std::erase_if(own.entries, isVrtOverIt);
      found.entries.push_back({subfolder.filename().string(), inner.entries[0].source});
    } else if (isZarrStore(subfolder)) {
      found.remarks.push_back(subfolder.string() + ": " + zarrRemark);
    } else if (std::ranges::none_of(own.entries, isVrtOverIt) && holdsHeightmapsBeneath(subfolder)) {
      found.remarks.push_back(subfolder.string() + ": it is passed over, since " + reason + "; name it to use it");
    }
  }
  return found;
}

}  // namespace

std::optional<std::string> maskedName(const std::string& name) {
  constexpr std::string_view suffix = "_mask";
  const std::string lower = lowerCase(name);
  return lower.ends_with(suffix) ? std::optional(lower.substr(0, lower.size() - suffix.size())) : std::nullopt;
}

std::vector<fs::path> filesBehind(const RasterSource& source) {
  std::vector<fs::path> files(source.files().begin(), source.files().end());
  if (std::error_code absent; is_directory(source.path, absent)) {
    std::vector<std::string> remarks;
    files = heightmapsIn(source.path);
    if (files.empty()) files = candidatesBeneath(source.path, {}, remarks);
  }
  std::set<fs::path> seen;
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::error_code missing;
    if (seen.insert(canonical(files[i], missing)).second && !missing)
      std::ranges::copy(vrtSourcesOf(files[i]), std::back_inserter(files));
  }
  return files;
}

void dropVrtsOverOthers(std::vector<fs::path>& files) {
  std::set<FileStamp> named;
  for (const fs::path& file : files) named.insert(stampOf(file));
  named.erase(FileStamp{});
  std::erase_if(files, [&](const fs::path& file) {
    return std::ranges::any_of(vrtSourcesOf(file), [&](const fs::path& source) {
      return tileNameOf(source) && named.contains(stampOf(source));
    });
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
      const std::string name = tile ? tile->name : web.value_or(WebTile{}).label;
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
  const Inputs inputs{.layerDefaults = {.hints = hints}};
  const Contents own = ownContentsOf(source.path, inputs);
  std::vector<Entry> entries = std::ranges::any_of(own.entries, isLayer)
                                   ? own.entries
                                   : treeOfTilesIn(source.path, own, inputs).value_or(own).entries;
  std::erase_if(entries, std::not_fn(isLayer));
  if (entries.size() == 1) return entries[0].source;
  throw FileError(source.path, entries.empty()
                                   ? "the folder holds no heightmaps, and its subfolders no single set of tiles"
                                   : "its heightmaps are not one set of tiles; give each a layer of its own");
}

RasterSource asFolderIfWhole(const RasterSource& source, const ReadHints& hints) {
  if (source.tiles.size() < 2) return source;
  const auto inFull = [](const fs::path& tile) { return absolute(tile).lexically_normal(); };
  const fs::path folder =
      webTileNamed(source.path, false).value_or(WebTile{.root = inFull(source.path).parent_path()}).root;
  std::vector<std::string> remarks;
  std::vector<fs::path> files = candidatesIn(folder, {.layerDefaults = {.hints = hints}}, remarks);
  dropAuxiliaryLayers(files, hints, remarks);
  std::erase_if(
      files, [](const fs::path& file) { return maskedName(tileNameOf(file).value_or(TileName{stemOf(file)}).name); });
  return std::ranges::equal(files, source.tiles, {}, {}, inFull) ? RasterSource{folder} : source;
}

std::vector<Entry> entriesIn(const fs::path& folder, const Inputs& inputs, std::vector<std::string>& remarks) {
  if (isZarrStore(folder)) throw FileError(folder, zarrRemark);
  Contents own = ownContentsOf(folder, inputs);
  remarkOnOtherFiles(folder, inputs, own.remarks);
  const Contents subfolders = subfolderLayersIn(folder, own, inputs);
  Contents all = own;
  std::ranges::copy(subfolders.entries, std::back_inserter(all.entries));
  std::ranges::copy(subfolders.remarks, std::back_inserter(all.remarks));
  if (const std::optional<Contents> tree = treeOfTilesIn(folder, own, inputs)) {
    // A subfolder that holds the whole set keeps its name.
    const bool addsNothing = std::ranges::count_if(all.entries, isLayer) == 1 &&
                             filesOfLayers(all.entries).size() == filesOfLayers(tree->entries).size();
    if (!addsNothing) all = *tree;
  }
  std::ranges::copy(all.remarks, std::back_inserter(remarks));
  std::ranges::sort(all.entries, isBefore);
  return all.entries;
}

}  // namespace heightstack

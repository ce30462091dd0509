#include "app/io/folder_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/gis/gis.hpp"
#include "app/gis/reproject.hpp"
#include "app/io/formats/vrt_writer.hpp"
#include "app/io/open_raster.hpp"
#include "app/io/products.hpp"
#include "app/io/tile_places.hpp"
#include "app/io/web_tiles.hpp"
#include "app/support/errors.hpp"
#include "app/support/in_order.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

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
        const std::string stem = file.stem().string();
        return isHeightmapName(file) && isTileNumber(stem.substr(0, stem.find_first_of("@."))) &&
               webTileNamed(file, false);
      });
    }
  }
}

/// Returns why an archive, or a file that often holds no raster, is not a layer. Returns no text if it is a layer.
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
    return {};  // The fault is reported when the file is read as a layer.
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

bool isGeoreferenced(const fs::path& file, const ReadHints& hints) {
  try {
    return tilesOf({&file, 1}, hints)[0].header.georeference.has_value();
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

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

std::vector<fs::path> vrtSourcesOf(const fs::path& file) {
  return extensionOf(file) == ".vrt" ? gisFor(file, "read VRT").sourcesOf(file) : std::vector<fs::path>();
}

bool isVrtOver(const fs::path& file, const fs::path& folder) {
  if (std::error_code unequal; hasExtensionAmong(file, ".vrt") && isOwnVrt(file) && !is_symlink(file))
    return equivalent(absolute(file).parent_path(), folder, unequal);
  return std::ranges::any_of(vrtSourcesOf(file), [&](const fs::path& source) {
    std::error_code unequal;
    return isHeightmapName(source) && equivalent(source.parent_path(), folder, unequal);
  });
}

bool isExcluded(const fs::path& file, const Inputs& inputs) {
  return std::ranges::any_of(inputs.excludes, [&](const std::string& glob) {
    return matchesGlob(file.filename().string(), glob) || matchesGlob(file.string(), glob);
  });
}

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
  // Stems are compared first, so that "hills.png" lies under "hills 2.png".
  std::vector<std::pair<std::string, fs::path>> named(found.size());
  std::ranges::transform(found, named.begin(), [](const fs::path& file) { return std::pair(stemOf(file), file); });
  std::ranges::sort(named, [](const auto& a, const auto& b) {
    return a.first != b.first ? naturallyBefore(a.first, b.first) : a.second < b.second;
  });
  std::ranges::transform(named, found.begin(), [](const auto& entry) { return entry.second; });
  return found;
}

std::vector<fs::path> subfoldersOf(const fs::path& folder, const Inputs& inputs) {
  std::vector<fs::path> subfolders = listing(folder, true);
  if (subfolders.empty()) return {};
  std::set<fs::path> taken;
  for (const fs::path& file : heightmapsIn(folder)) taken.insert(folder / *file.lexically_relative(folder).begin());
  std::erase_if(subfolders, [&](const fs::path& subfolder) {
    return isExcluded(subfolder, inputs) || !isReadable(subfolder) || taken.contains(subfolder);
  });
  std::ranges::sort(subfolders,
                    [](const fs::path& a, const fs::path& b) { return naturallyBefore(a.string(), b.string()); });
  return subfolders;
}

bool dropAuxiliaryLayers(std::vector<fs::path>& files, const ReadHints& hints, std::vector<std::string>& remarks) {
  std::set<std::string> products;
  for (const fs::path& file : files) {
    if (const ProductName name = productNameOf(file); !name.isAuxiliary) products.insert(name.product);
  }
  std::vector<fs::path> kept;
  std::vector<fs::path> dropped;
  for (const fs::path& file : files) {
    const ProductName name = productNameOf(file);
    (name.isAuxiliary && products.contains(name.product) && isGeoreferenced(file, hints) ? dropped : kept)
        .push_back(file);
  }
  if (dropped.empty()) return false;
  const std::string others = dropped.size() > 1 ? fmt::format(", with {} more like it", dropped.size() - 1) : "";
  remarks.push_back(dropped[0].string() +
                    ": it is named as a quality layer or preview of a model, so it is passed over" + others);
  files = std::move(kept);
  return true;
}

std::vector<fs::path> candidatesIn(const fs::path& folder, const Inputs& inputs, std::vector<std::string>& remarks) {
  const ReadHints& hints = inputs.layerDefaults.hints;
  std::vector<fs::path> files = heightmapsIn(folder);
  std::erase_if(files, [&](const fs::path& file) {
    const fs::path inFolder = folder / *file.lexically_relative(folder).begin();
    return isExcluded(file, inputs) || isExcluded(inFolder, inputs) || isVrtOver(file, folder);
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

}  // namespace heightstack
